// Starts a worker on the shared instance, in a browser or in Node.

/** What a worker is given. */
export interface Assignment {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** From 1: the thread that steps is 0. */
  number: number;
}

export interface Helper {
  /** Resolves once it is about to serve. */
  readonly ready: Promise<void>;
  /** Resolves once it has ended, which wasm must have told it to do. */
  ended(): Promise<void>;
}

/**
 * A worker's whole program. As text it needs no file of its own, so no bundler has to find one. It calls nothing that
 * has an import, apart from the set-up of a table that only the main thread uses.
 */
const PROGRAM = `({ module, memory, number }, tell) => {
  const imports = {};
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = kind === 'memory' ? memory : () => {};
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  exports.__wbindgen_start();
  tell('ready');
  try {
    const words = new Int32Array(memory.buffer);
    for (let futex; (futex = exports.serve(number)); ) Atomics.wait(words, futex, 1);
  } catch (error) {
    exports.reportFailure();
    throw error;
  }
  exports.__wbindgen_thread_destroy();
}`;

interface NodeWorker {
  once(event: 'message' | 'error' | 'exit', listener: (value: Error) => void): void;
  ref(): void;
  unref(): void;
}

interface NodeModules {
  'node:worker_threads': { Worker: new (source: string, options: object) => NodeWorker };
  'node:os': { availableParallelism(): number };
}

/** One of Node's modules, if this is Node. An import would send bundlers looking for it. */
function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: Name): NodeModules[Name] } };
  return process?.getBuiltinModule?.(name);
}

export function countCores(): number {
  return nodeModule('node:os')?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** Why this host cannot run threads, if it cannot. */
export function findObstacle(): string | undefined {
  if (nodeModule('node:worker_threads')) return undefined;
  if (globalThis.crossOriginIsolated === false) {
    return (
      'the page is not cross-origin isolated. Serve it over HTTPS or from localhost, with the headers ' +
      '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"'
    );
  }
  const isAble = typeof Worker === 'function' && typeof SharedArrayBuffer === 'function';
  return isAble ? undefined : 'this host has no workers, or no shared memory';
}

function startInNode({ Worker }: NodeModules['node:worker_threads'], assignment: Assignment): Helper {
  const source = `const { workerData, parentPort } = require('node:worker_threads');
    (${PROGRAM})(workerData, (word) => parentPort.postMessage(word));`;
  // The parent's flags, such as a loader or --input-type, are not meant for this program.
  const worker = new Worker(source, { eval: true, workerData: assignment, execArgv: [] });
  const exit = new Promise<void>((resolve) => worker.once('exit', () => resolve()));
  const ready = new Promise<void>((resolve, reject) => {
    worker.once('message', () => resolve(worker.unref()));
    worker.once('error', reject);
  });
  return { ready, ended: () => (worker.ref(), exit) };
}

function startInBrowser(assignment: Assignment): Helper {
  const source = `onmessage = ({ data }) => { (${PROGRAM})(data, (word) => postMessage(word)); postMessage('ended'); };`;
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url, { name: `clatter ${assignment.number}` });
  const hear = (word: string): Promise<void> =>
    new Promise((resolve, reject) => {
      worker.addEventListener('message', ({ data }) => data === word && resolve());
      worker.addEventListener('error', ({ message }) => {
        reject(new Error(message ?? 'the Content-Security-Policy must allow "worker-src blob:"'));
      });
    });
  const stop = (): void => worker.terminate();
  const exit = hear('ended').then(stop, stop);
  const ready = hear('ready').finally(() => URL.revokeObjectURL(url));
  worker.postMessage(assignment);
  return { ready, ended: () => exit };
}

export function startHelper(assignment: Assignment): Helper {
  const threads = nodeModule('node:worker_threads');
  return threads ? startInNode(threads, assignment) : startInBrowser(assignment);
}
