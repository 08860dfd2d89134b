// Scenery as levels really have it.
import { bakeGeometry, CapsuleCollider, ConeCollider, CylinderCollider, MeshCollider } from 'clatter';
import { CylinderGeometry, Euler, Group, PlaneGeometry, Quaternion } from 'three';
import { describe, expect, it } from 'vitest';
import { energyMeter } from '../../bench/laws/energy.js';
import { times } from '../../bench/scenes/math.js';
import { add, box, random } from './props.js';
import { addStatic, boxMesh, cube, GRAVITY, makeWorld, run, turn, vec } from './support.js';

const tiles = () => times(12, (n) => boxMesh(vec(2, 0.3, 4), vec(2 * n, -0.15)));
const merged = () => new MeshCollider({ geometry: bakeGeometry(new Group().add(...tiles())) });

describe('floor tiles that are closed meshes', () => {
  it.each([
    ['separate', (world) => tiles().forEach((tile) => world.addBody(tile, { type: 'static', collider: 'mesh' }))],
    ['merged', (world) => addStatic(world, merged())],
  ])('slow a crate by friction alone when they are %s', (_, pave) => {
    for (const speed of times(40, (n) => 3 + 0.3 * n)) {
      const world = makeWorld();
      pave(world);
      const crate = world.addBody(cube(0.6, { position: vec(0, 0.3, 0.5) }));
      run(world, 20);
      crate.velocity.x = speed;
      for (let step = 0; step < 200 && crate.position.x < 22; step++) {
        const before = crate.velocity.clone();
        world.fixedStep();
        expect(before.distanceTo(crate.velocity), `from ${speed} m/s`).toBeLessThan(
          1.5 * 0.5 * GRAVITY * world.timestep,
        );
      }
    }
  });

  it('let a capsule be cast along them at any tilt', () => {
    const world = makeWorld();
    const floor = addStatic(world, merged());
    const capsule = new CapsuleCollider({ radius: 0.3, length: 1 });
    for (const tilt of times(50, (n) => turn(vec(0, 0, 1), 0.01 * n))) {
      floor.setPose(vec(), tilt);
      const [from, down, along] = [vec(0, 3, 0.3), vec(0, -1), vec(1)].map((vector) => vector.applyQuaternion(tilt));
      from.addScaledVector(down, world.castShape(capsule, from, down)!.distance);
      expect(world.castShape(capsule, from, along, { maxDistance: 2.5 })).toBeFalsy();
    }
  });
});

it('a plate sleeps on a floor with bumps of a millimetre', () => {
  for (let seed = 1; seed <= 10; seed++) {
    const world = makeWorld();
    const geometry = new PlaneGeometry(4, 4, 40, 40).rotateX(-Math.PI / 2);
    const { position } = geometry.attributes;
    for (let n = 0; n < position.count; n++) position.setY(n, 0.001 * Math.sin(n * n * seed));
    addStatic(world, new MeshCollider({ geometry }));
    const plate = add(world, [box(1.6, 0.08, 1.4)], { position: vec(0, 0.1) });
    run(world, 300);
    expect(plate.isSleeping, `on floor ${seed}`).toBe(true);
  }
});

function rideInDrum(spin: number) {
  const world = makeWorld();
  const geometry = new CylinderGeometry(2, 2, 3, 8).rotateX(Math.PI / 2);
  const drum = add(world, [new MeshCollider({ geometry })], { type: 'kinematic', angularVelocity: vec(0, 0, spin) });
  const crate = world.addBody(cube(0.4, { position: vec(0, -1.3) }));
  run(world, 480);
  const corners = times(8, (n) =>
    vec(n & 1, (n >> 1) & 1, n >> 2)
      .subScalar(0.5)
      .multiplyScalar(0.4),
  );
  const walls = times(8, (n) => vec(Math.sin(((n + 0.5) * Math.PI) / 4), Math.cos(((n + 0.5) * Math.PI) / 4)));
  run(world, 120, () => {
    const reaches = corners.flatMap((corner) => {
      const place = drum.worldToLocal(crate.localToWorld(corner.clone()));
      return walls.map((outward) => outward.dot(place));
    });
    expect(Math.abs(Math.max(...reaches) - 2 * Math.cos(Math.PI / 8))).toBeLessThan(0.005);
  });
}

it.each([5, 8, 10])('a crate rides on the wall of a drum that spins at %i rad/s', rideInDrum);

it('a disc that is wedged in a steep groove gains no energy', () => {
  for (let trial = 0; trial < 20; trial++) {
    const world = makeWorld();
    for (const side of [-1, 1]) {
      const wall = box(20, 0.5, 30, { offset: vec(0, -0.25) });
      add(world, [wall], { type: 'static', quaternion: turn(vec(0, 0, 1), 1.35 * side) });
    }
    const quaternion = new Quaternion().setFromEuler(new Euler(0.1 * trial, 0.5, 1));
    const disc = add(world, [new CylinderCollider({ radius: 0.5, height: 0.08 })], { position: vec(0, 4), quaternion });
    const energy = energyMeter([disc]);
    let least = energy();
    run(world, 600, () => expect(energy() - (least = Math.min(least, energy()))).toBeLessThan(disc.mass));
  }
});

it('a table that starts with its legs through a slab comes out of it', () => {
  const world = makeWorld();
  addStatic(world, box(20, 0.2, 20), vec(0, -0.1));
  const legs = [-0.6, 0.6].flatMap((x) => [-0.3, 0.3].map((z) => box(0.06, 0.7, 0.06, { offset: vec(x, 0, z) })));
  const parts = [box(1.4, 0.06, 0.8, { offset: vec(0, 0.37) }), ...legs];
  const table = add(world, parts, { position: vec(0, 0.3), quaternion: turn(vec(0, 0, 1), 1) });
  run(world, 600);
  expect(table.getBounds().min.y).toBeGreaterThan(-0.005);
});

it('a hook that starts a little way into its rail still hangs on it', () => {
  const world = makeWorld();
  addStatic(world, box(0.1, 0.1, 4));
  const sides = [-0.15, 0.15].map((x) => box(0.1, 1, 0.3, { offset: vec(x, -0.4) }));
  const hook = add(world, [box(0.4, 0.1, 0.3, { offset: vec(0, 0.1) }), ...sides], { position: vec(0, -0.04) });
  run(world, 120);
  expect(Math.abs(hook.position.y)).toBeLessThan(0.002);
});

it('a cone that starts point down with its centre just above a sheet comes out on top', () => {
  const world = makeWorld();
  addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(20, 20).rotateX(-Math.PI / 2) }));
  const pose = { position: vec(3, -0.09, 0), quaternion: turn(vec(1), Math.PI) };
  const cone = add(world, [new ConeCollider({ radius: 0.1, height: 0.4 })], pose);
  run(world, 60);
  expect(cone.getBounds().min.y).toBeGreaterThan(-0.005);
});

it('no coin of a stack is driven through a mesh floor by what falls on it', () => {
  const next = random(3);
  for (let trial = 0; trial < 60; trial++) {
    const world = makeWorld();
    addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(4, 4, 4, 4).rotateX(-Math.PI / 2) }));
    const [count, height] = [2 + (trial % 7), 0.0015 + 0.001 * next()];
    const coins = Array.from({ length: count }, (_, level) => {
      const position = vec(0.3 + 0.004 * next(), height * (level + 0.5), 0.4 + 0.004 * next());
      return add(world, [new CylinderCollider({ radius: 0.012, height })], { position, density: 8000 });
    });
    add(world, [box(0.2, 0.1, 0.2)], { position: vec(0.3, 0.12 + 0.2 * next(), 0.4), mass: 1 + 2 * next() });
    run(world, 30);
    expect(Math.min(...coins.map(({ position }) => position.y)), `trial ${trial}`).toBeGreaterThan(0);
  }
});
