// The softs of one world. Wasm has a working copy of each, and is lent their records for a step.
import { Vector3, type Vector3Like } from 'three';
import type { ExplosionOptions } from '../index.js';
import { HANDLE, type Extension, type Simulation } from '../internal.js';
import { BundleKind, freeSoft, makeSoft, particlesAddress, runSofts } from '../wasm/generated/clatter.js';
import { setBundles, SoftRecord, softsAddress } from '../wasm/generated/clatter.js';
import { checkMemory, heap, heap32, isLost } from '../wasm/runtime.js';
import { blast } from './blast.js';
import { NO_INDICES } from './model/recipe.js';
import type { Soft } from './soft.js';

/** The memory that a particle may take, with its constraints and its contacts. */
const BYTES_PER_PARTICLE = 2500;

/** A soft as wasm has it. */
interface Resident {
  readonly soft: Soft;
  readonly id: number;
  tethers: Uint32Array;
  /** Where its record starts among those that are lent. */
  start: number;
}

const _velocity = /* @__PURE__ */ new Vector3();

export class SoftBatch implements Extension {
  /** After characters, whose moves they meet. */
  readonly order = 2;
  private readonly simulation: Simulation;
  private readonly residents = new Map<Soft, Resident>();
  /** Those that are to take the next step, in the order of their plugins. */
  private readonly enlisted = new Set<Resident>();

  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  enlist(soft: Soft): void {
    this.enlisted.add(this.admit(soft));
  }

  /** Has queries find one as it now is. */
  show(soft: Soft): void {
    soft.isStale = true;
    this.run([this.admit(soft)], false);
  }

  /** It wakes what the soft may have held up. */
  remove(soft: Soft): void {
    const resident = this.residents.get(soft);
    if (!resident) return;
    this.residents.delete(soft);
    this.enlisted.delete(resident);
    const { raw, world } = this.simulation;
    if (isLost(raw)) return;
    freeSoft(raw, resident.id);
    if (!soft.simulationIn(world)) return;
    const near = world.overlapBounds(soft.body.getBounds().expandByScalar(soft.model.spacing));
    for (const { body } of [...near, ...soft.holds.active]) if (body?.world === world) body.wakeUp();
  }

  beforeStep(): void {
    const { enlisted, simulation } = this;
    if (enlisted.size === 0) return;
    // Later plugins may have removed some.
    const members = [...enlisted].filter(({ soft }) => soft.simulationIn(simulation.world));
    enlisted.clear();
    this.run(members, true);
  }

  afterStep(): void {}

  draw(alpha: number): void {
    for (const { soft } of this.residents.values()) if (soft.body.world === this.simulation.world) soft.draw(alpha);
  }

  explode(position: Vector3Like, options: ExplosionOptions): void {
    const { world } = this.simulation;
    for (const { soft } of [...this.residents.values()])
      if (soft.simulationIn(world)) blast(soft, world, position, options);
  }

  private admit(soft: Soft): Resident {
    let resident = this.residents.get(soft);
    if (resident) return resident;
    const [{ raw }, { particles, recipe, bundles, count }] = [this.simulation, soft.model];
    checkMemory(count * BYTES_PER_PARTICLE, 'World.use');
    resident = { soft, id: makeSoft(raw, particles, recipe.triangles), tethers: NO_INDICES, start: 0 };
    for (const [kind, words] of bundles) setBundles(raw, resident.id, kind, words);
    this.residents.set(soft, resident);
    soft.isStale = true;
    return resident;
  }

  private run(members: readonly Resident[], steps: boolean): void {
    const { raw } = this.simulation;
    let length = 0;
    for (const member of members) {
      member.start = length;
      length += SoftRecord.Length + this.prepare(member, steps);
    }
    const address = softsAddress(raw, length);
    for (const { soft, start } of members) {
      heap().set(soft.state.record, address + start);
      if (steps) soft.holds.write(heap(), address + start + SoftRecord.Length);
    }
    runSofts(raw, steps);
    if (steps) for (const member of members) this.takeBack(member, address + member.start);
  }

  /** Returns the length of what is to follow its record. */
  private prepare(resident: Resident, steps: boolean): number {
    const [{ raw, world, colliders }, { soft, id }] = [this.simulation, resident];
    const { state, body, holds } = soft;
    const { record } = state;
    record[SoftRecord.PinCount] = record[SoftRecord.GuardCount] = 0;
    if (steps && _velocity.copy(body.velocity).lengthSq() + body.angularVelocity.lengthSq() > 0) {
      // Only its particles may move its body.
      soft.addVelocity(_velocity);
      body.velocity.copy(body.angularVelocity.set(0, 0, 0));
    }
    const length = steps ? holds.prepare(world) : 0;
    if (resident.tethers !== holds.tethers) setBundles(raw, id, BundleKind.Tethers, (resident.tethers = holds.tethers));
    if (soft.isStale) {
      const [positions, velocities] = [2 * particlesAddress(raw, id, false), 2 * particlesAddress(raw, id, true)];
      heap32().set(state.positions, positions);
      heap32().set(state.velocities, velocities);
    }
    record[SoftRecord.Id] = id;
    record[SoftRecord.Body] = body[HANDLE].slot;
    record[SoftRecord.Collider] = soft.collider[HANDLE].slotIn(colliders) as number;
    record[SoftRecord.IsStale] = Number(soft.isStale);
    soft.isStale = false;
    if (steps) state.travel.copy(body.position);
    return length;
  }

  private takeBack({ soft, id }: Resident, address: number): void {
    const [{ raw }, { state, body }] = [this.simulation, soft];
    const { record, positions, previous, velocities } = state;
    if (record[SoftRecord.HasMoved] || heap()[address + SoftRecord.HasMoved]) soft.moved();
    for (let field: number = SoftRecord.Substeps; field < record.length; field++)
      record[field] = heap()[address + field];
    state.travel.subVectors(body.position, state.travel);
    if (!record[SoftRecord.HasMoved]) return;
    const [first, second] = [2 * particlesAddress(raw, id, false), 2 * particlesAddress(raw, id, true)];
    [state.positions, state.previous] = [previous, positions];
    previous.set(heap32().subarray(first, first + previous.length));
    velocities.set(heap32().subarray(second, second + velocities.length));
  }
}
