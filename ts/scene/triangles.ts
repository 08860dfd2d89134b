// Gathers the meshes that a shape is made from. The engine's own reader takes all that is under an object, so it is
// given stand-ins for the chosen ones.
import { Group, Matrix4, Mesh, type InstancedMesh, type Object3D, type Vector3 } from 'three';
import { InvalidMeshError } from '../index.js';
import { has, isSeparate } from './markup.js';
import { isObject3D, type Asset } from './references.js';
import { Transform } from './transform.js';

/** Has a mesh's vertices, in their skinned and morphed pose, under another matrix. */
class StandIn extends Mesh {
  private readonly original: Mesh;

  constructor(original: Mesh, matrix: Matrix4) {
    super(original.geometry, original.material);
    this.original = original;
    this.matrixAutoUpdate = false;
    this.matrix.copy(matrix);
  }

  override getVertexPosition(index: number, target: Vector3): Vector3 {
    return this.original.getVertexPosition(index, target);
  }
}

export function isMesh(object: Object3D): object is Mesh {
  return (object as Partial<Mesh>).isMesh === true;
}

export function isInstancedMesh(object: Object3D): object is InstancedMesh {
  return (object as Partial<InstancedMesh>).isInstancedMesh === true;
}

/** One drawing of a mesh, without its children. */
export function standIn(mesh: Mesh, matrix: Matrix4): Object3D {
  if ('isBatchedMesh' in mesh) {
    throw new InvalidMeshError('a BatchedMesh cannot be read. Give its geometry as collision.renderAsset.');
  }
  if ('isSkinnedMesh' in mesh) updateSkin(mesh);
  return new Group().add(new StandIn(mesh, matrix));
}

/** Bones need not lie under their mesh, and a skin catches up only in `updateMatrixWorld`. */
function updateSkin(mesh: Object3D): void {
  let root = mesh;
  while (root.parent) root = root.parent;
  root.updateMatrixWorld();
}

function gather(object: Object3D, transform: Transform, into: Group): void {
  if (isInstancedMesh(object)) {
    for (let index = 0; index < object.count; index++) {
      const matrix = new Matrix4().fromArray(object.instanceMatrix.array, 16 * index);
      into.add(standIn(object, matrix.premultiply(transform.matrix)));
    }
  } else if (isMesh(object)) into.add(standIn(object, transform.matrix));
  for (const child of object.children) {
    if (!has(child, 'collision') && !isSeparate(child)) gather(child, transform.clone().descend(object, child), into);
  }
}

/** The meshes under an object that have no shape of their own, with the object's space taken through `matrix`. */
export function meshesUnder(object: Object3D, matrix: Matrix4): Object3D {
  const meshes = new Group();
  gather(object, new Transform().appendMatrix(matrix), meshes);
  return meshes;
}

/** The meshes of an asset. One that is part of `owner` stays where it is; any other goes to the owner's origin. */
export function meshesOfAsset(asset: Asset, owner: Object3D, matrix: Matrix4): Object3D {
  if (!isObject3D(asset)) return standIn(new Mesh(asset), matrix);
  let ancestor: Object3D | null = asset;
  while (ancestor && ancestor !== owner) ancestor = ancestor.parent;
  if (ancestor) return meshesUnder(asset, new Transform().appendMatrix(matrix).descend(owner, asset).matrix);
  return meshesUnder(asset, matrix.clone().scale(asset.scale));
}
