// Jolt at its defaults, without damping, and with its gyroscopic force and seam fix on for the bodies that need them.
// Only its multithreaded build has SIMD; with no workers that runs on the calling thread.
import type Jolt from 'jolt-physics/wasm-multithread';
import loadJolt from 'jolt-physics/wasm-multithread';
import { length, scale, type Vector } from '../scenes/math.js';
import { CAST_RADIUS } from '../scenes/parts.js';
import type {
  Cast,
  Listener,
  Motor,
  Scene,
  SceneBody,
  SceneJoint,
  Shape,
  SimpleShape,
  Simulation,
} from '../scenes/scene.js';
import { prefabs } from './prefabs.js';
import { withCopyLoop } from './three.js';

export const J = await loadJolt();

const STATIC_LAYER = 0;
export const MOVING_LAYER = 1;
const SENSOR_LAYER = 2;
/** No body is in this layer. Casts are made as if from it, so that they pass through sensors. */
const CAST_LAYER = 3;

const read = (vector: Jolt.Vec3 | Jolt.RVec3): Vector => [vector.GetX(), vector.GetY(), vector.GetZ()];

/** Jolt's default rounding of corners, made smaller for small shapes. */
const convexRadius = (...sizes: number[]) => Math.min(0.05, ...sizes.map((size) => size / 10));

export function createInterface(): Jolt.JoltInterface {
  const pairs = new J.ObjectLayerPairFilterTable(4);
  const layers = new J.BroadPhaseLayerInterfaceTable(4, 3);
  for (const layer of [STATIC_LAYER, MOVING_LAYER, SENSOR_LAYER]) {
    pairs.EnableCollision(layer, MOVING_LAYER);
    if (layer !== SENSOR_LAYER) pairs.EnableCollision(layer, CAST_LAYER);
    layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  }
  const settings = new J.JoltSettings();
  settings.mMaxBodies = 65_536;
  settings.mMaxBodyPairs = 65_536;
  settings.mMaxContactConstraints = 18_000;
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 3, pairs, 4);
  return new J.JoltInterface(settings);
}

function simpleSettings(shape: SimpleShape): Jolt.ShapeSettings {
  switch (shape.kind) {
    case 'box':
      return new J.BoxShapeSettings(new J.Vec3(...scale(shape.size, 0.5)), convexRadius(...shape.size));
    case 'sphere':
      return new J.SphereShapeSettings(shape.radius);
    case 'capsule':
      return new J.CapsuleShapeSettings(shape.length / 2, shape.radius);
    case 'cylinder':
      return new J.CylinderShapeSettings(shape.height / 2, shape.radius, convexRadius(shape.radius, shape.height));
    case 'hull': {
      const hull = new J.ConvexHullShapeSettings();
      for (const point of shape.points) hull.mPoints.push_back(new J.Vec3(...point));
      return hull;
    }
    case 'mesh': {
      const { positions, indices } = shape;
      const vertices = new J.VertexList();
      const triangles = new J.IndexedTriangleList();
      for (let at = 0; at < positions.length; at += 3) {
        vertices.push_back(new J.Float3(positions[at], positions[at + 1], positions[at + 2]));
      }
      for (let at = 0; at < indices.length; at += 3) {
        triangles.push_back(new J.IndexedTriangle(indices[at], indices[at + 1], indices[at + 2], 0));
      }
      return new J.MeshShapeSettings(vertices, triangles, new J.PhysicsMaterialList());
    }
  }
}

function shapeSettings(shape: Shape, density: number): Jolt.ShapeSettings {
  if (shape.kind === 'compound') {
    const whole = new J.StaticCompoundShapeSettings();
    for (const part of shape.parts) {
      whole.AddShape(new J.Vec3(...part.offset), new J.Quat(0, 0, 0, 1), shapeSettings(part.shape, density), 0);
    }
    return whole;
  }
  const settings = simpleSettings(shape);
  if (settings instanceof J.ConvexShapeSettings) settings.mDensity = density;
  return settings;
}

const sharedShapes = new Map<Shape, { density: number; made: Jolt.Shape }>();

function shapeOf({ shape, density }: SceneBody): Jolt.Shape {
  const shared = sharedShapes.get(shape);
  if (shared?.density === density) return shared.made;
  const made = shapeSettings(shape, density).Create().Get();
  sharedShapes.set(shape, { density, made });
  return made;
}

const moves = ({ dynamic, kinematic }: SceneBody) => dynamic || kinematic;

function bodySettings(body: SceneBody, canSleep: boolean): Jolt.BodyCreationSettings {
  const settings = new J.BodyCreationSettings(
    shapeOf(body),
    new J.RVec3(...body.position),
    new J.Quat(...body.rotation),
    body.dynamic ? J.EMotionType_Dynamic : body.kinematic ? J.EMotionType_Kinematic : J.EMotionType_Static,
    moves(body) ? MOVING_LAYER : body.sensor ? SENSOR_LAYER : STATIC_LAYER,
  );
  settings.mIsSensor = body.sensor;
  settings.mFriction = body.friction;
  settings.mRestitution = body.restitution;
  settings.mLinearDamping = 0;
  settings.mAngularDamping = 0;
  settings.mAllowSleeping = canSleep;
  settings.mLinearVelocity = new J.Vec3(...body.velocity);
  settings.mAngularVelocity = new J.Vec3(...body.spin);
  settings.mApplyGyroscopicForce = length(body.spin) > 0;
  settings.mEnhancedInternalEdgeRemoval = body.skates;
  return settings;
}

function addBodies(system: Jolt.PhysicsSystem, scene: Scene): Jolt.Body[] {
  // Jolt keeps joined bodies from colliding through a group table.
  const joined = new Set(scene.joints.flatMap(({ a, b }) => [a, b]));
  const groups = new J.GroupFilterTable(joined.size > 0 ? scene.bodies.length : 1);
  for (const { a, b } of scene.joints) groups.DisableCollision(a, b);
  const all = system.GetBodyInterface();
  return scene.bodies.map((body, index) => {
    const settings = bodySettings(body, scene.sleep);
    if (joined.has(index)) settings.mCollisionGroup = new J.CollisionGroup(groups, 0, index);
    const made = all.CreateBody(settings);
    all.AddBody(made.GetID(), moves(body) ? J.EActivation_Activate : J.EActivation_DontActivate);
    J.destroy(settings);
    return made;
  });
}

function jointSettings({ anchor, limit }: SceneJoint): Jolt.TwoBodyConstraintSettings {
  const settings = limit ? new J.HingeConstraintSettings() : new J.PointConstraintSettings();
  settings.mPoint1 = settings.mPoint2 = new J.RVec3(...anchor);
  if (limit && settings instanceof J.HingeConstraintSettings) {
    settings.mHingeAxis1 = settings.mHingeAxis2 = new J.Vec3(0, 0, 1);
    settings.mLimitsMin = -limit;
    settings.mLimitsMax = limit;
  }
  return settings;
}

/** Switches a hinge's motor on, and returns the hinge. */
function drive(joint: Jolt.Constraint, { target, stiffness, damping }: Motor): Jolt.HingeConstraint {
  const hinge = J.castObject(joint, J.HingeConstraint);
  const spring = hinge.GetMotorSettings().mSpringSettings;
  spring.mMode = J.ESpringMode_StiffnessAndDamping;
  spring.mStiffness = stiffness;
  spring.mDamping = damping;
  hinge.SetMotorState(J.EMotorState_Position);
  hinge.SetTargetAngle(target);
  return hinge;
}

type Filters = [Jolt.BroadPhaseLayerFilter, Jolt.ObjectLayerFilter, Jolt.BodyFilter, Jolt.ShapeFilter];

function castFilters(jolt: Jolt.JoltInterface, scene: Scene): Filters {
  // Sensors have a tree of their own, so it is enough to leave that out.
  const trees = scene.bodies.some(({ sensor }) => sensor)
    ? new J.DefaultBroadPhaseLayerFilter(jolt.GetObjectVsBroadPhaseLayerFilter(), CAST_LAYER)
    : new J.BroadPhaseLayerFilter();
  return [trees, new J.ObjectLayerFilter(), new J.BodyFilter(), new J.ShapeFilter()];
}

function rayCaster(query: Jolt.NarrowPhaseQuery, filters: Filters): Cast {
  const ray = new J.RRayCast();
  const settings = new J.RayCastSettings();
  const nearest = new J.CastRayClosestHitCollisionCollector();
  return (origin, [x, y, z], reach) => {
    ray.mOrigin.Set(...origin);
    ray.mDirection.Set(x * reach, y * reach, z * reach);
    nearest.Reset();
    query.CastRay(ray, settings, nearest, ...filters);
    return nearest.HadHit() ? nearest.mHit.mFraction * reach : undefined;
  };
}

function sphereCaster(query: Jolt.NarrowPhaseQuery, filters: Filters): Cast {
  const ball = new J.SphereShape(CAST_RADIUS);
  ball.AddRef();
  const [unscaled, travel, from] = [new J.Vec3(1, 1, 1), new J.Vec3(), new J.RVec3()];
  const settings = new J.ShapeCastSettings();
  const nearest = new J.CastShapeClosestHitCollisionCollector();
  return (origin, [x, y, z], reach) => {
    from.Set(...origin);
    travel.Set(x * reach, y * reach, z * reach);
    // A cast works out its bounds when it is made, so it cannot be used again.
    const cast = new J.RShapeCast(ball, unscaled, J.RMat44.prototype.sTranslation(from), travel);
    nearest.Reset();
    query.CastShape(cast, settings, from, nearest, ...filters);
    J.destroy(cast);
    return nearest.HadHit() ? nearest.mHit.mFraction * reach : undefined;
  };
}

/** The index of each body's ID. An end may name a body that has been removed, so none is forgotten. */
type Indices = Map<number, number>;

function listen(system: Jolt.PhysicsSystem, scene: Scene, indices: Indices, listener: Listener): void {
  const indexOf = (id: Jolt.BodyID) => indices.get(id.GetIndexAndSequenceNumber())!;
  const contacts = new J.ContactListenerJS();
  // Jolt requires all four callbacks.
  contacts.OnContactValidate = () => J.ValidateResult_AcceptAllContactsForThisBodyPair;
  contacts.OnContactPersisted = () => undefined;
  contacts.OnContactAdded = (first, second, manifold) => {
    const [a, b] = [first, second].map((body) => indexOf(J.wrapPointer(body, J.Body).GetID()));
    if (scene.bodies[a].sensor || scene.bodies[b].sensor) listener.begin(a, b);
    else listener.begin(a, b, read(J.wrapPointer(manifold, J.ContactManifold).GetWorldSpaceContactPointOn1(0)));
  };
  contacts.OnContactRemoved = (address) => {
    const pair = J.wrapPointer(address, J.SubShapeIDPair);
    listener.end(indexOf(pair.GetBody1ID()), indexOf(pair.GetBody2ID()));
  };
  system.SetContactListener(contacts);
}

/** A system that holds the scene's bodies. */
export function assemble(scene: Scene) {
  const jolt = createInterface();
  const system = jolt.GetPhysicsSystem();
  system.SetGravity(new J.Vec3(0, -scene.gravity, 0));
  return { jolt, system, bodies: addBodies(system, scene) };
}

export default function build(scene: Scene): Simulation {
  const { jolt, system, bodies } = assemble(scene);
  const motors = scene.joints.map((joint) => {
    const made = jointSettings(joint).Create(bodies[joint.a], bodies[joint.b]);
    system.AddConstraint(made);
    return joint.motor && drive(made, joint.motor);
  });
  system.OptimizeBroadPhase();
  const indices: Indices = new Map(bodies.map((body, index) => [body.GetID().GetIndexAndSequenceNumber(), index]));
  if (scene.listener) listen(system, scene, indices, scene.listener);
  const all = system.GetBodyInterface();
  const filters = castFilters(jolt, scene);
  const prefabOf = prefabs(scene, (body) => bodySettings(body, scene.sleep));
  const scratch = new J.Vec3();
  return withCopyLoop(scene, {
    step: () => jolt.Step(1 / 60, 1),
    position: (body) => read(bodies[body].GetPosition()),
    rotation(body) {
      const rotation = bodies[body].GetRotation();
      return [rotation.GetX(), rotation.GetY(), rotation.GetZ(), rotation.GetW()];
    },
    velocity: (body) => read(bodies[body].GetLinearVelocity()),
    spin: (body) => read(bodies[body].GetAngularVelocity()),
    isAwake: (body) => bodies[body].IsActive(),
    castRay: rayCaster(system.GetNarrowPhaseQuery(), filters),
    castSphere: sphereCaster(system.GetNarrowPhaseQuery(), filters),
    setVelocity(body, velocity) {
      scratch.Set(...velocity);
      all.SetLinearVelocity(bodies[body].GetID(), scratch);
    },
    remove(body) {
      const id = bodies[body].GetID();
      all.RemoveBody(id);
      all.DestroyBody(id);
    },
    respawn(body, position) {
      const settings = prefabOf(body);
      settings.mPosition.Set(...position);
      bodies[body] = all.CreateBody(settings);
      const id = bodies[body].GetID();
      all.AddBody(id, J.EActivation_Activate);
      indices.set(id.GetIndexAndSequenceNumber(), body);
    },
    setMotorTarget: (joint, angle) => motors[joint]!.SetTargetAngle(angle),
  });
}
