// Fast, frictionless bodies on humps and ramps of triangles, which they cross in a step or two.
import { MeshCollider, SphereCollider } from 'clatter';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, it } from 'vitest';
import { geometryOf } from '../../bench/engines/three.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { extruded } from '../../bench/scenes/random/grounds.js';
import { add, box } from './props.js';
import { addStatic, run, vec, weightless } from './support.js';

const SLICK = { friction: 0 };

/** One mesh of strips along x, from z = −2 to 2. */
function addStrips(world, ...profiles) {
  const geometry = mergeGeometries(profiles.map((profile) => geometryOf(extruded(profile, 4))));
  addStatic(world, new MeshCollider({ geometry, ...SLICK }));
}

/** The points of a level run-up and then of an arc, between two of its facets' numbers. */
const arc = (radius, facet, first, last) => [
  ...(first === 0 ? [[-6, 0]] : []),
  ...times(last - first + 1, (n) => (first + n) * facet).map((at) => [
    radius * Math.sin(at),
    radius * (1 - Math.cos(at)),
  ]),
];

const ball = (radius) => new SphereCollider({ radius, ...SLICK });
const cube = (half) => box(2 * half, 2 * half, 2 * half, SLICK);

it('a low, smooth hump only lifts what crosses it', () => {
  const dice = new Dice(1);
  for (let trial = 0; trial < 150; trial++) {
    const [world, length, count] = [weightless(), dice.scale(0.6, 4), dice.pick([12, 24, 48])];
    const [height, size, speed] = [length * dice.between(0.03, 0.1), dice.scale(0.02, 0.2), dice.between(15, 60)];
    const hump = times(count + 1, (n) => [(length * n) / count, height * Math.sin((Math.PI * n) / count) ** 2]);
    addStrips(world, [[-5, 0], ...hump, [30, 0]]);
    const position = vec(-dice.between(1, 2), size);
    const body = add(world, [dice.pick([ball, cube])(size)], { position, velocity: vec(speed) });
    run(world, Math.ceil((60 * (3 + length)) / speed));
    // It leaves along the steepest slope, which is under 0.31 rad.
    expect(body.velocity.x / speed, `trial ${trial}`).toBeGreaterThan(0.8);
  }
});

it("a crate that overhangs a ramp's side is not caught by it", () => {
  const dice = new Dice(2);
  for (let trial = 0; trial < 40; trial++) {
    const [world, speed] = [weightless(), dice.between(20, 50)];
    addStrips(world, arc(8, 0.04, 0, 16));
    const position = vec(-dice.between(1, 2), 0.2, 1.8 + dice.between(0.02, 0.1));
    const body = add(world, [cube(0.2)], { position, velocity: vec(speed) });
    run(world, Math.ceil(480 / speed));
    expect(body.velocity.length() / speed, `trial ${trial}`).toBeGreaterThan(0.95);
  }
});

it("nor is a ball that drifts off a ramp's side", () => {
  const dice = new Dice(3);
  for (let trial = 0; trial < 40; trial++) {
    const [world, speed, x] = [weightless(), dice.between(25, 50), -dice.between(1, 2)];
    addStrips(world, arc(4, 0.031, 0, 16));
    const velocity = vec(speed, 0, 0.3 * speed);
    const body = add(world, [ball(0.16)], { position: vec(x, 0.16, 1.76 + 0.3 * x), velocity });
    run(world, Math.ceil(240 / speed));
    expect(body.velocity.x / speed, `trial ${trial}`).toBeGreaterThan(0.9);
  }
});

it('a ball that arrives under the far lip of a gap does not ride on over it', () => {
  const dice = new Dice(4);
  for (let trial = 0; trial < 40; trial++) {
    const [world, speed, radius] = [weightless(), dice.between(30, 60), dice.between(0.02, 0.04)];
    // The gap spans 0.32 rad, so its far lip is 10 cm above the ball's straight path.
    addStrips(world, arc(2, 0.04, 0, 4), arc(2, 0.04, 12, 22));
    const body = add(world, [ball(radius)], { position: vec(-dice.between(1, 2), radius), velocity: vec(speed) });
    run(world, Math.ceil(300 / speed));
    expect(Math.atan2(body.velocity.y, body.velocity.x), `trial ${trial}`).toBeCloseTo(0.14, 1);
  }
});
