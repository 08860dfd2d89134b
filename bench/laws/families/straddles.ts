import {
  BoxCollider,
  CapsuleCollider,
  type Collider,
  HeightfieldCollider,
  MeshCollider,
  SphereCollider,
} from 'clatter';
import { BoxGeometry, PlaneGeometry } from 'three';
import { times } from '../../scenes/math.js';
import type { Dice } from '../../scenes/random/dice.js';
import { breach } from '../../scenes/random/trials.js';
import { addBody, addStatic, anyTurn, type Experiment, figure, type Lab, vec } from '../lab.js';
import { ALL_KINDS, collidersOf, drawProp } from '../props.js';
import { bake } from '../triangles.js';
import { PUSH_OUT_SPEED } from './overlaps.js';

const WIDTH = 60;

const sheet = (width: number, cells: number) => new PlaneGeometry(width, width, cells, cells).rotateX(-Math.PI / 2);
const QUARTERS = times(4, (n) => vec((n & 1) - 0.5, 0, (n >> 1) - 0.5).multiplyScalar(WIDTH / 2));

/** Thin floors whose top is at y = 0. */
const FLOORS: Record<string, (dice: Dice, lab: Lab, thickness: number) => Collider[]> = {
  slab: (_, __, thickness) => [new BoxCollider({ size: vec(WIDTH, thickness, WIDTH), offset: vec(0, -thickness / 2) })],
  slabs: (_, __, thickness) =>
    QUARTERS.map(
      ({ x, z }) => new BoxCollider({ size: vec(WIDTH / 2, thickness, WIDTH / 2), offset: vec(x, -thickness / 2, z) }),
    ),
  sheet: (dice, lab) => [new MeshCollider({ geometry: bake(dice, lab, sheet(WIDTH, dice.pick([1, 10, 100]))) })],
  sheets: (dice, lab) =>
    QUARTERS.map((offset) => new MeshCollider({ geometry: bake(dice, lab, sheet(WIDTH / 2, 5)), offset })),
  'closed mesh': (dice, lab, thickness) => {
    const geometry = new BoxGeometry(WIDTH, thickness, WIDTH, 4, 1, 4).translate(0, -thickness / 2, 0);
    return [new MeshCollider({ geometry: bake(dice, lab, geometry) })];
  },
  heightfield: (_, __, thickness) => [
    new HeightfieldCollider({ heights: times(31, () => times(31, () => 0)), cellSize: WIDTH / 30, thickness }),
  ],
};

/** Bodies that are about `length` long. */
const BODIES: Record<string, (dice: Dice, length: number) => Collider[]> = {
  table: (dice, length) => collidersOf(drawProp(dice, ['table'], length)),
  prop: (dice, length) => collidersOf(drawProp(dice, ALL_KINDS, length, 0.05)),
  rack(dice, length) {
    const [depth, wall] = [length * dice.between(0.3, 0.6), length * dice.between(0.03, 0.08)];
    const shelves = times(4, (n) => [vec(length, wall, depth), vec(0, (n / 3 - 0.5) * length)]);
    const sides = [-0.5, 0.5].map((x) => [vec(wall, length, depth), vec(x * length)]);
    return [...shelves, ...sides].map(([size, offset]) => new BoxCollider({ size, offset }));
  },
  barbell: (dice, length) => [
    new CapsuleCollider({ radius: 0.03 * length, length }),
    ...[-0.5, 0.5].map(
      (y) => new SphereCollider({ radius: length * dice.between(0.06, 0.2), offset: vec(0, y * length) }),
    ),
  ],
};

/** A body that starts with parts right through a thin floor comes out on the side of its centre of mass, and gently. */
export const straddles: Experiment = (dice, lab) => {
  const world = lab.makeWorld({ gravity: dice.pick([0, 9.81]) });
  const [floor, kind] = [dice.pick(Object.keys(FLOORS)), dice.pick(Object.keys(BODIES))];
  const length = dice.scale(0.3, 3);
  const thickness = length * dice.scale(0.01, 0.2);
  lab.note(`${kind} of ${figure(length)} m in ${floor} of ${figure(thickness)} m`);
  for (const collider of FLOORS[floor](dice, lab, thickness)) addStatic(world, collider);
  const body = addBody(world, BODIES[kind](dice, length), { quaternion: anyTurn(dice) });
  const centre = vec(dice.between(-1, 1), dice.between(0.01, 0.3), dice.between(-1, 1)).multiplyScalar(length);
  body.position.copy(centre.sub(body.worldCenterOfMass));
  const fall = Math.sqrt(2 * world.gravity.length() * length);
  const verdict = lab.run(world, 3, () => {
    const speed = body.velocity.length();
    const isGentle = speed < Math.hypot(PUSH_OUT_SPEED, fall);
    return isGentle ? undefined : breach('parting', `it flew at ${figure(speed)} m/s at step ${world.stepCount}`);
  });
  const depth = -body.getBounds().min.y;
  return verdict ?? (depth > 0.005 ? breach('parting', `it ends ${figure(depth)} m below the floor`) : undefined);
};
