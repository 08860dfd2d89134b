// Levels that are put together from closed blocks, whose faces meet and overlap out of sight.
import { MeshCollider, SphereCollider } from 'clatter';
import { BoxGeometry, BufferGeometry, Float32BufferAttribute, PlaneGeometry, Quaternion } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, it } from 'vitest';
import { geometryOf } from '../../bench/engines/three.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { extruded } from '../../bench/scenes/random/grounds.js';
import { add, anyTurn, box } from './props.js';
import { addStatic, expectNear, expectVector, makeWorld, run, turn, vec, weightless } from './support.js';

const SLICK = { friction: 0 };
const about = (angle) => turn(vec(0, 0, 1), angle);

/** A cuboid's triangles. If it `isDented`, its underside is pushed in, so that it is not convex. */
function cuboid({ x, y, z }, isDented) {
  const corners = [...new BoxGeometry(x, y, z).toNonIndexed().attributes.position.array];
  if (isDented) {
    const rim = [vec(-x, -y, -z), vec(x, -y, -z), vec(x, -y, z), vec(-x, -y, z)].map((it) => it.divideScalar(2));
    corners.splice(54, 18, ...rim.flatMap((from, n) => [...from, ...rim[(n + 1) % 4], 0, -y / 4, 0]));
  }
  return new BufferGeometry().setAttribute('position', new Float32BufferAttribute(corners, 3));
}

const eachAsMesh = (isDented) => (world, blocks) =>
  blocks.forEach(({ size, ...pose }) =>
    add(world, [new MeshCollider({ geometry: cuboid(size, isDented), ...SLICK })], { type: 'static', ...pose }),
  );

/** Ways to make scenery of some blocks. */
const KITS = {
  'convex meshes': eachAsMesh(false),
  'concave meshes': eachAsMesh(true),
  'one merged mesh'(world, blocks) {
    const place = ({ size, position, quaternion = new Quaternion() }) =>
      cuboid(size, false)
        .applyQuaternion(quaternion)
        .translate(...position.toArray());
    addStatic(world, new MeshCollider({ geometry: mergeGeometries(blocks.map(place)), ...SLICK }));
  },
};

/** Blocks whose tops follow some points, and are longer than that by `overlap`. */
const blocksAlong = (points, overlap = 0) =>
  points.slice(1).map((to, n) => {
    const chord = to.clone().sub(points[n]);
    const quaternion = about(Math.atan2(chord.y, chord.x));
    const position = vec(-chord.length() / 2, -0.15).applyQuaternion(quaternion);
    return { size: vec(chord.length() + overlap, 0.3, 4), position: position.add(to), quaternion };
  });

/** A level run-up, and then a curve that rises from the origin. */
const curve = (radius, facet, count) => [
  vec(-6),
  ...times(count + 1, (n) => vec(Math.sin(n * facet), 1 - Math.cos(n * facet)).multiplyScalar(radius)),
];

/** Throws slick props along a level floor, and returns the most that any changes its level velocity by, as a share. */
function worstDeflection(addFloor) {
  const dice = new Dice(2);
  const deflections = times(60, () => {
    const [world, speed, size] = [makeWorld(), dice.scale(4, 30), dice.scale(0.1, 0.6)];
    addFloor(world);
    const collider = dice.pick([box(size, size, size, SLICK), box(4 * size, size / 6, size / 2, SLICK)]);
    const quaternion = dice.pick([anyTurn(dice.next), about(dice.between(-0.3, 0.3))]);
    const prop = add(world, [collider], { position: vec(dice.next(), 3), quaternion, velocity: vec(speed) });
    prop.position.y -= prop.getBounds().min.y - dice.next();
    run(world, 55);
    return Math.hypot(prop.velocity.x - speed, prop.velocity.z) / speed;
  });
  return Math.max(...deflections);
}

describe.each(Object.entries(KITS))('of %s', (_, addBlocks) => {
  it.each([
    ['ball', (size) => new SphereCollider({ radius: size / 2, ...SLICK }), 0.95],
    ['box', (size) => box(size, size, size, SLICK), 0.75],
  ])('a bend costs a %s about what its facets must', (_, makeCollider, least) => {
    const dice = new Dice(1);
    for (let trial = 0; trial < 20; trial++) {
      const [world, radius, count] = [weightless(), dice.scale(4, 15), dice.pick([16, 32])];
      const [facet, speed, size] = [Math.PI / count, dice.between(10, 60), dice.scale(0.06, 0.5)];
      addBlocks(world, blocksAlong([...curve(radius, facet, count), vec(-9, 2 * radius)], dice.pick([0, 0.2])));
      const position = vec(-dice.between(1, 3), size / 2);
      const body = add(world, [makeCollider(size)], { position, velocity: vec(speed) });
      while (!(body.position.x < 0 && body.position.y > radius) && world.stepCount < 900) run(world, 1);
      expect(body.velocity.length() / speed / Math.cos(facet) ** count).toBeGreaterThan(least);
    }
  });

  it('a floor does not deflect what lands on it', () => {
    const tiles = times(18, (n) => ({ size: vec(2, 0.5, 8), position: vec(2 * n - 4, -0.25) }));
    expect(worstDeflection((world) => addBlocks(world, tiles))).toBeLessThan(0.05);
  });

  it.each([0, 0.01, 0.03])('nor do walls whose tops are %d m under a floor', (depth) => {
    const walls = times(18, (n) => ({ size: vec(0.2, 1, 8), position: vec(2 * n - 4, -0.5 - depth) }));
    const geometry = new PlaneGeometry(100, 20).rotateX(-Math.PI / 2);
    const addFloor = (world) => {
      addStatic(world, new MeshCollider({ geometry, ...SLICK }));
      addBlocks(world, walls);
    };
    expect(worstDeflection(addFloor)).toBeLessThan(0.05);
  });
});

it.each([0.0005, 0.01])('a box that is %d m into two mesh tiles, and is cast down, is led up', (depth) => {
  const world = makeWorld();
  KITS['convex meshes'](
    world,
    [-1, 1].map((x) => ({ size: vec(2, 0.2, 2), position: vec(x, -0.1) })),
  );
  for (const x of [-0.2, -0.01, 0.1]) {
    expectVector(world.castShape(box(0.5, 0.5, 0.5), vec(x, 0.25 - depth), vec(0, -1))?.normal, vec(0, 1), 1e-4);
  }
});

it('a wall that stands on a ramp of the same mesh stops a ball at its face', () => {
  const dice = new Dice(5);
  for (let trial = 0; trial < 40; trial++) {
    const [world, slope, radius] = [weightless(), dice.between(0.2, 0.7), dice.scale(0.04, 0.3)];
    const ramp = cuboid(vec(20, 0.3, 4), false)
      .translate(0, -0.15, 0)
      .rotateZ(slope);
    const wall = cuboid(vec(0.1, 20, 4), false).translate(0.05, 0, 0);
    addStatic(world, new MeshCollider({ geometry: mergeGeometries([ramp, wall]), ...SLICK }));
    const [position, velocity] = [vec(-dice.between(2, 3), radius), vec(dice.between(15, 60))].map((it) =>
      it.applyQuaternion(about(slope)),
    );
    const ball = add(world, [new SphereCollider({ radius, ...SLICK })], { position, velocity });
    run(world, 15, () => expect(ball.position.x).toBeLessThan(-0.9 * radius));
  }
});

it('a plank that spins flat over a buried hull is not kicked by its side', () => {
  const dice = new Dice(3);
  const geometry = new PlaneGeometry(40, 20).rotateX(-Math.PI / 2);
  for (let trial = 0; trial < 40; trial++) {
    const [world, size] = [makeWorld(), dice.scale(0.05, 0.3)];
    addStatic(world, new MeshCollider({ geometry, ...SLICK }));
    const wall = cuboid(vec(0.2, 1, 12), false).translate(1.5, -0.5, 0);
    addStatic(world, new MeshCollider({ geometry: wall, ...SLICK }));
    const motion = { velocity: vec(1.5), angularVelocity: vec(0, dice.scale(4, 25)) };
    const position = vec(dice.next(), size / 6);
    const plank = add(world, [box(8 * size, size / 3, size, SLICK)], { position, ...motion });
    run(world, 90);
    expectVector(plank.velocity, vec(1.5), 0.01);
  }
});

it('a convex mesh is still hollow', () => {
  const world = makeWorld();
  KITS['convex meshes'](world, [{ size: vec(4, 4, 4), position: vec() }]);
  const [inside, outside] = [0, 3].map((y) => add(world, [box(0.5, 0.5, 0.5)], { position: vec(0, y) }));
  run(world, 120);
  expectNear(inside.position.y, -1.75, 0.002);
  expectNear(outside.position.y, 2.25, 0.002);
});

it.each([
  [60, 30],
  [60, 55],
  [30, 25],
])('a kerb on a quarter-pipe stops a golf ball at %i Hz and %i m/s', (rate, speed) => {
  const [radius, size] = [2, 0.042];
  const geometry = geometryOf(
    extruded(
      curve(radius, 0.05, 40).map(({ x, y }) => [x, y]),
      4,
    ),
  );
  for (let trial = 0; trial < 50; trial++) {
    const [world, angle] = [makeWorld({ timestep: 1 / rate }), 0.3 + 0.08 * (trial % 10)];
    addStatic(world, new MeshCollider({ geometry, ...SLICK }));
    const position = vec(Math.sin(angle), 1 - Math.cos(angle)).multiplyScalar(radius);
    add(world, [box(0.05, 3 * size, 2, SLICK)], { type: 'static', position, quaternion: about(angle) });
    const motion = { position: vec(-1 - trial / 50, size / 2), velocity: vec(speed) };
    const ball = add(world, [new SphereCollider({ radius: size / 2, ...SLICK })], motion);
    run(world, Math.ceil((4.6 * rate) / speed));
    expect(ball.position.x).toBeLessThan(position.x);
  }
});
