// Saves and restores what JavaScript holds of a world's bodies. Wasm restores its own side in between `evict` and
// `revive`, so the first may use the ordinary edits, and the second must not.
import type { Behavior, BodyType } from '../body/options.js';
import type { ShapeData } from '../colliders/shape.js';
import { PhysicsError } from '../errors.js';
import type { MassProperties } from '../mass/mass-properties.js';
import type { Mass } from '../mass/records.js';
import type { Attachment } from '../world/collider-table.js';
import type { Member } from '../world/member.js';
import type { Simulation } from '../world/simulation.js';

/** All of a body but its motion. It never changes, so states share it. */
export interface BodyMemento {
  readonly member: Member;
  readonly type: BodyType;
  readonly values: readonly number[];
  readonly mass: Mass | undefined;
  readonly massProperties: MassProperties | undefined;
  readonly behaviors: readonly Behavior[];
  readonly attachments: readonly Attachment[];
  /** The record of each attachment's collider. */
  readonly colliderValues: readonly (readonly number[])[];
  readonly shapes: readonly ShapeData[];
}

function remember(member: Member): BodyMemento {
  const { type, values, mass, massProperties, behaviors } = member.state;
  const attachments = member.attachments.slice();
  const colliderValues = attachments.map(({ state }) => state.values.slice());
  const shapes = attachments.map(({ state }) => state.shape);
  return { member, type, values: values.slice(), mass, massProperties, behaviors, attachments, colliderValues, shapes };
}

/** Copies a record, and says whether that changed anything. */
export function overwrite(target: number[], source: readonly number[]): boolean {
  let changed = target.length !== source.length;
  if (changed) target.length = source.length;
  for (let index = 0; index < source.length; index++) {
    changed ||= target[index] !== source[index];
    target[index] = source[index];
  }
  return changed;
}

/** A world's bodies at one moment, in their order. */
export class SavedBodies {
  private readonly mementos: BodyMemento[] = [];

  save({ bodies: { members } }: Simulation): void {
    const { mementos } = this;
    for (let index = 0; index < members.length; index++) {
      mementos[index] = members[index].memento ??= remember(members[index]);
    }
    if (mementos.length > members.length) mementos.length = members.length;
  }

  /** Whether nothing but their motion has changed since. */
  areCurrent({ bodies: { members } }: Simulation): boolean {
    const { mementos } = this;
    if (members.length !== mementos.length) return false;
    for (let index = 0; index < members.length; index++) if (members[index].memento !== mementos[index]) return false;
    return true;
  }

  checkAvailable(simulation: Simulation, call: string): void {
    for (const { member } of this.mementos) {
      const now = member.state.member;
      if (now && now.simulation !== simulation) {
        throw new PhysicsError(
          `${call}: one of the state's bodies has since joined another world. Remove it from that.`,
        );
      }
    }
  }

  /** Removes the bodies and colliders that have been added since, and undoes edits to colliders. */
  evict(simulation: Simulation): void {
    const { members } = simulation.bodies;
    const keptAt = new Uint8Array(members.length);
    for (const memento of this.mementos) {
      const { member, attachments, colliderValues, shapes } = memento;
      const isHere = member.state.member === member;
      if (isHere) keptAt[member.listIndex] = 1;
      if (member.memento === memento) continue;
      const kept = new Set(attachments);
      if (isHere) for (const each of member.attachments) if (!kept.has(each)) simulation.colliders.detach(each);
      attachments.forEach(({ state }, index) => {
        // Other worlds may share the collider, and must hear of this.
        if (overwrite(state.values, colliderValues[index])) state.edited();
        state.resize(shapes[index]);
      });
    }
    // From the end, because a removal moves the last body.
    for (let index = members.length - 1; index >= 0; index--) if (!keptAt[index]) simulation.remove(members[index]);
  }

  revive(simulation: Simulation, call: string): void {
    simulation.bodies.clear();
    for (const memento of this.mementos) {
      if (memento.member.memento !== memento) reviveBody(memento, call);
      simulation.bodies.add(memento.member);
    }
  }
}

function reviveBody(memento: BodyMemento, call: string): void {
  const { member, attachments } = memento;
  const { state, simulation } = member;
  overwrite(state.values, memento.values);
  state.type = memento.type;
  state.mass = memento.mass;
  state.massProperties = memento.massProperties;
  state.behaviors = memento.behaviors;
  state.colliders = attachments.map(({ collider }) => collider);
  member.attachments = attachments.slice();
  member.memento = memento;
  for (const attachment of attachments) simulation.colliders.revive(attachment, call);
  if (state.member === member) return member.typeChanged();
  state.member = member;
  state.row.moveInto(simulation, member.slot);
  simulation.objects.bind(member);
  simulation.instances.bind(member);
  simulation.raw.redraw(member.handle);
}
