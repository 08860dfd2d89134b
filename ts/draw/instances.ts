import type { BufferAttribute, InstancedMesh, Object3D } from 'three';
import type { Body } from '../body/body.js';
import type { BodyState } from '../body/state.js';
import { Roster } from '../engine/roster.js';
import { Frame } from '../geometry/frame.js';
import { firstMeshOf, meshesDrawnWith } from '../geometry/instanced.js';
import { RunRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { heap, heap32, post } from '../wasm/runtime.js';

const MATRIX_LENGTH = 16;

/** The bound instances of one mesh. */
interface Batch {
  readonly id: number;
  readonly mesh: InstancedMesh;
  /** That mesh, and any that draw its other materials. */
  readonly meshes: readonly InstancedMesh[];
  readonly frame: Frame;
  /** By the index of their instances. */
  readonly members: (BodyState | undefined)[];
  memberCount: number;
  /** Whether any member has had `movesObject` off. */
  hasLeaders: boolean;
  /** The last run that held every member, kept because making a view allocates. */
  wholeRun: Float32Array | undefined;
}

/** Copies the instance matrices that wasm builds into their meshes. */
export class InstanceDrawer {
  private readonly raw: RawWorld;
  private readonly byId: (Batch | undefined)[] = [];
  private readonly byMesh = new Map<Object3D, Batch>();
  private readonly batches = new Roster<Batch>();

  constructor(raw: RawWorld) {
    this.raw = raw;
  }

  bodyOf(mesh: Object3D, index: number): Body | undefined {
    const batch = this.byMesh.get(mesh) ?? this.byMesh.get(firstMeshOf(mesh) as Object3D);
    return batch?.members[Number.isInteger(index) ? index : -1]?.body;
  }

  bind(state: BodyState): void {
    const { mesh, scale, movesObject } = state.origin;
    if (!mesh) return;
    const index = state.follower as number;
    const batch = this.byMesh.get(mesh) ?? this.addBatch(mesh);
    batch.members[index] = state;
    batch.memberCount++;
    batch.hasLeaders ||= !movesObject;
    post(scale);
    this.raw.bindInstance(state.slot, batch.id, index);
  }

  unbind({ origin: { mesh }, follower }: BodyState): void {
    const batch = mesh && this.byMesh.get(mesh);
    if (!batch) return;
    batch.members[follower as number] = undefined;
    if (--batch.memberCount > 0) return;
    this.raw.removeBatch(batch.id);
    this.byId[batch.id] = undefined;
    this.byMesh.delete(mesh);
    this.batches.delete(batch);
  }

  draw(): void {
    const { items } = this.batches;
    if (items.length === 0) return;
    for (let index = 0; index < items.length; index++) this.follow(items[index]);
    const length = this.raw.drawInstances() * RunRecord.Length;
    const start = this.raw.runsAddress();
    const view = heap();
    let previous: Batch | undefined;
    for (let at = start; at < start + length; at += RunRecord.Length) {
      const batch = this.byId[view[at + RunRecord.Batch]] as Batch;
      for (let index = 0; index < batch.meshes.length; index++) {
        const mesh = batch.meshes[index];
        copyRun(batch, mesh, view[at + RunRecord.Source], view[at + RunRecord.First], view[at + RunRecord.Count]);
        if (batch !== previous) markChanged(mesh);
      }
      previous = batch;
    }
  }

  private addBatch(mesh: InstancedMesh): Batch {
    const id = this.raw.addBatch();
    const [meshes, frame] = [meshesDrawnWith(mesh), new Frame()];
    const batch = { id, mesh, meshes, frame, members: [], memberCount: 0, hasLeaders: false, wholeRun: undefined };
    this.byId[id] = batch;
    this.byMesh.set(mesh, batch);
    this.batches.add(batch);
    this.follow(batch);
    return batch;
  }

  private follow({ id, mesh, frame }: Batch): void {
    if (!frame.follow(mesh)) return;
    post(frame.inverse.elements);
    this.raw.moveBatch(id);
  }
}

function copyRun(batch: Batch, mesh: InstancedMesh, source: number, first: number, count: number): void {
  const floats = heap32();
  const target = mesh.instanceMatrix.array;
  const length = count * MATRIX_LENGTH;
  const offset = first * MATRIX_LENGTH;
  if (batch.hasLeaders || count < batch.memberCount || offset + length > target.length) {
    for (let start = 0; start < length; start += MATRIX_LENGTH) {
      if (batch.hasLeaders && !batch.members[first + start / MATRIX_LENGTH]?.isDrawn) continue;
      for (let index = start; index < start + MATRIX_LENGTH; index++) target[offset + index] = floats[source + index];
    }
    return;
  }
  if (batch.wholeRun?.length !== length || batch.wholeRun.byteOffset !== source * floats.BYTES_PER_ELEMENT) {
    batch.wholeRun = floats.subarray(source, source + length);
  }
  target.set(batch.wholeRun, offset);
}

/** Kept so that a frame allocates none. */
const wholeRanges = /* @__PURE__ */ new WeakMap<BufferAttribute, { start: number; count: number }>();

/** three uploads only the listed ranges if there are any, and a program may list one of its own before it renders. */
function listWholeRange(attribute: BufferAttribute): void {
  const { updateRanges, array } = attribute;
  let range = wholeRanges.get(attribute);
  if (!range) wholeRanges.set(attribute, (range = { start: 0, count: 0 }));
  // three edits ranges as it merges them.
  range.start = 0;
  range.count = array.length;
  if (!updateRanges.includes(range)) updateRanges.push(range);
}

export function markChanged(mesh: InstancedMesh): void {
  mesh.instanceMatrix.needsUpdate = true;
  listWholeRange(mesh.instanceMatrix);
  // three.js works these out again when it next needs them.
  mesh.boundingSphere = null;
  mesh.boundingBox = null;
}
