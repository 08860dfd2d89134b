// Which islands ask for extra substeps, and what those may change.
import { CapsuleCollider, ConeCollider, ConeTwistJoint, CylinderCollider, type World } from 'clatter';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { trace, X, Y, Z } from './joint-support.js';
import { add, random } from './props.js';
import { addFloor, ball, cube, expectNear, makeWorld, run, turn, vec } from './support.js';

/** With no extra substeps to be had, `limitedIslands` counts the islands that ask for any. */
const frugalWorld = () => makeWorld({ maxSubsteps: 4 });

/** Stands a cube of a tonne on one of 1 kg. */
function pinch(world: World, x: number, y = 0) {
  world.addBody(cube(1, { mass: 1, position: vec(x, y + 0.5), canSleep: false }));
  return world.addBody(cube(1, { mass: 1000, position: vec(x, y + 1.5) }));
}

describe('a pinched contact', () => {
  it('asks for substeps for its own island, and gets up to maxSubsteps', () => {
    const sags = [8, 16, 64].map((maxSubsteps) => {
      const world = makeWorld({ maxSubsteps });
      addFloor(world);
      const [top] = [pinch(world, 0), pinch(world, 5), world.addBody(cube(1, { position: vec(10, 0.5) }))];
      run(world, 3);
      expect(world.stats.limitedIslands).toBe(2);
      run(world, 120);
      return 1.5 - top.position.y;
    });
    // With too few, the heavy cube sinks far, or right through.
    expect(sags[0]).toBeGreaterThan(2 * sags[2]);
    expect(sags[2]).toBeLessThan(0.03);
  });

  it('does not ask for them for a whole heap of crates', () => {
    const world = frugalWorld();
    addFloor(world);
    for (const layer of [0, 1]) {
      const side = 10 - layer;
      const place = (n: number) =>
        vec((n % side) * 1.02 + layer / 2, layer + 0.5, Math.floor(n / side) * 1.02 + layer / 2);
      times(side * side, (n) => world.addBody(cube(1, { position: place(n) })));
    }
    world.addBody(cube(0.8, { mass: 5, position: vec(4.6, 2.4, 4.6), canSleep: false }));
    world.addBody(cube(0.8, { mass: 500, position: vec(4.6, 3.2, 4.6) }));
    run(world, 120, () => expect(world.stats.limitedIslands).toBe(0));
  });
});

it('a flight is the same with the extra substeps that a fast spin asks for', () => {
  const world = makeWorld();
  const balls = [0, 2000].map((spin, n) =>
    world.addBody(ball(0.1, { position: vec(n), velocity: vec(0, 5), angularVelocity: vec(spin) })),
  );
  run(world, 60);
  expectNear(balls[1].angularVelocity.x, 2000, 0.01);
  expectNear(balls[1].position.y, balls[0].position.y, 1e-4);
});

describe.each([150, 300, 600])('at %d rad/s, a top keeps its tilt', (spin) => {
  const quaternion = turn(X.clone(), 0.05);
  const options = { position: vec(0, 0.02), quaternion, angularVelocity: vec(0, spin).applyQuaternion(quaternion) };
  const greatestTilt = (world: World, top) =>
    Math.max(...trace(world, 600, () => top.directionToWorld(Y.clone()).angleTo(Y)));

  it('on a frictionless floor', () => {
    const world = makeWorld();
    addFloor(world, { friction: 0 });
    const cone = new ConeCollider({ radius: 0.03, height: 0.04, rotation: turn(X.clone(), Math.PI) });
    expect(greatestTilt(world, add(world, [cone], options))).toBeLessThan(0.1);
  });

  it('on a ball joint', () => {
    const world = makeWorld();
    const top = add(world, [new CylinderCollider({ radius: 0.03, height: 0.006 })], options);
    world.addJoint(new ConeTwistJoint({ bodyA: top, anchor: top.localToWorld(vec(0, -0.017)) }));
    expect(greatestTilt(world, top)).toBeLessThan(0.1);
  });
});

it.each([0.6, 1.1, 1.5])('a chain of interlocked rings holds together when let go at %d rad', (angle) => {
  const [world, across] = [makeWorld(), turn(Z.clone(), Math.PI / 2)];
  const ring = [-1, 1].flatMap((side) => [
    new CapsuleCollider({ radius: 0.02, length: 0.2, offset: vec(0.06 * side) }),
    new CapsuleCollider({ radius: 0.02, length: 0.12, offset: vec(0, 0.1 * side), rotation: across }),
  ]);
  const rings = times(20, (n) =>
    add(world, ring, {
      type: n ? 'dynamic' : 'static',
      mass: 1,
      position: vec(0, -0.158 * n).applyAxisAngle(Z, angle),
      quaternion: turn(Z.clone(), angle).multiply(turn(Y.clone(), (n * Math.PI) / 2)),
    }),
  );
  run(world, 300);
  rings.slice(1).forEach(({ position }, n) => expect(position.distanceTo(rings[n].position)).toBeLessThan(0.2));
});

it.each([0.012, 0.12, 0.5])('a disc of radius %d that leans on another stops rocking', (radius) => {
  const next = random(11);
  const rockers = times(40, () => {
    const world = makeWorld();
    addFloor(world);
    for (const level of [0, 1]) {
      const position = vec(2.5 * (next() - 0.5), 1 / 6 + level / 2, 2.5 * (next() - 0.5)).multiplyScalar(radius);
      const quaternion = turn(vec(next() - 0.5, 0, next() - 0.5), 0.1 * next());
      add(world, [new CylinderCollider({ radius, height: radius / 6 })], { position, quaternion });
    }
    run(world, 600);
    return world.stats.awakeBodies;
  });
  expect(rockers.filter(Boolean)).toEqual([]);
});
