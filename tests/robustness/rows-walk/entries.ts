// Sensible shapes, entries and fields of rows.
import { JOINT_FIELDS } from '../../../ts/rows/format/joint.js';
import { someOf, type Values } from '../walk/values.js';

type Makers = Record<string, (v: Values) => unknown>;

const flip = (v: Values) => v.flip();
const mostly = (v: Values) => v.chance(0.8);
const between = (low: number, high: number) => (v: Values) => v.number(low, high);

export const vector = (v: Values, reach = 3) => v.triple(-reach, reach);
export const place = (v: Values) => [v.number(-2, 2), v.number(0, 2), v.number(-2, 2)];
export const rotation = (v: Values) => v.rotation().toArray();
export const frame = (v: Values) => v.some({ pos: vector(v, 1), rot: rotation(v) }, 0.6);
export const points = (v: Values, count = 6) => v.list(count, () => vector(v, 1)).flat();
export const sphere = (v: Values) => ({ center: vector(v, 0.3), radius: v.number(0.2, 1) });
export const capsule = (v: Values) => ({ center1: vector(v, 0.5), center2: vector(v, 0.5), radius: v.number(0.2, 1) });
export const hull = (v: Values) => ({ points: points(v), ...frame(v) });
export const filter = (v: Values) => v.some({ categoryBits: v.bits(), maskBits: v.pick(1, 3, 3n, 2 ** 64) }, 0.5);
export const chunk = (v: Values) => [v.pick(-1, 0, 1), v.pick(-1, 0)];
export const triangles = (v: Values) => ({ positions: points(v, 4), indices: [0, 1, 2, 0, 2, 3] });
export const grid = (v: Values) => ({ heights: v.list(9, () => v.number(0, 0.5)), countX: 3, countZ: 3 });

export const material = (v: Values) =>
  v.some({
    friction: v.number(0, 1),
    restitution: v.number(0, 1),
    rollingResistance: v.number(0, 0.3),
    tangentVelocity: vector(v),
    userMaterialId: 1,
    customColor: 2,
  });

const placement = (v: Values) => ({ ...frame(v), ...v.some({ scale: v.triple(0.5, 2) }) });

const CONVEX: Makers[string][] = [
  (v) => ({ box: v.triple(0.2, 1), ...placement(v) }),
  (v) => ({ sphere: sphere(v) }),
  (v) => ({ capsule: capsule(v) }),
  (v) => ({ hull: hull(v), ...placement(v) }),
  (v) => ({ cylinder: { height: 1, radius: v.number(0.2, 1), yOffset: -0.5, sides: 6 }, ...placement(v) }),
  (v) => ({ cone: { height: 1, radius1: 0.5, radius2: v.pick(0, 0.2), slices: 5 }, ...placement(v) }),
  (v) => ({ rock: { radius: v.number(0.2, 1) }, ...placement(v) }),
];
const SOLID = [...CONVEX, (v: Values) => ({ compound: { hulls: [hull(v), hull(v)] } })];
const SURFACES = [
  (v: Values) => ({ mesh: { ...v.pick<object>(triangles(v), { asset: 'ramp' }), scale: v.triple(1, 3) } }),
  (v: Values) => ({ heightField: { ...v.pick<object>(grid(v), { asset: 'hill' }), scale: [2, 1, v.pick(2, 3)] } }),
];

const SHAPE_FIELDS: Makers = {
  density: between(1, 100),
  baseMaterial: material,
  filter: (v) => ({ ...filter(v), groupIndex: v.pick(-1, 0, 1) }),
  oneWay: vector,
  explosionScale: between(0, 2),
  isSensor: mostly,
  updateBodyMass: flip,
  invokeContactCreation: flip,
};

function shape(v: Values, geometries: Makers[string][]) {
  const events = v.some({ enableContactEvents: true, enableHitEvents: true, enableSensorEvents: true }, 0.7);
  return { ...(v.pick(...geometries)(v) as object), ...someOf(v, SHAPE_FIELDS), ...events };
}

const shapes = (v: Values, geometries: Makers[string][]) => v.list(v.pick(1, 1, 2), () => shape(v, geometries));

export const convexShapes = (v: Values) => shapes(v, CONVEX);
export const staticBody = (v: Values) => ({ ...frame(v), shapes: shapes(v, [...SOLID, ...SURFACES, ...SURFACES]) });

const BODY_SETTINGS: Makers = {
  type: (v) => v.type(),
  linearDamping: between(0, 2),
  angularDamping: between(0, 2),
  gravityScale: between(-1, 2),
  sleepThreshold: between(0, 2),
  motionLocks: (v) => v.some({ linearX: true, linearY: true, linearZ: true, angularX: true, angularZ: true }),
  enableSleep: flip,
  isBullet: flip,
  allowFastRotation: flip,
  enableContactRecycling: flip,
  enableHitEvents: flip,
};

export function bodyEntry(v: Values) {
  if (v.chance(0.1)) return { type: v.pick('static', 'kinematic'), shapes: v.flip() ? shapes(v, SURFACES) : [] };
  const inertia = { cx: [1, 0, 0], cy: [0, 1, 0], cz: [0, 0, 1] };
  const mass = { mass: v.number(1, 50), ...v.some({ center: vector(v, 0.3), inertia }, 0.5) };
  return { shapes: shapes(v, SOLID), ...v.some({ mass, name: 'body' }), ...someOf(v, BODY_SETTINGS, 0.15) };
}

export const BODY_FIELDS: Makers = {
  ...BODY_SETTINGS,
  pos: place,
  rot: rotation,
  vel: vector,
  spin: vector,
  awake: flip,
  enabled: mostly,
  friction: between(0, 1),
  force: (v) => vector(v, 100),
  torque: (v) => vector(v, 10),
  target: frame,
  wind: (v) => v.some({ wind: vector(v, 20), drag: v.number(0, 2), lift: v.number(0, 1), maxSpeed: 10 }, 0.7),
  pushes: (v) => v.list(2, () => v.some({ impulse: vector(v, 20), point: place(v), angular: vector(v) }, 0.6)),
};

/** What the physics writes, and a game can overwrite. */
export const OUTPUTS: Makers = {
  touching: () => [-1],
  visitors: () => [2],
  hits: (v) => [{ with: -1, point: place(v), normal: [0, 1, 0], speed: 2 }],
  measured: () => ({ linearSeparation: 0 }),
  strained: () => true,
};

export const JOINT_TYPES = [...JOINT_FIELDS.keys()] as string[];

/** The first match makes a joint's field. */
const JOINT_VALUES: [RegExp, Makers[string]][] = [
  [/^type$/, (v) => v.pick(...JOINT_TYPES)],
  [/^(enable|collide)/, mostly],
  [/^localFrame/, frame],
  [/Rotation$/, rotation],
  [/Velocity$/, vector],
  [/^(lower|min)Length/, between(0, 0.2)],
  [/^lower/, between(-1, 0)],
  [/Force|Torque|Threshold/, between(0, 1000)],
  [/hertz/i, between(0, 70)],
  [/./, between(0.2, 2)],
];

export function jointFields(type: unknown): Makers {
  const names = [...(JOINT_FIELDS.get(type) ?? ['type'])];
  return Object.fromEntries(names.map((name) => [name, JOINT_VALUES.find(([pattern]) => pattern.test(name))![1]]));
}

export const jointEntry = (v: Values, type: string) => ({ ...someOf(v, jointFields(type), 0.5), type });

export const WORLD_SETTINGS: Makers = {
  gravity: (v) => [v.number(-1, 1), v.number(-15, 0), 0],
  subStepCount: (v) => v.pick(1, 2, 4, 8),
  restitutionThreshold: between(0, 2),
  hitEventThreshold: between(0, 1),
  contactHertz: between(0, 60),
  contactDampingRatio: between(0, 10),
  contactSpeed: between(0, 5),
  maximumLinearSpeed: between(1, 400),
  enableSleep: flip,
  enableContinuous: flip,
  enableWarmStarting: flip,
  enableSpeculative: flip,
  contactRecycleDistance: between(0, 0.1),
};

export const WORLD_FIELDS: Makers = {
  ...WORLD_SETTINGS,
  ground: (v) => v.list(v.pick(0, 1, 3), () => chunk(v)),
  explosions: (v) => [{ position: place(v), radius: 2, falloff: 1, impulsePerArea: v.number(-50, 50) }],
};

/** What the mods for cars and ragdolls read from their rows. */
export const MOD_FIELDS: Makers = {
  halfExtents: (v) => v.triple(0.3, 2),
  mass: between(1, 1000),
  radius: between(0.1, 0.5),
  grip: between(0, 2),
  topSpeed: between(0, 30),
  wheelJoints: (v) => [v.pick(1, 2, 3, 99)],
  hub: vector,
  rideHertz: between(1, 3),
  travel: between(0.1, 0.3),
  reach: (v) => vector(v, 0.3),
  frameA: frame,
  turn: () => [-1, 1],
  cone: between(0, 2),
  stiffness: between(0, 5),
};
