// GLTFLoader makes a mesh with several materials a group, with a mesh for each of the file's primitives. It leaves no
// mark on them, and to merge separate things is far worse than to leave one in parts, so any doubt counts against.
import type { InstancedMesh, Mesh, Object3D } from 'three';
import { hasSameInstances, isInstancedMesh } from './instanced.js';
import { IDENTITY, localMatrixOf } from './world-matrix.js';

/** What the loader calls an unnamed node that shares its mesh with others. */
const SHARING_NODE = /^_instance_\d+$/;

/** The unnamed groups that have been recognised. A program may then move them, or edit their components. */
const recognised = /* @__PURE__ */ new WeakSet<Object3D>();

/** The loader gives a named node a `userData.name`, and a primitive none. */
export function isPrimitive(object: Object3D | undefined): object is Mesh {
  return (object as Mesh | undefined)?.isMesh === true && object?.userData.name === undefined;
}

/** The loader leaves primitives at their node's origin, gives them bounds, and numbers their names in a row. */
function areLoadedAsOne(parts: readonly Object3D[]): parts is readonly Mesh[] {
  const [, stem, second] = /^(.+)_([1-9]\d*)$/.exec(parts[1]?.name ?? '') ?? [];
  // Separate meshes without names are called mesh_0, mesh_1 and so on.
  if (!stem || (stem === 'mesh' && second !== '1')) return false;
  return parts.every((part, index) => {
    const number = Number(second) - 1 + index;
    if (!isPrimitive(part) || part.name !== (number === 0 ? stem : `${stem}_${number}`)) return false;
    const { type, boundingBox, boundingSphere } = part.geometry;
    return type === 'BufferGeometry' && boundingBox && boundingSphere && localMatrixOf(part).equals(IDENTITY);
  });
}

function drawSameInstances(parts: readonly Object3D[]): boolean {
  return parts.every((part) => isInstancedMesh(part) && hasSameInstances(part, parts[0] as InstancedMesh));
}

/** The loader copies a mesh's extras shallowly, so a nested value is one object in all of its primitives. */
function shareExtras(parts: readonly Mesh[]): boolean {
  const extras = Object.entries(parts[0].userData);
  return (
    extras.some(([, value]) => Object(value) === value) &&
    parts.every(({ userData }) => extras.every(([key, value]) => userData[key] === value))
  );
}

function haveOwnGltfMaterials(parts: readonly Mesh[]): boolean {
  const materials = new Set(parts.map(({ material }) => material));
  const isGltf = (material: object): boolean =>
    'isMeshStandardMaterial' in material || 'isMeshBasicMaterial' in material;
  return materials.size === parts.length && [...materials].every(isGltf);
}

function isUnnamedNode({ name, parent, children }: Object3D): boolean {
  if (SHARING_NODE.test(name)) return areLoadedAsOne(children);
  // A file's scene is an unnamed group too, but a node hangs under that.
  if (name !== '' || !parent || 'isScene' in parent || !areLoadedAsOne(children)) return false;
  return children.some(isInstancedMesh)
    ? drawSameInstances(children)
    : shareExtras(children) && haveOwnGltfMaterials(children);
}

/** Whether it is the group of one mesh's primitives. */
export function isGroupOfPrimitives(group: Object3D): boolean {
  if (!('isGroup' in group) || !isPrimitive(group.children[0]) || !isPrimitive(group.children[1])) return false;
  if (group.userData.name !== undefined || recognised.has(group)) return true;
  if (isUnnamedNode(group)) recognised.add(group);
  return recognised.has(group);
}

/** Whether it is the group of an instanced mesh's primitives. Its child nodes come after those. */
export function isInstancedNode(group: Object3D): boolean {
  if (!isInstancedMesh(group.children[0]) || !isGroupOfPrimitives(group)) return false;
  const parts = group.children.filter((child) => isInstancedMesh(child) && isPrimitive(child));
  return areLoadedAsOne(parts) && drawSameInstances(parts);
}
