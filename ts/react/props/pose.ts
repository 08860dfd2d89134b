// The props that place an object.
import { Euler, type EulerOrder, type Object3D, type QuaternionLike } from 'three';
import { toQuaternion, toVector, type AnyProps, type VectorProp } from './values.js';

/** Where something is in its parent. A change moves it there at once. */
export interface PoseProps {
  /** In metres. */
  position?: VectorProp;
  /** Euler angles, in radians. */
  rotation?: Euler | readonly number[] | readonly [number, number, number, EulerOrder];
  /** In place of `rotation`. */
  quaternion?: QuaternionLike | readonly number[];
  /** Colliders are scaled to match. */
  scale?: VectorProp | number;
}

export const POSE_NAMES = ['position', 'rotation', 'quaternion', 'scale'];

/** Fiber's way to give one component, as in `rotation-x`. */
export const POSE_COMPONENT = /^(position|rotation|scale)-([xyz])$/;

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

export function applyScale(object: Object3D, { scale = 1 }: PoseProps): void {
  if (typeof scale === 'number') object.scale.setScalar(scale);
  else object.scale.copy(toVector(scale));
}

export function applyPose(object: Object3D, props: PoseProps): void {
  const { position = [0, 0, 0], rotation = [0, 0, 0], quaternion } = props;
  object.position.copy(toVector(position));
  if (quaternion) {
    const { x, y, z, w } = toQuaternion(quaternion);
    object.quaternion.set(x, y, z, w);
  } else {
    const [x, y, z, order = 'XYZ'] = rotation as [number, number, number, EulerOrder?];
    object.quaternion.setFromEuler(_euler.set(x, y, z, order));
  }
  applyScale(object, props);
}

/** Whether there is a new position among some changes, and whether a new rotation. One that is taken away moves nothing. */
export function poseChanges(props: PoseProps, changes: readonly string[]): [moves: boolean, turns: boolean] {
  const isNew = (name: keyof PoseProps): boolean => props[name] !== undefined && changes.includes(name);
  return [isNew('position'), isNew('rotation') || isNew('quaternion')];
}
