// Starts `latch lsp` for VS Code. All that the editor knows of a script, beyond plain colours, comes from that server.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const command = vscode.workspace.getConfiguration("latch").get("path", "latch");
  client = new LanguageClient("latch", "Latch", { command, args: ["lsp"] }, { documentSelector: ["latch"] });
  try {
    await client.start();
  } catch {
    client = undefined;
    offerSetting(command);
  }
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.stop();
  }
}

/** @param {string} command the program that could not be started */
async function offerSetting(command) {
  const message = `The program "${command}" could not be started. Install Latch, or give its full path in the setting latch.path.`;
  if (await vscode.window.showErrorMessage(message, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "latch.path");
  }
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  // Restarts wait for each other, as the setting changes with each letter that is typed into it.
  let started = start();
  const watcher = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("latch.path")) {
      started = started.then(stop).then(start);
    }
  });
  context.subscriptions.push(watcher);
  return started;
};

exports.deactivate = stop;
