// Timed scenes of hinges that have limits.
import { aboutZ, inverse, rotate, times, type Vector } from './math.js';
import { box, fixed, moving, sceneOf } from './parts.js';
import type { SceneBody, SceneJoint, Simulation, SpeedScene } from './scene.js';
import { everyBody, jointsHold } from './speed.js';

const PLANKS = 40;
/** Radians between one plank and the next. */
const BEND = 0.02;
/** Of the arc that a bridge starts on, which makes each plank's share of it half a metre. */
const RADIUS = 25;

const plank = box(0.46, 0.1, 2);
const crate = box(0.6);

/** A bridge whose lowest point is at y = 0, with a fixed plank at each end and ten crates on it. */
function addBridge(bodies: SceneBody[], joints: SceneJoint[], z: number): void {
  const angleAt = (slot: number) => (slot - (PLANKS + 1) / 2) * BEND;
  const onArc = (slot: number, above = 0): Vector => {
    const angle = angleAt(slot);
    return [(RADIUS - above) * Math.sin(angle), RADIUS - (RADIUS - above) * Math.cos(angle), z];
  };
  for (let slot = 0; slot <= PLANKS + 1; slot++) {
    const make = slot === 0 || slot > PLANKS ? fixed : moving;
    const b = bodies.push(make(plank, onArc(slot), { rotation: aboutZ(angleAt(slot)) })) - 1;
    if (slot > 0) joints.push({ a: b - 1, b, anchor: onArc(slot - 0.5), limit: 0.3 });
  }
  for (let slot = 7; slot < 35; slot += 3) {
    bodies.push(moving(crate, onArc(slot, 0.5), { rotation: aboutZ(angleAt(slot)), density: 500 }));
  }
}

const LINKS = 4;
/** A motor's target in each step of a swing of three seconds. */
const SWING = times(180, (step) => 0.4 * Math.sin((2 * Math.PI * step) / 180));

const targetOf = (joint: number, step: number) => SWING[(step + 7 * joint) % SWING.length];

/** How far a hinge's second body has turned from its first, if both started unturned. */
function angleOf(world: Simulation, { a, b }: SceneJoint): number {
  const [x, y] = rotate(inverse(world.rotation(a)), rotate(world.rotation(b), [1, 0, 0]));
  return Math.atan2(y, x);
}

/** 400 hanging arms of four stout links, too far apart to touch, with a motor in each hinge. */
function arms(isSteered: boolean): SpeedScene {
  const link = box(0.4, 0.5, 0.4);
  const bodies: SceneBody[] = [];
  const joints: SceneJoint[] = [];
  for (let arm = 0; arm < 400; arm++) {
    const at = (depth: number): Vector => [(arm % 10) * 5, -depth, Math.floor(arm / 10)];
    bodies.push(fixed(link, at(-0.25)));
    for (let n = 0; n < LINKS; n++) {
      const b = bodies.push(moving(link, at(0.5 * n + 0.25), { density: 200 })) - 1;
      const motor = { target: targetOf(joints.length, 0), stiffness: 10_000, damping: 300 };
      joints.push({ a: b - 1, b, anchor: at(0.5 * n), limit: 0.6, motor });
    }
  }
  let step = 0;
  const steer = (world: Simulation) => {
    step++;
    for (let joint = 0; joint < joints.length; joint++) world.setMotorTarget(joint, targetOf(joint, step));
  };
  const check: SpeedScene['check'] = (world, scene) => {
    // A spring sags under the arm's weight, and trails a target that moves.
    const worst = Math.max(...joints.map((joint, index) => Math.abs(angleOf(world, joint) - targetOf(index, step))));
    return worst < 0.15 ? jointsHold(0.05)(world, scene) : `a motor is ${worst.toFixed(2)} rad from its target`;
  };
  return { ...sceneOf(bodies, { joints }), afterStep: isSteered ? steer : undefined, warmUp: 60, steps: 200, check };
}

export const hingeScenes: Record<string, () => SpeedScene> = {
  /** 25 sagging bridges of 40 planks, each loaded with ten crates. */
  bridges() {
    const bodies: SceneBody[] = [];
    const joints: SceneJoint[] = [];
    for (let n = 0; n < 25; n++) addBridge(bodies, joints, 4 * n);
    const staysUp = everyBody(([, y]) => y > -1.5, 'fell');
    const check: SpeedScene['check'] = (world, scene) => jointsHold(0.05)(world, scene) ?? staysUp(world, scene);
    return { ...sceneOf(bodies, { joints }), warmUp: 60, steps: 200, check };
  },

  /** 1,600 motors, each given a new target in every step. */
  steered: () => arms(true),

  /** The same motors, holding their first targets. */
  held: () => arms(false),
};
