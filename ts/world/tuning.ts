// What scene files can set and read, and no three.js program should need. None of it is exported from the package.
import { Vector3 } from 'three';
import { bodyState, type Body } from '../body/body.js';
import type { ContactPair } from '../events/types.js';
import { checkNumber } from '../input/check.js';
import { DAMPING_RATIO, FREQUENCY, NOT_NEGATIVE, TIMESTEP, type Range } from '../input/limits.js';
import { jointState, type Joint } from '../joints/joint.js';
import { BodyRecord, ContactRecord, Mailbox, ManifoldPointRecord } from '../wasm/generated/clatter.js';
import { SettingsRecord, TuningRecord } from '../wasm/generated/clatter.js';
import { worldParts, type World } from './world.js';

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

const SWITCH: Range = { min: 0, max: 1 };

/** Where each setting lies, what it may be, and its default. */
const FIELDS: readonly [keyof WorldTuning, TuningRecord, Range, number][] = [
  ['contactHertz', TuningRecord.ContactHertz, NOT_NEGATIVE, 30],
  ['contactDampingRatio', TuningRecord.ContactDampingRatio, DAMPING_RATIO, 10],
  ['contactSpeed', TuningRecord.PushSpeed, NOT_NEGATIVE, 3],
  ['maximumLinearSpeed', TuningRecord.MaxSpeed, NOT_NEGATIVE, 400],
  ['contactRecycleDistance', TuningRecord.RecycleDistance, NOT_NEGATIVE, 0.05],
  ['enableSleep', TuningRecord.Sleeps, SWITCH, 1],
  ['enableContinuous', TuningRecord.IsContinuous, SWITCH, 1],
  ['enableWarmStarting', TuningRecord.StartsWarm, SWITCH, 1],
  ['enableSpeculative', TuningRecord.IsSpeculative, SWITCH, 1],
];

/** From this frequency up, a joint is as stiff as the solver can make it. */
const RIGID_HERTZ = 60;

export function tuneWorld(world: World, tuning: WorldTuning): void {
  const { settings } = worldParts(world);
  const values = settings.values.slice();
  values[SettingsRecord.Timestep] = checkNumber(tuning.timestep ?? world.timestep, TIMESTEP, 'timestep');
  values[SettingsRecord.IsTuned] = 1;
  for (const [name, field, range, fallback] of FIELDS) {
    values[field] = checkNumber(Number(tuning[name] ?? values[field] ?? fallback), range, name);
  }
  if (values.every((value, index) => value === settings.values[index])) return;
  Object.assign(settings.values, values);
  settings.edited();
}

export function tuneBody(body: Body, tuning: { allowFastRotation?: boolean; enableContactRecycling?: boolean }): void {
  const state = bodyState(body, 'body');
  const { allowFastRotation, enableContactRecycling } = tuning;
  if (allowFastRotation !== undefined) state.edit(BodyRecord.CapsSpin, Number(!allowFastRotation));
  if (enableContactRecycling !== undefined) state.edit(BodyRecord.RecyclesContacts, Number(enableContactRecycling));
}

export function tuneJoint(joint: Joint, tuning: { hertz?: number; dampingRatio?: number }): void {
  const state = jointState(joint, 'joint');
  const hertz = checkNumber(tuning.hertz ?? RIGID_HERTZ, FREQUENCY, 'constraintHertz');
  const dampingRatio = checkNumber(tuning.dampingRatio ?? 2, DAMPING_RATIO, 'constraintDampingRatio');
  const give = hertz < RIGID_HERTZ ? { hertz, dampingRatio } : undefined;
  if (give?.hertz === state.give?.hertz && give?.dampingRatio === state.give?.dampingRatio) return;
  state.give = give;
  state.edited();
}

/** How many groups of dynamic bodies there are that touch or are joined. It visits every body. */
export function countIslands(world: World): number {
  return worldParts(world).simulation?.raw.countIslands() ?? 0;
}

export interface ManifoldPoint {
  point: Vector3;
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
  normal: Vector3;
  frictionImpulse: Vector3;
  twistImpulse: number;
  rollingImpulse: Vector3;
  points: ManifoldPoint[];
}

/** Every patch at which a body touches another, or is about to, awake or asleep. */
export function manifoldsOf(body: Body): Manifold[] {
  const { member } = bodyState(body, 'body');
  if (!member) return [];
  const { raw, colliders } = member.simulation;
  const records = raw.manifoldPoints(member.handle);
  const manifolds: Manifold[] = [];
  for (let start = 0; start < records.length; start += Mailbox.RecordLength) {
    const read = (field: number): number => records[start + field];
    const vector = (field: number): Vector3 => new Vector3().fromArray(records, start + field);
    if (read(ManifoldPointRecord.Index) === 0) {
      const a = colliders.at(read(ContactRecord.ColliderA));
      const b = colliders.at(read(ContactRecord.ColliderB));
      manifolds.push({
        bodyA: a.member.state.body,
        bodyB: b.member.state.body,
        colliderA: a.collider,
        colliderB: b.collider,
        normal: vector(ContactRecord.Normal).negate(),
        frictionImpulse: vector(ManifoldPointRecord.Friction),
        twistImpulse: read(ManifoldPointRecord.Twist),
        rollingImpulse: vector(ManifoldPointRecord.Rolling),
        points: [],
      });
    }
    manifolds[manifolds.length - 1].points.push({
      point: vector(ContactRecord.Point),
      separation: -read(ContactRecord.Depth),
      normalImpulse: read(ManifoldPointRecord.SubstepImpulse),
      totalNormalImpulse: read(ContactRecord.NormalImpulse),
      normalVelocity: read(ManifoldPointRecord.OpeningSpeed),
      featureId: read(ManifoldPointRecord.Id),
      persisted: read(ManifoldPointRecord.Persisted) !== 0,
    });
  }
  return manifolds;
}
