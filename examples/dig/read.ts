import type { Object3D } from 'three';
import { readGlb } from './read-glb.js';
import { readObj } from './read-obj.js';

/** Rejects with a sentence that can be shown to the visitor. */
export async function readModel(file: File): Promise<Object3D> {
  if (/\.glb$/i.test(file.name)) return readGlb(await file.arrayBuffer());
  if (/\.obj$/i.test(file.name)) return readObj(await file.arrayBuffer());
  throw new Error('Only .glb and .obj files can be read.');
}
