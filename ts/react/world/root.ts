// What one `Physics` component owns: a world, and the members that its descendants keep in it.
import { createContext, useContext } from 'react';
import { PhysicsError, World, type Plugin, type WorldOptions } from '../../index.js';
import { EventRouter } from './events.js';

/** What a component keeps in a world. */
export interface RootMember {
  /** Whether others may need it, as a joint needs a body. It is then polled before them. */
  readonly isBody: boolean;
  /** Whether it has stopped changing, and so may wait for its turn to be polled. */
  readonly isSteady: boolean;
  /** Catches up with what changes without a render of its component, such as a model that has loaded. */
  poll(root: PhysicsRoot): void;
}

/** Reading a body's objects misses the processor's caches, so a frame polls only so many of the steady ones. */
const POLLS_PER_FRAME = 256;

export class PhysicsRoot {
  readonly world: World;
  readonly events: EventRouter;
  /** Asks fiber for a frame. */
  invalidate: (() => void) | undefined;
  private readonly bodies = new Set<RootMember>();
  private readonly unsteady = new Set<RootMember>();
  private turns = this.bodies.values();
  private readonly others = new Set<RootMember>();
  /** The count of steps at the last change that no awake body shows. */
  private changedAt = 0;

  constructor(options: WorldOptions) {
    this.world = new World(options);
    // React may drop what a render made. An empty world takes its memory back only once it is used.
    this.world.dispose();
    this.events = new EventRouter(this.world);
  }

  /** Whether another step would change anything. */
  get isBusy(): boolean {
    const { stepCount, stats, plugins } = this.world;
    return stepCount === this.changedAt || stats.awakeBodies > 0 || plugins.some(isAwakeSoft);
  }

  add(member: RootMember): void {
    (member.isBody ? this.bodies : this.others).add(member);
    this.changed();
  }

  delete(member: RootMember): void {
    for (const members of [this.bodies, this.unsteady, this.others]) members.delete(member);
    this.changed();
  }

  /** Has at least one more step run, even where frames are drawn on demand. */
  changed(): void {
    this.changedAt = this.world.stepCount;
    this.invalidate?.();
  }

  /** Takes note of whether a member is steady. */
  review(member: RootMember): void {
    if (!member.isBody) return;
    if (member.isSteady) this.unsteady.delete(member);
    else this.unsteady.add(member);
  }

  /** Polls the steady bodies in turn, or else all of them. */
  poll(isThorough: boolean): void {
    const { bodies } = this;
    if (isThorough || bodies.size <= POLLS_PER_FRAME) {
      for (const member of bodies) member.poll(this);
    } else {
      for (const member of this.unsteady) member.poll(this);
      for (let count = 0; count < POLLS_PER_FRAME; count++) {
        const { value: member } = this.turns.next();
        if (!member) this.turns = bodies.values();
        else if (member.isSteady) member.poll(this);
      }
    }
    for (const member of this.others) member.poll(this);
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
