// One seeded walk: random calls on random objects, some with spoiled arguments, and some from inside callbacks.
import { Body, Collider, Joint, PhysicsError, PlaneCollider, World } from 'clatter';
import type { ClatterPhysics } from 'clatter/scene';
import type { Deformable } from 'clatter/soft';
import { Object3D } from 'three';
import { countOpenEvents, findFlaw, findStorageFlaw, holdsNaN, isHole, portrait } from './checks.js';
import { EVENTS } from './core-calls.js';
import { CALLS, deckFor, OPENING } from './deck.js';
import { MEDDLING } from './meddling.js';
import { findReplayFlaw, portraitOfSoft, softsOf } from './soft-checks.js';
import { Stock } from './stock.js';
import { API } from './surface.js';
import { Values } from './values.js';

/** These may throw with part of their work done, as docs/errors.md says. */
const IN_STAGES = /^(World.(fixedStep|step|update)|ClatterPhysics.addMesh)$/;

/** These take back the bodies that they have added, which wakes those nearby. */
const MAY_WAKE = /^World.use$|Physics.add/;

const MAX_DEPTH = 3;
/** The share of the calls after which a world is stored and loaded. */
const STORED_SHARE = Number(process.env.WALK_STORED ?? 0.1);
/** The share of the steps after which copies of a world that has softs are stepped, rewound and stored. */
const REPLAYED_SHARE = STORED_SHARE / 2;
/** A million steps in one call are allowed, and would look like a hang. */
const MAX_STEPS = 8;

/** What a callback throws on purpose. */
class Tantrum extends Error {}

export class Walk {
  /** The first thing that went wrong. */
  fault: { kind: string; cause?: unknown } | undefined;
  /** Each call, and how deep in callbacks it was made. */
  readonly log: (() => string)[] = [];
  readonly accepted = new Set<string>();
  private readonly stock = new Stock();
  private readonly values = new Values(this.stock, () => this.interrupt());
  /** The worlds that owe an end for every begin. A rewind or a disposal cancels the debt. */
  private readonly openEvents = new Map<World, object>();
  /** How each soft was when a state was saved. */
  private readonly savedSofts = new Map<unknown, Map<Deformable, unknown[]>>();
  private depth = 0;
  private interruptions = 0;
  private isOver = false;

  constructor(
    private readonly seed: number,
    addon: ClatterPhysics,
  ) {
    const world = new World({ solver: seed % 2 ? 'soft-step' : 'xpbd' });
    const floor = new Body({ type: 'static', position: { x: 0, y: -2, z: 0 }, colliders: [new PlaneCollider()] });
    this.keep(world);
    this.keep(world.addBody(floor));
    this.keep(addon.world);
    this.stock.add(addon, 'ClatterPhysics');
  }

  take(turn: number) {
    this.stock.beginTurn(this.seed, turn + 1);
    this.act(OPENING[turn]);
  }

  /** Empties the worlds and frees them. */
  finish() {
    this.isOver = true;
    for (const [world, open] of this.fault ? [] : this.openEvents) {
      for (const body of world.bodies) this.perform('World.removeBody', world, [body]);
      if (Object.values(open).some(Boolean)) this.fault ??= { kind: 'a contact or a visit never ended' };
    }
    for (const addon of this.stock.all('ClatterPhysics')) this.perform('ClatterPhysics.dispose', addon, []);
    for (const world of this.stock.all('World')) this.perform('World.dispose', world, []);
  }

  private interrupt() {
    if (this.isOver || this.fault || this.depth > MAX_DEPTH || !this.values.chance(0.1)) return;
    this.interruptions++;
    if (this.values.chance(0.1)) throw new Tantrum();
    this.act();
  }

  private act(name = this.stock.random.pick(deckFor(this.seed))) {
    const v = this.values;
    const isWild = v.chance([0.05, 0.25, 0.6][this.seed % 3]);
    if (name in MEDDLING) {
      const given = CALLS[name](v, isWild);
      return given[0] && this.perform(name, MEDDLING, given);
    }
    const receiver = this.receiverOf(name);
    if (!receiver) return;
    const given = CALLS[name](v, receiver);
    const made = this.perform(name, receiver, isWild ? v.spoil(given) : given);
    if (/^new |from/.test(name) && v.chance(0.9)) this.putToUse(made);
  }

  private receiverOf(name: string) {
    const [owner, member] = name.split('.');
    if (!member) return API;
    if (owner === 'Grab') return this.values.any(owner);
    if (Object.hasOwn(API[owner], member)) return API[owner];
    // Those that were loaded from bytes are not in stock.
    const softs = softsOf(this.stock.all('World')).filter((soft) => soft instanceof API[owner]);
    if (softs.length > 0 && this.values.chance(0.8)) return this.stock.choose(softs);
    return owner === 'World' ? this.values.world() : owner === 'Body' ? this.values.body() : this.values.any(owner);
  }

  private putToUse(made: unknown) {
    const v = this.values;
    if (made instanceof Body) this.perform('World.addBody', v.world(), [made]);
    else if (made instanceof Joint) this.perform('World.addJoint', made.bodyA.world ?? v.world(), [made]);
    else if (made?.install) this.perform('World.use', v.world(), [made]);
    else if (made?.fixedUpdate) {
      const floater = this.stock.choose(this.stock.all('Body').filter(({ voxels }) => voxels));
      if (floater) this.perform('Body.addBehavior', floater, [made]);
    }
  }

  private perform(name: string, receiver: object, given: unknown[]) {
    const { stock, depth, interruptions } = this;
    const asksWasm = this.seed % 4 < 2;
    const sketch = () => portrait(stock.all('World'), asksWasm && !MAY_WAKE.test(name));
    const before = IN_STAGES.test(name) ? undefined : sketch();
    let outcome: unknown;
    this.log.push(() => '  '.repeat(depth) + this.describe(name, receiver, given, outcome));
    if (/restoreState|loadBytes|dispose/.test(name)) this.openEvents.delete(receiver.world ?? receiver);
    this.depth++;
    try {
      outcome = invoke(name, receiver, given);
      this.accepted.add(name);
      this.keep(outcome);
      if (name === 'Deformable.grab') stock.add(outcome, 'Grab');
      if (interruptions === this.interruptions) this.checkRewind(name, receiver, given[0], outcome);
      else this.savedSofts.delete(outcome);
      const isOwed = () =>
        given.includes(outcome) || (name === 'HeightfieldCollider.heightAt' && isHole(receiver, given));
      if (holdsNaN(outcome) && !isOwed()) this.fault ??= { kind: `${name} gave NaN` };
    } catch (error) {
      outcome = error;
      if (!isRefusal(error)) this.fault ??= { kind: `${name} threw ${error}`, cause: error };
      else if (before && interruptions === this.interruptions && !isSame(before, sketch())) {
        this.fault ??= { kind: `${name} was refused, but changed a world`, cause: error };
      }
    }
    this.depth--;
    if (this.fault) return undefined;
    for (const world of stock.all('World') as World[]) {
      world.maxStepsPerFrame = Math.min(world.maxStepsPerFrame, MAX_STEPS);
      const flaw =
        findFlaw(world, asksWasm) ??
        (asksWasm && this.values.chance(STORED_SHARE) ? findStorageFlaw(world) : undefined) ??
        (asksWasm && IN_STAGES.test(name) && this.values.chance(REPLAYED_SHARE) ? findReplayFlaw(world) : undefined);
      if (flaw) this.fault ??= { kind: `after ${name}, ${flaw}` };
    }
    return outcome;
  }

  /** A soft that is still in its world must come back as it was saved. */
  private checkRewind(name: string, world: World, given: unknown, outcome: unknown) {
    if (name === 'World.saveState') {
      this.savedSofts.set(outcome, new Map(softsOf([world]).map((soft) => [soft, portraitOfSoft(soft)])));
    }
    for (const [soft, saved] of (name === 'World.restoreState' && this.savedSofts.get(given)) || []) {
      const isHere = world.plugins.includes(soft) && soft.body.world === world;
      if (isHere && !isSame(saved, portraitOfSoft(soft))) this.fault ??= { kind: 'a soft was not rewound' };
    }
  }

  private describe(name: string, receiver: object, given: unknown[], outcome: unknown) {
    const { stock } = this;
    const call = `${name}(${given.map((each) => stock.show(each)).join(', ')})`;
    const result = outcome instanceof Error ? outcome : stock.show(outcome).slice(0, 40);
    return `${call}${stock.has(receiver) ? ` on ${stock.show(receiver)}` : ''} → ${result}`;
  }

  /** Stocks what a call returned, and what that brings with it. */
  private keep(made: unknown) {
    if (Array.isArray(made)) return made.forEach((each) => each instanceof Body && this.keep(each));
    const isWanted =
      made instanceof Object3D ||
      made?.isBufferGeometry ||
      made instanceof Uint8Array ||
      /State$/.test(made?.constructor?.name) ||
      made?.constructor?.name in API;
    if (!isWanted || this.stock.has(made)) return;
    // A helper's children are its own.
    this.stock.add(made, made instanceof API.PhysicsHelper ? 'PhysicsHelper' : undefined);
    if (made instanceof World) {
      // One that has been loaded may be in the middle of contacts.
      if (made.bodies.length === 0) this.openEvents.set(made, countOpenEvents(made));
      for (const name of EVENTS) made.on(name, this.stock.add(this.values.callback(), 'Listener'));
    } else if (!(made instanceof Collider || made instanceof Object3D)) {
      for (const part of [made.colliders, made.bodies, made.joints, made.body, made.target].flat()) this.keep(part);
    }
  }
}

function invoke(name: string, receiver: object, given: unknown[]) {
  if (name.startsWith('new ')) return new API[name.slice(4)](...given);
  const member = name.split('.').at(-1);
  return member.endsWith('=') ? void (receiver[member.slice(0, -1)] = given[0]) : receiver[member](...given);
}

const isSame = (a: unknown[], b: unknown[]) => a.length === b.length && a.every((part, index) => part === b[index]);

/** The host's own RangeErrors, such as an overflowing stack, are no refusals. Nor is the loss of a world. */
function isRefusal(error: unknown) {
  if (error instanceof RangeError) return !/^(Maximum call|Invalid|Array buffer|offset is)/.test(error.message);
  return error instanceof PhysicsError ? !/is lost|was lost/.test(error.message) : error instanceof Tantrum;
}
