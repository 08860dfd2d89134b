// Sensible arguments for each function and method, and how often each is called.
import { page, type Rows } from 'clatter/rows';
import { Object3D } from 'three';
import type { Values } from '../walk/values.js';
import { anyRow, dataFor, EDIT_CALLS } from './edits.js';
import { capsule, chunk, convexShapes, filter, frame, hull, place, points, rotation } from './entries.js';
import { sphere, staticBody, vector } from './entries.js';
import { BODY_KINDS, bootArguments, JOINT_KINDS, SCENE_BODIES, scatterOptions, terrainOptions } from './scenes.js';

const body = (v: Values, w: Rows) => anyRow(v, w, BODY_KINDS);
const id = (v: Values, w: Rows) => anyRow(v, w)?.id;
const cloud = (v: Values) => [points(v, v.pick(1, 2, 5)), v.number(0, 0.5)];
const sweep = (v: Values) =>
  v.some({ localCenter: vector(v, 1), c1: vector(v), c2: vector(v), q1: rotation(v), q2: rotation(v) }, 0.7);
const planes = (v: Values) =>
  v.list(v.pick(0, 1, 3), () => ({
    plane: { normal: v.vector().normalize().toArray(), offset: v.number(-0.1, 0.1) },
    ...v.some({ pushLimit: 1, push: 0.1, clipVelocity: v.flip() }, 0.5),
  }));
const tyre = (v: Values) => v.some({ radius: v.number(0.2, 0.6), mass: 30, grip: 1 });
const pair = (a: (v: Values) => object, b: (v: Values) => object) => (v: Values) => [a(v), b(v), frame(v)];

function spawn(v: Values, w: Rows) {
  const others = ['note', 'gadget', 'box3d', v.pick(...BODY_KINDS, 'heirloom')];
  const kind = v.pick(...v.pick(SCENE_BODIES, SCENE_BODIES, JOINT_KINDS, others));
  return [kind, dataFor(v, w, kind)];
}

function carOptions(v: Values) {
  const bodywork = { rot: rotation(v), halfExtents: v.triple(0.3, 2), mass: 500, front: tyre(v), rear: tyre(v) };
  const suspension = { rideHertz: 2, rideDampingRatio: 0.5, travel: 0.2 };
  const handling = { topSpeed: 10, steeringAngle: 0.4, driveTorque: 300, brakeTorque: 900 };
  return { pos: place(v), ...v.some({ ...bodywork, ...suspension, ...handling }) };
}

export const CALLS: Record<string, (v: Values, w: Rows) => unknown[]> = {
  boot: bootArguments,
  'Rows.step': (v) => v.pick([], [1 / 60], [1 / 30], [0.2]),
  'Rows.all': (v) => [v.pick(...BODY_KINDS)],
  'Rows.get': (v, w) => [id(v, w)],
  'Rows.spawn': spawn,
  'Rows.end': (v, w) => [anyRow(v, w)],
  'Rows.call': (v, w) => [anyRow(v, w, ['box3d']), 'explode', ...place(v), 2, 1, v.number(-50, 50), v.maybe(v.bits())],
  'Rows.save': (v) => [v.chance(0.3) ? v.any('Save') : undefined],
  'Rows.restore': (v) => [v.any('Save')],
  'Rows.toJSON': () => [],
  'Rows.dispose': () => [],

  page: (_, w) => [w],
  'Page.follow': (v, w) => [id(v, w), v.flip() ? new Object3D() : { position: v.vector(), quaternion: v.rotation() }],
  'Page.drop': (v, w) => [id(v, w)],
  'Page.draw': (v) => [v.maybe(v.number(0, 1))],

  castRay: (v, w) => [w, place(v), vector(v, 5), v.maybe(filter(v))],
  castRayClosest: (v, w) => [w, place(v), vector(v, 5), v.maybe(filter(v))],
  castShape: (v, w) => [w, place(v), ...cloud(v), vector(v, 5), v.maybe(filter(v))],
  overlapShape: (v, w) => [w, place(v), ...cloud(v), v.maybe(filter(v))],
  overlapAABB: (v, w) => [w, [...v.triple(-3, 0), ...v.triple(0, 3)], v.maybe(filter(v))],
  castMover: (v, w) => [w, place(v), capsule(v), vector(v), v.maybe(filter(v))],
  collideMover: (v, w) => [w, place(v), capsule(v), v.maybe(filter(v))],
  solvePlanes: (v) => [vector(v), planes(v)],
  clipVector: (v) => [vector(v), planes(v)],
  contacts: (v, w) => [w, body(v, w)],
  massOf: (v, w) => [w, body(v, w)],
  boundsOf: (v, w) => [w, body(v, w)],
  pointVelocity: (v, w) => [w, body(v, w), place(v)],
  counters: (_, w) => [w],
  worldOf: (_, w) => [w],
  gravity: (_, w) => [w],
  staticAt: (v, w) => [v.pick<unknown>(w.world, { static: [staticBody(v)] }), vector(v, 1)],
  outline: (v, w) => [[staticBody(v)], 0, v.pick<unknown>(0, convexShapes(v)[0]), v.flip() ? w : pageOf(w)],

  'b3.b3ShapeDistance': (v) => [...cloud(v), ...cloud(v), frame(v), v.flip()],
  'b3.b3ShapeCast': (v) => [...cloud(v), ...cloud(v), { pos: vector(v) }, vector(v, 5), v.number(0, 1)],
  'b3.b3TimeOfImpact': (v) => [...cloud(v), ...cloud(v), sweep(v), sweep(v), v.number(0, 1)],
  'b3.b3CollideSpheres': pair(sphere, sphere),
  'b3.b3CollideCapsuleAndSphere': pair(capsule, sphere),
  'b3.b3CollideHullAndSphere': pair(hull, sphere),
  'b3.b3CollideCapsules': pair(capsule, capsule),
  'b3.b3CollideHullAndCapsule': pair(hull, capsule),
  'b3.b3CollideHulls': pair(hull, hull),

  chunksAround: (v, w) => [w, [place(v), place(v)], v.number(0, 10)],
  terrain3d: (v) => [terrainOptions(v)],
  scatter3d: (v) => [scatterOptions(v)],
  'Terrain.ground': (v, w) => [w, chunk(v)],
  'Scatter.props': (v, w) => [w, chunk(v)],
  'box3dvehicle.kinds': (_, w) => [w],
  'box3dvehicle.spawn': (v, w) => [w, carOptions(v)],
  'box3dvehicle.drive': (v, w) => [w, anyRow(v, w, ['chassis']), v.some({ throttle: 1, steer: -0.5, brake: 0.5 }, 0.5)],
  'ragdoll3d.kinds': () => [],
  'ragdoll3d.spawn': (v, w) => [
    w,
    v.some({ pos: place(v), rot: rotation(v), vel: vector(v), height: 2, mass: 60 }, 0.6),
  ],
  ...EDIT_CALLS,
};

/** A game that has been disposed of gives no page. */
export function pageOf(w: Rows) {
  try {
    return page(w);
  } catch {
    return undefined;
  }
}

/** The first match gives a call's weight. */
const WEIGHTS: [RegExp, number][] = [
  [/^Rows.step$/, 120],
  [/^editBody$/, 80],
  [/^(Rows.spawn|editJoint)$/, 35],
  [/^(Rows.end|editWorldRow|editInPlace|deleteField)$/, 15],
  [/^(Rows.(save|restore|call)|stretchWorld|Page.(follow|draw))$/, 8],
  [/dispose|^(freezeData|ragdoll3d.spawn|replaceWorld)$/, 1],
  [/^(boot|editWorld|box3dvehicle.spawn)$/, 2],
  [/./, 4],
];

/** Faults need several related calls in a row, which an even mix seldom gives. So most walks favour a few calls. */
const THEMES = [
  /^$/,
  /^Page|InPlace|Output/,
  /stretch/,
  /World$|toJSON|Mod|\.(spawn|drive)$/,
  /save|restore|call|Row$|Data|freeze/,
];
const FAVOUR = 5;

const DECKS = THEMES.map((theme) =>
  Object.keys(CALLS).flatMap((name) => {
    const [, weight] = WEIGHTS.find(([pattern]) => pattern.test(name))!;
    return Array<string>(theme.test(name) ? FAVOUR * weight : weight).fill(name);
  }),
);

export const deckFor = (seed: number) => DECKS[seed % DECKS.length];

/** Some walks also make every call in order, so that a short run reaches the rare ones. */
export function scheduledCall(seed: number, turn: number): string | undefined {
  return seed % 6 === 3 && turn % 4 === 1 ? Object.keys(CALLS)[Math.floor(turn / 4)] : undefined;
}
