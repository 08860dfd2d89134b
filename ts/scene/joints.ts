// The joint that a `joint` component describes.
import { Vector3, type Object3D } from 'three';
import {
  ConeTwistJoint,
  FixedJoint,
  HingeJoint,
  PhysicsError,
  SliderJoint,
  type Body,
  type Joint,
  type World,
} from '../index.js';
import { mustBe } from './fields.js';
import type { Markup } from './markup.js';
import { isObject3D, resolve } from './references.js';
import { Transform } from './transform.js';

/** The body that a joint hangs from, unless that is the world. */
function findBase(object: Object3D, name: string | undefined, world: World): Body | undefined {
  if (name === undefined) return undefined;
  const target = resolve(object, name, 'joint.connectedTo');
  const base = isObject3D(target) ? world.bodyOf(target) : undefined;
  if (base) return base;
  throw new PhysicsError('joint.connectedTo has no body. Add that object first, or leave it out to tie to the world.');
}

function readLimits({ type, limits }: Markup<'joint'>): { lower: number; upper: number } | undefined {
  if (!limits) return undefined;
  const [lower, upper] = limits;
  if (lower > upper) throw new RangeError(mustBe('joint.limits', 'in order, lower first', limits));
  if (type !== 'slider' && Math.max(-lower, upper) > 2 * Math.PI) {
    throw new RangeError(mustBe('joint.limits', 'in radians, where a right angle is 1.571', limits));
  }
  return { lower, upper };
}

export function makeJoint(object: Object3D, joint: Markup<'joint'>, world: World): Joint {
  const { type = 'hinge', anchor = [0, 0, 0], axis = [0, 1, 0], collideConnected = false } = joint;
  const { motor, friction, breakForce, breakTorque } = joint;
  const body = world.bodyOf(object);
  if (!body) throw new PhysicsError('there is a joint, but no body for it to hold. Add a collision and a rigidbody.');
  const base = findBase(object, joint.connectedTo, world);
  if (base === body) throw new PhysicsError('joint.connectedTo is part of the same body. Name another object.');

  if (motor && (type === 'ball' || type === 'fixed')) {
    throw new PhysicsError(`joint.motor does not apply to a ${type} joint. Leave it out, or use a hinge or a slider.`);
  }

  const transform = new Transform().descend(null, object);
  const along = new Vector3().fromArray(axis);
  const limits = readLimits(joint);
  const options = {
    bodyA: base ?? body,
    bodyB: base && body,
    anchor: transform.locate(new Vector3().fromArray(anchor)),
    // In a mirror, a direction is reversed but a sense of turning is not: so a mirrored door opens as its image would.
    axis: type === 'slider' ? transform.orient(along) : along.applyQuaternion(transform.rotation),
    collideConnected,
    breakForce,
    breakTorque,
  };
  switch (type) {
    case 'hinge':
      return new HingeJoint({ ...options, limits, motor, friction });
    case 'slider':
      return new SliderJoint({ ...options, limits, motor, linearFriction: friction });
    case 'ball':
      return new ConeTwistJoint({ ...options, twistLimits: limits, friction });
    case 'fixed':
      return new FixedJoint(options);
  }
}
