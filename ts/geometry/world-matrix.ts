// Where three.js draws an object. Its own `updateWorldMatrix` is not used, as what that skips differs between releases.
import { Matrix4, Object3D } from 'three';

export const IDENTITY = /* @__PURE__ */ new Matrix4();

const _product = /* @__PURE__ */ new Matrix4();

/** An object's matrices as they were when a body last wrote its frozen `matrixWorld`. */
const drawings = /* @__PURE__ */ new WeakMap<Object3D, { readonly local: Matrix4; readonly world: Matrix4 }>();

let keepsFrozenMatrices: boolean | undefined;

/** The older releases of three overwrite a frozen `matrixWorld` whenever they update its parent. */
function threeKeepsFrozenMatrices(): boolean {
  const probe = new Object3D().translateX(1);
  probe.matrixWorldAutoUpdate = false;
  probe.updateMatrixWorld();
  return probe.matrixWorld.equals(IDENTITY);
}

function isDue({ matrixAutoUpdate, matrixWorldNeedsUpdate }: Object3D): boolean {
  return matrixAutoUpdate || matrixWorldNeedsUpdate;
}

/** Whether this release of three overwrites a frozen `matrixWorld` when it next renders the object's scene. */
function isOverwritten(object: Object3D): boolean {
  if ((keepsFrozenMatrices ??= threeKeepsFrozenMatrices())) return false;
  let isForced = false;
  let at = object;
  while (at.parent) {
    at = at.parent;
    isForced = at.matrixWorldAutoUpdate && (isForced || isDue(at));
  }
  return isForced && 'isScene' in at;
}

/** Whether `matrixWorld` was written by hand where no render works it out again, as nothing above it is due. */
function isLeftAsWritten(object: Object3D): boolean {
  let at = object;
  while (at.parent && !isDue(at)) at = at.parent;
  if (isDue(at) || !('isScene' in at)) return false;
  return !object.matrixWorld.equals(_product.multiplyMatrices(object.parent?.matrixWorld ?? IDENTITY, object.matrix));
}

/** Whether the program has placed an object anew since a body wrote its `matrixWorld`, which then says nothing. */
function hasMovedSinceDrawn(object: Object3D): boolean {
  const drawing = drawings.get(object);
  return (
    drawing !== undefined && drawing.world.equals(object.matrixWorld) && !drawing.local.equals(localMatrixOf(object))
  );
}

/** Takes note that a body has written a frozen `matrixWorld`. */
export function noteDrawing(object: Object3D): void {
  let drawing = drawings.get(object);
  if (!drawing) drawings.set(object, (drawing = { local: new Matrix4(), world: new Matrix4() }));
  drawing.local.copy(localMatrixOf(object));
  drawing.world.copy(object.matrixWorld);
}

/** Whether its `matrixWorld` alone places an object: that has been written, and three will leave it so. */
export function isPinned(object: Object3D): boolean {
  const isKept = object.matrixWorldAutoUpdate
    ? !object.matrixAutoUpdate && isLeftAsWritten(object)
    : !isOverwritten(object) && !hasMovedSinceDrawn(object);
  return isKept && !object.matrixWorld.equals(IDENTITY);
}

/** Whether its `matrixWorld` alone places an object's children, as a frozen one does even before it is written. */
export function pinsChildren(object: Object3D): boolean {
  return (!object.matrixWorldAutoUpdate && (keepsFrozenMatrices ??= threeKeepsFrozenMatrices())) || isPinned(object);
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
  const world = object.parent ? _product.multiplyMatrices(parentSpace, local) : local;
  // Its children are now out of date, and must not pass for having been written by hand.
  if (!object.matrixAutoUpdate && !world.equals(object.matrixWorld)) object.matrixWorldNeedsUpdate = true;
  return object.matrixWorld.copy(world);
}

/** Where its class puts an object, as a `Gyroscope` does, if that is not `world`, which `worldMatrixOf` has just given. */
export function overriddenMatrixOf(object: Object3D, world: Matrix4): Matrix4 | undefined {
  if (object.updateMatrixWorld === Object3D.prototype.updateMatrixWorld || 'isSkinnedMesh' in object) return undefined;
  // The method works from the matrices as they stand, so these must be the ones that count.
  const { parent, matrixWorld } = object;
  const isParentStale = parent && !parent.matrixWorldAutoUpdate && !pinsChildren(parent);
  if (world !== matrixWorld || isParentStale || isPinned(object)) return undefined;
  const plain = world.clone();
  object.updateMatrixWorld(true);
  return matrixWorld.equals(plain) ? undefined : matrixWorld;
}

/** Likewise, for the space in which the children of an object, or those of none, are placed. */
export function spaceOf(parent: Object3D | null): Matrix4 {
  if (!parent) return IDENTITY;
  return pinsChildren(parent) ? parent.matrixWorld : worldMatrixOf(parent);
}
