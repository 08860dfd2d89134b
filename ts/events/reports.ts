import { Vector3 } from 'three';
import type { BodyState } from '../body/state.js';
import type { ColliderHandle } from '../engine/colliders.js';
import { withFace } from '../queries/hits.js';
import type { OverlapHit } from '../queries/types.js';
import { ContactRecord, EventRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, collect, heap, mailbox } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import type { Dispatcher } from './dispatcher.js';
import type { Contact, ContactEvent, ContactPair } from './types.js';

/** In the order of `EventKind`. */
const NAMES = ['jointBreak', 'contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit'] as const;

const _event = /* @__PURE__ */ blankRecord(EventRecord.Length);

/** The two colliders that four slots stand for. */
export function readPair(simulation: Simulation, slots: ArrayLike<number>, at: number): ContactPair {
  const { body: bodyA, collider: colliderA } = simulation.overlapAt(slots, at);
  const { body: bodyB, collider: colliderB } = simulation.overlapAt(slots, at + 2);
  return { bodyA, bodyB, colliderA, colliderB };
}

/** Turns what wasm reports of contacts, sensors and joints into objects. It runs none of the user's code. */
export class Reports {
  private readonly simulation: Simulation;
  private readonly raw: RawWorld;
  private readonly dispatcher: Dispatcher;
  private built: Contact[] | undefined;
  /** Whether wasm still tracks contacts as the stored world did, since listeners can only be added once that is loaded. */
  private isInherited: boolean;

  constructor(simulation: Simulation, dispatcher: Dispatcher, isLoaded: boolean) {
    this.simulation = simulation;
    this.raw = simulation.raw;
    this.dispatcher = dispatcher;
    this.isInherited = isLoaded;
    if (isLoaded && dispatcher.wantsContacts) this.raw.resumeContactEvents();
    this.listenersChanged();
  }

  /** Has wasm track what touches only while something listens. */
  listenersChanged(): void {
    const { wantsContacts } = this.dispatcher;
    this.isInherited &&= !wantsContacts;
    if (!this.isInherited) this.raw.setContactEvents(wantsContacts);
  }

  beforeStep(): void {
    if (!this.isInherited) return;
    this.isInherited = false;
    this.listenersChanged();
  }

  /** The points that pushed in the last step. */
  get contacts(): readonly Contact[] {
    return (this.built ??= this.readContacts(this.raw.findContacts()));
  }

  /** Has {@link contacts} read afresh. */
  forgetContacts(): void {
    this.built = undefined;
  }

  contactsOf({ slot }: BodyState): Contact[] {
    return this.readContacts(this.raw.findBodyContacts(slot));
  }

  /** What is in a sensor, on one of the bodies that carry it or on any. */
  visitorsOf(sensor: ColliderHandle, carrier: BodyState | undefined): OverlapHit[] {
    const { simulation } = this;
    const slot = sensor.slotIn(simulation.colliders);
    if (slot === undefined || (carrier && carrier.simulation !== simulation)) return [];
    const slots = this.raw.sensorVisitors(slot, carrier?.slot);
    // One collider may be in the sensors of several bodies.
    const visitors = new Map<string, OverlapHit>();
    for (let at = 0; at < slots.length; at += 2)
      visitors.set(`${slots[at]} ${slots[at + 1]}`, simulation.overlapAt(slots, at));
    return [...visitors.values()];
  }

  /** Queues wasm's events. They name slots, so this follows each step and each removal, before a slot is used again. */
  gather(): void {
    this.forgetContacts();
    const count = this.raw.takeEvents();
    for (let index = 0; index < count; index++) {
      this.raw.readEvent(index);
      this.enqueue(collect(_event), index);
    }
  }

  /** Has the dispatcher send what has been gathered. This does run the user's code. */
  send(): void {
    this.dispatcher.send();
  }

  private enqueue(record: readonly number[], index: number): void {
    const name = NAMES[record[EventRecord.Kind]];
    if (name === 'jointBreak') return this.enqueueBreak(record[EventRecord.First]);
    if (!this.dispatcher.isHeard(name)) return;
    if (name === 'sensorEnter' || name === 'sensorExit') {
      const { body: sensorBody, collider: sensor } = this.simulation.overlapAt(record, EventRecord.First);
      const { body, collider } = this.simulation.overlapAt(record, EventRecord.Second);
      return this.dispatcher.enqueue(name, { sensor, sensorBody, collider, body });
    }
    const { bodyA, bodyB, colliderA, colliderB } = readPair(this.simulation, record, EventRecord.First);
    const contacts = this.readContacts(this.raw.findEventContacts(index));
    const event: ContactEvent = { bodyA, bodyB, colliderA, colliderB, contacts, speed: record[EventRecord.Speed] };
    if (contacts[0]?.faceIndex !== undefined) {
      const hardest = contacts.reduce((best, contact) => (contact.normalImpulse > best.normalImpulse ? contact : best));
      [event.faceIndex, event.materialIndex] = [hardest.faceIndex, hardest.materialIndex];
    }
    this.dispatcher.enqueue(name, event);
  }

  private enqueueBreak(slot: number): void {
    const { joint } = this.simulation.joints.noteBreak(slot);
    this.dispatcher.enqueue('jointBreak', { joint, force: joint.force.length(), torque: joint.torque.length() });
  }

  private readContacts(count: number): Contact[] {
    const contacts: Contact[] = [];
    for (let index = 0; index < count; index++) contacts.push(this.readContact(index));
    return contacts;
  }

  private readContact(index: number): Contact {
    this.raw.readContact(index);
    const view = heap();
    const start = mailbox();
    const { bodyA, bodyB, colliderA, colliderB } = readPair(this.simulation, view, start + ContactRecord.First);
    const contact: Contact = {
      bodyA,
      bodyB,
      colliderA,
      colliderB,
      point: new Vector3().fromArray(view, start + ContactRecord.Point),
      normal: new Vector3().fromArray(view, start + ContactRecord.Normal),
      depth: view[start + ContactRecord.Depth],
      normalImpulse: view[start + ContactRecord.NormalImpulse],
    };
    return withFace(contact, view, start + ContactRecord.Face);
  }
}
