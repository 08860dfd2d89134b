// One seeded walk: random calls on a game of rows, some with spoiled arguments, and some from inside rules and mods.
import { worldOf, type BootOptions, type Rows, type SavedRows, type Sim } from 'clatter/rows';
import { inspect } from 'node:util';
import type { Object3D } from 'three';
import { portrait } from '../walk/checks.js';
import { Stock } from '../walk/stock.js';
import { Values } from '../walk/values.js';
import { CALLS, deckFor, pageOf, scheduledCall } from './calls.js';
import { CallbackError, findFollowerFlaw, findListFlaw, findStepFlaw, isFinite, isRefusal, textOf } from './checks.js';
import { EDITS } from './edits.js';
import { findRecoveryFlaw } from './recovery.js';
import { difference, findWritingFlaw, playFuture } from './replay.js';
import { API } from './surface.js';

const MAX_DEPTH = 3;
/** More samples along a chunk's side are allowed, and would look like a hang. */
const MAX_CHUNK_COUNT = 64;
/** These give back what the game put in, which need not be finite. */
const ECHOES = /^(Rows|page|worldOf|box3dvehicle.spawn)/;

interface Game {
  readonly w: Rows;
  readonly sim: Sim;
  readonly options: BootOptions;
  isDisposed: boolean;
  /** A save does not cover `w.world`, so a replay is exact only while this stays the same. */
  worldEdits: number;
}

interface Moment {
  readonly rows: string;
  readonly future: string;
  readonly worldEdits: number;
}

export class Walk {
  /** The first thing that went wrong. */
  fault: { kind: string; cause?: unknown } | undefined;
  /** Each call, and how deep in callbacks it was made. */
  readonly log: (() => string)[] = [];
  readonly accepted = new Set<string>();
  private readonly stock = new Stock();
  private readonly values = new Values(this.stock, () => this.interrupt());
  private readonly games: Game[] = [];
  private readonly moments = new Map<unknown, Moment>();
  private depth = 0;
  private interruptions = 0;
  /** Rules and mods do nothing during a check, which must be able to repeat what they do. */
  private isChecking = false;

  constructor(private readonly seed: number) {}

  take(turn: number) {
    this.stock.beginTurn(this.seed, turn + 1);
    // A disposed game stays in play for a few turns.
    const needsGame = this.games.length === 0 || (this.games.at(-1).isDisposed && turn % 4 === 0);
    this.act(needsGame ? 'boot' : scheduledCall(this.seed, turn));
  }

  /** Every game must still step, and is then freed. */
  finish() {
    for (const game of this.games) {
      if (!game.isDisposed) this.check('the walk', () => this.recover(game));
      game.w.dispose();
    }
  }

  private interrupt() {
    if (this.isChecking || this.fault || this.depth > MAX_DEPTH || !this.values.chance(0.04)) return;
    this.interruptions++;
    if (this.values.chance(0.1)) throw new CallbackError();
    if (this.games.length > 0) this.act();
  }

  private act(name = this.stock.random.pick(deckFor(this.seed))) {
    const v = this.values;
    const game = v.chance(0.97) ? this.games.at(-1) : v.pick(...this.games);
    const isWild = v.chance([0.03, 0.2, 0.5][this.seed % 3]);
    const given = CALLS[name](v, game?.w);
    if (name in EDITS) {
      const [target, field, value] = given;
      // What is undefined is always spoiled into a value of another type.
      const [spoiled] = isWild ? this.spoil([v.chance(0.25) ? undefined : value]) : [value];
      // Rows are trees. Neither a save nor JSON keeps a reference to an object that is in use elsewhere.
      if (target && !this.holdsStock(spoiled)) this.perform(name, game, EDITS, [target, field, spoiled]);
      return;
    }
    const receiver = this.receiverOf(name, game);
    if (receiver) this.perform(name, game, receiver, isWild ? this.spoil(given) : given);
  }

  private spoil(given: unknown[]) {
    const spoiled = this.values.spoil(given) as unknown[];
    const { count } = spoiled[0]?.world?.box3d?.chunk ?? spoiled[0] ?? {};
    return typeof count === 'number' && count > MAX_CHUNK_COUNT && count < 1e5 ? given : spoiled;
  }

  private holdsStock(value: unknown): boolean {
    const isTree = Array.isArray(value) || value?.constructor === Object;
    return this.stock.has(value) || (isTree && Object.values(value).some((part) => this.holdsStock(part)));
  }

  private receiverOf(name: string, game: Game) {
    const [owner, member] = name.split('.');
    if (!member) return API;
    if (owner === 'Rows') return game.w;
    return owner === 'Page' ? pageOf(game.w) : (API[owner] ?? this.values.any(owner));
  }

  private perform(name: string, game: Game | undefined, receiver: object, given: unknown[]) {
    const { depth, interruptions } = this;
    const isStep = name === 'Rows.step';
    const before = isStep || name in EDITS ? undefined : this.sketch(game);
    const steps = isStep && !game.isDisposed ? worldOf(game.w).stepCount : 0;
    const places = isStep && placesOf(game.w);
    let outcome: unknown;
    let isRefused = false;
    this.log.push(() => `${'  '.repeat(depth)}${name}(${given.map(this.show).join(', ')}) → ${this.brief(outcome)}`);
    this.depth++;
    try {
      outcome = receiver[name.split('.').at(-1)](...given);
      this.accepted.add(name);
      this.keep(name, game, given, outcome);
    } catch (error) {
      [outcome, isRefused] = [error, true];
      if (!isRefusal(error)) this.fault ??= { kind: `${name} threw ${error}`, cause: error };
    }
    this.depth--;

    const isAlone = interruptions === this.interruptions;
    if (!game) return;
    for (const row of game.w.rows) this.stock.add(row, 'Row');
    this.check(name, () => findListFlaw(game.w));
    if (isRefused && before && isAlone) {
      this.check(
        name,
        () => !isSame(before, this.sketch(game)) && { kind: 'a refusal changed the game', cause: outcome },
      );
    }
    if (!isRefused && !ECHOES.test(name) && !given.includes(outcome?.fraction))
      this.check(name, () => !isFinite(outcome) && 'the result is not finite');
    if (name === 'Page.draw') this.check(name, () => findFollowerFlaw(this.stock.all('Follower')));
    if (depth > 0 || game.isDisposed) return;

    if (isStep && isRefused && isAlone && worldOf(game.w).stepCount === steps) {
      this.check(name, () => placesOf(game.w) !== places && 'a step that did not run moved a row');
    }
    if (isStep && isRefused && this.values.chance(0.7)) this.check(name, () => this.recover(game));
    if (isRefused) return;
    if (isStep && isAlone && worldOf(game.w).stepCount > steps) {
      this.check(name, () => findStepFlaw(game.w, game.worldEdits > 0));
    }
    if (name === 'Rows.save') this.check(name, () => this.checkSave(game, outcome as SavedRows));
    if (name === 'Rows.restore') this.check(name, () => this.checkRestore(game, given[0] as SavedRows));
    if (name === 'Rows.toJSON' && isAlone) {
      this.check(name, () => findWritingFlaw(game.w, outcome as object, game.sim, game.options, this.seed));
    }
  }

  /** Records the flaw that `find` returns or throws. */
  private check(after: string, find: () => string | Walk['fault'] | false) {
    if (this.fault) return;
    this.isChecking = true;
    try {
      const flaw = find();
      const { kind, cause } = typeof flaw === 'string' ? { kind: flaw } : flaw || {};
      if (kind) this.fault = { kind: `after ${after}, ${kind}`, cause };
    } catch (cause) {
      this.fault = { kind: `after ${after}, a check threw ${cause}`, cause };
    }
    this.isChecking = false;
  }

  private recover(game: Game) {
    return findRecoveryFlaw(game.w, () => game.worldEdits++) ?? findStepFlaw(game.w, game.worldEdits > 0);
  }

  /** Notes what follows a save, which every later restore must lead to as well. */
  private checkSave(game: Game, saved: SavedRows) {
    const { w, worldEdits } = game;
    this.moments.set(saved, { rows: textOf(w.rows), future: playFuture(w, this.seed), worldEdits });
    w.restore(saved);
    return this.checkRestore(game, saved);
  }

  private checkRestore({ w, worldEdits }: Game, saved: SavedRows) {
    const moment = this.moments.get(saved);
    if (!moment) return undefined;
    const rows = textOf(w.rows);
    if (rows !== moment.rows) return { kind: 'the rows are not as saved', cause: difference(moment.rows, rows) };
    if (worldEdits !== moment.worldEdits) return undefined;
    const future = playFuture(w, this.seed);
    w.restore(saved);
    return future !== moment.future && { kind: 'a replay differs', cause: difference(moment.future, future) };
  }

  /** What a refused call must leave alone. */
  private sketch(game: Game | undefined) {
    return game ? [textOf(game.w.rows), ...portrait(game.isDisposed ? [] : [worldOf(game.w)], false)] : [];
  }

  /** Stocks what a call returned, and notes what it did to its game. */
  private keep(name: string, game: Game, given: unknown[], made: object) {
    if (name === 'boot') {
      this.games.push({ w: this.stock.add(made), sim: given[1], options: given[2], isDisposed: false, worldEdits: 0 });
    } else if (name === 'Rows.save') this.moments.delete(this.stock.add(made));
    else if (name === 'terrain3d' || name === 'scatter3d')
      this.stock.add(made, name[0] === 't' ? 'Terrain' : 'Scatter');
    else if (name === 'Page.follow' && isSoundFollower(given[1])) this.stock.add(given[1], 'Follower');
    else if (name === 'Rows.dispose') game.isDisposed = true;
    else if (name.endsWith('World')) game.worldEdits++;
  }

  private readonly show = (value: unknown) => {
    if (!this.stock.has(value)) return inspect(value, { depth: 8, breakLength: Infinity, compact: true });
    return 'kind' in value ? `row ${value.id} (${value.kind})` : this.stock.show(value);
  };

  private brief(outcome: unknown) {
    return outcome instanceof Error ? String(outcome) : this.show(outcome).slice(0, 60);
  }
}

const isSoundFollower = (object: Object3D) =>
  object.position.isVector3 && object.quaternion.isQuaternion && !findFollowerFlaw([object]);

const placesOf = (w: Rows) => textOf(w.rows.map(({ data }) => data?.pos));

const isSame = (a: unknown[], b: unknown[]) => a.length === b.length && a.every((part, index) => part === b[index]);
