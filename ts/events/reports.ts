import { Vector3 } from 'three';
import type { BodyState } from '../body/state.js';
import type { ColliderState } from '../colliders/state.js';
import type { OverlapHit } from '../queries/types.js';
import { ContactRecord, EventKind, EventRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, collect, heap, mailbox } from '../wasm/runtime.js';
import type { Attachment } from '../world/collider-table.js';
import type { Member } from '../world/member.js';
import type { Simulation } from '../world/simulation.js';
import type { Dispatcher } from './dispatcher.js';
import type { Contact } from './types.js';

const _event = /* @__PURE__ */ blankRecord(EventRecord.Length);

/** Turns what wasm reports of contacts, sensors and joints into objects. It runs none of the user's code. */
export class Reports {
  private readonly simulation: Simulation;
  private readonly raw: RawWorld;
  private readonly dispatcher: Dispatcher;
  private built: Contact[] | undefined;

  constructor(simulation: Simulation, dispatcher: Dispatcher) {
    this.simulation = simulation;
    this.raw = simulation.raw;
    this.dispatcher = dispatcher;
    this.listenersChanged();
  }

  /** Has wasm track what touches only while something listens. */
  listenersChanged(): void {
    this.raw.setContactEvents(this.dispatcher.wantsContacts);
  }

  /** The points that pushed in the last step. */
  get contacts(): readonly Contact[] {
    return (this.built ??= this.readContacts(this.raw.findContacts()));
  }

  /** Has {@link contacts} read afresh. */
  forgetContacts(): void {
    this.built = undefined;
  }

  contactsOf(member: Member): Contact[] {
    return this.readContacts(this.raw.findBodyContacts(member.handle));
  }

  /** What is in a sensor, on one of the bodies that carry it or on any. */
  visitorsOf(sensor: ColliderState, carrier: BodyState | undefined): OverlapHit[] {
    const { colliders } = this.simulation;
    const visitors = new Set<Attachment>();
    const uses = carrier ? (carrier.member?.attachments ?? []) : colliders.usesOf(sensor);
    for (const { state, member, handle } of uses) {
      if (state !== sensor || member.simulation !== this.simulation) continue;
      for (const slot of this.raw.sensorVisitors(handle)) visitors.add(colliders.at(slot));
    }
    return Array.from(visitors, ({ member, collider }) => ({ body: member.state.body, collider }));
  }

  /** Queues wasm's events. They name slots, so this follows each step and each removal, before a slot is used again. */
  gather(): void {
    this.forgetContacts();
    const count = this.raw.takeEvents();
    for (let index = 0; index < count; index++) {
      this.raw.readEvent(index);
      this.enqueue(collect(_event));
    }
  }

  /** Has the dispatcher send what has been gathered. This does run the user's code. */
  send(): void {
    this.dispatcher.send();
  }

  private enqueue(record: readonly number[]): void {
    const kind: EventKind = record[EventRecord.Kind];
    const first = record[EventRecord.First];
    const second = record[EventRecord.Second];
    switch (kind) {
      case EventKind.JointBreak:
        return this.enqueueBreak(first);
      case EventKind.ContactBegin:
        return this.enqueueContact('contactBegin', first, second, record[EventRecord.Speed]);
      case EventKind.ContactEnd:
        return this.enqueueContact('contactEnd', first, second, 0);
      case EventKind.SensorEnter:
        return this.enqueueVisit('sensorEnter', first, second);
      case EventKind.SensorExit:
        return this.enqueueVisit('sensorExit', first, second);
    }
  }

  private enqueueBreak(slot: number): void {
    const joint = this.simulation.joints.noteBreak(slot);
    this.dispatcher.enqueue('jointBreak', { joint, force: joint.force.length(), torque: joint.torque.length() });
  }

  private enqueueContact(name: 'contactBegin' | 'contactEnd', slotA: number, slotB: number, speed: number): void {
    if (!this.dispatcher.isHeard(name)) return;
    const a = this.simulation.colliders.at(slotA);
    const b = this.simulation.colliders.at(slotB);
    this.dispatcher.enqueue(name, {
      bodyA: a.member.state.body,
      bodyB: b.member.state.body,
      colliderA: a.collider,
      colliderB: b.collider,
      contacts: name === 'contactBegin' ? this.readContacts(this.raw.findPairContacts(a.handle, b.handle)) : [],
      speed,
    });
  }

  private enqueueVisit(name: 'sensorEnter' | 'sensorExit', sensorSlot: number, visitorSlot: number): void {
    if (!this.dispatcher.isHeard(name)) return;
    const sensor = this.simulation.colliders.at(sensorSlot);
    const { member, collider } = this.simulation.colliders.at(visitorSlot);
    const sensorBody = sensor.member.state.body;
    this.dispatcher.enqueue(name, { sensor: sensor.collider, sensorBody, collider, body: member.state.body });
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
    const a = this.simulation.colliders.at(view[start + ContactRecord.ColliderA]);
    const b = this.simulation.colliders.at(view[start + ContactRecord.ColliderB]);
    return {
      bodyA: a.member.state.body,
      bodyB: b.member.state.body,
      colliderA: a.collider,
      colliderB: b.collider,
      point: new Vector3().fromArray(view, start + ContactRecord.Point),
      normal: new Vector3().fromArray(view, start + ContactRecord.Normal),
      depth: view[start + ContactRecord.Depth],
      normalImpulse: view[start + ContactRecord.NormalImpulse],
    };
  }
}
