// The props that place an object.
import { Euler, type EulerOrder, type Object3D, type QuaternionLike } from 'three';
import { PhysicsError } from '../../index.js';
import { toVector, type AnyProps, type VectorProp } from './values.js';

/** Where something is in its parent. A change moves it there at once. */
export interface PoseProps {
  /** In metres. */
  position?: VectorProp;
  /** Euler angles, in radians. */
  rotation?: VectorProp | readonly [number, number, number, EulerOrder];
  /** In place of `rotation`. */
  quaternion?: QuaternionLike | readonly number[];
  /** Colliders are scaled to match. */
  scale?: VectorProp | number;
}

export const POSE_NAMES = ['position', 'rotation', 'quaternion', 'scale'];

/** Fiber's way to give one component, as in `rotation-x`. */
export const POSE_COMPONENT = /^(position|rotation|scale)-([xyz])$/;

const ZERO = [0, 0, 0];
const _euler = /* @__PURE__ */ new Euler();

function isIterable(value: unknown): value is Iterable<number> {
  return Array.isArray(value) || value instanceof Euler;
}

/** Folds a prop such as `rotation-x` into the whole that it is a component of. */
export function foldComponent(pose: Record<string, unknown>, name: string, props: AnyProps): void {
  const [, whole, axis] = POSE_COMPONENT.exec(name) as string[];
  const given = pose[whole] ?? Number(whole === 'scale');
  const { x, y, z } = typeof given === 'number' ? { x: given, y: given, z: given } : toVector(given as VectorProp);
  const components: unknown[] = isIterable(given) ? [...given] : [x, y, z];
  components['xyz'.indexOf(axis)] = props[name];
  pose[whole] = components;
}

/** A prop's components along some `axes`, from an array or an object. */
function componentsOf(value: unknown, name: string, axes = 'xyz'): [number, number, number, number] {
  const components = [...axes].map((axis, index): unknown =>
    Reflect.get(Object(value), Array.isArray(value) ? index : axis),
  );
  if (components.every(Number.isFinite)) return components as [number, number, number, number];
  throw new PhysicsError(`${name} is ${JSON.stringify(value)}. It must be a finite [${[...axes].join(', ')}].`);
}

export function applyScale(object: Object3D, props: PoseProps): void {
  const scale = props.scale ?? 1;
  object.scale.fromArray(componentsOf(typeof scale === 'number' ? [scale, scale, scale] : scale, 'scale'));
}

export function applyPose(object: Object3D, props: PoseProps): void {
  const { position, rotation, quaternion } = props;
  object.position.fromArray(position == null ? ZERO : componentsOf(position, 'position'));
  if (quaternion != null) object.quaternion.fromArray(componentsOf(quaternion, 'quaternion', 'xyzw'));
  else if (rotation == null) object.quaternion.identity();
  else {
    const [x, y, z] = componentsOf(rotation, 'rotation');
    const order = (Array.isArray(rotation) ? rotation[3] : (rotation as Euler).order) as EulerOrder | undefined;
    object.quaternion.setFromEuler(_euler.set(x, y, z, order ?? 'XYZ'));
  }
  applyScale(object, props);
}

/** Whether there is a new position among some changes, and whether a new rotation. One that is taken away moves nothing. */
export function poseChanges(props: PoseProps, changes: readonly string[]): [moves: boolean, turns: boolean] {
  const isNew = (name: keyof PoseProps): boolean => props[name] != null && changes.includes(name);
  return [isNew('position'), isNew('rotation') || isNew('quaternion')];
}
