import type { InstancedMesh, Object3D } from 'three';
import type { Body } from '../body/body.js';
import { Frame } from '../geometry/frame.js';
import { RunRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { heap, heap32, post } from '../wasm/runtime.js';
import type { Member } from '../world/member.js';
import { Roster } from '../world/roster.js';

const MATRIX_LENGTH = 16;

/** The bound instances of one mesh. */
interface Batch {
  readonly id: number;
  readonly mesh: InstancedMesh;
  readonly frame: Frame;
  readonly members: Map<number, Member>;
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
    return this.byMesh.get(mesh)?.members.get(index)?.state.body;
  }

  bind(member: Member): void {
    const { bound } = member.state;
    if (!bound) return;
    const { mesh, index } = bound.instance;
    const batch = this.byMesh.get(mesh) ?? this.addBatch(mesh);
    batch.members.set(index, member);
    batch.hasLeaders ||= !member.state.movesObject;
    post(bound.scale);
    this.raw.bindInstance(member.handle, batch.id, index);
  }

  unbind({ state }: Member): void {
    if (!state.bound) return;
    const { mesh, index } = state.bound.instance;
    const batch = this.byMesh.get(mesh);
    if (!batch?.members.delete(index) || batch.members.size > 0) return;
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
      copyRun(batch, view[at + RunRecord.Source], view[at + RunRecord.First], view[at + RunRecord.Count]);
      if (batch !== previous) markChanged(batch.mesh);
      previous = batch;
    }
  }

  private addBatch(mesh: InstancedMesh): Batch {
    const id = this.raw.addBatch();
    const batch = { id, mesh, frame: new Frame(), members: new Map(), hasLeaders: false, wholeRun: undefined };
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

function copyRun(batch: Batch, source: number, first: number, count: number): void {
  const floats = heap32();
  const target = batch.mesh.instanceMatrix.array;
  const length = count * MATRIX_LENGTH;
  const offset = first * MATRIX_LENGTH;
  if (batch.hasLeaders || count < batch.members.size || offset + length > target.length) {
    for (let start = 0; start < length; start += MATRIX_LENGTH) {
      if (batch.hasLeaders && !batch.members.get(first + start / MATRIX_LENGTH)?.state.isDrawn) continue;
      for (let index = start; index < start + MATRIX_LENGTH; index++) target[offset + index] = floats[source + index];
    }
    return;
  }
  if (batch.wholeRun?.length !== length || batch.wholeRun.byteOffset !== source * floats.BYTES_PER_ELEMENT) {
    batch.wholeRun = floats.subarray(source, source + length);
  }
  target.set(batch.wholeRun, offset);
}

function markChanged(mesh: InstancedMesh): void {
  mesh.instanceMatrix.needsUpdate = true;
  // three.js works these out again when it next needs them.
  mesh.boundingSphere = null;
  mesh.boundingBox = null;
}
