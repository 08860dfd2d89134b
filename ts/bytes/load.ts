// Gives a world that has been opened its objects: those that the world had where they fit, and new ones for the rest.
import { Body } from '../body/body.js';
import { listOf, type Colliders } from '../body/collider-list.js';
import { PLAIN, PLAIN_MESHES } from '../body/create.js';
import { BARE } from '../body/from-meshes.js';
import { NONE, type BodyState } from '../body/state.js';
import { Collider } from '../colliders/collider.js';
import { HeightGrid } from '../colliders/heights.js';
import { HANDLE } from '../engine/handle.js';
import type { JointState } from '../joints/state.js';
import { BodyRecord, JointRecord, type JointKind } from '../wasm/generated/clatter.js';
import { heap, isLost } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { canKeep, makeCollider } from './colliders.js';
import { makeJoint } from './joints.js';
import type { Opened } from './open.js';
import type { LoadedChanges } from './options.js';
import { hashOf } from './shapes.js';
import { loadUserData } from './user-data.js';

/** What a world had before it was loaded into, by id. */
export class Former {
  readonly bodies = new Map<number, BodyState>();
  /** Those that broke are among them, as the bytes may have them whole. */
  readonly joints = new Map<number, JointState>();
  readonly behaving: readonly BodyState[];

  constructor(simulation: Simulation | undefined) {
    this.behaving = simulation?.bodies.behaving.items ?? NONE;
    if (!simulation) return;
    for (const state of simulation.bodies.list) this.bodies.set(state.read(BodyRecord.Id), state);
    const broken = simulation.joints.breakages.items.flatMap(({ joint }) => (joint.deref() as JointState) ?? []);
    const whole = isLost(simulation.raw) ? NONE : simulation.joints.list();
    for (const state of [...broken, ...whole]) this.joints.set(state.read(JointRecord.Id), state);
  }
}

function loadBodies({ bodies, raw }: Simulation, { details }: Opened, former: Former, added: Body[]): BodyState[] {
  const fromMeshes = new Set(details.weighedFromMeshes);
  bodies.locate();
  return Array.from(raw.bodyOrder(), (slot, row) => {
    const id = heap()[bodies.address + slot * bodies.stride + BodyRecord.Id];
    const { userData, weighing } = details.bodies[row] ?? {};
    let state = former.bodies.get(id);
    if (state) former.bodies.delete(id);
    else {
      state = new Body(BARE)[HANDLE];
      const origin = fromMeshes.has(row) ? PLAIN_MESHES : PLAIN;
      state.origin = weighing ? { ...origin, weighing: { ...weighing, from: origin.weighing.from } } : origin;
      added.push(state.body);
    }
    bodies.adopt(state, slot);
    loadUserData(state.body, userData);
    return state;
  });
}

/** A collider is kept if it has the same place on the first body that carries it. Returns one for each row. */
function chooseColliders({ colliders }: Simulation, opened: Opened, states: readonly BodyState[]): Collider[] {
  const { attachments, shapes, shapeNumbers, details } = opened;
  const [chosen, kept]: [Collider[], Set<Collider>] = [[], new Set()];
  colliders.locate();
  for (let at = 0, place = 0; at < attachments.length - 1; at += 2) {
    place = attachments[at] === attachments[at - 2] ? place + 1 : 0;
    const row = chosen.length;
    if (attachments[at + 1] < row) continue;
    const [address, source] = [colliders.addressOf(row), shapes[shapeNumbers[row] - 1]?.source];
    const [own, before] = [details.colliders[row] ?? {}, listOf(states[attachments[at]].colliders)[place]];
    const isKept = before && !kept.has(before) && canKeep(before, address, source, own);
    if (isKept) kept.add(before);
    chosen.push(isKept ? before : makeCollider(address, source, own));
  }
  return chosen;
}

function loadColliders(simulation: Simulation, opened: Opened, states: readonly BodyState[]): void {
  const { attachments, shapes, shapeNumbers, details } = opened;
  const chosen = chooseColliders(simulation, opened, states);
  // One heightfield may be about to take the heights that another has now, so all are copied before any is written.
  const rewrites = chosen.flatMap((collider, row) => {
    const [own, source] = [collider[HANDLE].source, shapes[shapeNumbers[row] - 1]?.source];
    return own instanceof HeightGrid && hashOf(own) !== hashOf(source) ? [[own, (source as HeightGrid).copy()]] : [];
  });
  for (const [own, source] of rewrites) own.takeOver(source);
  chosen.forEach((collider, row) => {
    simulation.colliders.adoptCooked(collider[HANDLE], row, shapes[shapeNumbers[row] - 1]);
    simulation.colliderObjects.set(row, collider);
    const userData = details.colliders[row]?.userData;
    if ((userData ?? Collider.peekUserData(collider)) !== undefined) loadUserData(collider, userData);
  });
  for (const shape of shapes) opened.store.release(shape);
  let at = 0;
  states.forEach((state, row) => {
    const own: Collider[] = [];
    for (; attachments[at] === row && at < attachments.length - 1; at += 2) own.push(chosen[attachments[at + 1]]);
    state.colliders = (own.length > 1 ? own : (own[0] ?? NONE)) satisfies Colliders;
    simulation.bodies.partsChanged(state);
  });
}

function loadJoints({ joints }: Simulation, opened: Opened, former: Former, states: readonly BodyState[]): void {
  const { jointSlots, jointBodies, details } = opened;
  joints.locate();
  jointSlots.forEach((slot, row) => {
    const address = joints.address + slot * joints.stride;
    const [id, kind]: [number, JointKind] = [heap()[address + JointRecord.Id], heap()[address + JointRecord.Kind]];
    const [a, second] = [states[jointBodies[2 * row]], states[jointBodies[2 * row + 1]]];
    const b = second === a ? undefined : second;
    const before = former.joints.get(id);
    const isKept = before?.a === a && before.b === b && before.read(JointRecord.Kind) === Number(kind);
    const state = isKept ? before : makeJoint(kind, a.body, b?.body)[HANDLE];
    joints.adopt(state, slot);
    loadUserData(state.joint, details.joints[row]?.userData);
  });
  for (const state of former.joints.values()) if (state.breakage) joints.breakages.add(state, state.breakage.load);
}

/** Fills a simulation that has been made on what was `opened`. The world's `former` simulation has been disposed of. */
export function loadObjects(simulation: Simulation, opened: Opened, former: Former): LoadedChanges {
  const added: Body[] = [];
  const states = loadBodies(simulation, opened, former, added);
  // Behaviours run in the order that they did.
  for (const state of former.behaving) if (state.table) simulation.bodies.behaving.add(state);
  loadColliders(simulation, opened, states);
  loadJoints(simulation, opened, former, states);
  return { added, removed: Array.from(former.bodies.values(), ({ body }) => body) };
}
