// Wasm's tape holds every number of a world. JavaScript keeps only which of its objects is in which slot, and a restore
// binds those that differ to their records again.
import type { Colliders } from '../body/collider-list.js';
import type { BodyState } from '../body/state.js';
import type { Collider } from '../colliders/collider.js';
import type { Breakage } from '../engine/breakages.js';
import type { ColliderHandle } from '../engine/colliders.js';
import { Pages } from '../engine/pages.js';
import { entryOf, type Version } from '../engine/persistent-array.js';
import type { Revision } from '../engine/shapes.js';
import { PhysicsError } from '../errors.js';
import type { JointState } from '../joints/state.js';
import type { Parts } from './bodies.js';
import type { Plugin } from './plugin.js';
import type { Simulation } from './simulation.js';

/** Everything in a saved state. */
export class Snapshot {
  byteLength = 0;
  stepCount = 0;
  /** The simulation that it can be restored into. */
  simulation: Simulation | undefined = undefined;
  /** What each plugin's `saveOwnState` gave. */
  readonly plugins = new Map<Plugin, unknown>();
  private readonly pages = new Pages();
  private bodies: Version<BodyState> = [];
  private parts: Version<Colliders | Parts> = [];
  private colliders: Version<ColliderHandle> = [];
  private revisions: Version<Revision> = [];
  private colliderObjects: Version<Collider> = [];
  private joints: Version<JointState> = [];
  private behaving: readonly BodyState[] = [];
  private breakages: readonly Breakage[] = [];

  save(simulation: Simulation): void {
    const { raw, bases, bodies, colliders, colliderObjects, joints } = simulation;
    // If memory runs out part of the way through, what is left must not be restored.
    this.simulation = undefined;
    this.byteLength = this.pages.save(raw, bases);
    this.bodies = bodies.handles.save();
    this.parts = bodies.parts.save();
    this.colliders = colliders.handles.save();
    this.revisions = colliders.revisions.save();
    this.colliderObjects = colliderObjects.save();
    this.joints = joints.handles.save();
    this.behaving = bodies.behaving.items;
    this.breakages = joints.breakages.items;
    this.simulation = simulation;
  }

  restore(simulation: Simulation, call: string): void {
    const { raw, bodies, colliders, colliderObjects, joints, reports } = simulation;
    this.checkAvailable(simulation, call);
    colliders.prepare(this.colliders, call);

    joints.release(this.joints);
    bodies.release(this.bodies);
    colliders.release(this.colliders);
    this.pages.restore(raw);
    colliders.rebind(this.colliders);
    bodies.rebind(this.bodies);
    joints.rebind(this.joints);
    colliders.restoreRevisions(this.revisions);

    bodies.restoreParts(this.parts);
    colliderObjects.restore(this.colliderObjects);
    bodies.behaving.reset(this.behaving);
    joints.breakages.reset(this.breakages);
    reports.listenersChanged();
    reports.forgetContacts();
  }

  private checkAvailable(simulation: Simulation, call: string): void {
    for (const slot of simulation.bodies.handles.suspects(this.bodies)) {
      if ((entryOf(this.bodies, slot)?.simulation ?? simulation) === simulation) continue;
      throw new PhysicsError(`${call}: one of the state's bodies has since joined another world. Remove it from that.`);
    }
  }
}
