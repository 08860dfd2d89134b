import './no-fetch.js';
import { useWasm } from 'clatter';
import dropBall from './ball.js';

function refuse() {
  throw new Error('This host forbids compiling.');
}

globalThis.onmessage = ({ data: module }) => {
  if (module) {
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: refuse });
    useWasm(module);
  }
  globalThis.postMessage(dropBall());
};
