// What scene files can set and read, and no three.js program should need. None of it is exported from the package.
import type { Vector3Like } from 'three';
import type { Body } from '../body/body.js';
import { HANDLE } from '../engine/handle.js';
import { readPair } from '../events/reports.js';
import type { ContactPair } from '../events/types.js';
import { checkNumber } from '../input/check.js';
import { DAMPING_RATIO, NOT_NEGATIVE, TIMESTEP, type Range } from '../input/limits.js';
import { BodyRecord, WorldRecord } from '../wasm/generated/clatter.js';
import type { World } from './world.js';

/** Box3D's settings. What is left out stays as it was, and is at first Box3D's default. */
export interface WorldTuning {
  timestep?: number;
  /** Contacts are no stiffer than an eighth of the substep rate, whatever this is. */
  contactHertz?: number;
  contactDampingRatio?: number;
  contactSpeed?: number;
  maximumLinearSpeed?: number;
  contactRecycleDistance?: number;
  enableSleep?: boolean;
  enableContinuous?: boolean;
  enableWarmStarting?: boolean;
  enableSpeculative?: boolean;
}

const VECTORS = {
  position: BodyRecord.Position,
  quaternion: BodyRecord.Quaternion,
  velocity: BodyRecord.Velocity,
  angularVelocity: BodyRecord.AngularVelocity,
};

const SWITCH: Range = { min: 0, max: 1 };

/** Where each setting lies, what it may be, and its default. */
const FIELDS: readonly [keyof WorldTuning, WorldRecord, Range, number][] = [
  ['contactHertz', WorldRecord.ContactHertz, NOT_NEGATIVE, 30],
  ['contactDampingRatio', WorldRecord.ContactDampingRatio, DAMPING_RATIO, 10],
  ['contactSpeed', WorldRecord.PushSpeed, NOT_NEGATIVE, 3],
  ['maximumLinearSpeed', WorldRecord.MaxSpeed, NOT_NEGATIVE, 400],
  ['contactRecycleDistance', WorldRecord.RecycleDistance, NOT_NEGATIVE, 0.05],
  ['enableSleep', WorldRecord.Sleeps, SWITCH, 1],
  ['enableContinuous', WorldRecord.IsContinuous, SWITCH, 1],
  ['enableWarmStarting', WorldRecord.StartsWarm, SWITCH, 1],
  ['enableSpeculative', WorldRecord.IsSpeculative, SWITCH, 1],
];

export function tuneWorld(world: World, tuning: WorldTuning): void {
  const settings = world[HANDLE];
  const values = settings.copy(0, WorldRecord.Length);
  values[WorldRecord.Timestep] = checkNumber(tuning.timestep ?? world.timestep, TIMESTEP, 'timestep');
  for (const [name, field, range, fallback] of FIELDS) {
    values[field] = checkNumber(
      Number(tuning[name] ?? (values[WorldRecord.IsTuned] ? values[field] : fallback)),
      range,
      name,
    );
  }
  values[WorldRecord.IsTuned] = 1;
  if (values.every((value, index) => value === settings.read(index))) return;
  values.forEach((value, index) => settings.write(index, value));
  settings.edited();
}

export function tuneBody(body: Body, tuning: { allowFastRotation?: boolean; enableContactRecycling?: boolean }): void {
  const state = body[HANDLE];
  const { allowFastRotation, enableContactRecycling } = tuning;
  if (allowFastRotation !== undefined) state.edit(BodyRecord.CapsSpin, Number(!allowFastRotation));
  if (enableContactRecycling !== undefined) state.edit(BodyRecord.RecyclesContacts, Number(enableContactRecycling));
}

/** How many groups of dynamic bodies there are that touch or are joined. It visits every body. */
export function countIslands(world: World): number {
  return world[HANDLE].table?.raw.countIslands() ?? 0;
}

/** Copies one of a body's vectors to two arrays. Its live view would allocate for each number. */
export function copyVector(body: Body, name: keyof typeof VECTORS, first: number[], second: number[]): void {
  const state = body[HANDLE];
  const start = VECTORS[name];
  // Adding zero turns -0, which JSON would lose, into 0.
  for (let index = 0; index < first.length; index++) first[index] = second[index] = state.read(start + index) + 0;
}

export interface ManifoldPoint {
  point: Vector3Like;
  separation: number;
  /** In the last substep. */
  normalImpulse: number;
  /** Over the whole of the last step. */
  totalNormalImpulse: number;
  /** Before the last step. It is negative for an approach. */
  normalVelocity: number;
  featureId: number;
  persisted: boolean;
}

/** Its impulses are those on B in the last substep. */
export interface Manifold extends ContactPair {
  /** From A toward B. */
  normal: Vector3Like;
  frictionImpulse: Vector3Like;
  twistImpulse: number;
  rollingImpulse: Vector3Like;
  points: ManifoldPoint[];
}

/** Every patch at which a body touches another, or is about to, awake or asleep. */
export function manifoldsOf(body: Body): Manifold[] {
  const { simulation, slot } = body[HANDLE];
  if (!simulation) return [];
  const found = simulation.raw.manifolds(slot) as (Omit<Manifold, keyof ContactPair> & { slots: number[] })[];
  return found.map(({ slots, ...manifold }) => ({ ...readPair(simulation, slots, 0), ...manifold }));
}
