import { BoxGeometry, InstancedMesh } from 'three';
import { describe, expect, it } from 'vitest';
import { allowWrongOptions } from '../warnings.js';
import { Sandbox } from './sandbox.js';
import { ball, makeWorld } from './support.js';

// The sandbox gives every kind of joint the same options.
allowWrongOptions();

describe("a body's id", () => {
  it('counts from 1 in each world, and finds the body', () => {
    const [world, other] = [makeWorld(), makeWorld()];
    const loose = ball(1);
    const bodies = [world.addBody(ball(1)), ...world.addInstances(new InstancedMesh(new BoxGeometry(), undefined, 2))];
    expect([loose.id, ...bodies.map(({ id }) => id), other.addBody(loose).id]).toEqual([0, 1, 2, 3, 1]);
    for (const body of bodies) expect(world.getBody(body.id)).toBe(body);
    for (const id of [0, 4, -1, 1.5, NaN, '1', undefined]) expect(world.getBody(id)).toBeUndefined();
  });

  it('is kept after removal, and goes to no later body', () => {
    const world = makeWorld();
    const body = world.addBody(ball(1));
    expect(world.getBody(1)).toBe(body);
    world.removeBody(body);
    const next = world.addBody(ball(1));
    expect([body.id, world.getBody(1), next.id]).toEqual([1, undefined, 2]);
    expect([world.addBody(body).id, world.getBody(1)]).toEqual([3, undefined]);
    world.dispose();
    expect([world.getBody(3), body.id, world.addBody(next).id]).toEqual([undefined, 3, 4]);
  });

  it('comes back with a restore, and a replay gives out the same ones', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const sandbox = new Sandbox(seed);
      const { world } = sandbox;
      const lookUp = () => Array.from({ length: 100 }, (_, id) => world.getBody(id)?.userData.name);
      const check = () => {
        expect(world.bodies.every((body) => world.getBody(body.id) === body)).toBe(true);
        expect(Array.from({ length: 100 }, (_, id) => world.getBody(id)).filter(Boolean)).toHaveLength(
          world.bodies.length,
        );
      };
      const [state, before] = [world.saveState(), lookUp()];
      sandbox.play(seed, 30, 10, check);
      const after = lookUp();
      world.restoreState(state);
      check();
      expect(lookUp()).toEqual(before);
      sandbox.play(seed, 30, 10);
      expect(lookUp()).toEqual(after);
    }
  });
});
