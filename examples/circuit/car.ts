// A rally car, and the keys that drive it.
import { Body, BoxCollider } from 'clatter';
import { RaycastVehicle } from 'clatter/game';
import * as THREE from 'three';
import { isHeld } from '../common/keys.js';
import { BLUE, CHALK } from '../common/palette.js';
import type { Stage } from '../common/stage.js';

const DARK = 0x252c36;
const WHEELBASE = 2.5;
const MOST_STEERING = 0.6;
/** A key steers for a turn of this many m/s², and a little more for the tyres' slip. */
const CORNERING = 17;
const SLIP_ALLOWANCE = 0.03;
/** The share of full steering that a key adds in a step. */
const STEERING_RATE = 0.09;

export function addCar(stage: Stage): RaycastVehicle {
  const object = stage.mesh(new THREE.BoxGeometry(1.6, 0.5, 3.6), BLUE);
  object.add(stage.mesh(new THREE.BoxGeometry(1.4, 0.45, 1.7), DARK, [0, 0.45, -0.2]));
  object.add(stage.mesh(new THREE.BoxGeometry(1.45, 0.08, 1.6), BLUE, [0, 0.7, -0.25]));
  object.add(stage.mesh(new THREE.BoxGeometry(1.7, 0.06, 0.4), CHALK, [0, 0.5, -1.65]));
  const wheels = [1, -1].flatMap((end) =>
    [1, -1].map((side) => {
      const tyre = new THREE.CylinderGeometry(0.38, 0.38, 0.3, 20).rotateZ(Math.PI / 2);
      const wheel = stage.mesh(tyre, DARK, [0.88 * side, -0.27, (end * WHEELBASE) / 2]);
      object.add(wheel.add(stage.mesh(new THREE.BoxGeometry(0.32, 0.12, 0.44), CHALK)));
      // More grip at the back makes it run wide at the limit, and not spin.
      return { object: wheel, grip: end > 0 ? 1.55 : 1.8 };
    }),
  );
  const colliders = [new BoxCollider({ size: new THREE.Vector3(1.6, 0.5, 3.6), friction: 0.1 })];
  return stage.world.use(
    new RaycastVehicle({
      chassis: new Body({ object, colliders, mass: 1100, angularDamping: 1 }),
      wheels,
      wheelWidth: 0.3,
      suspension: { travel: 0.2, frequency: 2, dampingRatio: 0.6, antiRoll: 0.5 },
      tyre: { slidingGrip: 0.9 },
      engine: {
        torqueCurve: [
          [1200, 240],
          [4500, 380],
          [7000, 300],
        ],
        gears: [3.2, 2.2, 1.6, 1.25, 1],
        finalDrive: 4.6,
        shiftTime: 0.12,
      },
      limitedSlip: 0.6,
      maxSteeringAngle: MOST_STEERING,
      downforce: 1.5,
      drag: 1.8,
    }),
  );
}

/** The key against the car's motion brakes, and then reverses. */
export function drive(car: RaycastVehicle): void {
  const ahead = Number(isHeld('KeyW', 'ArrowUp')) - Number(isHeld('KeyS', 'ArrowDown'));
  const left = Number(isHeld('KeyA', 'ArrowLeft')) - Number(isHeld('KeyD', 'ArrowRight'));
  const isBraking = ahead * car.speed < -0.5;
  car.throttle = isBraking ? 0 : ahead;
  car.brake = Number(isBraking);
  car.handbrake = isHeld('Space');
  // A key is all or nothing, so it steers less at speed, and the wheels turn into a slide as a real car's do.
  const reach = Math.min(((WHEELBASE * CORNERING) / car.speed ** 2 + SLIP_ALLOWANCE) / MOST_STEERING, 1);
  const slide = car.speed > 3 ? car.wheels[2].slipAngle : 0;
  const caster = (slide - THREE.MathUtils.clamp(slide, -0.1, 0.1)) / MOST_STEERING;
  const wanted = THREE.MathUtils.clamp(left * reach + caster, -1, 1);
  const rate = STEERING_RATE * Math.max(reach, Math.abs(caster), Math.abs(car.steering));
  car.steering += THREE.MathUtils.clamp(wanted - car.steering, -rate, rate);
}
