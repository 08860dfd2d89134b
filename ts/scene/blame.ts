// In a level of thousands of objects, an error is of use only if it says which one is wrong.
import type { Object3D } from 'three';
import { InvalidMassError, InvalidMeshError, PhysicsError } from '../index.js';

/** The name that its author gave an object. GLTFLoader strips dots and spaces from `name`. */
export function nameOf(object: Object3D): string {
  return typeof object.userData.name === 'string' ? object.userData.name : object.name;
}

function identify(object: Object3D): string {
  if (nameOf(object)) {
    const loadedAs = object.name && object.name !== nameOf(object) ? ` (${object.name})` : '';
    return `${JSON.stringify(nameOf(object))}${loadedAs}`;
  }
  const { parent, type } = object;
  return parent ? `child ${parent.children.indexOf(object)} (a ${type}) of ${identify(parent)}` : `an unnamed ${type}`;
}

/** The errors that name an object already. */
const blamed = /* @__PURE__ */ new WeakSet<Error>();

/** Runs `work`, and puts the call and the object at the head of what it throws, unless it names another object. */
export function blame<T>(call: string, object: Object3D, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PhysicsError || error instanceof RangeError) || blamed.has(error)) throw error;
    const Kind = error.constructor as ErrorConstructor;
    const named = new Kind(`${call}: on ${identify(object)}, ${error.message}`, { cause: error });
    blamed.add(named);
    throw named;
  }
}

/** Whether an error is of the kinds that an object's scale can cause. */
export function isTooSmall(error: unknown): boolean {
  return error instanceof InvalidMeshError || error instanceof InvalidMassError || error instanceof RangeError;
}

export function checkObject(object: Object3D, call: string): Object3D {
  if (object?.isObject3D) return object;
  const hint = (object as { scene?: Object3D } | undefined)?.scene ? ' For a loaded glTF, pass gltf.scene.' : '';
  throw new PhysicsError(`${call}: the object must be a three.js Object3D.${hint}`);
}
