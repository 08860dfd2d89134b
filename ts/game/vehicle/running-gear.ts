import { Vector3 } from 'three';
import type { Body, MassProperties, World } from '../../index.js';
import { checkBoolean, checkNumber, FRACTION } from '../../internal.js';
import { gravityOn } from '../gravity.js';
import { COEFFICIENT } from '../limits.js';
import { beltVelocity } from '../surface.js';
import { Layout, Steering } from './layout.js';
import type { RaycastVehicleOptions } from './options.js';
import { WheelRay } from './rays.js';
import type { VehicleState } from './state.js';
import { Conditions, Tyre } from './tyre.js';
import { Wheel } from './wheel.js';

/** Sweeps over the wheels. What they leave unsolved stretches the rubber, and so is made up in the next step. */
const SWEEPS = 8;
/** A sleeping vehicle wakes when the ground under a wheel moves by this share of the travel. */
const DISTURBANCE = 0.02;

const _vector = /* @__PURE__ */ new Vector3();

/** All of a vehicle's wheels, and the forces that they put on the chassis and the ground. */
export class RunningGear {
  readonly layout: Layout;
  readonly wheels: readonly Wheel[];
  readonly steering: Steering;
  readonly conditions = new Conditions();
  private readonly chassis: Body;
  private readonly tyres: readonly Tyre[];
  private readonly ray: WheelRay;
  /** What the wheels' shares were worked out for. */
  private balanced: MassProperties | undefined;

  constructor(options: RaycastVehicleOptions, state: VehicleState) {
    const call = 'RaycastVehicle';
    const { chassis, wheels, rollingResistance = 0.015, rollInfluence = 0.5 } = options;
    const layout = (this.layout = new Layout(options));
    this.chassis = chassis;
    this.wheels = wheels.map(
      (each, index) => new Wheel(each, options, layout, state.wheels[index], `${call}: wheels[${index}]`),
    );
    const places = this.wheels.map(({ position }) => position.dot(layout.forward));
    const middle = (Math.min(...places) + Math.max(...places)) / 2;
    this.wheels.forEach((wheel, index) => {
      const isInFront = places[index] > middle + wheel.radius / 2;
      wheel.steers = checkBoolean(wheels[index].steers ?? isInFront, `${call}: wheels[${index}].steers`);
    });
    this.steering = new Steering(this.wheels, layout);
    this.conditions.rollingResistance = checkNumber(rollingResistance, COEFFICIENT, `${call}: rollingResistance`);
    this.conditions.rollInfluence = checkNumber(rollInfluence, FRACTION, `${call}: rollInfluence`);
    this.tyres = this.wheels.map((wheel) => new Tyre(wheel, this.conditions));
    this.ray = new WheelRay(chassis);
  }

  /** Whether every wheel is where it was, on ground that neither moves nor could. */
  isUndisturbed(world: World): boolean {
    const { wheels } = this;
    const up = this.chassis.directionToWorld(this.conditions.up.copy(this.layout.up));
    for (let index = 0; index < wheels.length; index++) {
      const { state, travel, radius } = wheels[index];
      const hit = this.ray.cast(world, wheels[index], up);
      if (hit?.body !== state.ground) return false;
      if (!hit) continue;
      if (hit.body.isDynamic || hit.body.pointVelocity(hit.point, _vector).add(beltVelocity(hit)).lengthSq() > 0)
        return false;
      if (Math.abs(travel + radius - hit.distance - state.compression) > DISTURBANCE * travel) return false;
    }
    return true;
  }

  /** Applies the wheels' forces for a step. The controls in `conditions` must have been set. */
  roll(world: World): void {
    const { tyres, chassis } = this;
    this.readChassis(world);
    for (const tyre of tyres) this.findGround(world, tyre);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const tyre of tyres) if (tyre.wheel.ground) tyre.solveStrut();
      for (const tyre of tyres) if (tyre.wheel.ground) tyre.solveGrip();
    }
    for (const tyre of tyres) {
      const { state } = tyre.wheel;
      if (state.ground) tyre.finish(chassis, state.ground);
      state.spinAngle += state.spinSpeed * world.timestep;
    }
  }

  private readChassis(world: World): void {
    const { chassis, conditions, layout } = this;
    const { massProperties } = chassis;
    if (massProperties && massProperties !== this.balanced) layout.balance(this.wheels, massProperties.centerOfMass);
    this.balanced = massProperties;
    conditions.timestep = world.timestep;
    conditions.mass = chassis.mass;
    conditions.gravity = gravityOn(chassis, world, _vector).length();
    conditions.motion.read(chassis).velocity.addScaledVector(_vector, world.timestep);
    chassis.directionToWorld(conditions.up.copy(layout.up));
    chassis.directionToWorld(conditions.left.copy(layout.left));
  }

  private findGround(world: World, tyre: Tyre): void {
    const { state, travel, radius } = tyre.wheel;
    const hit = this.ray.cast(world, tyre.wheel, this.conditions.up);
    const wasAirborne = !state.ground;
    state.ground = hit?.body;
    state.faceIndex = hit?.faceIndex;
    state.materialIndex = hit?.materialIndex;
    state.compression = hit ? travel + radius - hit.distance : -travel;
    if (!hit) {
      state.load = state.stretchAlong = state.stretchAcross = 0;
      state.isSkidding = false;
      if (this.conditions.brake > 0) state.spinSpeed = 0;
      return;
    }
    state.point.copy(hit.point);
    tyre.prepare(hit, wasAirborne);
  }
}
