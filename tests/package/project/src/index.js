// The page's script. The tests write program.js, to name the program in programs/ whose turn it is.
import run from './program.js';

globalThis.result = Promise.resolve().then(run);
