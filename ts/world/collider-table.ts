import type { Collider } from '../colliders/collider.js';
import type { ColliderState, ColliderUser } from '../colliders/state.js';
import { Handle, type RawWorld } from '../wasm/generated/clatter.js';
import { post } from '../wasm/runtime.js';
import type { Member } from './member.js';
import { ShapeStore, type StoredShape } from './shape-store.js';

/** One collider on one body in a world. */
export interface Attachment {
  readonly member: Member;
  readonly collider: Collider;
  readonly state: ColliderState;
  readonly handle: number;
  stored: StoredShape | undefined;
  /** Its neighbours in the list of its collider's attachments. */
  previous: Attachment | undefined;
  next: Attachment | undefined;
}

/** The colliders in a world. */
export class ColliderTable implements ColliderUser {
  private readonly raw: RawWorld;
  private readonly shapes: ShapeStore;
  private readonly bySlot: (Attachment | undefined)[] = [];
  private readonly firstUse = new Map<ColliderState, Attachment>();
  /** Colliders hold only this, or one that is shared would keep every world alive. */
  private readonly link = new WeakRef<ColliderUser>(this);
  private readonly removed: () => void;

  /** @param removed Runs once wasm has removed a collider, while its slot still leads to it. */
  constructor(raw: RawWorld, removed: () => void) {
    this.removed = removed;
    this.raw = raw;
    this.shapes = new ShapeStore(raw);
  }

  /** The attachment in a slot that wasm has named. */
  at(slot: number): Attachment {
    return this.bySlot[slot] as Attachment;
  }

  /** Every attachment of one collider, by slot: their list's own order does not survive a restore. */
  usesOf(state: ColliderState): Attachment[] {
    const uses: Attachment[] = [];
    for (let use = this.firstUse.get(state); use; use = use.next) uses.push(use);
    return uses.sort((a, b) => (a.handle & Handle.SlotMask) - (b.handle & Handle.SlotMask));
  }

  attach(member: Member, collider: Collider, state: ColliderState, call: string): Attachment {
    const { kind, size, source } = state.shape;
    const stored = source && this.shapes.acquire(source, call);
    post(state.values);
    post(size, 1);
    const handle = stored
      ? this.raw.addCookedCollider(member.handle, stored.id)
      : this.raw.addPrimitiveCollider(member.handle, kind);
    const attachment = { member, collider, state, handle, stored, previous: undefined, next: undefined };
    this.enter(attachment);
    return attachment;
  }

  /** Takes back an attachment that wasm has restored, unless it never left. */
  revive(attachment: Attachment, call: string): void {
    const slot = attachment.handle & Handle.SlotMask;
    if (this.bySlot[slot] === attachment) return;
    const { kind, size, source } = attachment.state.shape;
    attachment.stored = source && this.shapes.acquire(source, call);
    post(size);
    this.raw.restoreShape(slot, kind, attachment.stored?.id);
    this.enter(attachment);
  }

  detach({ state, handle, stored, previous, next }: Attachment): void {
    this.raw.removeCollider(handle);
    this.removed();
    this.bySlot[handle & Handle.SlotMask] = undefined;
    if (stored) this.shapes.release(stored);
    if (next) next.previous = previous;
    if (previous) previous.next = next;
    else if (next) this.firstUse.set(state, next);
    else {
      this.firstUse.delete(state);
      state.removeUser(this.link);
    }
  }

  dispose(): void {
    for (const state of this.firstUse.keys()) state.removeUser(this.link);
  }

  colliderEdited(state: ColliderState): void {
    const first = this.firstUse.get(state);
    post(state.values);
    if (first?.next) for (const use of this.usesOf(state)) this.sendProperties(use);
    else if (first) this.sendProperties(first);
  }

  colliderResized(state: ColliderState): void {
    post(state.shape.size);
    for (const { member, handle } of this.usesOf(state)) {
      member.memento = undefined;
      this.raw.resizeCollider(handle, state.shape.kind);
    }
  }

  private sendProperties({ member, handle }: Attachment): void {
    member.memento = undefined;
    this.raw.setColliderProperties(handle);
  }

  private enter(attachment: Attachment): void {
    const { state, handle } = attachment;
    const next = this.firstUse.get(state);
    attachment.previous = undefined;
    attachment.next = next;
    this.bySlot[handle & Handle.SlotMask] = attachment;
    this.firstUse.set(state, attachment);
    if (next) next.previous = attachment;
    else state.addUser(this.link);
  }
}
