// Where three.js draws an object. Its own `updateWorldMatrix` is not used, as what that skips differs between releases.
import { Matrix4, Object3D } from 'three';

export const IDENTITY = /* @__PURE__ */ new Matrix4();

let keepsFrozenMatrices: boolean | undefined;

/** The older releases of three overwrite a frozen `matrixWorld` whenever they update its parent. */
function threeKeepsFrozenMatrices(): boolean {
  const probe = new Object3D().translateX(1);
  probe.matrixWorldAutoUpdate = false;
  probe.updateMatrixWorld();
  return probe.matrixWorld.equals(IDENTITY);
}

/** Whether its `matrixWorld` alone places an object: that is frozen, and has been written. */
export function isPinned(object: Object3D): boolean {
  return !object.matrixWorldAutoUpdate && !object.matrixWorld.equals(IDENTITY);
}

/** Whether its `matrixWorld` alone places an object's children, as a frozen one does even before it is written. */
export function pinsChildren(object: Object3D): boolean {
  return !object.matrixWorldAutoUpdate && ((keepsFrozenMatrices ??= threeKeepsFrozenMatrices()) || isPinned(object));
}

/** An object's `matrix`, brought up to date unless it is frozen. */
export function localMatrixOf(object: Object3D): Matrix4 {
  if (object.matrixAutoUpdate) object.updateMatrix();
  return object.matrix;
}

/**
 * From an object's space to the world. It brings the matrices that are not frozen up to date, as a render would.
 * Do not change the result.
 */
export function worldMatrixOf(object: Object3D, parentSpace: Matrix4 = spaceOf(object.parent)): Matrix4 {
  const local = localMatrixOf(object);
  if (isPinned(object)) return object.matrixWorld;
  if (!object.matrixWorldAutoUpdate) return object.parent ? parentSpace.clone().multiply(local) : local;
  return object.parent ? object.matrixWorld.multiplyMatrices(parentSpace, local) : object.matrixWorld.copy(local);
}

/** Likewise, for the space in which the children of an object, or those of none, are placed. */
export function spaceOf(parent: Object3D | null): Matrix4 {
  if (!parent) return IDENTITY;
  return pinsChildren(parent) ? parent.matrixWorld : worldMatrixOf(parent);
}
