// Things slide and roll over the cuts between a moving body's parts as they do over one piece.
import { CapsuleCollider, ConvexCollider, CylinderCollider, MeshCollider, SphereCollider } from 'clatter';
import { CylinderGeometry } from 'three';
import { describe, expect, it } from 'vitest';

import { bowlParts, slabParts } from './compounds.js';
import { add, box, random } from './props.js';
import { addFloor, addStatic, GRAVITY, makeWorld, run, turn, vec } from './support.js';

const SLICK = { friction: 0 };

/** Each rider at a size, with the height of its centre. */
const RIDERS = {
  box: (size: number) => [box(size, size, size, SLICK), size / 2],
  plank: (size: number) => [box(3 * size, size / 4, size, SLICK), size / 8],
  ball: (size: number) => [new SphereCollider({ radius: size / 2, ...SLICK }), size / 2],
  drum: (size: number) => [new CylinderCollider({ radius: size / 2, height: size / 2, ...SLICK }), size / 4],
  capsule: (size: number) => [
    new CapsuleCollider({ radius: size / 4, length: size, rotation: turn(vec(1), Math.PI / 2), ...SLICK }),
    size / 4,
  ],
};

/** The greatest change of velocity in one step, while a body glides on at `velocity` for a `distance`. */
function greatestBump(world, body, velocity, distance) {
  run(world, 30);
  body.velocity.copy(velocity);
  let greatest = 0;
  for (let step = 0; step < Math.min(distance / velocity.length() / world.timestep, 240); step++) {
    const before = body.velocity.clone();
    world.fixedStep();
    greatest = Math.max(greatest, before.distanceTo(body.velocity));
  }
  return greatest;
}

/** A quarter of what gravity adds in a step. */
const BUMP = GRAVITY / 60 / 4;

describe.each(['boxes', 'hulls'] as const)('a loose deck of %s', (kind) => {
  function glideAcross(name: string, seeds: number) {
    for (let seed = 1; seed <= seeds; seed++) {
      const next = random(seed);
      const world = makeWorld();
      addFloor(world);
      add(world, slabParts(vec(8, 0.2, 4), 4 + Math.floor(20 * next()), 5, kind, next), { position: vec(0, 0.1) });
      const size = 0.1 + 0.6 * next();
      const [colliders, height] =
        name === 'compound'
          ? [slabParts(vec(size, size / 2, size), 3, 2, kind, next, SLICK), size / 4]
          : RIDERS[name](size);
      const rider = add(world, [colliders].flat(), {
        position: vec(-2.5, 0.2 + height, next() - 0.5),
        quaternion: turn(vec(0, 1), next() < 0.3 ? 0 : 6 * next()),
        density: 100,
      });
      const velocity = vec(1, 0, 0.1 * (next() - 0.5)).multiplyScalar(0.2 * 75 ** next());
      expect(greatestBump(world, rider, velocity, 4.5), `seed ${seed}`).toBeLessThan(BUMP);
    }
  }

  it.each([...Object.keys(RIDERS), 'compound'])('lets a %s glide across', (name) => glideAcross(name, 25));

  // About one drum in fifty is nudged aside, where its side has only just come over a seam that it runs along.
  if (kind === 'boxes') it.fails('lets every one of many drums glide across', () => glideAcross('drum', 300));

  const RAILS = {
    capsule: () => new CapsuleCollider({ radius: 0.1, length: 3, rotation: turn(vec(1), Math.PI / 2), ...SLICK }),
    box: () => box(0.2, 0.2, 3, SLICK),
    mesh: () => new MeshCollider({ geometry: new CylinderGeometry(0.1, 0.1, 3, 12, 8).rotateX(Math.PI / 2), ...SLICK }),
  };

  it.each(Object.keys(RAILS))('glides over fixed rails, each a %s', (name) => {
    for (let seed = 1; seed <= 25; seed++) {
      const next = random(seed);
      const world = makeWorld();
      for (const x of [-2, 2]) addStatic(world, RAILS[name](), vec(x, -0.1));
      const parts = slabParts(vec(9, 0.2, 1), 4 + Math.floor(20 * next()), 2, kind, next, SLICK);
      const deck = add(world, parts, { position: vec(-1, 0.1) });
      expect(greatestBump(world, deck, vec(0.2 * 40 ** next()), 2), `seed ${seed}`).toBeLessThan(BUMP);
    }
  });
});

it('a marble rolls in a loose bowl as it does in a fixed one', () => {
  for (let seed = 1; seed <= 12; seed++) {
    const losses = (['dynamic', 'static'] as const).map((type) => {
      const next = random(seed);
      const world = makeWorld();
      addFloor(world);
      const stand = box(1.2, 0.05, 1.2, { offset: vec(0, -0.52) });
      const parts = bowlParts(24, 8).map((points) => new ConvexCollider({ points }));
      add(world, [...parts, stand], { type, position: vec(0, 0.545) });
      const radius = 0.015 + 0.04 * next();
      const start = vec(0.8, -0.6, 0.2 * next()).setLength(0.41 - radius);
      const marble = add(world, [new SphereCollider({ radius })], {
        position: start.add(vec(0, 0.545)),
        velocity: vec(0, 0, 0.3 + next()),
      });
      const energy = () =>
        GRAVITY * marble.position.y +
        marble.velocity.lengthSq() / 2 +
        0.2 * radius ** 2 * marble.angularVelocity.lengthSq();
      const first = energy();
      let least = first;
      run(world, 90, () => {
        expect(energy() - least, `seed ${seed}`).toBeLessThan(0.02);
        least = Math.min(least, energy());
      });
      return first - energy();
    });
    expect(losses[0], `seed ${seed}`).toBeLessThan(1.2 * losses[1] + 0.05);
  }
});
