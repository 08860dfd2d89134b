/* global Worker */
import dropBall from './ball.js';

function dropInWorker(module) {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.postMessage(module);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

/** Drops the ball here, in a worker, and in a worker that is handed the compiled module. */
export default async function dropEverywhere() {
  const response = await fetch(new URL('clatter/clatter.wasm', import.meta.url));
  const module = await WebAssembly.compile(await response.arrayBuffer());
  return { page: dropBall(), worker: await dropInWorker(null), edge: await dropInWorker(module) };
}
