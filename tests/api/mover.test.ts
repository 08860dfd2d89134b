import { BoxCollider, CapsuleCollider, clipVelocity, HeightfieldCollider, MeshCollider, solvePlanes } from 'clatter';
import { PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { FLOORS } from './floors.js';
import { addFloor, addStatic, expectNear, expectVector, makeWorld, vec } from './support.js';

const capsule = new CapsuleCollider({ radius: 0.3, length: 1 });
const STANDING = 0.8;
const SLOP = 0.005;
const UP = vec(0, 1, 0);

/** Walks at a steady pace under gravity, and returns the position after each frame. */
function walk(world, start, pace, frames) {
  const position = start.clone();
  const velocity = vec();
  return Array.from({ length: frames }, () => {
    velocity.set(pace.x, velocity.y - 9.81 / 60, pace.z);
    const goal = position.clone().addScaledVector(velocity, 1 / 60);
    let planes = [];
    for (let pass = 0; pass < 5; pass++) {
      planes = world.collideMover(capsule, position);
      const { translation } = solvePlanes(goal.clone().sub(position), planes);
      position.addScaledVector(translation, world.castMover(capsule, position, translation));
    }
    clipVelocity(velocity, planes, velocity);
    return position.clone();
  });
}

describe('a mover', () => {
  it.each(Object.entries(FLOORS))('lands on %s, and crosses it with no bump and no loss of speed', (_, addGround) => {
    const world = makeWorld();
    addGround(world);
    const path = walk(world, vec(-8, 1.2, -3), vec(6, 0, 2), 120);
    for (const { y } of path.slice(30)) expectNear(y, STANDING - SLOP, 1e-4);
    expectVector(path.at(-1), vec(4, STANDING - SLOP, 1), 1e-3);
  });

  it('slides along a wall, and does not pass a thin one at 600 m/s', () => {
    const world = makeWorld();
    addFloor(world);
    addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(50, 5, 25, 5) }), vec(0, 0, 3));
    expectVector(
      walk(world, vec(0, STANDING, 0), vec(2, 0, 600), 60).at(-1),
      vec(2, STANDING - SLOP, 2.7 + SLOP),
      2e-3,
    );
  });

  it('follows hills without sinking', () => {
    const world = makeWorld();
    const heights = Array.from({ length: 41 }, (_, row) =>
      Array.from({ length: 41 }, (_, column) => 0.5 * Math.sin(column / 3) * Math.cos(row / 4)),
    );
    addStatic(world, new HeightfieldCollider({ heights, cellSize: 0.5 }));
    const path = walk(world, vec(-8, 2, -2), vec(3, 0, 1), 280);
    for (const position of path)
      expect(world.closestPoint(vec(0, -0.5, 0).add(position)).distance).toBeGreaterThan(0.3 - 2 * SLOP);
    expect(path.at(-1).x).toBeGreaterThan(4);
  });

  it('is pushed out of a box that its core is inside, and may leave but not go deeper', () => {
    const world = makeWorld();
    const body = addStatic(world, new BoxCollider({ size: vec(2, 10, 10) }));
    const [plane, ...others] = world.collideMover(capsule, vec(0.8, 0, 0));
    expect([plane.body === body, others]).toEqual([true, []]);
    expectNear(plane.depth, 0.5, 1e-5);
    expectVector(plane.normal, vec(1, 0, 0));
    expectNear(plane.point.x, 1, 1e-5);
    expect(
      [vec(1), vec(0, 1, 0), vec(), vec(-1)].map((move) => world.castMover(capsule, vec(0.8, 0, 0), move)),
    ).toEqual([1, 1, 1, 0]);
  });
});

describe('planes', () => {
  it('take from a move only what goes into them, and record their push', () => {
    const planes = [
      { normal: UP, depth: 0.1 },
      { normal: vec(-1), depth: 0 },
      { normal: vec(0, 0, 1), depth: 0 },
    ];
    const { translation, iterations } = solvePlanes(vec(1, -1, 1), planes);
    expectVector(translation, vec(SLOP, 0.1 - SLOP, 1), 1e-12);
    expect(iterations).toBe(2);
    expect(planes.map(({ push }) => push)).toEqual([expect.closeTo(1.1 - SLOP, 9), expect.closeTo(1 - SLOP, 9), 0]);
    expectVector(clipVelocity(vec(3, -2, -1), planes), vec(0, 0, -1));
    expectVector(clipVelocity(vec(-3, 2, 0), planes), vec(-3, 2, 0));
  });

  it('yield beyond their limit, and leave the velocity alone if told to', () => {
    const planes = [{ normal: UP, depth: 0, pushLimit: 0.25, clipVelocity: false }];
    expectVector(solvePlanes(vec(0, -1, 0), planes).translation, vec(0, -0.75, 0));
    expectVector(clipVelocity(vec(0, -2, 0), planes), vec(0, -2, 0));
  });

  it('that cannot all be satisfied give up after 20 sweeps', () => {
    expect(
      solvePlanes(vec(), [
        { normal: UP, depth: 1 },
        { normal: vec(0, -1, 0), depth: 1 },
      ]).iterations,
    ).toBe(20);
  });
});
