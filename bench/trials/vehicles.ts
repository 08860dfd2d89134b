// 100 cars that circle on a mesh, each with an engine, gears, a limited-slip drive, slip tyres and anti-roll bars.
import { report } from '../isolate.js';
import { timeOf } from '../play.js';
import { times, type Vector } from '../scenes/math.js';
import { fixed, grid, sceneOf } from '../scenes/parts.js';

export interface VehiclesResult {
  /** Milliseconds for all the controls and the world's step. */
  mean: number;
  /** The mean speed that they made, in m/s. */
  speed: number;
  overturned: number;
}

interface Fleet {
  control(car: number, throttle: number, steering: number): void;
  step(): void;
  speed(car: number): number;
  /** The vertical part of its way up. */
  uprightness(car: number): number;
}

const [WARM_UP, STEPS, SIDE, PITCH, CELL, CRUISING_SPEED] = [300, 600, 10, 40, 2, 8];
const [MASS, RADIUS, WIDTH, TRAVEL, STEERING, TORQUE] = [1200, 0.35, 0.25, 0.2, 0.3, 300];
const HUBS = [1.3, -1.3].flatMap((z) => [0.85, -0.85].map((x): Vector => [x, -0.3, z]));
const SIZE: Vector = [1.8, 0.5, 4];
const [engine, wheels] = process.argv.slice(2);

const groundAt = (x: number, z: number) => 0.3 * Math.sin(x / 4) * Math.cos(z / 5);
const scene = sceneOf([fixed(grid(((SIDE + 1) * PITCH) / CELL, CELL, groundAt), [0, 0, 0])]);
const starts = times(SIDE * SIDE, (index): Vector => {
  const [x, z] = [index % SIDE, Math.floor(index / SIDE)].map((place) => (place - (SIDE - 1) / 2) * PITCH);
  return [x, groundAt(x, z) + 0.9, z];
});

const engines: Record<string, () => Promise<Fleet>> = {
  async clatter() {
    const [{ Body, BoxCollider }, { RaycastVehicle }] = [await import('clatter'), await import('clatter/game')];
    const { world } = (await import('../engines/clatter.js')).assemble(scene);
    const vector = ([x, y, z]: Vector) => ({ x, y, z });
    const cars = starts.map((start) => {
      const colliders = [new BoxCollider({ size: vector(SIZE) })];
      return world.use(
        new RaycastVehicle({
          chassis: new Body({ mass: MASS, position: vector(start), colliders }),
          wheels: HUBS.map((hub) => ({ position: vector(hub), driven: hub[2] > 0 })),
          wheelRadius: RADIUS,
          wheelWidth: wheels === 'rays' ? 0 : WIDTH,
          suspension: { travel: TRAVEL, frequency: 1.5, antiRoll: 0.5 },
          maxSteeringAngle: STEERING,
          tyre: {},
          limitedSlip: 0.3,
          engine: {
            torqueCurve: [
              [1000, 0.8 * TORQUE],
              [4000, TORQUE],
              [6000, 0.8 * TORQUE],
            ],
            gears: [2.66, 1.78, 1.3, 1, 0.74],
            finalDrive: 3.42,
          },
        }),
      );
    });
    return {
      control(car, throttle, steering) {
        cars[car].throttle = throttle;
        cars[car].steering = steering;
      },
      step: () => world.fixedStep(),
      speed: (car) => cars[car].chassis.velocity.length(),
      uprightness: (car) => 1 - 2 * (cars[car].chassis.quaternion.x ** 2 + cars[car].chassis.quaternion.z ** 2),
    };
  },

  // Its default curve, gears and differential are those given above.
  async jolt() {
    const { assemble, J, MOVING_LAYER } = await import('../engines/jolt.js');
    const { jolt, system } = assemble(scene);
    const shape = new J.BoxShape(new J.Vec3(SIZE[0] / 2, SIZE[1] / 2, SIZE[2] / 2));
    const cars = starts.map((start) => {
      const made = new J.BodyCreationSettings(
        shape,
        new J.RVec3(...start),
        new J.Quat(0, 0, 0, 1),
        J.EMotionType_Dynamic,
        MOVING_LAYER,
      );
      made.mOverrideMassProperties = J.EOverrideMassProperties_CalculateInertia;
      made.mMassPropertiesOverride.mMass = MASS;
      const body = system.GetBodyInterface().CreateBody(made);
      system.GetBodyInterface().AddBody(body.GetID(), J.EActivation_Activate);
      const settings = new J.VehicleConstraintSettings();
      for (const [x, y, z] of HUBS) {
        const wheel = new J.WheelSettingsWV();
        wheel.mPosition = new J.Vec3(x, y + TRAVEL, z);
        [wheel.mRadius, wheel.mWidth, wheel.mMaxSteerAngle] = [RADIUS, WIDTH, z > 0 ? STEERING : 0];
        [wheel.mSuspensionMinLength, wheel.mSuspensionMaxLength] = [0, 2 * TRAVEL];
        settings.mWheels.push_back(wheel);
      }
      for (const left of [0, 2]) {
        const bar = new J.VehicleAntiRollBar();
        [bar.mLeftWheel, bar.mRightWheel] = [left, left + 1];
        settings.mAntiRollBars.push_back(bar);
      }
      const [drivetrain, differential] = [
        new J.WheeledVehicleControllerSettings(),
        new J.VehicleDifferentialSettings(),
      ];
      [differential.mLeftWheel, differential.mRightWheel] = [0, 1];
      drivetrain.mDifferentials.push_back(differential);
      drivetrain.mEngine.mMaxTorque = TORQUE;
      settings.mController = drivetrain;
      const constraint = new J.VehicleConstraint(body, settings);
      constraint.SetVehicleCollisionTester(
        wheels === 'rays'
          ? new J.VehicleCollisionTesterRay(MOVING_LAYER)
          : new J.VehicleCollisionTesterCastCylinder(MOVING_LAYER),
      );
      system.AddConstraint(constraint);
      system.AddStepListener(new J.VehicleConstraintStepListener(constraint));
      return { body, controller: J.castObject(constraint.GetController(), J.WheeledVehicleController) };
    });
    system.OptimizeBroadPhase();
    return {
      control: (car, throttle, steering) => cars[car].controller.SetDriverInput(throttle, -steering, 0, 0),
      step: () => jolt.Step(1 / 60, 1),
      speed: (car) => cars[car].body.GetLinearVelocity().Length(),
      uprightness: (car) => cars[car].body.GetRotation().RotateAxisY().GetY(),
    };
  },
};

const fleet = await engines[engine]();
let [time, travel] = [0, 0];
for (let step = -WARM_UP; step < STEPS; step++) {
  const speeds = times(starts.length, (car) => fleet.speed(car));
  const taken = timeOf(() => {
    for (let car = 0; car < starts.length; car++) {
      const throttle = Math.min(Math.max(CRUISING_SPEED - speeds[car], 0.01), 1);
      fleet.control(car, throttle, 0.8 + 0.1 * Math.sin(step / 20 + car));
    }
    fleet.step();
  });
  if (step < 0) continue;
  time += taken;
  travel += speeds.reduce((sum, speed) => sum + speed);
}
report<VehiclesResult>({
  mean: time / STEPS,
  speed: travel / (starts.length * STEPS),
  overturned: starts.filter((_, car) => fleet.uprightness(car) < 0.5).length,
});
