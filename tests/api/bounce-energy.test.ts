// No bounce gains energy. Random cases are seeded.
import {
  type Body,
  CapsuleCollider,
  type Collider,
  type ColliderOptions,
  ConeTwistJoint,
  ConvexCollider,
  FixedJoint,
  HingeJoint,
  type Joint,
  SphereCollider,
  type World,
} from 'clatter';
import type { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { energyMeter } from '../../bench/laws/energy.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, X, Y, Z } from './joint-support.js';
import { add, anyTurn, box } from './props.js';
import { addFloor, addStatic, ball, expectAll, makeWorld, run, vec, weightless } from './support.js';
import { ELASTIC, TOLERANCE, seeds, anyVector, striker } from './bounce-support.js';

/** Colliders that fit in a ball of radius 0.35. */
const SHAPES: Record<string, (dice: Dice, material: ColliderOptions) => Collider> = {
  balls: (dice, material) => new SphereCollider({ radius: dice.between(0.1, 0.3), ...material }),
  boxes: (dice, material) => box(dice.between(0.1, 0.4), dice.between(0.1, 0.4), dice.between(0.1, 0.4), material),
  capsules: (dice, material) =>
    new CapsuleCollider({ radius: dice.between(0.05, 0.15), length: dice.between(0.1, 0.4), ...material }),
  hulls: (dice, material) => new ConvexCollider({ points: times(12, () => anyVector(dice, 0.2)), ...material }),
};

const JOINTS: Record<string, (bodyA: Body, bodyB: Body, anchor: Vector3) => Joint> = {
  welds: (bodyA, bodyB, anchor) => new FixedJoint({ bodyA, bodyB, anchor }),
  'ball joints': (bodyA, bodyB, anchor) => new ConeTwistJoint({ bodyA, bodyB, anchor }),
  'limited hinges': (bodyA, bodyB, anchor) =>
    new HingeJoint({ bodyA, bodyB, anchor, axis: Y, limits: { lower: -0.3, upper: 0.3 } }),
};

describe('an elastic blow on a frictionless floor', () => {
  /** The energy after each of 40 throws at 3 m/s, as a share of that before. Their `phase` runs from 0 to 1. */
  function energyShares(build: (world: World, phase: number) => Body[]) {
    return times(40, (n) => {
      const world = weightless();
      addFloor(world, ELASTIC);
      const bodies = build(world, n / 39);
      for (const body of bodies) body.velocity.set(0, -3, 0);
      const energy = energyMeter(bodies);
      const before = energy();
      run(world, 70);
      return energy() / before;
    });
  }

  for (const [name, size, angularVelocity] of [
    ['a tumbling cube', vec(0.3, 0.3, 0.3), vec(3, 4, 5)],
    ['a brick that spins about a principal axis', vec(0.4, 0.1, 0.2), vec(0, 0, 10)],
    ['a tumbling brick', vec(0.4, 0.1, 0.2), vec(3, 4, 5)],
  ] as const) {
    test(`keeps the energy of ${name}`, () => {
      const shares = energyShares((world, phase) => [
        add(world, [box(size.x, size.y, size.z, ELASTIC)], { position: vec(0, 0.5 + 1.443 * phase), angularVelocity }),
      ]);
      expectAll(shares, Array(40).fill(1), TOLERANCE);
    });
  }

  describe.each(Object.keys(JOINTS))('gives no energy to two boxes on %s', (joint) => {
    for (const mass of [1, 10]) {
      test(`of 1 and ${mass} kg`, () => {
        const shares = energyShares((world, phase) => {
          const [anchor, arm] = [vec(0, 1), vec(0.35).applyAxisAngle(Z, (phase * Math.PI) / 2)];
          const low = add(world, [box(0.3, 0.2, 0.25, ELASTIC)], { position: anchor.clone().sub(arm), mass: 1 });
          const high = add(world, [box(0.3, 0.2, 0.25, ELASTIC)], { position: anchor.clone().add(arm), mass });
          world.addJoint(JOINTS[joint](low, high, anchor));
          return [low, high];
        });
        expect(Math.max(...shares)).toBeLessThanOrEqual(1 + TOLERANCE);
      });
    }
  });
});

/** Measures energy as symplectic Euler conserves it in flight, where velocities lag positions by half a substep. */
function flightEnergyMeter(world: World, bodies: Body[]) {
  const energy = energyMeter(bodies);
  const lag = world.timestep / world.substeps / 2;
  return () => bodies.reduce((sum, { mass, velocity }) => sum + mass * lag * velocity.dot(world.gravity), energy());
}

describe.each([0, 0.6])('at a friction of %d, no bounce gains energy:', (friction) => {
  const material = { restitution: 1, friction };

  function addProp(world: World, dice: Dice, shape: string, position: Vector3) {
    const motion = { velocity: anyVector(dice, 4), angularVelocity: anyVector(dice, 10) };
    const options = { position, quaternion: anyTurn(dice.next), mass: dice.scale(0.3, 10), ...motion };
    return add(world, [SHAPES[shape](dice, material)], options);
  }

  /** Six walls around a cube of 2.4 m, which stands on y = 0. */
  function addRoom(world: World) {
    for (const axis of [X, Y, Z]) {
      const { x, y, z } = vec(5, 5, 5).addScaledVector(axis, -4);
      for (const at of [-1.7, 1.7]) addStatic(world, box(x, y, z, material), vec(0, 1.2).addScaledVector(axis, at));
    }
  }

  /** Plays each seed's scene for 4 s. Its energy may never rise above the least so far by more than the tolerance. */
  function expectNoGain(trials: number, build: (world: World, dice: Dice) => Body[], tolerance = TOLERANCE) {
    const gains = seeds(trials).map((seed) => {
      const world = seed % 2 ? makeWorld() : weightless();
      addRoom(world);
      const bodies = build(world, new Dice(seed));
      const energy = flightEnergyMeter(world, bodies);
      const first = energy();
      let least = first;
      const rises = trace(world, 240, () => {
        const now = energy();
        least = Math.min(least, now);
        return now - least;
      });
      // What had fallen out of the room would gain nothing either.
      for (const { position } of bodies) expect(position.distanceTo(vec(0, 1.2))).toBeLessThan(1.2 * Math.sqrt(3));
      return { seed, gain: Math.max(...rises) / first };
    });
    expect(gains.filter(({ gain }) => !(gain <= tolerance))).toEqual([]);
  }

  for (const shape of Object.keys(SHAPES)) {
    test(`spinning ${shape}, each alone in a room`, () => {
      expectNoGain(12, (world, dice) => [addProp(world, dice, shape, vec(0, 1.2))]);
    });

    test(`27 ${shape} in a room`, () => {
      const place = (n: number) => vec((n % 3) - 1, (Math.floor(n / 3) % 3) + 0.6, Math.floor(n / 9) - 1);
      expectNoGain(2, (world, dice) => times(27, (n) => addProp(world, dice, shape, place(n).multiplyScalar(0.75))));
    });
  }

  test('a ball that hits a cluster of touching balls of unlike masses', () => {
    const place = (n: number) => vec(n % 3, (Math.floor(n / 3) % 3) + 0.5, Math.floor(n / 9) - 1).multiplyScalar(0.2);
    expectNoGain(4, (world, dice) => [
      world.addBody(striker(0.1, vec(-0.2, 0.3), vec(7), material, 5)),
      ...times(27, (n) => world.addBody(ball(0.1, { position: place(n), mass: dice.scale(0.3, 10) }, material))),
    ]);
  });

  for (const joint of Object.keys(JOINTS)) {
    function addJointed(world: World, dice: Dice) {
      const bodies = times(3, (n) => addProp(world, dice, dice.pick(Object.keys(SHAPES)), vec(0.7 * (n - 1), 1.2)));
      for (const n of [0, 1]) world.addJoint(JOINTS[joint](bodies[n], bodies[n + 1], vec(0.7 * n - 0.35, 1.2)));
      // They start as one rigid body, so that the joints have nothing to take up.
      const [velocity, spin] = [anyVector(dice, 4), anyVector(dice, 3)];
      for (const body of bodies) {
        body.angularVelocity.copy(spin);
        body.velocity.crossVectors(spin, body.worldCenterOfMass.sub(vec(0, 1.2))).add(velocity);
      }
      return bodies;
    }

    test(`three bodies on ${joint}`, () => expectNoGain(8, addJointed));

    // A blow that its supports misjudge is rare, and would gain far more than this.
    test(`many more sets on ${joint}, to a twentieth`, () => expectNoGain(100, addJointed, 0.05));
  }
});
