import { Body, BoxCollider, CapsuleCollider, CylinderCollider, PlaneCollider, SphereCollider } from 'clatter';
import { expect, it } from 'vitest';
import { addStatic, bySolver, makeWorld, run, vec } from './support.js';

const SHAPES = {
  balls: () => new SphereCollider({ radius: 0.5 }),
  boxes: () => new BoxCollider({ size: vec(1, 1, 1) }),
  capsules: () => new CapsuleCollider({ radius: 0.3, length: 1 }),
  cylinders: () => new CylinderCollider({ radius: 0.5, height: 1 }),
};

function spawn(count, collider) {
  const world = makeWorld();
  addStatic(world, new PlaneCollider());
  const add = () => world.addBody(new Body({ position: vec(0, 2, 0), colliders: [collider] }));
  return { world, bodies: Array.from({ length: count }, add) };
}

it.each(Object.keys(SHAPES))('a thousand %s at one point come apart, gently and above the ground', (name) => {
  const { world, bodies } = spawn(1000, SHAPES[name]());
  let [mostManifolds, topSpeed] = [0, 0];
  run(world, 300, () => {
    mostManifolds = Math.max(mostManifolds, world.stats.manifolds);
    topSpeed = Math.max(topSpeed, ...bodies.map(({ velocity }) => velocity.length()));
  });
  // All the pairs would be half a million.
  expect(mostManifolds).toBeLessThan(40_000);
  // XPBD finds the pushes of a whole clump afresh in each substep, and overshoots more.
  expect(topSpeed).toBeLessThan(bySolver(60, 200));
  expect(Math.min(...bodies.map(({ position }) => position.y))).toBeGreaterThan(0.25);
  const nearest = (body) =>
    Math.min(...bodies.map((other) => (other === body ? 9 : other.position.distanceTo(body.position))));
  expect(Math.min(...bodies.map(nearest))).toBeGreaterThan(0.55);
});

it('a crowd replays to the bit, and loses members without harm', () => {
  const { world, bodies } = spawn(100, SHAPES.boxes());
  run(world, 2);
  const state = world.saveState();
  const play = () => {
    bodies.slice(0, 30).forEach((body) => world.removeBody(body));
    run(world, 40);
    return world.stateHash();
  };
  const first = play();
  world.restoreState(state);
  expect(play()).toBe(first);
});
