// Rapier's SIMD build at its defaults, with its fix for the inner edges of meshes switched on.
import Rapier from '@dimforge/rapier3d-simd-compat';
import { scale, type Vector } from '../scenes/math.js';
import { localAnchor, partsOf } from '../scenes/parts.js';
import type { Scene, SceneBody, SceneJoint, SimpleShape, Simulation } from '../scenes/scene.js';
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

function addBody(world: Rapier.World, body: SceneBody, canSleep: boolean): Rapier.RigidBody {
  const [x, y, z, w] = body.rotation;
  const made = world.createRigidBody(
    (body.dynamic ? RigidBodyDesc.dynamic() : RigidBodyDesc.fixed())
      .setTranslation(...body.position)
      .setRotation({ x, y, z, w })
      .setLinvel(...body.velocity)
      .setAngvel(write(body.spin))
      .setCanSleep(canSleep),
  );
  for (const { shape, offset } of partsOf(body.shape)) {
    const collider = colliderOf(shape)
      .setTranslation(...offset)
      .setDensity(body.density)
      .setFriction(body.friction)
      .setRestitution(body.restitution);
    world.createCollider(collider, made);
  }
  return made;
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
  const bodies = scene.bodies.map((body) => addBody(world, body, scene.sleep));
  const joints = scene.joints.map((joint) => addJoint(world, scene, joint, bodies));
  return { world, bodies, joints };
}

export default async function build(scene: Scene): Promise<Simulation> {
  const { world, bodies, joints } = await assemble(scene);
  return withCopyLoop(scene, {
    step: () => world.step(),
    position: (body) => read(bodies[body].translation()),
    rotation(body) {
      const { x, y, z, w } = bodies[body].rotation();
      return [x, y, z, w];
    },
    velocity: (body) => read(bodies[body].linvel()),
    spin: (body) => read(bodies[body].angvel()),
    castRay: (origin, direction, reach) =>
      world.castRayAndGetNormal(new Rapier.Ray(write(origin), write(direction)), reach, true)?.timeOfImpact,
    setMotorTarget(joint, angle) {
      const { stiffness, damping } = scene.joints[joint].motor!;
      (joints[joint] as Rapier.RevoluteImpulseJoint).configureMotorPosition(angle, stiffness, damping);
    },
  });
}
