import { type Body, PhysicsError, World, type WorldState } from '../../index.js';
import { type DeferredError, tuneWorld } from '../../internal.js';
import type { Loads } from '../format/body.js';
import { blame } from '../format/data.js';
import { ENDS } from '../format/joint.js';
import { readWorld } from '../format/scene.js';
import { read } from '../format/values.js';
import type { Chunk } from '../format/world.js';
import type { Rows } from '../rows.js';
import type { Assets, BootOptions, Row } from '../types.js';
import { makeChunk, NO_GROUND, streamGround, type Ground } from './ground.js';
import { entryPath, Kinds, WORLD_KIND } from './kinds.js';
import { applyLoads, readLoads } from './loads.js';
import { dataOf, dataPath, writableDataOf } from './overrides.js';
import { findImpacts, listen, writeHits, type Impacts } from './reports.js';
import { copyMemory, RowBody, type BodyMemory } from './row-body.js';
import { RowJoint, type JointMemory } from './row-joint.js';
import { explode, makeScenery, pushScenery, readExplosions, type Scenery } from './scenery.js';
import type { Solid } from './solid.js';

/** The engine at one moment, and all that ties it to the rows. */
export interface PhysicsState {
  readonly world: WorldState;
  readonly scenery: Scenery | undefined;
  readonly ground: Ground;
  readonly impacts: Impacts;
  readonly bodies: readonly (readonly [RowBody, BodyMemory])[];
  readonly joints: readonly (readonly [RowJoint, JointMemory])[];
}

const NO_IMPACTS: Impacts = new Map();

function checkRow({ row }: RowBody | RowJoint): void {
  dataOf(row);
}

/** Keeps a `World` in step with some rows. */
export class Physics {
  readonly world = new World();
  readonly kinds: Kinds;
  readonly assets: Assets;
  readonly bodies = new Map<number, RowBody>();
  /** Absent until the world row has stepped. */
  scenery: Scenery | undefined;
  private readonly w: Rows;
  private readonly makeChunk = (chunk: Chunk): Solid[] => makeChunk(this.w, this.kinds, this.assets, chunk);
  private readonly joints = new Map<number, RowJoint>();
  private ground = NO_GROUND;
  private impacts = NO_IMPACTS;
  private readonly loads: [RowBody, Loads][] = [];

  constructor(w: Rows, { mods = {}, assets = {} }: BootOptions) {
    this.w = w;
    this.assets = assets;
    this.kinds = new Kinds(w, mods);
    listen(this.world);
  }

  /** A mistake in a row stops the step before anything has moved. A push that the engine refuses does not. */
  step(dt: number, failure: DeferredError): void {
    const { rows } = this.w;
    for (let index = 0; index < rows.length; index++) dataOf(rows[index]);
    const row = rows.find(({ kind }) => kind === WORLD_KIND);
    if (this.scenery && this.scenery.row !== row) this.clear();
    if (!row) return;
    const scenery = this.pushRows(row);
    if (dt !== this.world.timestep) tuneWorld(this.world, { timestep: dt });
    this.applyPushes(row, dt, failure);
    this.world.fixedStep();
    this.bodies.forEach((body) => body.write());
    this.joints.forEach((joint) => joint.write());
    this.reportHits(scenery);
  }

  /** The static bodies, the ground and the rows' bodies. */
  forEachSolid(visit: (solid: Solid) => void): void {
    this.scenery?.statics.forEach(visit);
    for (const solids of this.ground.chunks.values()) solids.forEach(visit);
    this.bodies.forEach(visit);
  }

  save(into?: PhysicsState): PhysicsState {
    const { scenery, ground, impacts } = this;
    const bodies = Array.from(this.bodies.values(), (body) => [body, copyMemory(body.memory)] as const);
    const joints = Array.from(this.joints.values(), (joint) => [joint, joint.memory] as const);
    return { world: this.world.saveState(into?.world), scenery, ground, impacts, bodies, joints };
  }

  restore(state: PhysicsState): void {
    ({ scenery: this.scenery, ground: this.ground, impacts: this.impacts } = state);
    this.bodies.clear();
    this.joints.clear();
    for (const [body, memory] of state.bodies) {
      body.memory = copyMemory(memory);
      this.bodies.set(body.id, body);
    }
    for (const [joint, memory] of state.joints) {
      joint.memory = memory;
      this.joints.set(joint.row.id, joint);
    }
    this.world.restoreState(state.world);
  }

  private clear(): void {
    for (const body of this.world.bodies) this.world.removeBody(body);
    this.bodies.clear();
    this.joints.clear();
    this.scenery = undefined;
    this.ground = NO_GROUND;
    this.impacts = NO_IMPACTS;
  }

  /** Running this again changes nothing more, so a step that it stops can be tried again. */
  private pushRows(worldRow: Row): Scenery {
    const { w, world, assets } = this;
    this.kinds.forget();
    this.loads.length = 0;
    const scenery = (this.scenery = this.scenery
      ? pushScenery(world, this.scenery)
      : makeScenery(world, worldRow, readWorld(w.world), assets));
    this.removeEnded();
    this.ground = streamGround(world, worldRow, this.ground, this.makeChunk);
    const { rows } = w;
    // An iterator over a frozen array allocates for each item.
    for (let index = 0; index < rows.length; index++) if (!this.joints.has(rows[index].id)) this.pushBody(rows[index]);
    for (let index = 0; index < rows.length; index++) if (!this.bodies.has(rows[index].id)) this.pushJoint(rows[index]);
    // A mod may have replaced the data of a row that was already pushed, or that it has ended.
    dataOf(worldRow);
    this.bodies.forEach(checkRow);
    this.joints.forEach(checkRow);
    return scenery;
  }

  private removeEnded(): void {
    for (const { row, joint } of this.joints.values()) {
      if (!this.w.get(row.id) && this.joints.delete(row.id)) this.world.removeJoint(joint);
    }
    for (const { id, body } of this.bodies.values()) {
      if (!this.w.get(id) && this.bodies.delete(id)) this.world.removeBody(body);
    }
  }

  private pushBody(row: Row): void {
    dataOf(row);
    let body = this.bodies.get(row.id);
    if (body) body.push();
    else {
      const source = this.kinds.find(row.kind);
      if (source?.role !== 'body') return;
      body = new RowBody(row, this.kinds.bodyEntry(row, source), this.assets, entryPath(row, source));
      this.world.addBody(body.body);
      this.bodies.set(row.id, body);
    }
    const loads = readLoads(row);
    if (loads) this.loads.push([body, loads]);
  }

  private bodyAt(id: number | null | undefined): Body | undefined {
    if (typeof id !== 'number') return undefined;
    return (id < 0 ? this.scenery?.statics[-id - 1] : this.bodies.get(id))?.body;
  }

  private pushJoint(row: Row): void {
    const data = dataOf(row);
    const a = this.bodyAt(data.a);
    const b = this.bodyAt(data.b);
    const held = this.joints.get(row.id);
    if (held && held.joint.bodyA === a && held.joint.bodyB === b) return held.push(this.world);
    const source = this.kinds.find(row.kind);
    const isJoint = source?.role === 'joint';
    // A joint whose entry has been removed cannot be rebuilt, but must still let go of its old bodies.
    if (!isJoint && !held) return;
    read(ENDS, data, dataPath(row));
    if (a && a === b) throw new PhysicsError(`${dataPath(row)}.a and b are both ${data.a}. Name two bodies.`);
    const made = isJoint && a && b && new RowJoint(row, this.kinds.jointEntry(row, source), a, b);
    if (held && this.joints.delete(row.id)) this.world.removeJoint(held.joint);
    if (made) {
      this.world.addJoint(made.joint);
      this.joints.set(row.id, made);
    } else if ('measured' in data || 'strained' in data) {
      delete writableDataOf(row).measured;
      delete row.data.strained;
    }
  }

  private applyPushes(worldRow: Row, dt: number, failure: DeferredError): void {
    const explosions = readExplosions(worldRow);
    if (!explosions && this.loads.length === 0) return;
    const attempt = (row: Row, push: () => void): void => {
      try {
        blame(dataPath(row), push);
      } catch (error) {
        failure.keep(error);
      }
    };
    for (const [{ row, body }, loads] of this.loads) {
      attempt(row, () => applyLoads(body, loads, dt));
      if (loads.pushes) delete writableDataOf(row).pushes;
    }
    for (const explosion of explosions ?? []) attempt(worldRow, () => explode(this.world, explosion));
    if (explosions) delete writableDataOf(worldRow).explosions;
  }

  private reportHits({ settings }: Scenery): void {
    const impacts: Impacts = new Map();
    this.forEachSolid((solid) => findImpacts(solid, settings.hitEventThreshold, impacts));
    writeHits(impacts, this.impacts);
    this.impacts = impacts;
  }
}
