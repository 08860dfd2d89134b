// The object or instance that follows a body.
import { Matrix3, Matrix4, type InstancedMesh, type Object3D } from 'three';
import { PhysicsError } from '../errors.js';
import { Frame, Placement } from '../geometry/frame.js';
import { checkNumber, checkObject3D, describe, mustBe } from '../input/check.js';
import type { BodyInstance, BodyOptions } from './options.js';

/** An instance, with the scale that it is drawn at. */
export interface BoundInstance {
  readonly instance: BodyInstance;
  /** From the mesh's geometry to the body's frame, by columns. */
  readonly scale: readonly number[];
}

const _placement = /* @__PURE__ */ new Placement();
const _parent = /* @__PURE__ */ new Frame();
const _matrix = /* @__PURE__ */ new Matrix4();
const _inverse = /* @__PURE__ */ new Matrix4();

function isInstancedMesh(object: unknown): object is InstancedMesh {
  return (object as Partial<InstancedMesh> | undefined)?.isInstancedMesh === true;
}

export function checkInstancedMesh(mesh: InstancedMesh, label: string): InstancedMesh {
  if (isInstancedMesh(mesh)) return mesh;
  throw new PhysicsError(mustBe(label, 'an InstancedMesh', mesh));
}

export function checkBoundObject(object: Object3D, call: string): Object3D {
  if (!isInstancedMesh(object)) return checkObject3D(object, `${call}: object`);
  throw new PhysicsError(`${call}: an InstancedMesh draws many bodies, not one. Use world.addInstances for it.`);
}

function locateInstance({ mesh, index }: BodyInstance): Placement {
  return _placement.setFromMatrix(_matrix.fromArray(mesh.instanceMatrix.array, 16 * index), mesh);
}

/** An instance's scale is what is left of its world matrix once its pose is taken out. */
export function measureInstance(mesh: InstancedMesh, index: number): BoundInstance {
  const instance = Object.freeze({ mesh, index });
  const placement = locateInstance(instance);
  _matrix.premultiply(placement.parent.matrix).premultiply(placement.getInverse(_inverse));
  return { instance, scale: new Matrix3().setFromMatrix4(_matrix).elements };
}

export function bindInstance({ object, instance }: BodyOptions, call: string): BoundInstance | undefined {
  if (instance === undefined) return undefined;
  if (object) throw new PhysicsError(`${call}: a body has an object or an instance, not both. Leave one out.`);
  const mesh = checkInstancedMesh(instance?.mesh, `${call}: instance.mesh`);
  const range = { min: 0, max: mesh.instanceMatrix.count - 1, integer: true };
  return measureInstance(mesh, checkNumber(instance.index, range, `${call}: instance.index`));
}

/** Where an object or an instance is in the world. The result is overwritten by the next call. */
export function locate(object?: Object3D, instance?: BodyInstance): Placement | undefined {
  return object ? _placement.setFromObject(object) : instance && locateInstance(instance);
}

/** Refuses a space that would stretch a dynamic body as it turns. */
export function checkDrawnRigid(object: Object3D | undefined, instance: BodyInstance | undefined, call: string): void {
  const parent = object?.parent ?? instance?.mesh;
  if (!parent) return;
  _parent.follow(parent);
  if (_parent.isUniform()) return;
  const scale = describe(parent.getWorldScale(_placement.position));
  const fix = object
    ? 'Reparent it with scene.attach(object), or move the scale from the parent to the object.'
    : 'Move the scale from the mesh and its parents to the instances, or reparent the mesh with scene.add(mesh).';
  throw new PhysicsError(
    `${call}: a dynamic body cannot be drawn rigid under a parent with the non-uniform scale ${scale}. ${fix}`,
  );
}
