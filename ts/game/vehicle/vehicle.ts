import { Vector3 } from 'three';
import { Body, PhysicsError, type Plugin, type World } from '../../index.js';
import {
  checkBoolean,
  checkNumber,
  checkOptions,
  FRACTION,
  HANDLE,
  isDropped,
  keepUnproxied,
  mustBe,
  NOT_NEGATIVE,
  pluginFormats,
  type PluginFormat,
} from '../../internal.js';
import { VehicleRecord } from '../../wasm/generated/clatter.js';
import { VehicleBatch } from './batch.js';
import { EITHER_WAY, FORCE, WHEEL_COUNT } from './limits.js';
import { checkPartNames, fixedOptionsOf, VEHICLE_OPTIONS, type RaycastVehicleOptions } from './options.js';
import { RunningGear } from './running-gear.js';
import { VehicleState } from './state.js';
import { readVehicle, resumeVehicle, writeVehicle } from './stored.js';
import type { VehicleWheel } from './wheel.js';

const _forward = /* @__PURE__ */ new Vector3();

/**
 * Makes a body drive, on wheels that are each a ray or a swept cylinder, a spring and a tyre.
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
  readonly #runningGear: RunningGear;
  readonly #rewindsWithWorld: boolean;

  static {
    const format: PluginFormat<RaycastVehicle> = {
      name: 'raycast-vehicle',
      owns: (plugin): plugin is RaycastVehicle => #runningGear in plugin,
      bodyOf: ({ chassis }) => chassis,
      write: (vehicle, world) => writeVehicle(vehicle.#runningGear, world),
      read(details, world, former) {
        const [stored, chassis] = readVehicle(details, world);
        const options = JSON.stringify(stored.options);
        const vehicle =
          former(chassis).find((other) => JSON.stringify(other.#runningGear.options) === options) ??
          new RaycastVehicle({ ...fixedOptionsOf(stored.options), chassis });
        resumeVehicle(vehicle.#runningGear, stored, world);
        return vehicle;
      },
    };
    pluginFormats.set(format.name, format);
  }

  constructor(options: RaycastVehicleOptions) {
    const call = 'RaycastVehicle';
    checkOptions(options, call, new.target === RaycastVehicle && VEHICLE_OPTIONS);
    const { chassis, wheels, rewindsWithWorld = false } = options;
    if (!(chassis instanceof Body && chassis.massProperties)) {
      throw new PhysicsError(mustBe(`${call}: chassis`, 'a dynamic Body', chassis));
    }
    if (!Array.isArray(wheels) || wheels.length === 0) {
      throw new PhysicsError(mustBe(`${call}: wheels`, 'an array of one or more', wheels));
    }
    checkNumber(wheels.length, WHEEL_COUNT, `${call}: wheels.length`);
    if (new.target === RaycastVehicle) checkPartNames(options);
    this.chassis = chassis;
    this.#runningGear = new RunningGear(options);
    this.#state = this.#runningGear.state;
    this.#rewindsWithWorld = checkBoolean(rewindsWithWorld, `${call}: rewindsWithWorld`);
    this.engineForce = options.engineForce ?? Math.min(5 * chassis.massProperties.mass, FORCE.max);
    this.brakeForce = options.brakeForce ?? Infinity;
    this.maxSpeed = options.maxSpeed ?? (options.engine ? Infinity : 50);
  }

  /** Its wheels, in the order that they were given. */
  get wheels(): readonly VehicleWheel[] {
    return this.#runningGear.wheels;
  }

  /** How fast it goes forward through the world, in m/s. It is negative in reverse. */
  get speed(): number {
    return this.chassis.directionToWorld(_forward.copy(this.#runningGear.layout.forward)).dot(this.chassis.velocity);
  }

  /** From -1, full reverse, to 1. */
  get throttle(): number {
    return this.#state.cells[VehicleRecord.Throttle];
  }
  set throttle(value: number) {
    this.#control(VehicleRecord.Throttle, checkNumber(value, EITHER_WAY, 'RaycastVehicle.throttle'));
  }

  /** From 0 to 1. It acts on every wheel and locks none, so the vehicle still steers. */
  get brake(): number {
    return this.#state.cells[VehicleRecord.Brake];
  }
  set brake(value: number) {
    this.#control(VehicleRecord.Brake, checkNumber(value, FRACTION, 'RaycastVehicle.brake'));
  }

  /** From -1, full right, to 1, full left. */
  get steering(): number {
    return this.#state.cells[VehicleRecord.Steering];
  }
  set steering(value: number) {
    this.#control(VehicleRecord.Steering, checkNumber(value, EITHER_WAY, 'RaycastVehicle.steering'));
  }

  /** Whether the wheels that do not steer are locked. */
  get handbrake(): boolean {
    return this.#state.cells[VehicleRecord.Handbrake] === 1;
  }
  set handbrake(value: boolean) {
    this.#control(VehicleRecord.Handbrake, Number(checkBoolean(value, 'RaycastVehicle.handbrake')));
  }

  /** The gear of its `engine`: -1 is reverse, 0 is neutral, and 1 is first. An automatic changes it by itself. */
  get gear(): number {
    return this.#runningGear.drivetrain.gear;
  }
  set gear(value: number) {
    this.#runningGear.drivetrain.select(value);
  }

  /** How fast its `engine` turns, or 0 if it has none. */
  get rpm(): number {
    return this.#runningGear.drivetrain.rpm;
  }

  /** What the driven wheels push with together at full throttle, in N, unless it has an `engine`. */
  get engineForce(): number {
    return this.#runningGear.drivetrain.engineForce;
  }
  set engineForce(value: number) {
    this.#runningGear.drivetrain.engineForce = checkNumber(value, FORCE, 'RaycastVehicle.engineForce');
  }

  /** What the brakes hold together, in N. */
  get brakeForce(): number {
    return this.#state.cells[VehicleRecord.BrakeForce];
  }
  set brakeForce(value: number) {
    this.#state.cells[VehicleRecord.BrakeForce] = checkNumber(value, NOT_NEGATIVE, 'RaycastVehicle.brakeForce');
  }

  /** The speed at which the engine stops pushing, in m/s. */
  get maxSpeed(): number {
    return this.#runningGear.drivetrain.maxSpeed;
  }
  set maxSpeed(value: number) {
    this.#runningGear.drivetrain.maxSpeed = checkNumber(value, NOT_NEGATIVE, 'RaycastVehicle.maxSpeed');
  }

  /** Copies what the world's own state leaves out: the controls and the wheels. Pass an old state to reuse it. */
  saveState(into: VehicleState = new VehicleState(this.wheels.length)): VehicleState {
    return this.#checkState(into, 'RaycastVehicle.saveState: into').copy(this.#state);
  }

  /** Goes back to a saved state. Restore the world to the same moment. */
  restoreState(state: VehicleState): void {
    this.#state.copy(this.#checkState(state, 'RaycastVehicle.restoreState: state'));
    this.#runningGear.show();
  }

  /** Adds the chassis, unless the world has it. `World.use` calls this. */
  install(world: World): void {
    world.addBody(this.chassis);
  }

  /** Has the step apply the wheels' forces, along with those of all the other vehicles. The world calls this. */
  applyForces(world: World): void {
    if (this.#runningGear.isActiveIn(world))
      this.chassis[HANDLE].simulation!.extension(VehicleBatch).enlist(this.#runningGear);
  }

  /** Does nothing. A subclass may override it, and the world calls it. */
  afterStep(world: World): void;
  afterStep(): void {}

  /** Saves its state with the world's, if it `rewindsWithWorld`. `World.saveState` calls this. */
  saveOwnState(_world: World, previous: VehicleState | undefined): VehicleState | undefined {
    return this.#rewindsWithWorld ? this.saveState(previous) : undefined;
  }

  /** Goes back to what `saveOwnState` gave, if that was anything. `World.restoreState` calls this. */
  restoreOwnState(_world: World, state: VehicleState | undefined): void {
    if (state) this.restoreState(state);
  }

  /** Wakes the chassis, which no longer has wheels to stand on. `World.removePlugin` calls this. */
  dispose(world: World): void;
  dispose(): void {
    if (!isDropped(this)) this.chassis.wakeUp();
  }

  #control(field: VehicleRecord, value: number): void {
    if (this.#state.cells[field] === value) return;
    this.#state.cells[field] = value;
    this.chassis.wakeUp();
  }

  #checkState(state: VehicleState, label: string): VehicleState {
    if (state instanceof VehicleState && state.bodies.length === this.wheels.length) return state;
    throw new PhysicsError(mustBe(label, 'the result of saveState on a vehicle with as many wheels', state));
  }
}

keepUnproxied(RaycastVehicle.prototype);
