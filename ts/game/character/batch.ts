// Lends the records of a world's characters to wasm, which moves them all at once.
import { HANDLE } from '../../internal.js';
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
import { Batch } from '../batch.js';
import type { Actor } from './actor.js';

const STRIDE: number = CharacterRecord.Length;
const HIT: number = HitRecord.Length;
const GROUND: number = CharacterRecord.Ground;
const NO_SLOT = -1;

export class CharacterBatch extends Batch<Actor> {
  readonly order = 0;
  /** Of the first record in wasm. */
  private address = 0;

  /** Stands an actor on the ground that it touches, if there is any. */
  findGround(actor: Actor): void {
    this.address = charactersAddress(this.simulation.raw, 1);
    this.post(actor, 0);
    groundCharacters(this.simulation.raw);
    this.collect(actor, 0);
  }

  /** Whether a velocity is a jump depends on the ground where an actor has been put, and not on that where it was. */
  takeUpPlacement(actor: Actor): void {
    if (actor.hasNewVelocity) actor.takeUpEdits();
    if (!actor.isPlaced || !actor.isActiveIn(this.simulation.world)) return;
    this.findGround(actor);
    actor.takeUpVelocity(true);
  }

  protected lend(): void {
    const { members: actors, simulation } = this;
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

  protected takeBack(): void {
    finishCharacters(this.simulation.raw);
    for (let index = 0; index < this.count; index++) this.collect(this.members[index]!, index);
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
    // The hits have no gaps, so the first empty place past the new ones is the end of the old.
    for (let surface = 0; surface < surfaces || state.bodies[surface] !== undefined; surface++) {
      const at = GROUND + surface * HIT + HitRecord.Collider;
      const slot = surface < surfaces ? cells[at] | 0 : NO_SLOT;
      state.bodies[surface] = slot === NO_SLOT ? undefined : bodies.at(slot).body;
      state.colliders[surface] = slot === NO_SLOT ? undefined : colliderObjects.at(cells[at + 1] | 0);
    }
    actor.isPlaced = false;
    actor.forgetShown();
  }
}
