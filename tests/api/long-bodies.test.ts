// Bodies that span many triangles.
import { bakeGeometry, ConvexCollider, HeightfieldCollider, MeshCollider } from 'clatter';
import { CylinderGeometry, Group, IcosahedronGeometry, type BufferGeometry, type Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { add, anyTurn, box, random, topSpeed } from './props.js';
import { addFloor, addStatic, boxMesh, expectNear, makeWorld, run, turn, vec } from './support.js';

describe.each([
  ['meshes', (geometry: BufferGeometry) => new MeshCollider({ geometry })],
  ['hulls', (geometry: BufferGeometry) => ConvexCollider.fromGeometry(geometry)],
])('a 4 m plank across two %s', (_, colliderOf) => {
  /** The supports are 0.3 m high. */
  function lay(geometry: BufferGeometry, drop: number, drawTurn?: () => Quaternion) {
    const world = makeWorld();
    addFloor(world);
    const colliders = [colliderOf(geometry)];
    for (const x of [-1.5, 1.5]) add(world, colliders, { type: 'static', position: vec(x), quaternion: drawTurn?.() });
    const plank = add(world, [box(4, 0.05, 0.5)], { position: vec(0, 0.325 + drop) });
    return { plank, speed: topSpeed(world, 180, [plank]) };
  }

  it('lies on top of logs', () => {
    const { plank } = lay(new CylinderGeometry(0.3, 0.3, 2, 16).rotateX(Math.PI / 2), 0);
    expectNear(plank.position.y, 0.325, 0.01);
  });

  it('is not fired away by rocks that it falls 10 cm on to', () => {
    const next = random(2);
    const speeds = times(20, () => lay(new IcosahedronGeometry(0.3, 1), 0.1, () => anyTurn(next)).speed);
    expect(Math.max(...speeds)).toBeLessThan(3);
  });
});

it.each(['boxes', 'baked boxes'])('doors and planks on stairs of %s go no faster than a fall to the floor', (kind) => {
  const world = makeWorld();
  addFloor(world);
  const steps = times(20, (n) => ({ size: vec(0.3, 0.18 * (n + 1), 80), position: vec(0.3 * n, 0.09 * (n + 1)) }));
  if (kind === 'boxes') {
    for (const { size, position } of steps) addStatic(world, box(size.x, size.y, size.z), position);
  } else {
    const stairs = new Group().add(...steps.map(({ size, position }) => boxMesh(size, position)));
    addStatic(world, new MeshCollider({ geometry: bakeGeometry(stairs) }));
  }
  const next = random(2);
  const planks = times(20, (n) =>
    add(world, [n % 2 ? box(2, 0.05, 0.9) : box(3, 0.05, 0.2)], {
      position: vec(3 + next(), 3.6, 3.5 * n - 35),
      quaternion: turn(vec(0, 0, 1), 0.8 * next()),
    }),
  );
  expect(topSpeed(world, 300, planks)).toBeLessThan(8.5);
});

describe('on a heightfield', () => {
  function onTerrain(count: number, cellSize: number, heightAt: (row: number, column: number) => number) {
    const world = makeWorld();
    const heights = times(count, (row) => times(count, (column) => heightAt(row, column)));
    addStatic(world, new HeightfieldCollider({ heights, cellSize }));
    return world;
  }

  it('a 10 m slab that falls 15 cm on to bumps is held by its underside', () => {
    const world = onTerrain(201, 0.25, (row, column) => 0.05 * Math.sin(1.3 * row) * Math.cos(0.9 * column));
    const slab = add(world, [box(10, 1, 10)], { position: vec(0, 0.7) });
    run(world, 30, () => {
      expect(slab.velocity.length()).toBeLessThan(3);
      expect(Math.max(...slab.contacts.map(({ depth }) => depth))).toBeLessThan(0.1);
    });
  });

  it('planks that fall at most 2 m on to gentle hills go no faster than that fall', () => {
    const world = onTerrain(101, 1, (row, column) => {
      const swell = Math.sin((6.283 * row) / 12) * Math.cos((5.1 * column) / 12);
      return 0.5 * (swell + 0.3 * Math.sin((14 * (row + column)) / 12));
    });
    const next = random(5);
    const planks = times(36, (n) =>
      add(world, [box(4, 0.05, 0.3)], {
        position: vec(12 * (n % 6) - 30 + next(), 1.35, 12 * Math.floor(n / 6) - 30 + next()),
        quaternion: turn(vec(0, 1), 6 * next()),
      }),
    );
    expect(topSpeed(world, 240, planks)).toBeLessThan(7);
  });
});

it.each(['triangles', 'boxes'])('a plank that tips fast over one ridge of %s stops on a lower one', (kind) => {
  for (let trial = 0; trial < 20; trial++) {
    const world = makeWorld();
    const [drop, spin] = [0.1 + 0.013 * trial, 4 + 0.2 * trial];
    const crests = [vec(), vec(1.8, -drop)];
    const ridges = crests.map((crest) => {
      const ridge = boxMesh(vec(0.5, 0.5, 2), vec(0, -Math.SQRT1_2 / 2).add(crest));
      return ridge.rotateZ(Math.PI / 4);
    });
    if (kind === 'boxes') ridges.forEach((ridge) => world.addBody(ridge, { type: 'static', collider: 'box' }));
    else addStatic(world, new MeshCollider({ geometry: bakeGeometry(new Group().add(...ridges)) }));
    const motion = { position: vec(0.3, 0.15), velocity: vec(0, -0.3 * spin), angularVelocity: vec(0, 0, -spin) };
    const plank = add(world, [box(4, 0.3, 0.5)], motion);
    run(world, 10, () => expect(plank.worldToLocal(crests[1].clone()).y, `trial ${trial}`).toBeLessThan(-0.145));
  }
});
