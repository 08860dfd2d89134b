// A wheel on the ground is three springs: the strut, and the tyre's rubber along and across its roll. Each is stepped
// by implicit Euler, so its impulse is dt × (force now − (stiffness × dt + damping) × speed after the step).
import { Vector3 } from 'three';
import type { Body, QueryHit } from '../../index.js';
import { Motion } from '../motion.js';
import { beltVelocity, frictionAt } from '../surface.js';
import { cos, sin } from '../../internal.js';
import { Row } from './row.js';
import type { Wheel } from './wheel.js';

/** What the tyres of a vehicle share in one step. Vectors are in the world. */
export class Conditions {
  timestep = 0;
  mass = 0;
  /** In m/s². */
  gravity = 0;
  readonly up = new Vector3();
  readonly left = new Vector3();
  readonly motion = new Motion();
  /** The force of each driven wheel, in N. */
  drive = 0;
  brake = 0;
  /** Of each wheel, in N. */
  brakeForce = 0;
  handbrake = false;
  rollingResistance = 0;
  rollInfluence = 0;
}

/** The friction of a collider on which a tyre has all its grip: the default. */
const ORDINARY_FRICTION = 0.5;
/** The rubber's frequency under its share of the chassis, in radians a step. It is critically damped. */
const RUBBER = 0.8;
/** The impulse for each kg and each m/s. */
const RUBBER_RESISTANCE = RUBBER * (RUBBER + 2);
/** A tyre loses its stretch in rolling this many radii: its relaxation length. */
const RELAXATION = 1;
/** The share of an overshoot that the bump stop undoes in a step. */
const STOP_RECOVERY = 0.1;
/** How much more slowly the remembered velocity of light ground follows it than the share that is felt at once. */
const MEMORY = 4;

const _ground = /* @__PURE__ */ new Motion();
const _force = /* @__PURE__ */ new Vector3();

function clamp(value: number, limit: number): number {
  return Math.min(Math.max(value, -limit), limit);
}

/** Works out one wheel's forces for a step. */
export class Tyre {
  readonly wheel: Wheel;
  private readonly conditions: Conditions;
  private readonly strut: Row;
  private readonly rolling: Row;
  private readonly axle: Row;
  private friction = 0;

  constructor(wheel: Wheel, conditions: Conditions) {
    this.wheel = wheel;
    this.conditions = conditions;
    this.strut = new Row(conditions.motion);
    this.rolling = new Row(conditions.motion);
    this.axle = new Row(conditions.motion);
  }

  /** The impulse for each kg and each m/s. */
  private get strutResistance(): number {
    const { frequency, dampingRatio } = this.wheel;
    const turn = frequency * this.conditions.timestep;
    return turn * (turn + 2 * dampingRatio);
  }

  /** The impulse for each metre of stretch. */
  private get rubberStiffness(): number {
    return (this.wheel.share * this.conditions.mass * RUBBER * RUBBER) / this.conditions.timestep;
  }

  private get isLocked(): boolean {
    return this.conditions.handbrake && !this.wheel.steers;
  }

  /** `wasAirborne` is for the step before. */
  prepare(hit: QueryHit, wasAirborne: boolean): void {
    const { strut, rolling, axle, wheel } = this;
    const { up, left, motion, rollInfluence } = this.conditions;
    const { steeringAngle, groundVelocity } = wheel.state;
    strut.along.copy(hit.normal);
    axle.along.crossVectors(up, left).multiplyScalar(sin(steeringAngle)).addScaledVector(left, cos(steeringAngle));
    rolling.along.crossVectors(axle.along, hit.normal).normalize();
    axle.along.crossVectors(hit.normal, rolling.along);
    strut.point.copy(rolling.point.copy(hit.point));
    const height = _force.subVectors(motion.center, hit.point).dot(up);
    axle.point.copy(hit.point).addScaledVector(up, (1 - rollInfluence) * height);
    this.friction = wheel.grip * Math.sqrt(Math.min(frictionAt(hit) / ORDINARY_FRICTION, 1));

    const velocity = hit.body.pointVelocity(hit.point, _force).add(beltVelocity(hit).projectOnPlane(hit.normal));
    if (wasAirborne || !hit.body.isDynamic) groundVelocity.copy(velocity);
    const ground = hit.body.isDynamic ? _ground.read(hit.body) : undefined;
    this.feel(strut, ground, velocity, this.strutResistance);
    this.feel(rolling, ground, velocity, RUBBER_RESISTANCE);
    this.feel(axle, ground, velocity, RUBBER_RESISTANCE);
  }

  /**
   * A loose plank cannot bear a damper that suits a car, and one that lies on the floor must bear it all. So the ground
   * counts as immovable, and a change in its velocity is felt only as fast as it could take the answering force.
   */
  private feel(row: Row, ground: Motion | undefined, velocity: Vector3, resistance: number): void {
    const { groundVelocity, point } = this.wheel.state;
    const felt = 1 / (1 + resistance * this.conditions.mass * (ground?.inverseMassAt(point, row.along) ?? 0));
    const remembered = groundVelocity.dot(row.along);
    const change = felt * (velocity.dot(row.along) - remembered);
    groundVelocity.addScaledVector(row.along, change / MEMORY);
    row.prepare(remembered + change);
  }

  solveStrut(): void {
    const { timestep, mass, gravity } = this.conditions;
    const { share, frequency, travel, state } = this.wheel;
    const preload = timestep * share * mass * (gravity + frequency * frequency * state.compression);
    const spring = this.strut.spring(preload, share * mass * this.strutResistance);
    const excess = state.compression - travel;
    const stop = this.strut.rigid((excess > 0 ? STOP_RECOVERY * Math.min(excess, travel) : excess) / timestep);
    this.strut.set(Math.max(spring, stop, 0));
  }

  solveGrip(): void {
    const { wheel, rolling, axle } = this;
    const { state } = wheel;
    const { timestep, mass, drive } = this.conditions;
    const stiffness = this.rubberStiffness;
    const resistance = wheel.share * mass * RUBBER_RESISTANCE;
    const most = this.friction * this.strut.impulse;
    const across = axle.spring(-stiffness * state.stretchAcross, resistance);
    let along = rolling.spring(-stiffness * state.stretchAlong, resistance);
    if (!this.isLocked) {
      const push = wheel.driven ? drive * timestep : 0;
      along = clamp(push + clamp(along - push, this.holding()), most);
    }
    const wanted = Math.sqrt(along * along + across * across);
    state.isSkidding = wanted > 0 && wanted >= most;
    const given = state.isSkidding ? most / wanted : 1;
    rolling.set(given * along);
    axle.set(given * across);
  }

  /** Applies the forces, and stretches the rubber. */
  finish(chassis: Body, ground: Body): void {
    const { wheel, strut, rolling, axle } = this;
    const { state } = wheel;
    const { timestep } = this.conditions;
    state.load = strut.impulse / timestep;
    state.spinSpeed = this.isLocked ? 0 : rolling.speed() / wheel.radius;

    const stiffness = this.rubberStiffness;
    const most = this.friction * strut.impulse;
    const kept = 1 / (1 + (Math.abs(state.spinSpeed) * timestep) / RELAXATION);
    const held = this.isLocked ? most : Math.min(this.holding(), most);
    state.stretchAlong = clamp(state.stretchAlong + rolling.speed() * timestep, held / stiffness);
    state.stretchAcross = clamp(kept * (state.stretchAcross + axle.speed() * timestep), most / stiffness);
    this.apply(strut, chassis, ground);
    this.apply(rolling, chassis, ground);
    this.apply(axle, chassis, ground);
  }

  /** The impulse with which the brake and the rolling resistance can hold the wheel. */
  private holding(): number {
    const { brake, brakeForce, rollingResistance, timestep } = this.conditions;
    const { impulse } = this.strut;
    return rollingResistance * impulse + brake * Math.min(this.friction * impulse, brakeForce * timestep);
  }

  private apply({ along, point, impulse }: Row, chassis: Body, ground: Body): void {
    chassis.applyForce(_force.copy(along).multiplyScalar(impulse / this.conditions.timestep), point);
    if (ground.isDynamic) ground.applyForce(_force.negate(), this.strut.point);
  }
}
