import type { Bone, Object3D } from 'three';
import {
  Body,
  PhysicsError,
  shapeDistance,
  TargetJoint,
  type ConeTwistJoint,
  type Plugin,
  type World,
} from '../../index.js';
import {
  checkBoolean,
  checkNumber,
  checkOptions,
  FRACTION,
  keepUnproxied,
  mustBe,
  NOT_NEGATIVE,
} from '../../internal.js';
import { COEFFICIENT, FREQUENCY } from '../limits.js';
import { Blend, type RagdollAnimator } from './blend.js';
import { buildBodies, buildLinks } from './build.js';
import { planHumanoid } from './humanoid.js';
import { heftOf, type Link } from './link.js';
import { Momentum } from './momentum.js';
import {
  DRIVE_OPTIONS,
  HUMANOID_OPTIONS,
  SKINNED_OPTIONS,
  type HumanoidOptions,
  type RagdollDriveOptions,
  type SkinnedRagdollOptions,
} from './options.js';
import type { Plan } from './plan.js';
import { postureOf, type RagdollPosture } from './posture.js';
import { planSkeleton } from './skeleton.js';
import { Target } from './target.js';

/** The plans that `fromSkinnedMesh` hands to the constructor, by their options. */
const plans = /* @__PURE__ */ new WeakMap<object, Plan>();

/**
 * Bodies and joints that pose a skeleton. It is limp until it is driven.
 *
 * @example
 * const ragdoll = world.use(Ragdoll.fromSkinnedMesh(model, { mass: 70 }));
 */
export class Ragdoll implements Plugin {
  /** Its name as a plugin. */
  readonly name = 'ragdoll';
  /** Its parts, parents first. Each one's `object` is the bone that it poses. */
  readonly bodies: readonly Body[];
  /** One for each part but the first, which is that joint's `bodyB`. */
  readonly joints: readonly ConeTwistJoint[];

  readonly #plan: Plan;
  readonly #links: readonly Link[];
  readonly #target: Target;
  readonly #hold: TargetJoint;
  readonly #blend: Blend;
  readonly #momenta: readonly Momentum[];
  #holdsRoot = false;
  /** Whether it starts from the pose of its bones, as a model does, and a humanoid that has been animated. */
  #followsBones: boolean;

  /** A humanoid of eleven parts, standing with its arms at its sides. */
  constructor(options: HumanoidOptions = {}) {
    checkOptions(options, 'Ragdoll', new.target === Ragdoll && !plans.has(options) && HUMANOID_OPTIONS);
    this.#plan = plans.get(options) ?? planHumanoid(options);
    this.bodies = Object.freeze(buildBodies(this.#plan, options));
    this.#links = buildLinks(this.#plan, this.bodies, options);
    this.joints = Object.freeze(this.#links.map(({ joint }) => joint));
    this.#target = new Target(this.#plan, this.bodies);
    this.#hold = new TargetJoint({ body: this.bodies[0] });
    this.#blend = new Blend(bonesOf(this.#plan), this.bodies);
    this.#momenta = this.bodies.map((body) => new Momentum(body));
    this.#followsBones = this.#plan.meshes.length > 0;
  }

  /** A ragdoll for a SkinnedMesh, or for all of them under an object. Each part is the hull of its bone's skin. */
  static fromSkinnedMesh(model: Object3D, options: SkinnedRagdollOptions = {}): Ragdoll {
    const own = { ...checkOptions(options, 'Ragdoll.fromSkinnedMesh', SKINNED_OPTIONS) };
    plans.set(own, planSkeleton(model, own));
    return new Ragdoll(own);
  }

  /** The top of the bones that it poses. A humanoid's is in no scene until you add it to one. */
  get object(): Object3D {
    return this.#plan.root;
  }

  /** A copy of those bones, with their names, whose pose `drive` aims for. Give it to an `AnimationMixer`. */
  get target(): Object3D {
    return this.#target.root;
  }

  /** Whether `drive` is in force. */
  get isDriven(): boolean {
    return this.#hold.world !== undefined || this.joints.some(({ orientationDrive }) => orientationDrive);
  }

  /**
   * Its share in the pose that `animate` draws, from 0 to 1, where the rest is the animation's. It starts at 0, and
   * `World.use` makes it 1. Setting it ends a fade.
   */
  get weight(): number {
    return this.#blend.weight;
  }
  set weight(value: number) {
    this.#blend.fadeTo(checkNumber(value, FRACTION, 'Ragdoll.weight'), 0);
  }

  /** The part that poses a bone. @throws PhysicsError if there is none. */
  part(boneName: string): Body {
    if (typeof boneName !== 'string') throw new PhysicsError(mustBe('Ragdoll.part: boneName', 'a string', boneName));
    const body = this.bodies.find(({ object }) => object?.name === boneName);
    if (body) return body;
    const names = this.bodies.map(({ object }) => object?.name).join(', ');
    throw new PhysicsError(`Ragdoll.part: no part is named "${boneName}". Use one of: ${names}.`);
  }

  /** Turns every joint toward the pose of `target` from now on. Limits widen to take in each such pose. */
  drive(options: RagdollDriveOptions = {}): void {
    const call = 'Ragdoll.drive';
    const { frequency = 6, maxTorque = Infinity, holdRoot = true } = checkOptions(options, call, DRIVE_OPTIONS);
    checkNumber(frequency, FREQUENCY, `${call}: frequency`);
    checkNumber(maxTorque, NOT_NEGATIVE, `${call}: maxTorque`);
    this.#holdsRoot = checkBoolean(holdRoot, `${call}: holdRoot`);
    for (const link of this.#links) link.tense(2 * Math.PI * frequency, maxTorque);
    // The hold's frequency suits the first part alone, which has to carry all the rest.
    const [root] = this.bodies;
    const { mass, inertia } = heftOf(this.bodies);
    const alone = heftOf([root]);
    this.#hold.frequency = frequency * Math.sqrt(mass / alone.mass);
    this.#hold.turnFrequency = frequency * Math.sqrt(inertia / alone.inertia);
    this.#hold.dampingRatio = Math.sqrt(mass / alone.mass);
    this.#updateHold();
  }

  /** Goes limp. */
  relax(): void {
    for (const joint of this.joints) joint.orientationDrive = undefined;
    this.#holdsRoot = false;
    this.#updateHold();
  }

  /**
   * Call this in each frame after `World.update`, in place of the model's `mixer.update(dt)`. It runs the mixer, poses
   * `target` alike, and mixes the ragdoll's pose in by `weight`. `World.use` then gives the bodies the bones' velocities.
   */
  animate(mixer: RagdollAnimator, dt: number): void {
    if (typeof mixer?.update !== 'function') {
      throw new PhysicsError(mustBe('Ragdoll.animate: mixer', 'an AnimationMixer, or have an update method', mixer));
    }
    checkNumber(dt, COEFFICIENT, 'Ragdoll.animate: dt');
    this.#followsBones = true;
    this.#blend.animate(mixer, dt);
    this.#target.imitate();
    this.#blend.draw(dt);
    if (!this.bodies[0].world) for (const momentum of this.#momenta) momentum.watch(dt);
  }

  /** Eases `weight` to a value, over `duration` seconds of `animate`. */
  fadeTo(weight: number, duration: number): void {
    checkNumber(weight, FRACTION, 'Ragdoll.fadeTo: weight');
    this.#blend.fadeTo(weight, checkNumber(duration, COEFFICIENT, 'Ragdoll.fadeTo: duration'));
  }

  /** How and where it lies, for placing the model and choosing a clip to get up with. A new object. */
  getPosture(): RagdollPosture {
    return postureOf(this.bodies[0], this.#plan);
  }

  /** Adds its bodies and joints. A model's start from the pose that its bones are in now. `World.use` calls this. */
  install(world: World): void {
    const { bodies } = this;
    if (bodies.some((body) => body.world && body.world !== world)) {
      throw new PhysicsError('World.use: the ragdoll is in another world. Call removePlugin on that one first.');
    }
    // A rewind may have brought its bodies back already.
    const newcomers = bodies.filter((body) => !body.world);
    if (this.#followsBones) this.#takePoseOfBones(newcomers);
    addAll(world, newcomers);
    for (const joint of this.joints) world.addJoint(joint);
    bodies.forEach((body, index) => {
      for (const other of bodies.slice(0, index))
        if (overlap(body, other)) world.setCollisionsBetween(body, other, false);
    });
    // three.js measures a skinned mesh once, and would cull it by where it stood.
    for (const mesh of this.#plan.meshes) mesh.frustumCulled = false;
    this.#blend.takeOver();
    this.#updateHold();
  }

  /** Aims the muscles. The world calls this. */
  beforeStep(): void {
    if (!this.isDriven) return;
    const { parts } = this.#plan;
    const { turns, position } = this.#target;
    this.#target.read();
    for (let index = 1; index < parts.length; index++)
      this.#links[index - 1].aim(turns[parts[index].parent!], turns[index]);
    this.#hold.setTarget(position, turns[0]);
  }

  /** Goes limp, removes its bodies and joints, and leaves the bones as they lie. `World.removePlugin` calls this. */
  dispose(world: World): void {
    this.relax();
    for (const body of this.bodies) world.removeBody(body);
  }

  #takePoseOfBones(bodies: readonly Body[]): void {
    for (const body of bodies) {
      const { position, quaternion } = new Body({ type: 'static', object: body.object });
      body.setPose(position, quaternion);
      this.#momenta[this.bodies.indexOf(body)].handOver();
    }
    if (bodies.length === this.bodies.length) for (const link of this.#links) link.seat();
    for (const link of this.#links) link.fit();
    this.#target.catchUp();
  }

  #updateHold(): void {
    const { world } = this.bodies[0];
    if (this.#holdsRoot) world?.addJoint(this.#hold);
    else world?.removeJoint(this.#hold);
  }
}

keepUnproxied(Ragdoll.prototype);

/** All that an animation or a body may pose. A root that is no bone is the game's to place. */
function bonesOf({ root, parts }: Plan): Object3D[] {
  const bones = new Set(parts.map(({ bone }) => bone));
  root.traverse((object) => (object as Bone).isBone && bones.add(object));
  return [...bones];
}

/** Adds all the bodies, or none. */
function addAll(world: World, bodies: readonly Body[]): void {
  try {
    for (const body of bodies) world.addBody(body);
  } catch (error) {
    for (const body of bodies) world.removeBody(body);
    throw error;
  }
}

function overlap(...pair: [Body, Body]): boolean {
  const [a, b] = pair.map(({ colliders: [shape], position, quaternion }) => ({ shape, position, quaternion }));
  return shapeDistance(a, b).distance <= 0;
}
