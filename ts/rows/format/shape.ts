import * as v from 'valibot';
import { FACTOR, GROUP_INDEX, MAX_CELLS, SIZE as SIZES } from '../../internal.js';
import { ALL_BITS, COEFFICIENT, FRACTION, LENGTH, NO_TURN, NOT_NEGATIVE, OFF, OFFSET, ON, POINT } from './values.js';
import {
  ROTATION,
  SIZE,
  TEXT,
  VECTOR,
  ZERO,
  fields,
  list,
  must,
  number,
  numbers,
  someFields,
  vectorOf,
} from './values.js';

const GEOMETRIES = [
  'box',
  'sphere',
  'capsule',
  'hull',
  'cylinder',
  'cone',
  'rock',
  'mesh',
  'heightField',
  'compound',
] as const;

/** The geometries that may carry `pos`, `rot` and `scale`. */
const PLACEABLE = ['box', 'hull', 'cylinder', 'cone', 'rock'] as const;

const SIDES = v.optional(number({ min: 3, max: 1024, integer: true }), 16);
const SAMPLES = number({ min: 2, max: MAX_CELLS + 1, integer: true });
const SCALE = vectorOf(v.pipe(OFFSET, v.notValue(0, must('other than 0'))));
const UNIT: readonly number[] = [1, 1, 1];

/** Points as x, y, z, x, y, z… */
export const POINTS = v.pipe(
  numbers(OFFSET),
  v.check(({ length }) => length > 0 && length % 3 === 0, must('a flat list of x, y, z, x, y, z…')),
);

export const SPHERE = fields({ center: v.optional(POINT, ZERO), radius: SIZE });
export const CAPSULE = fields({
  /** The centre of one end. */
  center1: v.optional(POINT, ZERO),
  /** The centre of the other. */
  center2: v.optional(POINT, ZERO),
  /** In metres. */
  radius: SIZE,
});
export const HULL = fields({ points: POINTS, pos: v.optional(POINT, ZERO), rot: v.optional(ROTATION, NO_TURN) });

const TRIANGLES = { positions: POINTS, indices: numbers(number({ min: 0, max: 0xffffffff, integer: true })) };
const GRID = { heights: numbers(OFFSET), countX: SAMPLES, countZ: SAMPLES };

export const MESH_ASSET = someFields(TRIANGLES);
export const GRID_ASSET = someFields(GRID);

/** The entries of a geometry whose data is either in place or in an asset. */
function inPlaceOrAsset<E extends v.ObjectEntries>(entries: E) {
  const inPlace = v.partial(v.object(entries)).entries;
  return { ...inPlace, asset: v.optional(TEXT), scale: v.optional(SCALE, UNIT) };
}

export const MATERIAL = fields({
  /** Coulomb's coefficient. @default 0.6 */
  friction: v.optional(COEFFICIENT, 0.6),
  /** The share of an impact's speed that comes back. @default 0 */
  restitution: v.optional(FRACTION, 0),
  /** Resists rolling with a torque of up to this × load × radius. @default 0 */
  rollingResistance: v.optional(COEFFICIENT, 0),
  /** How fast the surface runs, like a conveyor's belt, in m/s along the body's axes. */
  tangentVelocity: v.optional(VECTOR, ZERO),
  /** Yours to use. */
  userMaterialId: v.optional(NOT_NEGATIVE),
  /** Yours to use. */
  customColor: v.optional(NOT_NEGATIVE),
});

const FILTER = fields({
  /** The categories that it is in. By default, all. */
  categoryBits: ALL_BITS,
  /** The categories that it collides with. By default, all. */
  maskBits: ALL_BITS,
  /** Shapes with an equal positive index always collide, and with an equal negative one never. @default 0 */
  groupIndex: v.optional(number(GROUP_INDEX), 0),
});

const SHAPE_FIELDS = fields({
  /** Half extents, in metres. */
  box: v.optional(vectorOf(number({ min: SIZES.min / 2, max: SIZES.max / 2 }))),
  /** A ball. */
  sphere: v.optional(SPHERE),
  /** All that lies within `radius` of a segment. */
  capsule: v.optional(CAPSULE),
  /** The convex hull of a flat list of points. */
  hull: v.optional(HULL),
  /** A prism from y = `yOffset` up. */
  cylinder: v.optional(fields({ height: SIZE, radius: SIZE, yOffset: v.optional(OFFSET, 0), sides: SIDES })),
  /** A frustum from y = 0, where it has `radius1`, up. */
  cone: v.optional(
    fields({ height: SIZE, radius1: v.optional(LENGTH, 0), radius2: v.optional(LENGTH, 0), slices: SIDES }),
  ),
  /** The hull of ten points on a sphere. */
  rock: v.optional(fields({ radius: SIZE })),
  /** Triangles, for a body that is not dynamic. */
  mesh: v.optional(fields(inPlaceOrAsset(TRIANGLES))),
  /** A grid with its corner at the body's origin. The height at x, z has the index z × `countX` + x. */
  heightField: v.optional(fields(inPlaceOrAsset(GRID))),
  /** Several hulls as one shape. */
  compound: v.optional(fields({ hulls: list(HULL) })),
  /** Where a box, hull, cylinder, cone or rock is on its body. */
  pos: v.optional(POINT),
  /** How it is turned. */
  rot: v.optional(ROTATION),
  /** How it is stretched, before it is turned. A mesh may have this too. */
  scale: v.optional(SCALE),
  /** In kg/m³. @default 1000 */
  density: v.optional(number({ min: 0, max: 1e18 }), 1000),
  /** What its surface is like. */
  baseMaterial: v.optional(MATERIAL, {}),
  /** Multiplies what an explosion does to it. @default 1 */
  explosionScale: v.optional(number(FACTOR), 1),
  /** What it collides with, and which queries find it. */
  filter: v.optional(FILTER, {}),
  /** Whether it lets everything through. It still weighs. @default false */
  isSensor: OFF,
  /** A sensor lists a visitor if both have this. @default false */
  enableSensorEvents: OFF,
  /** Two bodies list each other in `touching` if either shape has this. @default false */
  enableContactEvents: OFF,
  /** Two bodies get `hits` if either shape has this. @default false */
  enableHitEvents: OFF,
  /** Makes it solid only to what lies on the side that this points to, along the body's axes. */
  oneWay: v.optional(POINT, ZERO),
  /** Has no effect: a new shape always finds its contacts. @default true */
  invokeContactCreation: ON,
  /** Whether the body is weighed again when this shape is added to those before it. @default true */
  updateBodyMass: ON,
});

/**
 * One geometry, and what it is made of.
 * @interface
 */
export type Shape = v.InferInput<typeof SHAPE_FIELDS>;
export type FullShape = v.InferOutput<typeof SHAPE_FIELDS>;

function geometriesOf(shape: FullShape): string[] {
  return GEOMETRIES.filter((name) => shape[name] !== undefined);
}

function mayBePlaced(shape: FullShape): boolean {
  if (PLACEABLE.some((name) => shape[name])) return true;
  return !shape.pos && !shape.rot && (!shape.scale || shape.mesh !== undefined);
}

export const SHAPE = v.pipe(
  SHAPE_FIELDS,
  v.check(
    (shape) => geometriesOf(shape).length === 1,
    ({ input }) =>
      `must have exactly one of ${GEOMETRIES.join(', ')}, but has ${geometriesOf(input).join(' and ') || 'none'}.`,
  ),
  v.check(mayBePlaced, `has pos, rot or scale, which only a ${PLACEABLE.join(', ')} may carry. Move its own points.`),
  v.metadata({ oneOf: GEOMETRIES.map((name) => ({ required: [name] })) }),
);
