import { Body, CapsuleCollider, ConeTwistJoint, type BodyOptions, type World } from 'clatter';
import { cube, DOWN, run, vec } from './support.js';

export const [X, Y, Z] = [vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)];

/** A 20 cm cube of 10 kg that stays awake. */
export function addWeight(world: World, options: BodyOptions = {}) {
  return world.addBody(cube(0.2, { mass: 10, canSleep: false, ...options }));
}

/** The weight's moment of inertia, in kg·m². */
export const WEIGHT_INERTIA = (10 * 0.2 ** 2) / 6;

/** A value after each of some steps. */
export function trace(world: World, steps: number, read: () => number) {
  const values: number[] = [];
  run(world, steps, () => values.push(read()));
  return values;
}

/** The mean time between the moments at which a trace falls through zero. */
export function periodOf(values: number[]) {
  const crossings = values.flatMap((value, index) =>
    value > 0 && values[index + 1] <= 0 ? [index + value / (value - values[index + 1])] : [],
  );
  return (crossings.at(-1)! - crossings[0]) / (crossings.length - 1) / 60;
}

/** Eleven capsules of 70 kg in all, standing with their feet at a height. */
export function addRagdoll(world: World, height: number, limits: object) {
  const joints: ConeTwistJoint[] = [];
  function part(mass: number, radius: number, [x, bottom, top]: number[], parent?: Body, jointHeight = top) {
    const colliders = [new CapsuleCollider({ radius, length: top - bottom - radius })];
    // A slight push keeps it from landing balanced on its feet.
    const motion = { position: vec(x, height + (bottom + top) / 2), velocity: vec(0.1 * top, 0, 0.3 * top) };
    const body = world.addBody(new Body({ mass, colliders, ...motion }));
    const place = { anchor: vec(x, height + jointHeight), axis: DOWN, collideConnected: false };
    if (parent) joints.push(world.addJoint(new ConeTwistJoint({ bodyA: parent, bodyB: body, ...place, ...limits })));
    return body;
  }
  const pelvis = part(11, 0.12, [0, 0.9, 1.1]);
  const chest = part(22, 0.14, [0, 1.1, 1.5], pelvis, 1.1);
  part(5, 0.1, [0, 1.55, 1.75], chest, 1.52);
  for (const side of [-1, 1]) {
    part(4, 0.05, [0.1 * side, 0, 0.45], part(8, 0.07, [0.1 * side, 0.45, 0.9], pelvis));
    part(1.5, 0.04, [0.22 * side, 0.85, 1.15], part(2.5, 0.045, [0.22 * side, 1.15, 1.45], chest));
  }
  return joints;
}
