import { PhysicsError } from '../index.js';
import { checkArray, checkNumber, DeferredError, describe, keepUnproxied, mustBe, TIMESTEP } from '../internal.js';
import { actorOf, checkData, dataForFile, makeRow, type Prefabs } from './actors.js';
import { capInfinities, copy, exactCopy, isPlain, own, pathTo, put, suggest, type Fields } from './format/data.js';
import { idAfter } from './format/ids.js';
import { DATA, VERSION, type Scene, type SceneWorld } from './format/scene.js';
import { read, TEXT } from './format/values.js';
import { EXPLOSION } from './format/world.js';
import { WORLD_KIND, type Kinds } from './physics/kinds.js';
import { dataOf, dataPath, writableDataOf } from './physics/overrides.js';
import { Physics, type PhysicsState } from './physics/physics.js';
import type { BootOptions, Row, RowData, Sim } from './types.js';

declare const SAVED: unique symbol;

/** A moment to go back to. It lives in memory only, and belongs to the rows that saved it. */
export interface SavedRows {
  /** Keeps other objects from passing for one. */
  readonly [SAVED]: true;
}

/** A save is known by its identity, which a store's Proxy would not have. */
class Save {}
keepUnproxied(Save.prototype);

interface Moment {
  readonly rows: readonly (readonly [Row, RowData])[];
  readonly nextId: number;
  readonly physics: PhysicsState;
}

/** @internal All that `boot` has read. */
export interface Start {
  readonly world: SceneWorld;
  readonly prefabs: Prefabs;
  readonly rows: readonly Row[];
  readonly nextId: number;
  readonly sim: Sim;
  readonly options: BootOptions;
  /** Refuses a scene that these rows have written, if it would not boot. */
  readonly checkScene: (scene: Scene) => void;
}

/** The key under which rows give their physics to `physicsOf`. */
const PHYSICS = Symbol('physics');

/** A game's state as rows of JSON, with the physics and the rules that step them. `boot` makes one. */
export class Rows {
  /** The scene's `world`, with what it inherits. An entry is read when its body or joint is made. */
  readonly world: SceneWorld;
  /** @internal Told when the physics is about to move the rows, and when they have been rewound. */
  onChange: ((change: 'move' | 'rewind') => void) | undefined;

  readonly #prefabs: Prefabs;
  readonly #sim: Sim;
  readonly #kinds: Kinds;
  readonly #checkScene: Start['checkScene'];
  readonly #byId = new Map<number, Row>();
  readonly #moments = new WeakMap<SavedRows, Moment>();
  readonly #failure = new DeferredError();
  #physics: Physics | undefined;
  #list: readonly Row[] | undefined;
  #nextId: number;
  #isStepping = false;

  /** @internal */
  constructor({ world, prefabs, rows, nextId, sim, options, checkScene }: Start) {
    this.world = world;
    this.#prefabs = prefabs;
    this.#sim = sim;
    this.#nextId = nextId;
    this.#checkScene = checkScene;
    this.#physics = new Physics(this, options);
    this.#kinds = this.#physics.kinds;
    for (const row of rows) this.#byId.set(row.id, row);
  }

  /** @internal */
  get [PHYSICS](): Physics | undefined {
    return this.#physics;
  }

  /** Every row, by rising id. Spawning and ending rows while looping over it is safe. */
  get rows(): readonly Row[] {
    return (this.#list ??= Object.freeze([...this.#byId.values()]));
  }

  /** The rows of one kind, by rising id. A new array. */
  all(kind: string): Row[] {
    return this.rows.filter((row) => row.kind === kind);
  }

  /** The row with an id, unless it has ended. */
  get(id: number): Row | undefined {
    return this.#byId.get(id);
  }

  /** Adds a row: a deep copy of its kind's prefab, under `data`. Its body or joint is made in the next step. */
  spawn(kind: string, data: RowData = {}): Row {
    const call = 'Rows.spawn';
    const { kinds } = physicsOf(this, call);
    // This may run a mod that spawns rows of its own, so it comes before the id is taken.
    this.checkKind(read(TEXT, kind, `${call}: kind`), `${call}: kind`);
    read(DATA, data, `${call}: data`);
    const row = makeRow(this.#nextId, kind, { ...own(this.#prefabs, kind), ...data }, `${call}: data`);
    checkData(kind, row.data, kinds, `${call}: data`);
    this.#nextId = idAfter(row.id, call);
    this.#byId.set(row.id, row);
    this.#list = undefined;
    return row;
  }

  /** Removes a row, if it is here. Its body or joint goes in the next step. */
  end(row: Row): void {
    if (typeof row?.id !== 'number') throw new PhysicsError(mustBe('Rows.end: row', 'a row', row));
    if (this.#byId.get(row.id) === row && this.#byId.delete(row.id)) this.#list = undefined;
  }

  /**
   * Calls an act of the world row, whose only one is `explode`. In the next step, each shape within `radius` metres
   * gets `impulsePerArea` N·s on each square metre that faces the point, fading to nothing over `falloff` metres more.
   */
  call(
    row: Row,
    act: 'explode',
    ...args: [
      x: number,
      y: number,
      z: number,
      radius: number,
      falloff: number,
      impulsePerArea: number,
      maskBits?: number,
    ]
  ): void {
    if (row?.kind !== WORLD_KIND || this.#byId.get(row.id) !== row) {
      throw new PhysicsError(`Rows.call: only the world row has acts, such as explode. Pass w.all('box3d')[0].`);
    }
    if (act !== 'explode') throw new PhysicsError(mustBe('Rows.call: act', '"explode"', act));
    const [x, y, z, radius, falloff, impulsePerArea, maskBits] = args;
    const explosion = read(EXPLOSION, { position: [x, y, z], radius, falloff, impulsePerArea, maskBits }, 'explode: ');
    const queued = checkArray(dataOf(row).explosions ?? [], `${dataPath(row)}.explosions`);
    writableDataOf(row).explosions = [...queued, explosion];
  }

  /**
   * Runs each row's `before` rule, the physics for `dt` seconds, and each row's `after` rule. A `dt` that is not
   * positive does nothing. If a rule throws, the step completes first.
   */
  step(dt: number = 1 / 60): void {
    const physics = this.#betweenSteps('Rows.step');
    if (typeof dt === 'number' && !(dt > 0)) return;
    checkNumber(dt, TIMESTEP, 'Rows.step: dt');
    this.#isStepping = true;
    try {
      this.#runRules('before', dt);
      this.onChange?.('move');
      physics.step(dt, this.#failure);
      this.#runRules('after', dt);
    } catch (error) {
      this.#failure.keep(error);
    }
    this.#isStepping = false;
    this.#failure.rethrow();
  }

  /** Saves the rows and the physics. Given an earlier save, it overwrites that one and returns it. */
  save(into?: SavedRows): SavedRows {
    const physics = this.#betweenSteps('Rows.save');
    const earlier = into === undefined ? undefined : this.#momentOf(into, 'Rows.save: into');
    const rows = this.rows.map((row) => [row, exactCopy(dataOf(row), dataPath(row))] as const);
    const saved = into ?? (new Save() as SavedRows);
    this.#moments.set(saved, { rows, nextId: this.#nextId, physics: physics.save(earlier?.physics) });
    return saved;
  }

  /** Goes back to a save, from which the same inputs give the same bytes. Rows and their `data` stay the same objects. */
  restore(saved: SavedRows): void {
    const physics = this.#betweenSteps('Rows.restore');
    const moment = this.#momentOf(saved, 'Rows.restore: saved');
    physics.restore(moment.physics);
    this.#byId.clear();
    for (const [row, data] of moment.rows) {
      if (!isPlain(row.data)) row.data = {};
      refill(writableDataOf(row), exactCopy(data, dataPath(row)));
      this.#byId.set(row.id, row);
    }
    this.#nextId = moment.nextId;
    this.#list = undefined;
    this.onChange?.('rewind');
  }

  /**
   * A scene that boots to the same rows, with the same ids and the same next id.
   *
   * @throws PhysicsError or RangeError if an edit to {@link world} would keep it from booting.
   */
  toJSON(): Scene {
    const world = copy(this.world, 'world');
    capInfinities(world, ['box3d']);
    const prefabs = Object.fromEntries(
      Object.entries(this.#prefabs).map(([kind, data]) => [kind, dataForFile(data, pathTo('prefabs', kind))]),
    );
    const actors = this.rows.map((row) => actorOf(row, prefabs, this.#kinds));
    const scene: Scene = { version: VERSION, world, prefabs, actors, nextId: this.#nextId };
    this.#checkScene(scene);
    return scene;
  }

  /** Frees the physics. The rows can still be read. */
  dispose(): void {
    if (this.#physics) this.#betweenSteps('Rows.dispose').world.dispose();
    this.#physics = undefined;
  }

  /** @internal Refuses a world row beside any but `row`, and a kind that nothing describes. */
  checkKind(kind: string, path: string, row?: Row): void {
    const { kinds } = physicsOf(this, path);
    if (kind === WORLD_KIND) {
      if (this.all(kind).every((other) => other === row)) return;
      throw new PhysicsError(`${path} is "${kind}", and there can be only one world row. Remove the other.`);
    }
    if (own(this.#prefabs, kind) ?? own(this.#sim, kind) ?? kinds.find(kind)) return;
    const names = [WORLD_KIND, ...Object.keys(this.#prefabs), ...Object.keys(this.#sim), ...kinds.names()];
    throw new PhysicsError(
      `${path} is ${describe(kind)}, which has no prefab, entry or rules. ${suggest(kind, names)}`,
    );
  }

  #betweenSteps(call: string): Physics {
    if (!this.#isStepping) return physicsOf(this, call);
    throw new PhysicsError(`${call}: the rows are in the middle of a step. Call it from outside rules and mods.`);
  }

  #momentOf(saved: SavedRows, label: string): Moment {
    const moment = this.#moments.get(saved);
    if (moment) return moment;
    throw new PhysicsError(mustBe(label, 'what save returned, for these same rows', saved));
  }

  #runRules(phase: 'before' | 'after', dt: number): void {
    const { rows } = this;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const rules = own(this.#sim, row.kind);
      try {
        if (rules?.[phase] && this.#byId.has(row.id)) rules[phase](row, dt, this);
      } catch (error) {
        this.#failure.keep(error);
      }
    }
  }
}

keepUnproxied(Rows.prototype);

/** @internal What lies behind some rows. Refuses any other value. */
export function physicsOf(w: Rows, call: string): Physics {
  if (!(w instanceof Rows)) throw new PhysicsError(mustBe(`${call}: w`, 'what boot returned', w));
  if (w[PHYSICS]) return w[PHYSICS];
  throw new PhysicsError(`${call}: these rows have been disposed. Boot the scene again.`);
}

/** Gives an object the fields of another, in the same order. */
function refill(target: Fields, source: Fields): void {
  const [before, after] = [Object.keys(target), Object.keys(source)];
  const kept = before.findIndex((name, index) => name !== after[index]);
  if (kept >= 0) for (const name of before.slice(kept)) delete target[name];
  for (const name of after) put(target, name, source[name]);
}
