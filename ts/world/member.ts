import type { BodyState } from '../body/state.js';
import { colliderState, type Collider } from '../colliders/collider.js';
import type { Mass } from '../mass/records.js';
import { Handle, type RawWorld } from '../wasm/generated/clatter.js';
import { post } from '../wasm/runtime.js';
import type { BodyMemento } from '../rollback/bodies.js';
import type { Attachment } from './collider-table.js';
import type { Simulation } from './simulation.js';

/** A body's place in a world, through which changes to it reach wasm. */
export class Member {
  readonly simulation: Simulation;
  readonly state: BodyState;
  readonly handle: number;
  /** Indexes the tables of bodies on both sides of the border. */
  readonly slot: number;
  attachments: Attachment[] = [];
  /** Its index in `World.bodies`. */
  listIndex = 0;
  /** What saved states hold of it, until it is next changed. */
  memento: BodyMemento | undefined = undefined;
  private readonly raw: RawWorld;

  constructor(simulation: Simulation, state: BodyState, handle: number) {
    this.simulation = simulation;
    this.state = state;
    this.handle = handle;
    this.slot = handle & Handle.SlotMask;
    this.raw = simulation.raw;
  }

  isAwake(): boolean {
    return this.raw.isAwake(this.handle);
  }

  wake(): void {
    this.raw.wake(this.handle);
  }

  sleep(): void {
    this.raw.sleep(this.handle);
  }

  sendProperties(): void {
    this.memento = undefined;
    post(this.state.values);
    this.raw.setBodyProperties(this.handle);
  }

  sendMass(mass: Mass): void {
    this.memento = undefined;
    post(mass);
    this.raw.setMass(this.handle);
  }

  attach(collider: Collider, call: string): void {
    this.memento = undefined;
    this.attachments.push(this.simulation.colliders.attach(this, collider, colliderState(collider, call), call));
  }

  detach(collider: Collider): void {
    this.memento = undefined;
    const index = this.attachments.findIndex((attachment) => attachment.collider === collider);
    const [attachment] = this.attachments.splice(index, 1);
    this.simulation.colliders.detach(attachment);
  }

  typeChanged(): void {
    this.simulation.objects.review(this);
  }

  behaviorsChanged(): void {
    this.memento = undefined;
    const { behaving } = this.simulation;
    if (this.state.behaviors.length > 0) behaving.add(this.state);
    else behaving.delete(this.state);
  }
}
