// Gives wasm, for one step, all that holds a soft: its pins, its grabs, and the guards of its wearer.
import { Vector3 } from 'three';
import type { World } from '../index.js';
import { HANDLE, isWithin, MAX_COORDINATE } from '../internal.js';
import { GuardRecord, PinRecord, SoftRecord } from '../wasm/generated/clatter.js';
import { carrierOf, type Frame } from './frames.js';
import { NO_INDICES } from './model/recipe.js';
import { tethersOf } from './model/tethers.js';
import { framesOf, placeOf, type Pin } from './pins.js';
import type { Soft } from './soft.js';

/** If all of its pins go faster than this, in m/s, what they hold has been put somewhere else, and it is taken along. */
const TELEPORT_SPEED = 60;
/** A pin that is within this share of the spacing from its particle has not moved. */
const STILL = 1e-3;
/** So many pins tell how far the object that they follow has moved since the last step. */
const SAMPLED_PINS = 4;

const _place = /* @__PURE__ */ new Vector3();
const _position = /* @__PURE__ */ new Vector3();
const _jump = /* @__PURE__ */ new Vector3();

export class Holds {
  /** The pins that count, which leaves out those on a body that is not in the world. */
  active: readonly Pin[] = [];
  /** The bundles for those. */
  tethers: Uint32Array = NO_INDICES;
  private frames: readonly Frame[] = [];
  private readonly soft: Soft;

  constructor(soft: Soft) {
    this.soft = soft;
  }

  /** Brings `active` and `tethers` up to date. */
  choose(world: World): void {
    const { state, model } = this.soft;
    const counts = ({ body }: Pin): boolean => !body || (body.world === world && body.enabled);
    let kept = 0;
    const isSame = state.pins.every((pin) => !counts(pin) || this.active[kept++] === pin);
    if (isSame && kept === this.active.length) return;
    this.active = state.pins.filter(counts);
    this.frames = framesOf(this.active);
    const { triangles, material } = model.recipe;
    if (triangles.length === 0 || material.stretchStiffness !== Infinity) return;
    this.tethers = tethersOf(
      model.recipe,
      this.active.map(({ particle }) => particle).sort((a, b) => a - b),
    );
  }

  /** Looks where all will be after the next step, and notes in the record how many follow it. Returns their length. */
  prepare(world: World): number {
    const { state, wearer } = this.soft;
    const { record, grabs } = state;
    this.choose(world);
    for (const frame of this.frames) frame.predict(world);
    this.follow(world.timestep);
    if (wearer && state.guards.length * GuardRecord.Length !== 6 * wearer.records.length) {
      state.guards = new Float64Array((6 * wearer.records.length) / GuardRecord.Length).fill(NaN);
    }
    if (wearer?.update(world, state.guards) || grabs.length > 0) state.wake();
    record[SoftRecord.Wearer] = (wearer && carrierOf(world, wearer.object)?.[HANDLE].slot) ?? -1;
    record[SoftRecord.PinCount] = grabs.reduce((sum, { grip }) => sum + grip.particles.length, this.active.length);
    record[SoftRecord.GuardCount] = (wearer?.records.length ?? 0) / GuardRecord.Length;
    return record[SoftRecord.PinCount] * PinRecord.Length + record[SoftRecord.GuardCount] * GuardRecord.Length;
  }

  /** Writes their records from `at` on. */
  write(cells: Float64Array, at: number): void {
    const { soft } = this;
    const put = (particle: number, body: number, maxForce: number, anchor: Vector3): void => {
      cells[at + PinRecord.Particle] = particle;
      cells[at + PinRecord.Body] = body;
      cells[at + PinRecord.MaxForce] = maxForce;
      anchor.toArray(cells, at + PinRecord.Anchor);
      at += PinRecord.Length;
    };
    for (const pin of this.active) {
      put(pin.particle, pin.body?.[HANDLE].slot ?? -1, Infinity, pin.body ? pin.anchor : this.placeOf(pin));
    }
    for (const { grip, target } of soft.state.grabs) {
      grip.particles.forEach((particle, index) => {
        put(particle, -1, grip.maxForce / grip.particles.length, _place.fromArray(grip.offsets, 3 * index).add(target));
      });
    }
    if (soft.wearer) cells.set(soft.wearer.records, at);
  }

  /** If all of its pins follow objects, how far ahead of the `drawn` particles those are drawn. Otherwise zero. */
  drawingLag(drawn: Float32Array, origin: Vector3, target: Vector3): Vector3 {
    const { active, frames } = this;
    target.set(0, 0, 0);
    if (frames.length === 0 || !active.every(({ influences }) => influences?.length)) return target;
    for (const frame of frames) frame.asDrawn();
    const count = Math.min(SAMPLED_PINS, active.length);
    for (let sample = 0; sample < count; sample++) {
      const pin = active[Math.floor((sample * (active.length - 1)) / Math.max(count - 1, 1))];
      target.addScaledVector(
        this.placeOf(pin)
          .sub(origin)
          .sub(_position.fromArray(drawn, 3 * pin.particle)),
        1 / count,
      );
    }
    return target;
  }

  /** One whose object has no finite place holds its particle where that is. */
  private placeOf(pin: Pin): Vector3 {
    const isPlaced = isWithin(placeOf(pin, _place).manhattanLength(), MAX_COORDINATE);
    return isPlaced ? _place : this.soft.positionOf(pin.particle, _place);
  }

  /** Wakes it if what it follows has moved, and takes it along if that has jumped. */
  private follow(timestep: number): void {
    const { soft, active } = this;
    let least = Infinity;
    _jump.set(0, 0, 0);
    for (const pin of active) {
      const distance = this.placeOf(pin).sub(soft.positionOf(pin.particle, _position)).length();
      if (pin.influences && distance > STILL * soft.model.spacing) soft.state.wake();
      const carrier = pin.body ?? pin.influences?.[0]?.frame.carrier;
      least = Math.min(least, distance - (carrier?.velocity.length() ?? 0) * timestep);
      _jump.addScaledVector(_place, 1 / active.length);
    }
    if (active.length === 0 || least < TELEPORT_SPEED * timestep) return;
    if (!isWithin(_jump.add(soft.body.position).manhattanLength(), MAX_COORDINATE)) return;
    soft.body.setPose(_jump);
    soft.state.guards.fill(NaN);
  }
}
