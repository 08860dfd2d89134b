// A busy world that is edited at random, for tests that compare one history with another.
import * as clatter from 'clatter';
import { TorusGeometry } from 'three';
import { Random } from './random-shapes.js';
import { addFloor, addStatic, makeWorld, vec } from './support.js';

const TYPES = ['dynamic', 'dynamic', 'dynamic', 'kinematic', 'static'];
const JOINTS = ['HingeJoint', 'SliderJoint', 'FixedJoint', 'ConeTwistJoint', 'WheelJoint', 'DistanceJoint'];
const EVENTS = ['jointBreak', 'contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit'] as const;

const nameOf = (thing) => thing?.userData.name ?? 'scenery';
const numbers = (...vectors) => vectors.flatMap((vector) => vector.toArray());

/** All that a user can read of a world. */
export function describeWorld(world) {
  return JSON.stringify({
    hash: world.stateHash(),
    clock: [world.stepCount, world.interpolationAlpha, world.substeps, numbers(world.gravity)],
    counts: { ...world.stats, time: 0, bytes: 0 },
    bodies: world.bodies.map((body) => [
      [nameOf(body), body.world === world, body.type, body.mass, body.enabled, body.isSleeping, body.locks],
      [body.linearDamping, body.behaviors.length, body.contacts.length],
      numbers(body.position, body.quaternion, body.velocity, body.angularVelocity, body.force, body.torque),
      numbers(body.previousPosition, body.previousQuaternion),
      body.colliders.map((collider) => [collider.shape, collider.friction, collider.sensor, collider.offset]),
    ]),
    joints: world.joints.map((joint) => [
      [nameOf(joint), joint.world === world, joint.broken, joint.breakForce, joint.force],
      [joint.motor, joint.length, joint.target, joint.suspension, joint.frameA],
    ]),
  });
}

export class Sandbox {
  world = makeWorld({ timeToSleep: 0.1, sleepSpeed: 0.3, sleepSpin: 0.5 });
  log = [];
  shared = new clatter.BoxCollider({ size: vec(0.5, 0.5, 0.5), userData: { isShared: true } });

  constructor(seed, listens = true) {
    const { world } = this;
    this.random = new Random(seed);
    addFloor(world);
    addStatic(world, new clatter.MeshCollider({ geometry: new TorusGeometry(1.5, 0.5, 5, 8).rotateX(1.5) }));
    for (let count = 0; count < 20; count++) this.addBody();
    if (listens) this.listen();
  }

  /** Goes on in another world, which has been loaded from the bytes of one like its own. */
  moveTo(world) {
    this.world = world;
    this.shared =
      world.bodies.flatMap(({ colliders }) => colliders).find(({ userData }) => userData.isShared) ?? this.shared;
    this.listen();
  }

  listen() {
    const { world } = this;
    for (const name of EVENTS) {
      world.on(name, (event) =>
        this.log.push([name, world.stepCount, ...['bodyA', 'bodyB', 'body', 'joint'].map((key) => nameOf(event[key]))]),
      );
    }
  }

  place = () => this.random.vector(2).add(vec(0, 2.2, 0));

  addBody() {
    const { random } = this;
    const colliders = [random.below(3) ? random.collider(0.6, { restitution: random.pick([0, 0.5]) }) : this.shared];
    if (random.below(4) === 0) colliders.push(random.collider(1, { sensor: random.below(2) === 0 }));
    const [type, position, userData] = [random.pick(TYPES), this.place(), { name: random.below(1e9) }];
    const velocity = random.vector(type === 'dynamic' ? random.pick([1, 1, 30]) : 0);
    this.world.addBody(new clatter.Body({ type, colliders, position, velocity, userData }));
  }

  edit() {
    const { random, world } = this;
    const [body, other] = [0, 1].map(() => random.pick(world.bodies.slice(2)));
    const joint = random.pick(world.joints);
    const ends = { bodyA: body, bodyB: other === body ? undefined : other, userData: { name: random.below(1e9) } };
    const strength = { breakForce: random.pick([Infinity, 5e3]), collideConnected: random.below(2) === 0 };
    const hinge = { anchor: body.position, length: 2, motor: { targetVelocity: 1, maxForce: 100 } };
    const push = { fixedUpdate: (pushed) => pushed.applyForce(vec(10, 0, 0)) };
    random.pick([
      () => this.addBody(),
      () => world.bodies.length > 10 && world.removeBody(body),
      () => (world.removeBody(body), world.addBody(body)),
      () => world.addJoint(new clatter[random.pick(JOINTS)]({ ...ends, ...strength, ...hinge })),
      () => world.addJoint(new clatter.TargetJoint({ body, maxForce: 1e3, userData: ends.userData })),
      () => world.removeJoint(joint),
      () => joint && (joint.breakForce = random.between(0, 1e4)),
      () => joint?.motor && (joint.motor.targetVelocity = random.between(-3, 3)),
      () => joint?.setTarget?.(this.place()),
      () => joint instanceof clatter.WheelJoint && (joint.suspension = { frequency: random.between(1, 5) }),
      () => body.setType(random.pick(TYPES)),
      () => (body.enabled = random.below(3) > 0),
      () => (body.locks = { linearX: random.below(2) === 0, angularY: random.below(2) === 0 }),
      () => (body.linearDamping = random.between(0, 2)),
      () => body.sleep(),
      () => body.setPose(this.place(), random.rotation()),
      () => body.position.copy(this.place()),
      () => body.velocity.copy(random.vector(random.pick([0, 3]))),
      () => body.applyForce(random.vector(1e3)),
      () => body.force.copy(random.vector(1e3)),
      () => (body.torque.y = random.between(-10, 10)),
      () => world.bodies.forEach((each) => each.clearForces()),
      () => body.isDynamic && body.setMass(random.between(10, 500)),
      () => body.addCollider(random.collider(0.5)),
      () => body.colliders.length > 1 && body.removeCollider(body.colliders[1]),
      () => (body.behaviors.length ? body.removeBehavior(body.behaviors[0]) : body.addBehavior(push)),
      () => body.colliders[0].offset.copy(random.vector(0.3)),
      () => (this.shared.friction = random.between(0, 1)),
      () => world.setCollisionsBetween(body, other, random.below(2) === 0),
      () => random.below(4) === 0 && (world.gravity.x = random.between(-1, 1)),
      () => (world.substeps = random.pick([3, 4])),
    ])();
  }

  /** Steps with up to `edits` edits before each, and calls `between` around every one. Returns the events. */
  play(seed, steps, edits = 3, between = () => {}) {
    this.random = new Random(seed);
    this.log = [];
    for (let step = 0; step < steps; step++) {
      for (let left = this.random.below(edits + 1); left > 0; left--) {
        this.edit();
        between();
      }
      this.world.fixedStep();
      between();
    }
    // A copy, as a later edit that removes a body logs events too.
    return [...this.log];
  }
}
