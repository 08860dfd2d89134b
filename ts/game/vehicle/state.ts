import { Vector3 } from 'three';
import type { Body } from '../../index.js';

/** What a wheel carries from one step to the next. `VehicleWheel` describes the fields that it shows. */
export class WheelState {
  ground: Body | undefined = undefined;
  faceIndex: number | undefined = undefined;
  materialIndex: number | undefined = undefined;
  readonly point = new Vector3();
  compression = 0;
  load = 0;
  isSkidding = false;
  steeringAngle = 0;
  spinAngle = 0;
  spinSpeed = 0;
  /** How far the tyre is stretched along the way it rolls, in metres. */
  stretchAlong = 0;
  /** How far it is stretched along its axle, in metres. */
  stretchAcross = 0;
  /** The velocity that it takes the ground to have. */
  readonly groundVelocity = new Vector3();

  copy(source: WheelState): void {
    this.ground = source.ground;
    this.faceIndex = source.faceIndex;
    this.materialIndex = source.materialIndex;
    this.point.copy(source.point);
    this.compression = source.compression;
    this.load = source.load;
    this.isSkidding = source.isSkidding;
    this.steeringAngle = source.steeringAngle;
    this.spinAngle = source.spinAngle;
    this.spinSpeed = source.spinSpeed;
    this.stretchAlong = source.stretchAlong;
    this.stretchAcross = source.stretchAcross;
    this.groundVelocity.copy(source.groundVelocity);
  }
}

/** What a `RaycastVehicle` remembers outside its chassis. Only `restoreState` can read it. */
export class VehicleState {
  /** @internal */
  throttle = 0;
  /** @internal */
  brake = 0;
  /** @internal */
  steering = 0;
  /** @internal */
  handbrake = false;
  /** @internal How long it has stood still, in seconds. */
  restTime = 0;
  /** @internal */
  readonly wheels: readonly WheelState[];

  /** @internal */
  constructor(wheelCount: number) {
    this.wheels = Array.from({ length: wheelCount }, () => new WheelState());
  }

  /** @internal */
  copy(source: VehicleState): this {
    this.throttle = source.throttle;
    this.brake = source.brake;
    this.steering = source.steering;
    this.handbrake = source.handbrake;
    this.restTime = source.restTime;
    this.wheels.forEach((wheel, index) => wheel.copy(source.wheels[index]));
    return this;
  }
}
