import { Body, BoxCollider, ConeCollider, ConvexCollider, CylinderCollider, MeshCollider, type World } from 'clatter';
import { BoxGeometry, PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { Dice } from '../../bench/scenes/random/dice.js';
import { addFloor, addStatic, ball, cube, expectNear, makeWorld, run, turn, vec, weightless } from './support.js';

describe('seams', () => {
  const quads = () => new PlaneGeometry(60, 60, 60, 60).rotateX(-Math.PI / 2);
  const floors: Record<string, (world: World) => void> = {
    'a mesh of quads': (world) => addStatic(world, new MeshCollider({ geometry: quads(), friction: 0 })),
    'loose triangles': (world) => addStatic(world, new MeshCollider({ geometry: quads().toNonIndexed(), friction: 0 })),
    'flush boxes': (world) => {
      const tile = new BoxCollider({ size: vec(1, 1, 4), friction: 0 });
      for (let index = 0; index < 27; index++) addStatic(world, tile, vec(index - 12, -0.5, 0));
    },
  };

  for (const [floor, build] of Object.entries(floors)) {
    it.each([
      ['cube', cube, 0.5],
      ['ball', ball, 0.25],
    ])(`slides a %s over ${floor} without a bump`, (_, make, size) => {
      const world = makeWorld();
      build(world);
      const slider = world.addBody(make(size, { position: vec(-10, 0.25, 0.1), velocity: vec(5) }, { friction: 0 }));
      let highest = 0;
      run(world, 240, () => (highest = Math.max(highest, slider.position.y)));
      expectNear(slider.velocity.length(), 5, 0.05);
      expect(highest - 0.25).toBeLessThan(0.002);
      expectNear(slider.position.z, 0.1, 0.01);
    });
  }

  it.each([
    ['boxes', () => new BoxCollider({ size: vec(8, 8, 8) })],
    ['hulls', () => ConvexCollider.fromGeometry(new BoxGeometry(8, 8, 8))],
    ['meshes', () => new MeshCollider({ geometry: new BoxGeometry(8, 8, 8) })],
  ])('slides a ball over the corner of four %s without a bump', (_, makeTile) => {
    const [dice, tile] = [new Dice(1), makeTile()];
    for (let trial = 0; trial < 100; trial++) {
      const world = makeWorld();
      for (const x of [-4, 4]) for (const z of [-4, 4]) addStatic(world, tile, vec(x, -4, z));
      const [radius, speed] = [dice.between(0.2, 1.2), dice.between(0.5, 5)];
      const velocity = vec(speed).applyQuaternion(turn(vec(0, 1), dice.between(0, 2 * Math.PI)));
      const middle = vec(dice.between(-0.03, 0.03), radius, dice.between(-0.03, 0.03));
      const position = middle.addScaledVector(velocity, -dice.between(0.3, 0.4));
      const slider = world.addBody(ball(radius, { position, velocity }, { friction: 0 }));
      run(world, 10);
      run(world, 25, () => expect(slider.velocity.distanceTo(velocity), `trial ${trial}`).toBeLessThan(0.005 * speed));
      world.dispose();
    }
  });
});

describe('fast bodies', () => {
  it('lands a level crate where it was dropped', () => {
    const world = makeWorld();
    addFloor(world);
    const colliders = [new BoxCollider({ size: vec(2, 0.5, 1) })];
    const crate = world.addBody(new Body({ colliders, position: vec(0, 1.25, 0) }));
    run(world, 120);
    expect(crate.position.distanceTo(vec(0, 0.25, 0))).toBeLessThan(0.005);
  });

  it.each([30, 100])('stops a ball at %i m/s with a 5 cm wall', (speed) => {
    const world = weightless();
    addStatic(world, new BoxCollider({ size: vec(0.05, 10, 10) }), vec(10.2));
    const shot = world.addBody(ball(0.11, { velocity: vec(speed) }));
    let farthest = 0;
    run(world, 60, () => (farthest = Math.max(farthest, shot.position.x)));
    expectNear(farthest, 10.065, 0.01);
  });
});

describe('round and sharp shapes', () => {
  function settle(bodies: Body[]) {
    const world = makeWorld();
    addFloor(world);
    for (const body of bodies) world.addBody(body);
    run(world, 600);
    expect(bodies.map((body) => body.isSleeping)).not.toContain(false);
  }

  it('stacks five barrels', () => {
    const colliders = [new CylinderCollider({ radius: 0.3, height: 0.9 })];
    const barrels = [0, 1, 2, 3, 4].map(
      (level) => new Body({ colliders, position: vec(0.01 * (level % 2), 0.45 + 0.9 * level) }),
    );
    settle(barrels);
    const { x, y, z } = barrels[4].position;
    expectNear(y, 4.05, 0.01);
    expect(Math.hypot(x, z)).toBeLessThan(0.01);
  });

  it('brings a cone on its side to rest', () => {
    const colliders = [new ConeCollider({ radius: 0.2, height: 0.7 })];
    settle([new Body({ colliders, position: vec(0, 0.2, 0), quaternion: turn(vec(0, 0, 1), Math.PI / 2) })]);
  });

  it.each([0, Math.PI / 2])('brings a spike that is tilted by %d to rest', (tilt) => {
    const base = [-0.025, 0.025].flatMap((x) => [vec(x, 0, -0.025), vec(x, 0, 0.025)]);
    const colliders = [new ConvexCollider({ points: [...base, vec(0, 1, 0)] })];
    settle([new Body({ colliders, position: vec(0, 0.05, 0), quaternion: turn(vec(0, 0, 1), tilt) })]);
  });

  it('stops a rolling ball where its rolling resistance says', () => {
    const world = makeWorld();
    addFloor(world);
    const motion = { position: vec(0, 0.11, 0), velocity: vec(2), angularVelocity: vec(0, 0, -2 / 0.11) };
    const roller = world.addBody(ball(0.11, motion, { rollingResistance: 0.05 }));
    run(world, 600);
    expectNear(roller.position.x, 5.7, 0.57);
    expect(roller.isSleeping).toBe(true);
  });

  it('stops it there on a thin, loose board too', () => {
    const world = makeWorld();
    addFloor(world);
    world.addBody(new Body({ colliders: [new BoxCollider({ size: vec(20, 0.02, 2) })], position: vec(0, 0.01) }));
    const motion = { position: vec(0, 0.13, 0), velocity: vec(2), angularVelocity: vec(0, 0, -2 / 0.11) };
    const roller = world.addBody(ball(0.11, motion, { rollingResistance: 0.05 }));
    run(world, 600);
    expectNear(roller.position.x, 5.7, 0.57);
  });
});
