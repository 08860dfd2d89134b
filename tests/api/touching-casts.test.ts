// A shape that rests on a floor is free to slide along it or leave it, across seams too.
import { BoxCollider, CapsuleCollider, CylinderCollider, MeshCollider, SphereCollider } from 'clatter';
import { PlaneGeometry } from 'three';
import { expect, it } from 'vitest';
import { Dice } from '../../bench/scenes/random/dice.js';
import { box, minimalStandard } from './props.js';
import { addStatic, makeWorld, vec } from './support.js';

const REACH = { maxDistance: 1 };

function onMesh() {
  const world = makeWorld();
  addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(60, 60, 30, 30).rotateX(-Math.PI / 2) }));
  return world;
}

it('a box that leaves the floor 1 mm short of a seam hits nothing', () => {
  expect(
    onMesh().castShape(box(0.8, 1.8, 0.8), vec(-4.08, 0.9, -14.401), vec(0.27, 0.01, 0.48), REACH),
  ).toBeUndefined();
});

it.each([
  ['sphere', () => new SphereCollider({ radius: 0.5 }), 0.5],
  ['capsule', () => new CapsuleCollider({ radius: 0.3, length: 1.2 }), 0.9],
  ['cylinder', () => new CylinderCollider({ radius: 0.4, height: 1.8 }), 0.9],
  ['box', () => box(0.8, 1.8, 0.8), 0.9],
])('a %s hits nothing in 10,000 level and rising casts', (_, make, height) => {
  const [world, shape, next] = [onMesh(), make(), minimalStandard(20261)];
  const hits = { level: 0, rising: 0 };
  for (let count = 0; count < 10_000; count++) {
    const from = vec(30 * next() - 15, height, 30 * next() - 15);
    const way = vec(next() - 0.5, 0, next() - 0.5).normalize();
    if (world.castShape(shape, from, way, REACH)) hits.level++;
    if (world.castShape(shape, from, way.setY(0.02), REACH)) hits.rising++;
  }
  expect(hits).toEqual({ level: 0, rising: 0 });
});

it('a shape that has sunk into a floor of unlike tiles either starts in it or slides along it', () => {
  const dice = new Dice(1);
  for (let trial = 0; trial < 20; trial++) {
    const world = makeWorld();
    for (let x = -2, width = 4; x < 6; x += width, width = dice.scale(0.05, 2)) {
      const offset = vec(x + width / 2);
      const sheet = new PlaneGeometry(width, width).rotateX(-Math.PI / 2);
      const size = vec(width, 0.1, width);
      const isMesh = dice.next() < 0.5;
      addStatic(
        world,
        isMesh ? new MeshCollider({ geometry: sheet }) : new BoxCollider({ size, offset: vec(0, -0.05) }),
        offset,
      );
    }
    const shape = new BoxCollider({ size: vec(1, 0.1, 1).multiplyScalar(dice.scale(0.3, 2)) });
    for (let count = 0; count < 20; count++) {
      const depth = dice.scale(1e-7, 1e-4);
      const hit = world.castShape(shape, vec(0, shape.size.y / 2 - depth), vec(1), { maxDistance: 5 });
      expect(hit?.distance ?? 0, `trial ${trial}, ${depth} m deep`).toBe(0);
    }
  }
});
