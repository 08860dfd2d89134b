import type { Body } from '../body/body.js';
import type { Behavior } from '../body/options.js';
import type { Colliders } from '../body/collider-list.js';
import { NONE, type BodyState } from '../body/state.js';
import { InstanceDrawer } from '../draw/instances.js';
import { ObjectDrawer } from '../draw/objects.js';
import { BodyTable } from '../engine/bodies.js';
import { entryOf, PersistentArray, type Version } from '../engine/persistent-array.js';
import { Roster } from '../engine/roster.js';
import type { RawWorld } from '../wasm/generated/clatter.js';
import type { Simulation } from './simulation.js';

/** The JavaScript objects that belong to a body and can be changed. */
export class Parts {
  readonly colliders: Colliders;
  readonly behaviors: readonly Behavior[];

  constructor({ colliders, behaviors }: BodyState) {
    this.colliders = colliders;
    this.behaviors = behaviors;
  }
}

/** A world's bodies, with the objects, instances and behaviours that follow them. */
export class Bodies extends BodyTable<BodyState> {
  readonly simulation: Simulation;
  readonly objects: ObjectDrawer;
  readonly instances: InstanceDrawer;
  /** Each body's colliders, or its {@link Parts} if it has behaviours, for saved states to keep. */
  readonly parts = new PersistentArray<Colliders | Parts>();
  /** The bodies that have behaviours, in the order that those run. */
  readonly behaving = new Roster<BodyState>();
  /** It is dropped rather than shortened, or a loop over it would skip a body. */
  private lent: Body[] | undefined;

  constructor(raw: RawWorld, simulation: Simulation) {
    super(raw);
    this.simulation = simulation;
    this.objects = new ObjectDrawer(raw);
    this.instances = new InstanceDrawer(raw);
  }

  /** The list that users see. */
  lend(): readonly Body[] {
    return (this.lent ??= this.list.map(({ body }) => body));
  }

  override add(state: BodyState): void {
    super.add(state);
    this.partsChanged(state);
    this.lent?.push(state.body);
  }

  override remove(state: BodyState, sleeping: boolean): void {
    super.remove(state, sleeping);
    this.parts.set(state.slot, undefined);
    this.behaving.delete(state);
    this.lent = undefined;
  }

  override adopt(state: BodyState, slot: number): void {
    super.adopt(state, slot);
    if (state.follower !== undefined) this.raw.redraw(slot);
  }

  /** Has another object or instance follow a body, which `change` gives it. */
  changeFollower(state: BodyState, change: () => void): void {
    this.unbindFollower(state);
    change();
    this.bindFollower(state);
    this.raw.redraw(state.slot);
  }

  partsChanged(state: BodyState): void {
    const { colliders, behaviors } = state;
    this.parts.set(state.slot, behaviors.length > 0 ? new Parts(state) : colliders);
    if (behaviors.length > 0) this.behaving.add(state);
    else this.behaving.delete(state);
  }

  typeChanged(state: BodyState): void {
    this.objects.review(state);
    // Writing its slot has a restore review it again.
    this.handles.set(state.slot, state);
  }

  /** Gives the bodies of a restored state the colliders and behaviours that they had. */
  restoreParts(version: Version<Colliders | Parts>): void {
    for (const slot of this.parts.suspects(version)) {
      const parts = entryOf(version, slot);
      const state = this.at(slot);
      if (!parts) continue;
      const { colliders, behaviors } = parts instanceof Parts ? parts : { colliders: parts, behaviors: NONE };
      // A lone collider may since have been put in an array for the user, who keeps seeing that one.
      const shown = state.colliders;
      if (!(Array.isArray(shown) && shown.length === 1 && shown[0] === colliders)) state.colliders = colliders;
      state.behaviors = behaviors;
    }
    this.parts.restore(version);
  }

  override rebind(version: Version<BodyState>): void {
    if (!this.handles.isAt(version)) this.lent = undefined;
    const returning = this.handles.suspects(version).filter((slot) => entryOf(version, slot) !== this.handles.at(slot));
    super.rebind(version);
    for (const slot of returning) this.raw.redraw(slot);
  }

  protected override restored(state: BodyState): void {
    super.restored(state);
    this.objects.review(state);
  }

  protected override bind(state: BodyState, slot: number): void {
    super.bind(state, slot);
    this.bindFollower(state);
  }

  protected override unbind(state: BodyState, slot: number): void {
    this.unbindFollower(state);
    super.unbind(state, slot);
  }

  private bindFollower(state: BodyState): void {
    this.objects.bind(state);
    this.instances.bind(state);
  }

  private unbindFollower(state: BodyState): void {
    this.raw.unbind(state.slot);
    this.objects.unbind(state);
    this.instances.unbind(state);
  }
}
