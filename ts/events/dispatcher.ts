import { Roster } from '../engine/roster.js';
import { DeferredError, PhysicsError } from '../errors.js';
import { checkChoice, mustBe } from '../input/check.js';
import type { WorldEventMap, WorldListener } from './types.js';

type EventName = keyof WorldEventMap;

interface Queued<Name extends EventName = EventName> {
  readonly name: Name;
  readonly event: WorldEventMap[Name];
}

/** A world's listeners, and the events that wait for them. */
export class Dispatcher {
  private readonly listeners: { readonly [Name in EventName]: Roster<WorldListener<Name>> } = {
    jointBreak: new Roster(),
    contactBegin: new Roster(),
    contactEnd: new Roster(),
    sensorEnter: new Roster(),
    sensorExit: new Roster(),
  };
  private readonly queue: Queued[] = [];
  private readonly failure = new DeferredError();
  /** Whether a listener is running. */
  sending = false;
  /** While set, events are dropped. */
  isMuted = false;

  /** Whether the simulation has to track what touches. */
  get wantsContacts(): boolean {
    return this.isHeard('contactBegin') || this.isHeard('contactEnd');
  }

  isHeard(name: EventName): boolean {
    return this.listeners[name].size > 0;
  }

  add<Name extends EventName>(name: Name, listener: WorldListener<Name>): void {
    const listeners = this.listenersOf(name, 'World.on: name');
    if (typeof listener !== 'function') throw new PhysicsError(mustBe('World.on: listener', 'a function', listener));
    listeners.add(listener);
  }

  remove<Name extends EventName>(name: Name, listener: WorldListener<Name>): void {
    this.listenersOf(name, 'World.off: name').delete(listener);
  }

  enqueue<Name extends EventName>(name: Name, event: WorldEventMap[Name]): void {
    if (!this.isMuted) this.queue.push({ name, event });
  }

  /** Drops all that waits. */
  discard(): void {
    if (this.queue.length > 0) this.queue.length = 0;
  }

  /**
   * Sends all that waits, then throws the first exception of any listener. Inside a listener it does nothing: what
   * that listener caused goes out after the events before it, so an end never overtakes its begin.
   */
  send(): void {
    const { queue } = this;
    if (this.sending || queue.length === 0) return;
    this.sending = true;
    for (let index = 0; index < queue.length; index++) this.deliver(queue[index]);
    queue.length = 0;
    this.sending = false;
    this.failure.rethrow();
  }

  private deliver<Name extends EventName>({ name, event }: Queued<Name>): void {
    const listeners: Roster<WorldListener<Name>> = this.listeners[name];
    const { items } = listeners;
    for (let index = 0; index < items.length; index++) {
      const listener = items[index];
      try {
        if (listeners.has(listener)) listener(event);
      } catch (error) {
        this.failure.keep(error);
      }
    }
  }

  private listenersOf<Name extends EventName>(name: Name, label: string): Roster<WorldListener<Name>> {
    checkChoice(name, Object.keys(this.listeners), label);
    return this.listeners[name];
  }
}
