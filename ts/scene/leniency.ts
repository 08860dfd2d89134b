// three's RapierPhysics ignores scale, so the programs that were written for it have objects that others may not.
import { Matrix4, type InstancedMesh, type Object3D } from 'three';
import { meshesDrawnWith, stretchable } from '../internal.js';
import { isTooSmall } from './blame.js';
import type { BodyDescriptor } from './descriptor.js';
import { has, read } from './markup.js';
import type { Part } from './part.js';
import { instancesOf } from './instances.js';
import type { Transform } from './transform.js';

/** An object that is scaled too small to have a shape gets that of its geometry, if the addon's rules are its own. */
export function makePartsLeniently(
  descriptor: BodyDescriptor,
  origin: Transform,
  isOmitted: (child: Object3D) => boolean,
): Part[] {
  try {
    return descriptor.makeParts(origin, isOmitted);
  } catch (error) {
    if (descriptor.collision || !stretchable.has(descriptor.object) || !isTooSmall(error)) throw error;
    return descriptor.makeParts(origin.identity(), isOmitted);
  }
}

/** The addon draws every instance that moves at its geometry's size, from the first step. */
function showInstances(mesh: InstancedMesh): void {
  const matrix = new Matrix4();
  for (let index = 0; index < mesh.count; index++) {
    mesh.getMatrixAt(index, matrix);
    if (matrix.determinant() !== 0) continue;
    mesh.setMatrixAt(index, new Matrix4().copyPosition(matrix));
    mesh.instanceMatrix.needsUpdate = true;
  }
}

/** Has an object with `userData.physics` accepted as the addon would accept it. */
export function beLenientWith(object: Object3D): void {
  if (!has(object, 'physics')) return;
  stretchable.add(object);
  const mesh = instancesOf(object);
  if (!mesh) return;
  stretchable.add(mesh);
  if (read(object, 'physics')?.mass) meshesDrawnWith(mesh).forEach(showInstances);
}
