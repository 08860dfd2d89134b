import type { Object3D } from 'three';
import type { Body, SensorEvent, World } from '../index.js';
import { DeferredError } from '../internal.js';

/** Hears bodies come into a trigger and leave it: once for each body, however many shapes either has. */
export interface TriggerListeners {
  /** Runs at the end of the step in which a body came in. */
  enter?(body: Body): void;
  /** Runs at the end of the step in which it left, or of the one after it was removed. */
  exit?(body: Body): void;
}

/** How many pairs of shapes began and ceased to overlap. */
interface Tally {
  entered: number;
  left: number;
}

/** Sums up a step's sensor events by body. It remembers nothing from step to step, so a rewind cannot confuse it. */
export class Triggers {
  private readonly listeners = new WeakMap<Object3D, Set<TriggerListeners>>();
  private readonly tallies = new Map<Body, Map<Body, Tally>>();

  listen(object: Object3D, listeners: TriggerListeners): () => void {
    const all = this.listeners.get(object) ?? new Set();
    this.listeners.set(object, all.add(listeners));
    return () => void all.delete(listeners);
  }

  /** Returns a function that disconnects. */
  connect(world: World): () => void {
    const stopEnter = world.on('sensorEnter', (event) => this.count(event, 'entered'));
    const stopExit = world.on('sensorExit', (event) => this.count(event, 'left'));
    return () => {
      stopEnter();
      stopExit();
      this.tallies.clear();
    };
  }

  /** Calls every listener, and then throws the first exception, as the world's own events do. */
  send(world: World): void {
    if (this.tallies.size === 0) return;
    const calls = [...this.tallies].flatMap(([trigger, tallies]) => this.callsFor(trigger, tallies, world));
    this.tallies.clear();
    const failure = new DeferredError();
    for (const call of calls) {
      try {
        call();
      } catch (error) {
        failure.keep(error);
      }
    }
    failure.rethrow();
  }

  private listenersOf({ object, instance }: Body): Set<TriggerListeners> | undefined {
    const source = object ?? instance?.mesh;
    return source && this.listeners.get(source);
  }

  private count({ sensorBody, body }: SensorEvent, change: keyof Tally): void {
    if (!this.listenersOf(sensorBody)?.size) return;
    const tallies = this.tallies.get(sensorBody) ?? new Map<Body, Tally>();
    const tally = tallies.get(body) ?? { entered: 0, left: 0 };
    tally[change]++;
    this.tallies.set(sensorBody, tallies.set(body, tally));
  }

  private callsFor(trigger: Body, tallies: Map<Body, Tally>, world: World): (() => void)[] {
    const inside = new Map<Body, number>();
    for (const sensor of trigger.colliders) {
      if (!sensor.sensor || trigger.world !== world) continue;
      for (const { body } of world.inSensor(sensor, trigger)) inside.set(body, (inside.get(body) ?? 0) + 1);
    }
    const listeners = this.listenersOf(trigger) ?? new Set();
    const calls: (() => void)[] = [];
    const queue = (name: keyof TriggerListeners, body: Body): void => {
      for (const each of listeners) calls.push(() => listeners.has(each) && each[name]?.(body));
    };
    for (const [body, { entered, left }] of tallies) {
      const now = inside.get(body) ?? 0;
      if (entered > 0 && now - entered + left <= 0) queue('enter', body);
      if (left > 0 && now === 0) queue('exit', body);
    }
    return calls;
  }
}
