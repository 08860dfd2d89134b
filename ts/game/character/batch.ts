// Lends the records of a world's characters to wasm, which moves them all at once.
import { HANDLE, type Extension, type Simulation } from '../../internal.js';
import {
  CharacterRecord,
  charactersAddress,
  finishCharacters,
  groundCharacters,
  HitRecord,
  rejectForCharacter,
  startCharacters,
} from '../../wasm/generated/clatter.js';
import { heap } from '../../wasm/runtime.js';
import type { Actor } from './actor.js';

const STRIDE: number = CharacterRecord.Length;
const HIT: number = HitRecord.Length;
const GROUND: number = CharacterRecord.Ground;
const NO_SLOT = -1;

export class Batch implements Extension {
  private readonly simulation: Simulation;
  /** The first `count` are to move in the next step. */
  private readonly actors: (Actor | undefined)[] = [];
  private count = 0;
  /** Of the first record in wasm. */
  private address = 0;

  private constructor(simulation: Simulation) {
    this.simulation = simulation;
    simulation.extensions.push(this);
  }

  /** That of the world which an actor's body is in. */
  static of(actor: Actor): Batch {
    const simulation = actor.body[HANDLE].simulation!;
    const { extensions } = simulation;
    for (let index = 0; index < extensions.length; index++) {
      if (extensions[index] instanceof Batch) return extensions[index] as Batch;
    }
    return new Batch(simulation);
  }

  enlist(actor: Actor): void {
    if (actor.enlistedIn === this) return;
    actor.enlistedIn = this;
    this.actors[this.count++] = actor;
  }

  /** Stands an actor on the ground that it touches, if there is any. */
  findGround(actor: Actor): void {
    this.address = charactersAddress(this.simulation.raw, 1);
    this.post(actor, 0);
    groundCharacters(this.simulation.raw);
    this.collect(actor, 0);
  }

  beforeStep(): void {
    const { actors, simulation } = this;
    const enlisted = this.count;
    this.count = 0;
    // Later plugins may have removed some.
    for (let index = 0; index < enlisted; index++) {
      const actor = actors[index]!;
      actors[index] = actor.enlistedIn = undefined;
      if (actor.isActiveIn(simulation.world)) actors[this.count++] = actor;
    }
    if (this.count === 0) return;
    this.address = charactersAddress(simulation.raw, this.count);
    for (let index = 0; index < this.count; index++) this.post(actors[index]!, index);
    startCharacters(simulation.raw);
    for (let index = 0; index < this.count; index++) {
      const isCrouching = heap()[this.address + index * STRIDE + CharacterRecord.IsCrouching];
      const actor = actors[index]!;
      if (isCrouching === actor.state.cells[CharacterRecord.IsCrouching]) continue;
      actor.state.cells[CharacterRecord.IsCrouching] = isCrouching;
      actor.fitCollider();
    }
  }

  afterStep(): void {
    const { actors, count } = this;
    if (count === 0) return;
    this.count = 0;
    finishCharacters(this.simulation.raw);
    for (let index = 0; index < count; index++) {
      this.collect(actors[index]!, index);
      actors[index] = undefined;
    }
  }

  private post(actor: Actor, index: number): void {
    const { simulation } = this;
    const { state, rejected } = actor;
    const { cells, platform } = state;
    actor.takeUpEdits();
    if (state.bodies[0]?.[HANDLE].simulation !== simulation) actor.leaveGround();
    cells[CharacterRecord.Body] = actor.body[HANDLE].slot;
    cells[CharacterRecord.Platform] = platform?.[HANDLE].simulation === simulation ? platform[HANDLE].slot : NO_SLOT;
    cells[GROUND + HitRecord.Collider] = state.bodies[0]?.[HANDLE].slot ?? NO_SLOT;
    heap().set(actor.input, this.address + index * STRIDE);
    for (let place = 0; place < rejected.length; place++) {
      const [body, slot] = [
        rejected[place].body[HANDLE],
        rejected[place].collider[HANDLE].slotIn(simulation.colliders),
      ];
      if (body.simulation === simulation && slot !== undefined)
        rejectForCharacter(simulation.raw, index, body.slot, slot);
    }
  }

  private collect(actor: Actor, index: number): void {
    const { bodies, colliderObjects } = this.simulation;
    const { state } = actor;
    const { cells } = state;
    const view = heap();
    const start = this.address + index * STRIDE;
    const surfaces = 1 + (view[start + CharacterRecord.HitCount] | 0);
    for (let at: number = CharacterRecord.IsCrouching; at < GROUND + surfaces * HIT; at++) cells[at] = view[start + at];
    const platform = cells[CharacterRecord.Platform] | 0;
    state.platform = platform === NO_SLOT ? undefined : bodies.at(platform).body;
    for (let surface = 0; surface < state.bodies.length; surface++) {
      const at = GROUND + surface * HIT + HitRecord.Collider;
      const slot = surface < surfaces ? cells[at] | 0 : NO_SLOT;
      state.bodies[surface] = slot === NO_SLOT ? undefined : bodies.at(slot).body;
      state.colliders[surface] = slot === NO_SLOT ? undefined : colliderObjects.at(cells[at + 1] | 0);
    }
    actor.forgetShown();
  }
}
