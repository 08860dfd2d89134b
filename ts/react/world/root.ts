// What one `Physics` component owns: a world, and the members that its descendants keep in it.
import { createContext, useContext } from 'react';
import {
  PhysicsError,
  World,
  type Body,
  type Joint,
  type Plugin,
  type WorldOptions,
  type WorldState,
} from '../../index.js';
import { EventRouter } from './events.js';
import { Members, type RootMember } from './members.js';

/** A restore rewinds the world but not React, so afterwards the world is made to hold what is mounted. */
class MountedWorld extends World {
  readonly #root: PhysicsRoot;
  readonly #revisions = new WeakMap<WorldState, number>();

  constructor(root: PhysicsRoot, options: WorldOptions) {
    super(options);
    this.#root = root;
  }

  override saveState(into?: WorldState): WorldState {
    const state = super.saveState(into);
    this.#revisions.set(state, this.#root.revision);
    return state;
  }

  override restoreState(state: WorldState): void {
    super.restoreState(state);
    if (this.#revisions.get(state) !== this.#root.revision) this.#root.reconcile();
    this.#root.wake();
  }
}

export class PhysicsRoot {
  readonly world: World;
  readonly events: EventRouter;
  readonly members = new Members();
  /** Counts the changes that components have made. */
  revision = 0;
  /** Asks fiber for a frame. */
  invalidate: (() => void) | undefined;
  /** What components have taken out of the world. */
  private readonly retired = new WeakSet<Body | Joint>();
  /** The count of steps at the last change that no awake body shows. */
  private wokenAt = 0;

  constructor(options: WorldOptions) {
    this.world = new MountedWorld(this, options);
    // React may drop what a render made. An empty world takes its memory back only once it is used.
    this.world.dispose();
    this.events = new EventRouter(this.world);
  }

  /** Whether another step would change anything. */
  get isBusy(): boolean {
    const { stepCount, stats, plugins } = this.world;
    return stepCount === this.wokenAt || stats.awakeBodies > 0 || plugins.some(isAwakeSoft);
  }

  add(member: RootMember): void {
    this.members.add(member);
    this.changed();
  }

  delete(member: RootMember): void {
    this.members.delete(member);
    this.changed();
  }

  addBody(body: Body): void {
    this.retired.delete(body);
    this.world.addBody(body);
  }

  /** Its handlers are told of the ends of its contacts, and of nothing after. */
  removeBody(body: Body): void {
    this.retired.add(body);
    this.world.removeBody(body);
    this.events.listenToBody(body);
  }

  addJoint(joint: Joint): void {
    this.retired.delete(joint);
    this.world.addJoint(joint);
  }

  removeJoint(joint: Joint): void {
    this.retired.add(joint);
    this.world.removeJoint(joint);
    this.events.listenToJoint(joint);
  }

  /** Has at least one more step run, even where frames are drawn on demand. */
  wake(): void {
    this.wokenAt = this.world.stepCount;
    this.invalidate?.();
  }

  changed(): void {
    this.revision++;
    this.wake();
  }

  reconcile(): void {
    const { world, retired } = this;
    for (const joint of world.joints) if (retired.has(joint)) world.removeJoint(joint);
    for (const body of world.bodies) if (retired.has(body)) world.removeBody(body);
    for (const member of this.members) member.reassert();
  }
}

/** It does not name `Deformable`, so that a bundle without cloth holds none of that. */
function isAwakeSoft(plugin: Plugin): boolean {
  return (plugin as { isSleeping?: boolean }).isSleeping === false;
}

export const RootContext = /* @__PURE__ */ createContext<PhysicsRoot | null>(null);

export function useRoot(caller: string): PhysicsRoot {
  const root = useContext(RootContext);
  if (root) return root;
  throw new PhysicsError(`${caller}: there is no <Physics> above it. Render it inside one, within the <Canvas>.`);
}
