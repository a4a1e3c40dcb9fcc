// A worker's first message is the compiled Go program, which then takes all later messages itself.

/** Go's own loader, which the build puts before this file.
 * @type {new () => {importObject: WebAssembly.Imports, run: (instance: WebAssembly.Instance) => Promise<void>}} */
const Go = Reflect.get(globalThis, "Go");

self.onmessage = async (/** @type {MessageEvent<WebAssembly.Module>} */ { data }) => {
  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(data, go.importObject));
    throw new Error("the program has ended");
  } catch (error) {
    reportError(error);
  }
};
