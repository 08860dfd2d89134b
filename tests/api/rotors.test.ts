// Rotors keep their energy on hinges, however far they are out of balance. Random cases are seeded.
import { type Body, CapsuleCollider, CylinderCollider, HingeJoint, type World } from 'clatter';
import type { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { energyMeter } from '../../bench/laws/energy.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, X, Y } from './joint-support.js';
import { add, box } from './props.js';
import { bySolver, expectNear, run, turn, vec, weightless } from './support.js';

const SHAPES = {
  disc: (size: number) => new CylinderCollider({ radius: size, height: 0.15 * size }),
  propeller: (size: number) => box(2 * size, 0.04 * size, 0.2 * size),
  rod: (size: number) => new CapsuleCollider({ radius: 0.08 * size, length: 2 * size }),
  brick: (size: number) => box(size, 0.6 * size, 0.3 * size),
};
type Shape = keyof typeof SHAPES;

/** It spins about the y axis through `anchor`, on the world or on a `base` whose centre is at the origin. */
function addRotor(world: World, dice: Dice, shape: Shape, size: number, anchor: Vector3, base?: Body): Body {
  const [spin, offset] = [vec(0, dice.scale(10, 300)), vec(base ? 0 : dice.pick([0, 0.1, 1]) * size)];
  const tumble = base?.angularVelocity.clone() ?? vec();
  const rotor = add(world, [SHAPES[shape](size)], {
    mass: 1,
    position: anchor.clone().add(offset),
    quaternion: turn(X.clone(), dice.pick([0, 0.03, 0.1, 0.7])),
    velocity: tumble.clone().cross(anchor).add(spin.clone().cross(offset)),
    angularVelocity: tumble.add(spin),
  });
  const ends = base ? { bodyA: base, bodyB: rotor } : { bodyA: rotor };
  world.addJoint(new HingeJoint({ ...ends, anchor, axis: Y, collideConnected: false }));
  return rotor;
}

function addBase(world: World, dice: Dice, size: number, mass: number): Body {
  const angularVelocity = vec(dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1));
  return add(world, [box(size, size, 2 * size)], { mass, angularVelocity });
}

/** Each builds its bodies, and says what share of their energy may be gone after four seconds. */
const MOUNTS: Record<string, (world: World, dice: Dice, shape: Shape, size: number) => [Body[], number]> = {
  'on the world': (world, dice, shape, size) => [[addRotor(world, dice, shape, size, vec())], 0.03],
  'on a tumbling body'(world, dice, shape, size) {
    const base = addBase(world, dice, size, dice.scale(0.1, 50));
    return [[base, addRotor(world, dice, shape, size, vec(0, size), base)], 0.1];
  },
  // Joints that share a body are swept, and have a little damping.
  'on either side of one'(world, dice, shape, size) {
    const base = addBase(world, dice, size, dice.scale(1, 50));
    return [[base, ...[2, -2].map((side) => addRotor(world, dice, shape, size, vec(0, side * size), base))], 0.35];
  },
};

/** For each trial, the most energy that it had and the last, as shares of the first, and the least that it should end with. */
function spinRotors(mount: string, shape: Shape) {
  const dice = new Dice(3);
  return times(10, () => {
    const world = weightless();
    const [bodies, mostLoss] = MOUNTS[mount](world, dice, shape, dice.scale(0.1, 1));
    const energy = energyMeter(bodies);
    const start = energy();
    const shares = trace(world, 240, () => energy() / start);
    return { most: Math.max(...shares), last: shares.at(-1), least: 1 - mostLoss };
  });
}

describe.each(Object.keys(MOUNTS))('hinged %s', (mount) => {
  for (const shape of Object.keys(SHAPES) as Shape[]) {
    it(`a ${shape} gains no energy`, () => {
      for (const { most } of spinRotors(mount, shape)) expect(most).toBeLessThan(1.03);
    });

    // Under the soft step, that damping takes half the energy of one pair of fast rods that are far out of balance.
    const isDamped = shape === 'rod' && mount === 'on either side of one' && bySolver(true, false);
    (isDamped ? it.fails : it)(`a ${shape} loses little`, () => {
      for (const { last, least } of spinRotors(mount, shape)) expect(last).toBeGreaterThan(least);
    });
  }
});

it.each([0.1, 0.4])(
  'a rod that is %d rad askew keeps its speed, and bends its hinge by (I₁ − I₃) ω² sin α cos α',
  (skew) => {
    const [world, spin] = [weightless(), 10];
    const bodyA = add(world, [new CylinderCollider({ radius: 0.02, height: 0.5 })], {
      quaternion: turn(X.clone(), skew),
      angularVelocity: vec(0, spin),
    });
    const hinge = world.addJoint(new HingeJoint({ bodyA, anchor: vec(), axis: Y }));
    run(world, 600);
    const [across, , , , along] = bodyA.massProperties.inertia.elements;
    expectNear(bodyA.angularVelocity.y, spin, 0.01);
    expectNear(hinge.torque.length() / ((across - along) * spin ** 2 * Math.sin(skew) * Math.cos(skew)), 1, 0.01);
  },
);

it('a rod that spins at 30 rad/s on a hinge askew to its length keeps its energy', () => {
  const world = weightless();
  const bodyA = add(world, [new CylinderCollider({ radius: 0.02, height: 0.5 })], {
    quaternion: turn(X.clone(), 0.1),
    angularVelocity: vec(0, 30),
  });
  world.addJoint(new HingeJoint({ bodyA, anchor: vec(), axis: Y }));
  const energy = energyMeter([bodyA]);
  const start = energy();
  run(world, 240, () => expectNear(energy() / start, 1, 0.05));
});
