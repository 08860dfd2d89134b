import { Vector3 } from 'three';
import { Body, PhysicsError, type Plugin, type World } from '../../index.js';
import {
  checkBoolean,
  checkNumber,
  checkOptions,
  FRACTION,
  keepUnproxied,
  mustBe,
  NOT_NEGATIVE,
  type Range,
} from '../../internal.js';
import { isInReach } from '../limits.js';
import { checkWheelNames, VEHICLE_OPTIONS, type RaycastVehicleOptions } from './options.js';
import { RunningGear } from './running-gear.js';
import { VehicleState } from './state.js';
import type { VehicleWheel } from './wheel.js';

const EITHER_WAY: Range = { min: -1, max: 1 };
const STEERING_ANGLE: Range = { min: 0, max: Math.PI / 2 };
const FORCE: Range = { min: 0, max: 1e12 };

const _forward = /* @__PURE__ */ new Vector3();

/**
 * Makes a body drive, on wheels that are each a ray, a spring and a tyre.
 *
 * @example
 * const car = world.use(new RaycastVehicle({ chassis, wheels: tyres.map((object) => ({ object })) }));
 * car.throttle = 1;
 * car.steering = 0.5;
 */
export class RaycastVehicle implements Plugin {
  /** Its name as a plugin. */
  readonly name = 'raycast-vehicle';
  /** The body that it drives. */
  readonly chassis: Body;

  readonly #state: VehicleState;
  readonly #gear: RunningGear;
  readonly #drivenCount: number;
  readonly #maxSteeringAngle: number;
  readonly #rewindsWithWorld: boolean;
  #engineForce = 0;
  #brakeForce = 0;
  #maxSpeed = 0;

  constructor(options: RaycastVehicleOptions) {
    const call = 'RaycastVehicle';
    checkOptions(options, call, new.target === RaycastVehicle && VEHICLE_OPTIONS);
    const { chassis, wheels, maxSteeringAngle = 0.6, rewindsWithWorld = false } = options;
    if (!(chassis instanceof Body && chassis.massProperties)) {
      throw new PhysicsError(mustBe(`${call}: chassis`, 'a dynamic Body', chassis));
    }
    if (!Array.isArray(wheels) || wheels.length === 0) {
      throw new PhysicsError(mustBe(`${call}: wheels`, 'an array of one or more', wheels));
    }
    if (new.target === RaycastVehicle) checkWheelNames(options);
    this.chassis = chassis;
    this.#state = new VehicleState(wheels.length);
    this.#gear = new RunningGear(options, this.#state);
    this.#drivenCount = this.#gear.wheels.filter(({ driven }) => driven).length;
    this.#maxSteeringAngle = checkNumber(maxSteeringAngle, STEERING_ANGLE, `${call}: maxSteeringAngle`);
    this.#rewindsWithWorld = checkBoolean(rewindsWithWorld, `${call}: rewindsWithWorld`);
    this.engineForce = options.engineForce ?? 5 * chassis.massProperties.mass;
    this.brakeForce = options.brakeForce ?? Infinity;
    this.maxSpeed = options.maxSpeed ?? 50;
  }

  /** Its wheels, in the order that they were given. */
  get wheels(): readonly VehicleWheel[] {
    return this.#gear.wheels;
  }

  /** How fast it goes forward through the world, in m/s. It is negative in reverse. */
  get speed(): number {
    return this.chassis.directionToWorld(_forward.copy(this.#gear.layout.forward)).dot(this.chassis.velocity);
  }

  /** From -1, full reverse, to 1. */
  get throttle(): number {
    return this.#state.throttle;
  }
  set throttle(value: number) {
    this.#control('throttle', checkNumber(value, EITHER_WAY, 'RaycastVehicle.throttle'));
  }

  /** From 0 to 1. It acts on every wheel and locks none, so the vehicle still steers. */
  get brake(): number {
    return this.#state.brake;
  }
  set brake(value: number) {
    this.#control('brake', checkNumber(value, FRACTION, 'RaycastVehicle.brake'));
  }

  /** From -1, full right, to 1, full left. */
  get steering(): number {
    return this.#state.steering;
  }
  set steering(value: number) {
    this.#control('steering', checkNumber(value, EITHER_WAY, 'RaycastVehicle.steering'));
  }

  /** Whether the wheels that do not steer are locked. */
  get handbrake(): boolean {
    return this.#state.handbrake;
  }
  set handbrake(value: boolean) {
    this.#control('handbrake', checkBoolean(value, 'RaycastVehicle.handbrake'));
  }

  /** What the driven wheels push with together at full throttle, in N. */
  get engineForce(): number {
    return this.#engineForce;
  }
  set engineForce(value: number) {
    this.#engineForce = checkNumber(value, FORCE, 'RaycastVehicle.engineForce');
  }

  /** What the brakes hold together, in N. */
  get brakeForce(): number {
    return this.#brakeForce;
  }
  set brakeForce(value: number) {
    this.#brakeForce = checkNumber(value, NOT_NEGATIVE, 'RaycastVehicle.brakeForce');
  }

  /** The speed at which the engine stops pushing, in m/s. */
  get maxSpeed(): number {
    return this.#maxSpeed;
  }
  set maxSpeed(value: number) {
    this.#maxSpeed = checkNumber(value, NOT_NEGATIVE, 'RaycastVehicle.maxSpeed');
  }

  /** Copies what the world's own state leaves out: the controls and the wheels. Pass an old state to reuse it. */
  saveState(into: VehicleState = new VehicleState(this.wheels.length)): VehicleState {
    return this.#checkState(into, 'RaycastVehicle.saveState: into').copy(this.#state);
  }

  /** Goes back to a saved state. Restore the world to the same moment. */
  restoreState(state: VehicleState): void {
    this.#state.copy(this.#checkState(state, 'RaycastVehicle.restoreState: state'));
    this.#draw();
  }

  /** Adds the chassis, unless the world has it. `World.use` calls this. */
  install(world: World): void {
    world.addBody(this.chassis);
  }

  /** Applies the wheels' forces. The world calls this. */
  applyForces(world: World): void {
    const { chassis } = this;
    if (!this.#isActiveIn(world) || (chassis.isSleeping && this.#gear.isUndisturbed(world))) return;
    if (chassis.isSleeping) chassis.wakeUp();
    const { conditions, steering, wheels } = this.#gear;
    conditions.drive = this.#drive(world.timestep) / this.#drivenCount;
    conditions.brake = this.brake;
    conditions.brakeForce = this.#brakeForce / wheels.length;
    conditions.handbrake = this.handbrake;
    steering.turn(this.steering * this.#maxSteeringAngle);
    this.#gear.roll(world);
    this.#draw();
  }

  /** Puts a parked chassis to sleep, which its wheels' forces would keep awake. The world calls this. */
  afterStep(world: World): void {
    const { chassis } = this;
    const state = this.#state;
    if (!this.#isActiveIn(world) || chassis.isSleeping) return;
    const isStill = chassis.velocity.length() < world.sleepSpeed && chassis.angularVelocity.length() < world.sleepSpin;
    state.restTime = isStill && state.throttle === 0 && chassis.canSleep ? state.restTime + world.timestep : 0;
    if (state.restTime <= world.timeToSleep) return;
    state.restTime = 0;
    // Anything else that it touches or tows would wake it in the middle of a step, too late for the springs.
    const isAlone =
      chassis.contacts.length === 0 && !world.joints.some(({ bodyA, bodyB }) => chassis === bodyA || chassis === bodyB);
    if (isAlone && this.#gear.isUndisturbed(world)) chassis.sleep();
  }

  /** Saves its state with the world's, if it `rewindsWithWorld`. `World.saveState` calls this. */
  saveOwnState(_world: World, previous: VehicleState | undefined): VehicleState | undefined {
    return this.#rewindsWithWorld ? this.saveState(previous) : undefined;
  }

  /** Goes back to what `saveOwnState` gave, if that was anything. `World.restoreState` calls this. */
  restoreOwnState(_world: World, state: VehicleState | undefined): void {
    if (state) this.restoreState(state);
  }

  #isActiveIn(world: World): boolean {
    const { chassis } = this;
    return chassis.world === world && chassis.enabled && chassis.isDynamic && isInReach(chassis.position);
  }

  #control<Name extends 'throttle' | 'brake' | 'steering' | 'handbrake'>(name: Name, value: VehicleState[Name]): void {
    if (this.#state[name] === value) return;
    this.#state[name] = value;
    this.chassis.wakeUp();
  }

  /** The engine's force, which is no more than reaches the top speed. */
  #drive(timestep: number): number {
    const way = Math.sign(this.throttle);
    let fastest = 0;
    for (const { driven, ground, spinSpeed, radius } of this.#gear.wheels) {
      if (driven && ground) fastest = Math.max(fastest, way * spinSpeed * radius);
    }
    const needed = (Math.max(this.#maxSpeed - fastest, 0) * this.chassis.mass) / timestep;
    return way * Math.min(Math.abs(this.throttle) * this.#engineForce, needed);
  }

  #draw(): void {
    for (const wheel of this.#gear.wheels) wheel.drawing?.draw(wheel.position, wheel.state, this.#gear.layout);
  }

  #checkState(state: VehicleState, label: string): VehicleState {
    if (state instanceof VehicleState && state.wheels.length === this.wheels.length) return state;
    throw new PhysicsError(mustBe(label, 'the result of saveState on a vehicle with as many wheels', state));
  }
}

keepUnproxied(RaycastVehicle.prototype);
