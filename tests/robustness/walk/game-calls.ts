import { COLUMN, rig } from '../../game/rigs.js';
import { vec } from '../../api/support.js';
import { setters, someOf, type Arguments, type Values } from './values.js';

const ENGINE = {
  engineForce: (v) => v.number(0, 1e4),
  brakeForce: (v) => v.number(0, 1e4),
  maxSpeed: (v) => v.number(0, 50),
};

const WATER = {
  waterHeight: (v) => v.pick(v.number(-1, 3), () => (v.interrupt(), 1)),
  density: (v) => v.number(100, 2000),
  drag: (v) => v.number(0, 5),
};

const groups = (v: Values) => ({ collisionGroups: v.bits(), collidesWith: v.bits() });
const suspension = (v: Values) => v.some({ travel: 0.3, frequency: 2, dampingRatio: 0.7, antiRoll: 1 }, 0.5);

function wheel(v: Values) {
  const own = {
    radius: 0.5,
    width: 0.2,
    inertia: 1,
    steers: v.flip(),
    driven: v.flip(),
    grip: 2,
    suspension: suspension(v),
  };
  return { position: v.vector(1).setY(-0.7), ...v.some(own), ...v.some({ object: v.any('Object3D') }, 0.05) };
}

function ragdoll(v: Values, bone: string) {
  const cone = { swingLimit: v.number(0, 2), twistLimits: { lower: -0.2, upper: 0.4 } };
  const limits = { [bone]: { ...cone, axis: v.vector(1) } };
  return v.some({ mass: v.number(10, 100), friction: 0.3, limits, ...cone, ...groups(v) });
}

export const GAME_CALLS: Record<string, Arguments> = {
  'new CharacterController': (v) => {
    const build = { height: 2, radius: 0.4, crouchHeight: 1, stepHeight: 0.4, maxSlope: 1, mass: 60, pushForce: 900 };
    const rest = {
      object: v.any('Object3D'),
      up: v.vector(1),
      filter: v.filter(),
      rewindsWithWorld: true,
      ...groups(v),
    };
    return [{ position: v.vector().setY(v.pick(-2, 0)), ...v.some({ ...build, ...rest }) }];
  },
  'CharacterController.walk': (v) => [v.vector(5)],
  'CharacterController.jump': (v) => [v.number(0, 9)],
  'CharacterController.launch': (v) => [v.vector(9)],
  'CharacterController.applyImpulse': (v) => [v.vector(500)],
  'CharacterController.velocity=': (v) => [v.vector(9)],
  'CharacterController.up=': (v) => [v.vector(1).setY(v.pick(3, 3, -1))],
  'CharacterController.filter=': (v) => [v.maybe(v.filter())],
  'CharacterController.crouch': (v) => [v.flip()],
  'CharacterController.teleport': (v) => [v.vector()],
  'CharacterController.saveState': (v) => [v.maybe(v.any('CharacterState'))],
  'CharacterController.restoreState': (v) => [v.any('CharacterState')],

  'new RaycastVehicle': (v) => {
    const handling = {
      grip: 1.5,
      maxSteeringAngle: 0.4,
      rollingResistance: 0.1,
      rollInfluence: 1,
    };
    const rest = v.some({ ...handling, suspension: suspension(v), forward: vec(1), up: vec(0, 1, 0.1) });
    const tyre = v.some({
      peakSlipAngle: v.number(0.05, 0.3),
      peakSlipRatio: 0.1,
      slidingGrip: 0.5,
      loadSensitivity: 0.3,
    });
    const gearbox = v.some({
      reverse: 3,
      finalDrive: v.number(1, 5),
      automatic: v.flip(),
      shiftTime: 0.1,
      braking: 0.3,
    });
    const engine = {
      torqueCurve: [
        [1000, v.number(0, 300)],
        [5000, 100],
      ],
      gears: [3, 2, 1],
      ...gearbox,
    };
    const parts = v.some({ tyre, engine, wheelWidth: v.number(0, 1), limitedSlip: 0.5, downforce: 2, drag: 1 }, 0.3);
    Object.assign(rest, parts, v.some({ tracks: v.some({ turnRate: 2 }), balance: v.some({ maxLean: 0.5 }) }, 0.15));
    const wheels = v.list(v.pick(1, 4, 4), () => wheel(v));
    return [
      {
        chassis: v.body(),
        wheels,
        wheelRadius: v.number(0.3, 2),
        rewindsWithWorld: v.maybe(true),
        ...rest,
        ...someOf(v, ENGINE),
      },
    ];
  },
  ...setters('RaycastVehicle', {
    ...ENGINE,
    throttle: (v) => v.number(-1, 1),
    brake: (v) => v.number(0, 1),
    steering: (v) => v.number(-1, 1),
    handbrake: (v) => v.flip(),
    gear: (v) => v.pick(-1, 0, 1, 2),
  }),
  'RaycastVehicle.saveState': (v) => [v.maybe(v.any('VehicleState'))],
  'RaycastVehicle.restoreState': (v) => [v.any('VehicleState')],

  'new Ragdoll': (v) => [
    { position: v.vector(), ...v.some({ height: 1.5, quaternion: v.rotation() }), ...ragdoll(v, 'head') },
  ],
  'Ragdoll.fromSkinnedMesh': (v) => [
    v.flip() ? v.stock.add(rig(COLUMN).armature) : v.any('Object3D'),
    { ...ragdoll(v, 'upper'), ...v.some({ bones: ['lower', 'upper'] }) },
  ],
  'Ragdoll.part': (v) => [v.pick('head', 'upper')],
  'Ragdoll.drive': (v) => [v.some({ frequency: v.number(1, 9), maxTorque: 100, holdRoot: v.flip() }, 0.5)],
  'Ragdoll.relax': () => [],
  'Ragdoll.animate': (v) => [{ update: v.callback() }, v.number(0, 0.1)],
  'Ragdoll.weight=': (v) => [v.number(0, 1)],
  'Ragdoll.fadeTo': (v) => [v.number(0, 1), v.number(0, 0.2)],
  'Ragdoll.getPosture': () => [],

  'new Buoyancy': (v) => [{ ...someOf(v, WATER, 0.6), ...v.some({ current: v.vector(), byColliders: true }) }],
  ...setters('Buoyancy', WATER),
};
