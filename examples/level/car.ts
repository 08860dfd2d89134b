import { MassProperties, type Body, type Collider, type World } from 'clatter';
import { RaycastVehicle } from 'clatter/game';
import * as THREE from 'three';
import type { Input } from './input.js';
import { findAll } from './nodes.js';

const UP = new THREE.Vector3(0, 1, 0);
/** The hull's own centre is high enough for a crash or a sharp turn to roll the car. This is below the axles. */
const CENTRE_OF_MASS = new THREE.Vector3(0, -0.3, 0);
/** In full lock a second. */
const STEERING_RATE = 4;
/** The speed at which the steering lock is halved, in m/s, so that a tap on a key does not swerve. */
const HALF_LOCK_SPEED = 7;
/** For how many seconds the car lies on its side or roof, or spins its wheels, before it is recovered. */
const PATIENCE = 1.2;
/** How high above its last place an overturned car is set upright, in metres. */
const LIFT = 1;

const axis = new THREE.Vector3();

export class Car {
  readonly vehicle: RaycastVehicle;
  private timeStranded = 0;

  constructor(
    private readonly world: World,
    readonly body: Body,
  ) {
    const { mass, inertia } = body.massProperties!;
    body.setMassProperties(new MassProperties(mass, CENTRE_OF_MASS, inertia));
    this.vehicle = world.use(
      new RaycastVehicle({
        chassis: body,
        wheels: findAll(body.object!, 'wheel').map((object) => ({ object })),
        engineForce: 7 * mass,
        maxSpeed: 16,
        grip: 1.4,
        suspension: { travel: 0.2, dampingRatio: 0.7 },
        rewindsWithWorld: true,
      }),
    );
  }

  /** The angle about y from z to the way that it points. */
  get heading(): number {
    const { x, z } = this.body.directionToWorld(axis.set(0, 0, 1));
    return Math.atan2(x, z);
  }

  get isOverturned(): boolean {
    return this.body.directionToWorld(axis.copy(UP)).y < 0.5;
  }

  /** Whether it has been unable to drive for long enough to need `recover`. */
  get isStranded(): boolean {
    return this.timeStranded > PATIENCE;
  }

  /** The key against the car's motion brakes, and then reverses. */
  control({ ahead, left, jump }: Input, timestep: number): void {
    const { vehicle, body } = this;
    const isBraking = jump || ahead * vehicle.speed < -0.5;
    vehicle.throttle = isBraking ? 0 : ahead;
    vehicle.brake = isBraking ? 1 : ahead ? 0 : 0.15;
    const lock = 1 / (1 + Math.abs(vehicle.speed) / HALF_LOCK_SPEED);
    const turn = STEERING_RATE * timestep;
    vehicle.steering += THREE.MathUtils.clamp(left * lock - vehicle.steering, -turn, turn);

    // Against a wall, with all four wheels down, the driver can reverse. On an edge or a prop, that may not help.
    const isInTrouble = vehicle.throttle !== 0 || body.position.y < 0;
    const isBeached = isInTrouble && vehicle.wheels.some(({ ground }) => !ground || ground.isDynamic);
    const isHelpless = this.isOverturned ? body.velocity.length() < 3 : isBeached && body.velocity.length() < 0.5;
    this.timeStranded = isHelpless ? this.timeStranded + timestep : 0;
  }

  /** Sets it on its wheels where it is, or at `fallback` if that place lacks level ground or room. */
  recover(fallback: THREE.Vector3Like, fallbackHeading: number): void {
    const position = this.body.position.clone().addScaledVector(UP, LIFT);
    if (this.isOverturned && this.fitsAt(position)) this.place(position, this.heading);
    else this.place(fallback, fallbackHeading);
  }

  /** Puts it upright and at rest. */
  place(position: THREE.Vector3Like, heading: number): void {
    this.body.setPose(position, new THREE.Quaternion().setFromAxisAngle(UP, heading));
    this.body.velocity.set(0, 0, 0);
    this.body.angularVelocity.set(0, 0, 0);
    this.timeStranded = 0;
  }

  private fitsAt(position: THREE.Vector3): boolean {
    const quaternion = new THREE.Quaternion().setFromAxisAngle(UP, this.heading);
    const filter = ({ type }: Body) => type === 'static';
    const isBlocked = (shape: Collider) => this.world.overlap(shape, position, { quaternion, filter }).length > 0;
    if (this.body.colliders.some(isBlocked)) return false;
    return findAll(this.body.object!, 'wheel').every((wheel) => {
      const hub = wheel.position.clone().applyQuaternion(quaternion).add(position);
      const hit = this.world.castRay(hub, { x: 0, y: -1, z: 0 }, { maxDistance: LIFT + 2, filter });
      return hit !== undefined && hit.normal.y > 0.9;
    });
  }
}
