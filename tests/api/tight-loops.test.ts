// Tracks that turn a body through much of a radian in each step, as a marble run or a pinball lane does.
import { MeshCollider, SphereCollider } from 'clatter';
import { describe, expect, it } from 'vitest';
import { geometryOf } from '../../bench/engines/three.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { extruded } from '../../bench/scenes/random/grounds.js';
import { add, box } from './props.js';
import { addStatic, run, turn, vec, weightless } from './support.js';

const SLICK = { friction: 0 };

const TRACKS = {
  triangles(world, points, width) {
    const profile = points.map(({ x, y }) => [x, y]);
    addStatic(world, new MeshCollider({ geometry: geometryOf(extruded(profile, width)), ...SLICK }));
  },
  boxes(world, points, width) {
    points.slice(1).forEach((to, n) => {
      const chord = to.clone().sub(points[n]);
      const quaternion = turn(vec(0, 0, 1), Math.atan2(chord.y, chord.x));
      const position = vec(-chord.length() / 2, -width / 8).applyQuaternion(quaternion);
      add(world, [box(chord.length(), width / 4, width, SLICK)], {
        type: 'static',
        position: position.add(to),
        quaternion,
      });
    });
  },
};

/** What half a loop costs each of some bodies, as a multiple of the facets' own cos(angle) of its speed at each seam. */
function findCosts(addTrack, makeCollider) {
  const dice = new Dice(4);
  return times(20, () => {
    const [world, radius, facet] = [weightless(), dice.scale(0.15, 1.5), dice.between(0.03, 0.07)];
    const [speed, height] = [60 * radius * dice.between(0.15, 0.7), radius * dice.scale(0.06, 0.3)];
    const curve = times(Math.floor(4.4 / facet), (n) => vec(Math.sin(n * facet), 1 - Math.cos(n * facet)));
    const points = [vec(-4), ...curve].map((point) => point.multiplyScalar(radius));
    addTrack(world, points, 2 * radius);
    const [collider, lift] = makeCollider(height);
    const body = add(world, [collider], { position: vec(-radius * dice.between(2, 3), lift), velocity: vec(speed) });
    while (!(body.position.x < 0 && body.position.y > radius) && world.stepCount < 200) run(world, 1);
    const { x, y } = body.position;
    expect(Math.hypot(x, y - radius)).toBeLessThan(radius);
    const seams = (Math.PI + Math.atan2(-x, y - radius)) / facet;
    return Math.log(body.velocity.length() / speed) / (seams * Math.log(Math.cos(facet)));
  });
}

const ball = (size) => [new SphereCollider({ radius: size / 2, ...SLICK }), size / 2];
const brick = (size) => [box(size, 0.3 * size, 0.6 * size, SLICK), 0.15 * size];

describe.each(Object.entries(TRACKS))('a tight loop of %s', (_, addTrack) => {
  it('costs a ball what its facets must', () => {
    expect(Math.max(...findCosts(addTrack, ball))).toBeLessThan(1.25);
  });

  // A box strikes each seam with both ends, and is allowed half as much again, as on wider tracks.
  it('costs a box at most three times that', () => expect(Math.max(...findCosts(addTrack, brick))).toBeLessThan(3));
});
