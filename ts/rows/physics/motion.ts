// A body's pose and velocities, between its row and the engine.
import type { Body } from '../../index.js';
import { MOTION } from '../format/body.js';
import { same } from '../format/data.js';
import { read } from '../format/values.js';
import type { Row } from '../types.js';
import { rotation, vector } from '../vectors.js';
import { dataPath } from './overrides.js';

const FIELDS = ['pos', 'rot', 'vel', 'spin'] as const;

type Field = (typeof FIELDS)[number];

/** What the row and the body last agreed on. */
export type Agreed = Record<Field, number[]> & { awake: boolean };

export function copyAgreed({ pos, rot, vel, spin, awake }: Agreed): Agreed {
  return { pos: pos.slice(), rot: rot.slice(), vel: vel.slice(), spin: spin.slice(), awake };
}

export function isAwake(body: Body): boolean {
  return body.enabled && body.type !== 'static' && !body.isSleeping;
}

/** Gives the body what has been edited on its row. Returns whether the row is now to be written, even in sleep. */
export function pushMotion(row: Row, body: Body, agreed: Agreed): boolean {
  const { data } = row;
  const moved = !same(data.pos, agreed.pos) || !same(data.rot, agreed.rot);
  const driven = !same(data.vel, agreed.vel) || !same(data.spin, agreed.spin);
  if (!moved && !driven && data.awake === agreed.awake) return false;

  const carried = Object.entries(data).filter(([, value]) => value != null);
  const motion = read(MOTION, { ...agreed, ...Object.fromEntries(carried) }, dataPath(row));
  if (!same(motion.pos, agreed.pos) || !same(motion.rot, agreed.rot)) {
    body.setPose(vector(motion.pos), rotation(motion.rot));
  }
  if (!same(motion.vel, agreed.vel)) body.velocity = vector(motion.vel);
  if (!same(motion.spin, agreed.spin)) body.angularVelocity = vector(motion.spin);
  if (motion.awake !== agreed.awake) {
    if (motion.awake) body.wakeUp();
    else if (body.enabled) body.sleep();
  }
  Object.assign(agreed, copyAgreed(motion));
  return true;
}

/** Writes a body to its row, into arrays of its own: one that a rule put there may be shared with anything. */
export class MotionWriter {
  private readonly arrays: Partial<Record<Field, number[]>> = {};

  write({ data }: Row, body: Body, agreed: Agreed): void {
    const { position, quaternion, velocity, angularVelocity } = body;
    position.toArray(agreed.pos);
    quaternion.toArray(agreed.rot);
    velocity.toArray(agreed.vel);
    angularVelocity.toArray(agreed.spin);
    for (const field of FIELDS) {
      const values = agreed[field];
      let array = this.arrays[field];
      if (!array || array !== data[field] || array.length !== values.length) {
        (data[field] as number[]) = this.arrays[field] = array = values.slice();
      }
      // Adding zero turns -0, which JSON would lose, into 0.
      for (let index = 0; index < values.length; index++) array[index] = values[index] + 0;
    }
    data.awake = agreed.awake = isAwake(body);
  }
}
