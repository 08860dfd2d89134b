import type { InstancedMesh, Object3D } from 'three';
import { instancedMeshOf, isInstancedMesh, isInstancedNode, isPrimitive, partsOf } from '../internal.js';
import { isLoose, read } from './markup.js';

/** The groups that have been found to get a body for each instance, which later edits must not undo. */
const instanced = new WeakSet<Object3D>();

/** A child node is drawn once, so it can be part of no instance's shape. */
function takesInChildNode(group: Object3D): boolean {
  const collision = read(group, 'collision');
  if (collision && (collision.type !== 'mesh' || (collision.renderAsset ?? collision.modelAsset))) return false;
  return partsOf(group).some((child) => !(isInstancedMesh(child) && isPrimitive(child)) && isLoose(child));
}

/** The mesh that stands for an object's instances, if each of them gets a body. */
export function instancesOf(object: Object3D): InstancedMesh | undefined {
  if (isInstancedMesh(object)) return object;
  if (!instanced.has(object) && (!isInstancedNode(object) || takesInChildNode(object))) return undefined;
  instanced.add(object);
  return instancedMeshOf(object);
}
