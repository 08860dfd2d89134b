// GLTFLoader makes a mesh with several materials a group, with a mesh for each of the file's primitives. They are
// told from nodes by having no `userData.name`.
import type { Group, InstancedMesh, Mesh, Object3D } from 'three';
import { IDENTITY, instancedMeshOf, isInstancedMesh, localMatrixOf } from '../internal.js';

/** The loader names an unnamed node only if it shares its mesh with others. */
const UNNAMED_NODE = /^(_instance_\d+)?$/;

export function isPrimitive(object: Object3D | undefined): object is Mesh {
  return (object as Mesh | undefined)?.isMesh === true && object?.userData.name === undefined;
}

/** The loader names each primitive after the mesh, with a number for all but the first to get that name. */
function areNamedAsOneMesh(first: string, second: string): boolean {
  const stem = /^(.+)_\d+$/.exec(second)?.[1];
  // Unnamed meshes are called mesh_0, mesh_1 and so on.
  return stem !== undefined && (first === stem || (stem !== 'mesh' && first.replace(/_\d+$/, '') === stem));
}

/** Whether it is the group of one mesh's primitives. An unnamed one has to be told from a program's own group. */
export function isGroupOfPrimitives(group: Object3D | null): group is Group {
  if (!group || !(group as Partial<Group>).isGroup) return false;
  const [first, second] = group.children;
  if (!isPrimitive(first) || !isPrimitive(second)) return false;
  if (group.userData.name !== undefined) return true;
  return (
    UNNAMED_NODE.test(group.name) &&
    areNamedAsOneMesh(first.name, second.name) &&
    first.material !== second.material &&
    localMatrixOf(first).equals(IDENTITY) &&
    localMatrixOf(second).equals(IDENTITY)
  );
}

/** The mesh that stands for an object's instances, if it has any. */
export function instancesOf(object: Object3D): InstancedMesh | undefined {
  return isInstancedMesh(object) || isGroupOfPrimitives(object) ? instancedMeshOf(object) : undefined;
}
