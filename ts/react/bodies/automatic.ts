// Which of the meshes under an object are given colliders.
import { createContext } from 'react';
import { Matrix4, type InstancedMesh, type LOD, type Mesh, type Object3D } from 'three';
import type { Collider } from '../../index.js';
import type { Part } from './compound.js';
import { fitMesh, formOf, type AutomaticColliders, type Shape } from './fit.js';

export const AutomaticContext = /* @__PURE__ */ createContext<AutomaticColliders>('cuboid');

/** The objects whose meshes belong to something other than the body above them, such as a wheel or another body. */
export const boundaries = /* @__PURE__ */ new WeakSet<Object3D>();

export function isBoundary(object: Object3D): boolean {
  return boundaries.has(object);
}

/** Fat lines and text are meshes too, whose geometry only a shader gives its shape. */
function isSolid(object: Object3D): object is Mesh {
  const { isMesh, geometry } = object as Partial<Mesh>;
  return !!isMesh && !!geometry?.attributes.position?.count && !('isInstancedBufferGeometry' in geometry);
}

/** The solid meshes under an object, without helpers, a LOD's coarser levels, or what is beyond a boundary. */
export function meshesUnder(object: Object3D, into: Mesh[] = []): Mesh[] {
  const coarser = (object as Partial<LOD>).levels?.slice(1).map((level) => level.object);
  for (const child of object.children) {
    if (boundaries.has(child) || child.type.endsWith('Helper') || coarser?.includes(child)) continue;
    if (isSolid(child)) into.push(child);
    meshesUnder(child, into);
  }
  return into;
}

function fitDrawings(mesh: Mesh, shape: Shape, scale: Matrix4): Collider[] {
  if ('isSkinnedMesh' in mesh) {
    // Its bones may be anywhere in the scene.
    let top: Object3D = mesh;
    while (top.parent) top = top.parent;
    top.updateMatrixWorld();
  }
  if (!('isInstancedMesh' in mesh)) return fitMesh(mesh, shape, scale);
  const { count, instanceMatrix } = mesh as InstancedMesh;
  return Array.from({ length: Math.min(count, instanceMatrix.count) }, (_, index) =>
    new Matrix4().fromArray(instanceMatrix.array, 16 * index).premultiply(scale),
  ).flatMap((transform) => fitMesh(mesh, shape, transform));
}

/** A part for each solid mesh under an object. */
export function partsUnder(object: Object3D, shape: AutomaticColliders): Part[] {
  if (!shape) return [];
  return meshesUnder(object).map((mesh) => {
    const { count, instanceMatrix } = mesh as Partial<InstancedMesh>;
    const form = [formOf(mesh, shape), count, instanceMatrix?.version];
    return { object: mesh, form, props: {}, make: (scale) => fitDrawings(mesh, shape, scale) };
  });
}
