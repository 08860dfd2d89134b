import { HeightfieldCollider, type CastOptions } from 'clatter';
import { describe, expect, it } from 'vitest';
import { addStatic, ball, DOWN, expectVector, makeWorld, vec } from './support.js';

/** Balls of radius 1 at x = 5, 10, 15 and 20. The first is a sensor, and each is in a group of its own. */
function gallery() {
  const world = makeWorld();
  const balls = [0, 1, 2, 3].map((index) =>
    world.addBody(
      ball(
        1,
        { type: 'kinematic', position: vec(5 + 5 * index) },
        { collisionGroups: 1 << index, sensor: index === 0 },
      ),
    ),
  );
  const firstHit = (options?: CastOptions) => balls.indexOf(world.castRay(vec(), vec(3), options)?.body as never);
  return { world, balls, firstHit };
}

describe('castRay', () => {
  it('describes the nearest hit, whatever the length of the direction', () => {
    const { world, balls } = gallery();
    for (const length of [1e-200, 1, 1e30]) {
      const hit = world.castRay(vec(), vec(length))!;
      expect(hit.body).toBe(balls[1]);
      expect(hit.collider).toBe(balls[1].colliders[0]);
      expect(hit.distance).toBeCloseTo(9, 5);
      expectVector(hit.point, vec(9), 1e-5);
      expectVector(hit.normal, vec(-1));
    }
    expect(() => world.castRay(vec(), vec())).toThrow(/longer than zero/);
  });

  it('hits at once from inside a solid, and misses terrain from below', () => {
    const { world } = gallery();
    expect(world.castRay(vec(10), DOWN)?.distance).toBe(0);
    addStatic(
      world,
      new HeightfieldCollider({
        heights: [
          [0, 0],
          [0, 0],
        ],
        cellSize: 2,
      }),
    );
    expect(world.castRay(vec(0, -5, 0), vec(0, 1, 0))).toBeUndefined();
  });

  it('obeys each filter', () => {
    const { balls, firstHit } = gallery();
    expect(firstHit({ maxDistance: 8.9 })).toBe(-1);
    expect(firstHit({ includeSensors: true })).toBe(0);
    expect(firstHit({ collidesWith: 0b1100 })).toBe(2);
    expect(firstHit({ exclude: balls[1] })).toBe(2);
    expect(firstHit({ exclude: [balls[1], balls[2], ball(1)] })).toBe(3);
    expect(firstHit({ filter: (body) => body.position.x > 12 })).toBe(2);
    expect(firstHit({ filter: () => false })).toBe(-1);
    expect(firstHit()).toBe(1);
  });

  it('lets a filter query and change the world', () => {
    const { world, balls, firstHit } = gallery();
    const filter: CastOptions['filter'] = (body) => {
      world.removeBody(balls[2]);
      world.addBody(ball(1, { position: vec(0, 30, 0) }));
      return world.castRayAll(vec(0, 50, 0), DOWN).length > 0 && body !== balls[1];
    };
    expect(firstHit({ filter })).toBe(3);
  });

  it('is unharmed by a filter that throws, or a refused exclusion', () => {
    const { balls, firstHit } = gallery();
    expect(() => firstHit({ filter: () => expect.unreachable('from the filter') })).toThrow('from the filter');
    expect(() => firstHit({ exclude: [balls[1], {} as never] })).toThrow(/exclude must be a Body/);
    expect(firstHit()).toBe(1);
  });

  it('lists every hit, nearest first', () => {
    const { world, balls } = gallery();
    const hits = world.castRayAll(vec(30), vec(-1), { filter: (body) => body !== balls[2] });
    expect(hits.map(({ body }) => balls.indexOf(body))).toEqual([3, 1]);
  });
});
