// Chooses the meshes that a shape is made from.
import { Mesh, Vector3, type Matrix4, type Object3D } from 'three';
import { ConvexCollider, InvalidMeshError, MeshCollider, type Collider, type ColliderOptions } from '../index.js';
import {
  fittedHullOptions,
  meshesDrawnWith,
  meshOptions,
  readSolids,
  solidOf,
  solidsUnder,
  type Solid,
} from '../internal.js';
import { has, isSeparate } from './markup.js';
import { instancesOf } from './instances.js';
import { isObject3D, type Asset } from './references.js';
import { Transform } from './transform.js';

/** The meshes under an object that have no shape of their own, with the object's space taken through `matrix`. */
export function meshesUnder(object: Object3D, matrix: Matrix4): Solid[] {
  return solidsUnder(object, matrix, { skips: (child) => has(child, 'collision') || isSeparate(child) });
}

/** The meshes of one of an object's instances, if it has any. */
export function meshesOfInstance(object: Object3D, matrix: Matrix4): Solid[] | undefined {
  const instanced = instancesOf(object);
  return instanced && meshesDrawnWith(instanced).map((mesh) => solidOf(mesh, matrix));
}

function scaleOf({ matrixAutoUpdate, scale, matrix }: Object3D): Vector3 {
  if (matrixAutoUpdate) return scale;
  const size = new Vector3().setFromMatrixScale(matrix);
  return matrix.determinant() < 0 ? size.setX(-size.x) : size;
}

/** The meshes of an asset. One that is part of `owner` stays where it is; any other goes to the owner's origin. */
export function meshesOfAsset(asset: Asset, owner: Object3D, matrix: Matrix4): Solid[] {
  if (!isObject3D(asset)) return [solidOf(new Mesh(asset), matrix)];
  let ancestor: Object3D | null = asset;
  while (ancestor && ancestor !== owner) ancestor = ancestor.parent;
  if (ancestor) return meshesUnder(asset, new Transform().appendMatrix(matrix).descend(owner, asset).matrix);
  return meshesUnder(asset, matrix.clone().scale(scaleOf(asset)));
}

export function trianglesOf(meshes: readonly Solid[], call: string): ReturnType<typeof readSolids> {
  if (meshes.some(({ mesh }) => 'isBatchedMesh' in mesh)) {
    throw new InvalidMeshError('a BatchedMesh cannot be read. Give its geometry as collision.renderAsset.');
  }
  return readSolids(meshes, call);
}

/** The hull of some meshes, or their triangles. */
export function colliderAround(meshes: readonly Solid[], isHull: boolean, options: ColliderOptions): Collider {
  const call = isHull ? 'ConvexCollider.fromGeometry' : 'MeshCollider';
  const triangles = trianglesOf(meshes, call);
  return isHull
    ? new ConvexCollider({ ...options, ...fittedHullOptions(triangles.positions, call) })
    : new MeshCollider({ ...options, ...meshOptions(triangles, call) });
}
