// A shape that rests on a floor is free to slide along it or leave it, across seams too.
import { CapsuleCollider, CylinderCollider, MeshCollider, SphereCollider } from 'clatter';
import { PlaneGeometry } from 'three';
import { expect, it } from 'vitest';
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
