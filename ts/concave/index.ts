export { decompose, type BakedHull, type DecomposeOptions, type Decomposition } from './decompose.js';
export { useConcaveWasm } from './module.js';
