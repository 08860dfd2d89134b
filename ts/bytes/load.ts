// Gives a world that has been opened its objects: those that the world had where they fit, and new ones for the rest.
import { Body } from '../body/body.js';
import { listOf } from '../body/collider-list.js';
import { PLAIN, PLAIN_MESHES } from '../body/create.js';
import { BARE } from '../body/from-meshes.js';
import { NONE, type BodyState } from '../body/state.js';
import type { Collider } from '../colliders/collider.js';
import { OWN_USER_DATA } from '../colliders/record.js';
import { HeightGrid } from '../colliders/heights.js';
import { HANDLE } from '../engine/handle.js';
import type { StoredShape } from '../engine/shapes.js';
import type { JointState } from '../joints/state.js';
import { BodyRecord, JointRecord, type JointKind } from '../wasm/generated/clatter.js';
import { heap, isLost } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { canKeep, makeCollider, pairColliders } from './colliders.js';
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
  const [fromMeshes, slots, states] = [new Set(details.weighedFromMeshes), raw.bodyOrder(), [] as BodyState[]];
  bodies.locate();
  for (let row = 0; row < slots.length; row++) {
    const id = heap()[bodies.address + slots[row] * bodies.stride + BodyRecord.Id];
    const own = details.bodies[row];
    let state = former.bodies.get(id);
    const isNew = !former.bodies.delete(id);
    state ??= new Body(BARE)[HANDLE];
    bodies.adopt(state, slots[row]);
    const plain = fromMeshes.has(row) ? PLAIN_MESHES : PLAIN;
    if (isNew) {
      state.origin = plain;
      added.push(state.body);
    }
    if (own?.weighing || (!isNew && !(state.read(BodyRecord.Mass) > 0))) {
      const from = state.origin.weighing.from === 'voxels' ? 'voxels' : plain.weighing.from;
      state.origin = { ...state.origin, weighing: { ...own?.weighing, from } };
    }
    loadUserData(state.body, own?.userData);
    states.push(state);
  }
  return states;
}

function shapeAt({ shapes, shapeNumbers }: Opened, row: number): StoredShape | undefined {
  return shapeNumbers[row] > 0 ? shapes[shapeNumbers[row] - 1] : undefined;
}

/** A collider is kept if it has a counterpart on the first body that carries it. Returns one for each row. */
function chooseColliders({ colliders }: Simulation, opened: Opened, states: readonly BodyState[]): Collider[] {
  const { attachments, details } = opened;
  const [chosen, kept]: [Collider[], Set<Collider>] = [[], new Set()];
  const pairFrom = (first: number): readonly (Collider | undefined)[] => {
    const [had, addresses] = [states[attachments[first]].colliders, [] as number[]];
    if (had === NONE) return NONE;
    for (let at = first; at < attachments.length - 1 && attachments[at] === attachments[first]; at += 2) {
      addresses.push(colliders.addressOf(attachments[at + 1]));
    }
    return pairColliders(listOf(had), addresses);
  };
  colliders.locate();
  let paired: readonly (Collider | undefined)[] = NONE;
  for (let at = 0, place = 0; at < attachments.length - 1; at += 2) {
    place = at > 0 && attachments[at] === attachments[at - 2] ? place + 1 : 0;
    if (place === 0) paired = pairFrom(at);
    const row = chosen.length;
    if (attachments[at + 1] < row) continue;
    const [address, source, before] = [colliders.addressOf(row), shapeAt(opened, row)?.source, paired[place]];
    const isKept = before && !kept.has(before) && canKeep(before, address, source, details.colliders[row]);
    if (isKept) kept.add(before);
    chosen.push(isKept ? before : makeCollider(address, source, details.colliders[row]));
  }
  return chosen;
}

/** One heightfield may be about to take the heights that another has now, so all are copied before any is written. */
function rewriteHeights(chosen: readonly Collider[], opened: Opened): void {
  const rewrites: [HeightGrid, HeightGrid][] = [];
  for (let row = 0; row < chosen.length; row++) {
    const grid = shapeAt(opened, row)?.source;
    if (!(grid instanceof HeightGrid)) continue;
    const own = chosen[row][HANDLE].source as HeightGrid;
    if (hashOf(own) !== hashOf(grid)) rewrites.push([own, grid.copy()]);
  }
  for (const [own, grid] of rewrites) own.takeOver(grid);
}

function loadColliders(simulation: Simulation, opened: Opened, states: readonly BodyState[]): void {
  const { attachments, shapes, details } = opened;
  const chosen = chooseColliders(simulation, opened, states);
  rewriteHeights(chosen, opened);
  for (let row = 0; row < chosen.length; row++) {
    const collider = chosen[row];
    simulation.colliders.adoptCooked(collider[HANDLE], row, shapeAt(opened, row));
    simulation.colliderObjects.set(row, collider);
    const userData = details.colliders[row]?.userData;
    if (userData !== undefined || collider[OWN_USER_DATA] !== undefined) loadUserData(collider, userData);
  }
  for (const shape of shapes) opened.store.release(shape);
  for (let row = 0, at = 0; row < states.length; row++) {
    const first = at;
    while (at < attachments.length - 1 && attachments[at] === row) at += 2;
    const length = (at - first) / 2;
    states[row].colliders =
      length === 1
        ? chosen[attachments[first + 1]]
        : Array.from({ length }, (_, place) => chosen[attachments[first + 2 * place + 1]]);
    simulation.bodies.partsChanged(states[row]);
  }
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
