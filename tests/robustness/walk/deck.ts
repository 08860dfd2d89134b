// Which calls a walk makes, and how often.
import { CORE_CALLS } from './core-calls.js';
import { GAME_CALLS } from './game-calls.js';
import { JOINT_CALLS } from './joint-calls.js';
import { MEDDLING_CALLS } from './meddling.js';
import { QUERY_CALLS } from './query-calls.js';
import { SCENE_CALLS } from './scene-calls.js';
import { SOFT_CALLS } from './soft-calls.js';

export const CALLS = {
  ...CORE_CALLS,
  ...JOINT_CALLS,
  ...QUERY_CALLS,
  ...GAME_CALLS,
  ...SCENE_CALLS,
  ...SOFT_CALLS,
  ...MEDDLING_CALLS,
};

/** The first turns, which give the others something to work on. */
export const OPENING = [
  'geometry',
  'geometry',
  'object',
  'object',
  'new ScenePhysics',
  ...['Box', 'Sphere', 'Capsule', 'Cylinder', 'Cone', 'Convex'].map((shape) => `new ${shape}Collider`),
  ...Array<string>(12).fill('new Body'),
];

/** The first match gives a call's weight. */
const WEIGHTS: [RegExp, number][] = [
  [/^World.(fixedStep|update)$/, 70],
  [/^new Body$/, 50],
  [/^(object|transform|edit|read)$/, 20],
  [
    /^World.(addBody|removeBody|use|saveState|restoreState)$|setType|moveTo|fromObject|addBehavior|addScene|updateObject|reparent|^new Raycast/,
    9,
  ],
  [/dispose|^new (World|Ragdoll)|PhysicsHelper|dent/, 1],
  [/./, 3],
];

/**
 * Faults need several related calls in a row, which an even mix seldom gives. So most walks leave most calls out, as in
 * swarm testing (Groce et al., 2012).
 */
const THEMES = [
  /./,
  /Collider|^Body\.(get|set|apply|move|from|\w+=)|^World\.\w+=|MassProperties|explode|^edit/,
  /Joint|^edit|^Body\.set|^new (Box|Sphere)/,
  /Character|Vehicle|Ragdoll|Buoyancy|Voxels|Plugin|^World.(use|\w+State|\w+Bytes)|^Body.(set|enabled)|^new \w+Collider|current|grip/,
  /Scene|ClatterPhysics|addComponent|^(object|geometry|transform|reparent|dent)|^World.(\w+State|removeBody|addInst)/,
  /^World.(\w+State|\w+Bytes|add|remove|use|dispose|o[nf]|setColl)|^new (World|Hinge|\w+Collider)|^Body.(bind|add|remove|setType|enabled|sleep)|Helper|sensor|^object/,
  /^World.(cast|overlap|collide|closest)|^shape|^new \w+Collider|Collider.(offset|rotation)|^Body.setPose/,
  /Cloth|Rope|SoftBody|Deformable|Grab|Plugin|explode|^World.(use|\w+State|\w+Bytes|addBody|removeBody|castRay$|overlapBounds|gravity)|^Body.(set[TP]|moveTo|enabled|velocity|\w+Collider)|Collider.(sensor|offset)|^(edit|transform)/,
];
const ALWAYS = /^(World.(fixedStep|update)|new Body|read)$/;

function deckOf(theme: RegExp) {
  return Object.keys(CALLS).flatMap((name) => {
    const [, weight] = WEIGHTS.find(([pattern]) => pattern.test(name))!;
    return Array<string>(theme.test(name) ? weight : ALWAYS.test(name) ? Math.ceil(weight / 4) : 0).fill(name);
  });
}

const DECKS = THEMES.map(deckOf);

/** Each round of seeds starts one deck further on, so that a deck meets every solver and every other setting of a seed. */
export const deckFor = (seed: number) => DECKS[(seed + Math.floor(seed / DECKS.length)) % DECKS.length];
