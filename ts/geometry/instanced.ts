// GLTFLoader makes an instanced mesh with several materials a group, with an InstancedMesh for each material.
import type { InstancedMesh, Object3D } from 'three';
import { IDENTITY, localMatrixOf } from './world-matrix.js';

/** For a group that has been taken as one mesh, and for the first of its meshes, which stands for them all. */
const joined = /* @__PURE__ */ new WeakMap<Object3D, readonly InstancedMesh[]>();

export function isInstancedMesh(object: unknown): object is InstancedMesh {
  return (object as Partial<InstancedMesh> | undefined)?.isInstancedMesh === true;
}

export function hasSameInstances(mesh: InstancedMesh, { count, instanceMatrix: { array } }: InstancedMesh): boolean {
  const own = mesh.instanceMatrix.array;
  return mesh.count === count && own.length === array.length && own.every((entry, index) => entry === array[index]);
}

/** The mesh that stands for an object's instances: itself, or the first of a group's that draw the same instances. */
export function instancedMeshOf(object: Object3D): InstancedMesh | undefined {
  if (isInstancedMesh(object)) return object;
  const known = joined.get(object);
  if (known) return known[0];
  const first = object?.children?.[0];
  if (!isInstancedMesh(first)) return undefined;
  const meshes = object.children.filter(
    (child): child is InstancedMesh =>
      isInstancedMesh(child) && localMatrixOf(child).equals(IDENTITY) && hasSameInstances(child, first),
  );
  if (meshes.length < 2 || meshes[0] !== first) return undefined;
  joined.set(object, meshes).set(first, meshes);
  return first;
}

/** The meshes that draw a mesh's instances together, itself first. */
export function meshesDrawnWith(mesh: InstancedMesh): readonly InstancedMesh[] {
  return joined.get(mesh) ?? [mesh];
}

/** The mesh that stands for a group that has been taken as one, or for one of its meshes. */
export function firstMeshOf(object: Object3D): Object3D | undefined {
  const siblings: readonly Object3D[] | undefined = joined.get(object?.parent as Object3D);
  return (siblings?.includes(object) ? siblings : joined.get(object))?.[0];
}
