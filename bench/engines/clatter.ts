// clatter, through its public API and at its default settings.
import {
  Body,
  BoxCollider,
  CapsuleCollider,
  type Collider,
  ConeTwistJoint,
  ConvexCollider,
  CylinderCollider,
  HingeJoint,
  type Joint,
  MeshCollider,
  type Solver,
  SphereCollider,
  World,
} from 'clatter';
import { Quaternion, Vector3 } from 'three';
import type { Vector } from '../scenes/math.js';
import { CAST_RADIUS, partsOf } from '../scenes/parts.js';
import type { Listener, Part, Scene, SceneBody, SceneJoint, SimpleShape, Simulation } from '../scenes/scene.js';
import { prefabs } from './prefabs.js';
import { geometryOf, instancesFor } from './three.js';

const vector = (values: Vector) => new Vector3(...values);

function colliderOf({ shape, offset }: Part<SimpleShape>, { friction, restitution, sensor }: SceneBody): Collider {
  const options = { offset: vector(offset), friction, restitution, sensor };
  switch (shape.kind) {
    case 'box':
      return new BoxCollider({ size: vector(shape.size), ...options });
    case 'sphere':
      return new SphereCollider({ radius: shape.radius, ...options });
    case 'capsule':
      return new CapsuleCollider({ radius: shape.radius, length: shape.length, ...options });
    case 'cylinder':
      return new CylinderCollider({ radius: shape.radius, height: shape.height, ...options });
    case 'hull':
      return new ConvexCollider({ points: shape.points.map(vector), ...options });
    case 'mesh':
      return new MeshCollider({ geometry: geometryOf(shape), ...options });
  }
}

const collidersOf = (body: SceneBody) => partsOf(body.shape).map((part) => colliderOf(part, body));

function jointOf({ a, b, anchor, limit, motor }: SceneJoint, bodies: Body[]): Joint {
  const axis = new Vector3(0, 0, 1);
  const common = { bodyA: bodies[a], bodyB: bodies[b], anchor: vector(anchor), axis, collideConnected: false };
  if (!limit) return new ConeTwistJoint(common);
  const drive = motor && { targetPosition: motor.target, stiffness: motor.stiffness, damping: motor.damping };
  return new HingeJoint({ ...common, limits: { lower: -limit, upper: limit }, motor: drive });
}

function listen(world: World, bodies: Body[], listener: Listener): void {
  bodies.forEach((body, index) => (body.userData = { index }));
  const indexOf = (body: Body) => body.userData.index as number;
  world.on('contactBegin', ({ bodyA, bodyB, contacts }) =>
    listener.begin(indexOf(bodyA), indexOf(bodyB), contacts[0].point.toArray()),
  );
  world.on('contactEnd', ({ bodyA, bodyB }) => listener.end(indexOf(bodyA), indexOf(bodyB)));
  world.on('sensorEnter', ({ sensorBody, body }) => listener.begin(indexOf(sensorBody), indexOf(body)));
  world.on('sensorExit', ({ sensorBody, body }) => listener.end(indexOf(sensorBody), indexOf(body)));
}

/** A world that holds the scene, and its bodies in the scene's order. */
export function assemble(scene: Scene, solver?: Solver) {
  const world = new World({ gravity: new Vector3(0, -scene.gravity, 0), solver });
  const instances = instancesFor(scene);
  let drawnCount = 0;
  const bodies = scene.bodies.map((body) => {
    const common = {
      position: vector(body.position),
      quaternion: new Quaternion(...body.rotation),
      colliders: collidersOf(body),
    };
    if (body.kinematic)
      return world.addBody(new Body({ ...common, type: 'kinematic', velocity: vector(body.velocity) }));
    if (!body.dynamic) return world.addBody(new Body({ ...common, type: 'static' }));
    const motion = { velocity: vector(body.velocity), angularVelocity: vector(body.spin), canSleep: scene.sleep };
    const instance = instances && { mesh: instances, index: drawnCount++ };
    return world.addBody(new Body({ ...common, ...motion, density: body.density, instance }));
  });
  const joints = scene.joints.map((joint) => world.addJoint(jointOf(joint, bodies)));
  if (scene.listener) listen(world, bodies, scene.listener);
  return { scene, world, bodies, joints, instances };
}

export function simulationOf({ scene, world, bodies, joints, instances }: ReturnType<typeof assemble>): Simulation {
  const from = new Vector3();
  const along = new Vector3();
  const ball = new SphereCollider({ radius: CAST_RADIUS });
  const prefabOf = prefabs(scene, (body) => ({
    colliders: collidersOf(body),
    quaternion: new Quaternion(...body.rotation),
    velocity: vector(body.velocity),
    angularVelocity: vector(body.spin),
    density: body.density,
    canSleep: scene.sleep,
    position: new Vector3(),
  }));
  return {
    instances,
    step() {
      world.fixedStep();
      if (instances) world.syncObjects(0.5);
    },
    position: (body) => bodies[body].position.toArray(),
    rotation: (body) => bodies[body].quaternion.toArray(),
    velocity: (body) => bodies[body].velocity.toArray(),
    spin: (body) => bodies[body].angularVelocity.toArray(),
    isAwake: (body) => !bodies[body].isSleeping,
    castRay: (origin, direction, maxDistance) =>
      world.castRay(from.fromArray(origin), along.fromArray(direction), { maxDistance })?.distance,
    castSphere: (origin, direction, maxDistance) =>
      world.castShape(ball, from.fromArray(origin), along.fromArray(direction), { maxDistance })?.distance,
    setVelocity(body, velocity) {
      bodies[body].velocity = along.fromArray(velocity);
    },
    remove: (body) => world.removeBody(bodies[body]),
    respawn(index, position) {
      const options = prefabOf(index);
      options.position.fromArray(position);
      bodies[index] = world.addBody(new Body(options));
      bodies[index].userData = { index };
    },
    setMotorTarget(joint, angle) {
      (joints[joint] as HingeJoint).motor!.targetPosition = angle;
    },
  };
}

export default function build(scene: Scene, solver?: Solver): Simulation {
  return simulationOf(assemble(scene, solver));
}
