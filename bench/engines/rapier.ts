// Rapier's SIMD build at its defaults, with its fix for the inner edges of meshes switched on.
import Rapier from '@dimforge/rapier3d-simd-compat';
import { add, rotate, scale, type Vector } from '../scenes/math.js';
import { CAST_RADIUS, localAnchor, partsOf } from '../scenes/parts.js';
import type { Listener, Scene, SceneBody, SceneJoint, SimpleShape, Simulation } from '../scenes/scene.js';
import { prefabs } from './prefabs.js';
import { withCopyLoop } from './three.js';

const { ColliderDesc, JointData, RigidBodyDesc } = Rapier;

const write = ([x, y, z]: Vector): Rapier.Vector => ({ x, y, z });
const read = ({ x, y, z }: Rapier.Vector): Vector => [x, y, z];

function colliderOf(shape: SimpleShape): Rapier.ColliderDesc {
  switch (shape.kind) {
    case 'box':
      return ColliderDesc.cuboid(...scale(shape.size, 0.5));
    case 'sphere':
      return ColliderDesc.ball(shape.radius);
    case 'capsule':
      return ColliderDesc.capsule(shape.length / 2, shape.radius);
    case 'cylinder':
      return ColliderDesc.cylinder(shape.height / 2, shape.radius);
    case 'hull':
      return ColliderDesc.convexHull(new Float32Array(shape.points.flat()))!;
    case 'mesh':
      return ColliderDesc.trimesh(shape.positions, shape.indices, Rapier.TriMeshFlags.FIX_INTERNAL_EDGES);
  }
}

interface Description {
  body: Rapier.RigidBodyDesc;
  colliders: Rapier.ColliderDesc[];
}

function describe(body: SceneBody, { sleep, listener }: Scene): Description {
  const { Dynamic, Fixed, KinematicVelocityBased } = Rapier.RigidBodyType;
  const [x, y, z, w] = body.rotation;
  const events = listener && body.dynamic ? Rapier.ActiveEvents.COLLISION_EVENTS : Rapier.ActiveEvents.NONE;
  return {
    body: new RigidBodyDesc(body.dynamic ? Dynamic : body.kinematic ? KinematicVelocityBased : Fixed)
      .setTranslation(...body.position)
      .setRotation({ x, y, z, w })
      .setLinvel(...body.velocity)
      .setAngvel(write(body.spin))
      .setCanSleep(sleep),
    colliders: partsOf(body.shape).map(({ shape, offset }) =>
      colliderOf(shape)
        .setTranslation(...offset)
        .setDensity(body.density)
        .setFriction(body.friction)
        .setRestitution(body.restitution)
        .setSensor(body.sensor)
        .setActiveEvents(events),
    ),
  };
}

/** The body index of each collider's handle. An end may name a collider that has been removed, so none is forgotten. */
type Owners = Map<Rapier.ColliderHandle, number>;

function addBody(
  world: Rapier.World,
  { body, colliders }: Description,
  index: number,
  owners: Owners,
): Rapier.RigidBody {
  const made = world.createRigidBody(body);
  for (const collider of colliders) owners.set(world.createCollider(collider, made).handle, index);
  return made;
}

/** A step that reports its events. They have no points, so those are looked up in the narrow phase. */
function reportingStep(world: Rapier.World, scene: Scene, owners: Owners, listener: Listener): () => void {
  const queue = new Rapier.EventQueue(true);
  const pointOf = (first: Rapier.ColliderHandle, second: Rapier.ColliderHandle) => {
    let point: Vector | undefined;
    const collider = world.getCollider(first);
    // The manifolds of a mesh seldom have solver contacts, whose points would be in world space already.
    world.contactPair(collider, world.getCollider(second), (manifold, isFlipped) => {
      if (point || manifold.numContacts() === 0) return;
      const local = isFlipped ? manifold.localContactPoint2(0) : manifold.localContactPoint1(0);
      const { x, y, z, w } = collider.rotation();
      point = add(read(collider.translation()), rotate([x, y, z, w], read(local!)));
    });
    return point;
  };
  const hear = (first: Rapier.ColliderHandle, second: Rapier.ColliderHandle, hasBegun: boolean) => {
    const [a, b] = [owners.get(first)!, owners.get(second)!];
    if (!hasBegun) listener.end(a, b);
    else listener.begin(a, b, scene.bodies[a].sensor || scene.bodies[b].sensor ? undefined : pointOf(first, second));
  };
  return () => {
    world.step(queue);
    queue.drainCollisionEvents(hear);
  };
}

function addJoint(
  world: Rapier.World,
  scene: Scene,
  joint: SceneJoint,
  bodies: Rapier.RigidBody[],
): Rapier.ImpulseJoint {
  const { limit, motor } = joint;
  const [inA, inB] = [joint.a, joint.b].map((body) => write(localAnchor(scene, joint, body)));
  const data = limit ? JointData.revolute(inA, inB, write([0, 0, 1])) : JointData.spherical(inA, inB);
  const made = world.createImpulseJoint(data, bodies[joint.a], bodies[joint.b], true);
  made.setContactsEnabled(false);
  const hinge = made as Rapier.RevoluteImpulseJoint;
  if (limit) hinge.setLimits(-limit, limit);
  if (motor) {
    hinge.configureMotorModel(Rapier.MotorModel.ForceBased);
    hinge.configureMotorPosition(motor.target, motor.stiffness, motor.damping);
  }
  return made;
}

/** A world that holds the scene, and its bodies in the scene's order. */
export async function assemble(scene: Scene) {
  await Rapier.init();
  const world = new Rapier.World(write([0, -scene.gravity, 0]));
  const owners: Owners = new Map();
  const bodies = scene.bodies.map((body, index) => addBody(world, describe(body, scene), index, owners));
  const joints = scene.joints.map((joint) => addJoint(world, scene, joint, bodies));
  return { world, bodies, joints, owners };
}

export default async function build(scene: Scene): Promise<Simulation> {
  const { world, bodies, joints, owners } = await assemble(scene);
  const prefabOf = prefabs(scene, (body) => describe(body, scene));
  const ball = new Rapier.Ball(CAST_RADIUS);
  const unturned = { x: 0, y: 0, z: 0, w: 1 };
  const filter = scene.bodies.some(({ sensor }) => sensor) ? Rapier.QueryFilterFlags.EXCLUDE_SENSORS : undefined;
  return withCopyLoop(scene, {
    step: scene.listener ? reportingStep(world, scene, owners, scene.listener) : () => world.step(),
    position: (body) => read(bodies[body].translation()),
    rotation(body) {
      const { x, y, z, w } = bodies[body].rotation();
      return [x, y, z, w];
    },
    velocity: (body) => read(bodies[body].linvel()),
    spin: (body) => read(bodies[body].angvel()),
    isAwake: (body) => !bodies[body].isSleeping(),
    castRay: (origin, direction, reach) =>
      world.castRayAndGetNormal(new Rapier.Ray(write(origin), write(direction)), reach, true, filter)?.timeOfImpact,
    castSphere: (origin, direction, reach) =>
      world.castShape(write(origin), unturned, write(direction), ball, 0, reach, true, filter)?.time_of_impact,
    setVelocity: (body, velocity) => bodies[body].setLinvel(write(velocity), true),
    remove: (body) => world.removeRigidBody(bodies[body]),
    respawn(body, position) {
      const description = prefabOf(body);
      description.body.setTranslation(...position);
      bodies[body] = addBody(world, description, body, owners);
    },
    setMotorTarget(joint, angle) {
      const { stiffness, damping } = scene.joints[joint].motor!;
      (joints[joint] as Rapier.RevoluteImpulseJoint).configureMotorPosition(angle, stiffness, damping);
    },
  });
}
