// The playground's backend. One worker plays, and each kind of proof has another, so that no proof holds up play.
// A busy worker hears nothing, so a proof is cancelled by ending its worker.

/** @import { Backend } from "../viewer/live.js" */
/** @import { Kind, Reply, Request } from "../viewer/protocol.js" */

/** @typedef {{name: string, text: string}} Script */
/** @typedef {{request: Omit<Request, "id">, script: Script, onReply: (reply: Reply) => void}} Job */

/** @type {Kind[]} */
const PROOFS = ["judge", "check", "traps", "needs"];
/** A proof that is no longer wanted gets so many milliseconds to end, since a new worker is costly and knows nothing. */
const GRACE = 300;

/** A lane is a worker and the jobs that wait for it. */
class Lane {
  #program;
  /** @type {Worker | undefined} */
  #worker;
  #isReady = false;
  /** @type {Job | undefined} */
  #current;
  /** @type {Job[]} */
  #waiting = [];
  #graceTimer = 0;

  /** @param {WebAssembly.Module} program */
  constructor(program) {
    this.#program = program;
  }

  /** @param {Job} job */
  add(job) {
    this.#waiting.push(job);
    this.#advance();
  }

  /**
   * Drops some of the jobs that have not begun.
   * @param {(job: Job) => boolean} isStale
   */
  drop(isStale) {
    const stale = this.#waiting.filter(isStale);
    this.#waiting = this.#waiting.filter((job) => !isStale(job));
    for (const job of stale) job.onReply({ id: 0, isDone: true });
  }

  /** Drops all jobs so far. */
  cancel() {
    this.drop(() => true);
    if (this.#current) this.#graceTimer ||= setTimeout(() => this.#stop(), GRACE);
  }

  #advance() {
    if (this.#current || this.#waiting.length === 0) return;
    this.#worker ??= this.#start();
    if (!this.#isReady) return;
    const job = /** @type {Job} */ (this.#waiting.shift());
    this.#current = job;
    this.#worker.postMessage(JSON.stringify({ request: job.request, script: job.script }));
  }

  #start() {
    const worker = new Worker("worker.js");
    worker.onmessage = (/** @type {MessageEvent<string>} */ { data }) => {
      this.#isReady = true;
      this.#take(JSON.parse(data));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.#current ??= this.#waiting.shift(); // a worker that cannot start fails a job too, or it would be started for ever
      this.#stop(`this browser could not do that (${event.message ?? "worker.js is missing"}); try latch serve`);
    };
    worker.postMessage(this.#program);
    return worker;
  }

  /** @param {string} [error] */
  #stop(error) {
    if (this.#worker) Object.assign(this.#worker, { onmessage: null, onerror: null }).terminate();
    this.#worker = undefined;
    this.#isReady = false;
    this.#take({ id: 0, isDone: true, error });
  }

  /** @param {Reply} reply */
  #take(reply) {
    const job = this.#current;
    if (reply.isDone) {
      clearTimeout(this.#graceTimer);
      this.#graceTimer = 0;
      this.#current = undefined;
    }
    job?.onReply(reply);
    this.#advance();
  }
}

/** @implements {Backend} */
export class Workers {
  /** @type {Script} the last version that could be played, which is what the proofs are about */
  played = { name: "", text: "" };

  #latest;
  #desk;
  #provers;

  /**
   * @param {WebAssembly.Module} program
   * @param {() => Script} latest
   */
  constructor(program, latest) {
    this.#latest = latest;
    this.#desk = new Lane(program);
    this.#provers = new Map(PROOFS.map((kind) => [kind, new Lane(program)]));
  }

  /** @type {Backend["ask"]} */
  ask(request, onReply) {
    if (request.kind === "open") return this.#open(request, onReply);
    if (request.kind === "complete") this.#desk.drop((job) => job.request.kind === "complete");
    const prover = this.#provers.get(request.kind);
    prover?.cancel();
    (prover ?? this.#desk).add({ request, script: this.played, onReply });
  }

  /** @type {Backend["ask"]} */
  #open(request, onReply) {
    for (const prover of this.#provers.values()) prover.cancel();
    const script = this.#latest();
    this.#desk.add({
      request,
      script,
      onReply: (reply) => {
        if (reply.level) this.played = script;
        onReply(reply);
      },
    });
  }
}
