import { ConvexCollider, MeshCollider } from 'clatter';
import { Box3, BoxGeometry, BufferGeometry, CylinderGeometry, Quaternion, SphereGeometry, type Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { addStatic, ball, openBox, run, vec, weightless } from './support.js';

const geometry = new BoxGeometry(4, 4, 4);

it.each([
  ['hull', () => ConvexCollider.fromGeometry(geometry, { sensor: true })],
  ['closed mesh', () => new MeshCollider({ geometry, sensor: true })],
])('a ball that flies through a %s enters it once and leaves it once', (_, make) => {
  const world = weightless();
  addStatic(world, make());
  world.addBody(ball(0.25, { position: vec(-4, 0.3, 0.2), velocity: vec(4) }));
  const log: string[] = [];
  world.on('sensorEnter', () => log.push('enter'));
  world.on('sensorExit', () => log.push('exit'));
  run(world, 120);
  expect(log).toEqual(['enter', 'exit']);
});

/** The corners of some triangles, three by three. */
type Soup = Vector3[];

function soupOf(source: BufferGeometry): Soup {
  const { position } = (source.index ? source.toNonIndexed() : source).attributes;
  return times(position.count, (index) => vec().fromBufferAttribute(position, index));
}

const cubeSoup = (segments = 1) => soupOf(new BoxGeometry(1, 1, 1, segments, segments, segments));
const mirrored = (soup: Soup) => soup.map(({ x, y, z }) => vec(-x, y, z));

/** The ways in which exporters leave a unit cube. */
const CUBES: Record<string, (dice: Dice) => Soup> = {
  plain: () => cubeSoup(),
  'double-sided': () => [...cubeSoup(), ...cubeSoup().reverse()],
  'double-sided across the other diagonals': () => [...cubeSoup(), ...mirrored(cubeSoup())],
  'exported at two levels of detail': () => [...cubeSoup(), ...cubeSoup(3)],
  mirrored: (dice) => (dice.next() < 0.5 ? mirrored(cubeSoup()) : cubeSoup()),
  'wound at random': (dice) => {
    const soup = cubeSoup(2);
    return times(soup.length / 3, (n) => soup.slice(3 * n, 3 * n + 3)).flatMap((corners) =>
      dice.next() < 0.5 ? corners.reverse() : corners,
    );
  },
  'full of T-junctions': (dice) =>
    times(6, (face) => {
      const segments = dice.pick([1, 2, 3]);
      return cubeSoup(segments).slice(6 * segments ** 2 * face, 6 * segments ** 2 * (face + 1));
    }).flat(),
};

/** Where the cubes of a model are. Those on a grid leave inner walls, nooks and tunnels. */
const LAYOUTS: Record<string, (dice: Dice) => Vector3[]> = {
  alone: () => [vec()],
  overlapping: (dice) => times(3, () => vec(...times(3, () => dice.between(-0.7, 0.7)))),
  abutting: (dice) =>
    times(18, (n) => vec((n % 3) - 1, Math.floor(n / 9) - 0.5, (Math.floor(n / 3) % 3) - 1)).filter(
      () => dice.next() < 0.7,
    ),
};

/** Which of `points`, in the frame of a mesh that was baked in any pose, have a small ball sensed. */
function sensed(dice: Dice, soup: Soup, points: Vector3[]): boolean[] {
  const [rotation, scale] = [new Quaternion(...dice.rotation()), dice.pick([0.3, 1, 20])];
  const place = (point: Vector3) => point.clone().applyQuaternion(rotation).multiplyScalar(scale);
  const world = weightless();
  const sensor = new MeshCollider({ geometry: new BufferGeometry().setFromPoints(soup.map(place)), sensor: true });
  addStatic(world, sensor);
  const balls = points.map((point) => world.addBody(ball(0.004 * scale, { position: place(point) })));
  world.fixedStep();
  const inside = new Set(world.inSensor(sensor).map(({ body }) => body));
  return balls.map((body) => inside.has(body));
}

describe.each(Object.keys(CUBES))('a mesh of cubes that are %s', (kind) => {
  it.each(Object.keys(LAYOUTS))('and %s senses what is in any of them, and nothing else', (layout) => {
    for (let seed = 1; seed <= 10; seed++) {
      const dice = new Dice(seed);
      const centres = LAYOUTS[layout](dice);
      const soup = centres.flatMap((centre) => CUBES[kind](dice).map((corner) => corner.add(centre)));
      const reach = new Box3().setFromPoints(soup).max.length() / Math.SQRT2;
      const gap = (point: Vector3) =>
        Math.min(...centres.map((centre) => Math.max(...point.clone().sub(centre).toArray().map(Math.abs)) - 0.5));
      const points = times(100, () => vec(...times(3, () => dice.between(-reach, reach)))).filter(
        (point) => Math.abs(gap(point)) > 0.02,
      );
      expect(sensed(dice, soup, points), `seed ${seed}`).toEqual(points.map((point) => gap(point) < 0));
    }
  });
});

it('a hollow mesh senses its wall and not its cavity', () => {
  const cavity = mirrored(cubeSoup()).map((corner) => corner.multiplyScalar(0.6));
  expect(sensed(new Dice(1), [...cubeSoup(), ...cavity], [vec(0.4), vec(0.1)])).toEqual([true, false]);
});

it.each([
  ['a box with no lid', soupOf(openBox())],
  ['a ball with a triangle missing', soupOf(new SphereGeometry()).slice(3)],
  ['a double-sided box with no lid', [...soupOf(openBox()), ...mirrored(soupOf(openBox()))]],
  ['a double-sided tube', [1, -1].flatMap((x) => soupOf(new CylinderGeometry(1, 1, 10, 16, 4, true).scale(x, 1, 1)))],
])('%s senses nothing that is clear of its surface', (_, soup) => {
  const dice = new Dice(1);
  const points = times(100, () => vec(...times(3, () => dice.between(-0.45, 0.45))));
  expect(sensed(dice, soup, points)).not.toContain(true);
});
