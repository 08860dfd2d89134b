// The object or instance that follows a body.
import { Matrix3, Matrix4, type InstancedMesh, type Object3D } from 'three';
import { DRAWN } from '../engine/bodies.js';
import { PhysicsError } from '../errors.js';
import { Frame, Placement } from '../geometry/frame.js';
import { instancedMeshOf, isInstancedMesh } from '../geometry/instanced.js';
import { isInstancedNode } from '../geometry/primitives.js';
import { checkNumber, checkObject3D, describe, mustBe } from '../input/check.js';
import type { Source } from './create.js';
import type { BodyInstance, BodyOptions } from './options.js';
import { NONE, type BodyState } from './state.js';

const _placement = /* @__PURE__ */ new Placement();
const _parent = /* @__PURE__ */ new Frame();
const _matrix = /* @__PURE__ */ new Matrix4();
const _inverse = /* @__PURE__ */ new Matrix4();

/** The mesh, or the one that stands for a group of them with the same instances. */
export function checkInstancedMesh(source: Object3D, label: string): InstancedMesh {
  const mesh = instancedMeshOf(source);
  if (mesh) return mesh;
  throw new PhysicsError(mustBe(label, 'an InstancedMesh', source));
}

export function checkBoundObject(object: Object3D, call: string): Object3D {
  if (!isInstancedMesh(object)) return checkObject3D(object, `${call}: object`);
  throw new PhysicsError(`${call}: an InstancedMesh draws many bodies, not one. Use world.addInstances for it.`);
}

/** Likewise for an object whose meshes are measured, which may be an InstancedMesh that GLTFLoader has split. */
export function checkMeasuredObject(object: Object3D, call: string): void {
  if (!isInstancedNode(checkBoundObject(object, call))) return;
  throw new PhysicsError(`${call}: an instanced node draws many bodies, not one. Use world.addInstances for it.`);
}

/** Splits the matrices of a mesh's instances into poses in the world, and scales. */
export class InstanceReader extends Placement {
  /** What is left of the instance's world matrix once its pose is taken out, by columns. */
  readonly scale = new Matrix3().elements;
  private readonly mesh: InstancedMesh;

  constructor(mesh: InstancedMesh) {
    super();
    this.mesh = mesh;
    this.parent.follow(mesh);
  }

  /** The result is overwritten by the next call. */
  read(index: number): this {
    this.setFromLocal(_matrix.fromArray(this.mesh.instanceMatrix.array, 16 * index));
    const { elements } = _matrix.premultiply(this.parent.matrix).premultiply(this.getInverse(_inverse));
    for (let entry = 0; entry < 9; entry++) this.scale[entry] = elements[entry + Math.floor(entry / 3)];
    return this;
  }
}

/** The instance that a body's options name, with the scale that it is drawn at. */
export function checkInstance({ object, instance }: BodyOptions, call: string): Source['instance'] {
  if (instance === undefined) return undefined;
  if (object) throw new PhysicsError(`${call}: a body has an object or an instance, not both. Leave one out.`);
  const mesh = checkInstancedMesh(instance?.mesh, `${call}: instance.mesh`);
  const range = { min: 0, max: mesh.instanceMatrix.count - 1, integer: true };
  const index = checkNumber(instance.index, range, `${call}: instance.index`);
  return { mesh, index, scale: new InstanceReader(mesh).read(index).scale };
}

/** Where an object or an instance is in the world. The result is overwritten by the next call. */
export function locate(object?: Object3D, instance?: BodyInstance): Placement | undefined {
  if (!instance) return object && _placement.setFromObject(object);
  const { mesh, index } = instance;
  return _placement.setFromMatrix(_matrix.fromArray(mesh.instanceMatrix.array, 16 * index), mesh);
}

/** The objects that may be stretched as they turn, as three's physics addons let them be. */
export const stretchable = /* @__PURE__ */ new WeakSet<Object3D>();

/** Refuses a space that would stretch a dynamic body as it turns. */
export function checkDrawnRigid(object: Object3D | undefined, mesh: InstancedMesh | undefined, call: string): void {
  const parent = object?.parent ?? mesh;
  if (!parent) return;
  _parent.follow(parent);
  if (_parent.isUniform() || stretchable.has((object ?? mesh) as Object3D)) return;
  const scale = describe(_placement.position.setFromMatrixScale(_parent.matrix));
  const fix = object
    ? 'Reparent it with scene.attach(object), or move the scale from the parent to the object.'
    : 'Move the scale from the mesh and its parents to the instances, or reparent the mesh with scene.add(mesh).';
  throw new PhysicsError(
    `${call}: a dynamic body cannot be drawn rigid under a parent with the non-uniform scale ${scale}. ${fix}`,
  );
}

export function bindBody(state: BodyState, given: Object3D | undefined, index: number | undefined): void {
  const call = 'Body.bind';
  const instance =
    index === undefined ? undefined : checkInstance({ instance: { mesh: given as InstancedMesh, index } }, call);
  const object = instance || given === undefined ? undefined : checkBoundObject(given, call);
  const { simulation, origin } = state;
  const { mesh, scale = NONE } = instance ?? {};
  if (state.follower === (object ?? index) && origin.mesh === mesh) return;
  if (given) simulation?.checkUnbound(mesh ?? given, index, call);
  if (simulation && state.isDynamic) checkDrawnRigid(object, mesh, call);
  const change = (): void => {
    state.follower = object ?? index;
    state.origin = { ...origin, mesh, scale };
  };
  if (simulation) return simulation.bodies.changeFollower(state, change);
  change();
  state.detached[DRAWN] = 0;
}
