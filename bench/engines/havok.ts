// Havok at its defaults, without damping, and with a speed limit that no scene reaches.
import loadHavok, {
  type HP_BodyId,
  type HP_ConstraintId,
  type HP_ShapeId,
  type HP_WorldId,
  type MassProperties,
} from '@babylonjs/havok';
import { add, scale, type Vector } from '../scenes/math.js';
import { CAST_RADIUS, localAnchor } from '../scenes/parts.js';
import type { Listener, Scene, SceneBody, SceneJoint, Shape, Simulation } from '../scenes/scene.js';
import { prefabs } from './prefabs.js';
import { drawnBodies, instancesFor } from './three.js';

/** Havok fetches its module, which Node cannot do for a file. */
function readModule(): ArrayBuffer {
  const url = new URL('HavokPhysics.wasm', import.meta.resolve('@babylonjs/havok'));
  return new Uint8Array(process.getBuiltinModule('fs').readFileSync(url)).buffer;
}

const H = await loadHavok(typeof process === 'object' ? { wasmBinary: readModule() } : {});

/** Copies an array into Havok's memory, and returns its address and its number of triples. */
function upload(array: Float32Array | Uint32Array): [address: number, triples: number] {
  const address = H._malloc(array.byteLength);
  H.HEAPU8.set(new Uint8Array(array.buffer), address);
  return [address, array.length / 3];
}

function createShape(shape: Shape, body: SceneBody): HP_ShapeId {
  switch (shape.kind) {
    case 'box':
      return H.HP_Shape_CreateBox([0, 0, 0], [0, 0, 0, 1], shape.size)[1];
    case 'sphere':
      return H.HP_Shape_CreateSphere([0, 0, 0], shape.radius)[1];
    case 'capsule':
      return H.HP_Shape_CreateCapsule([0, -shape.length / 2, 0], [0, shape.length / 2, 0], shape.radius)[1];
    case 'cylinder':
      return H.HP_Shape_CreateCylinder([0, -shape.height / 2, 0], [0, shape.height / 2, 0], shape.radius)[1];
    case 'hull':
      return H.HP_Shape_CreateConvexHull(...upload(new Float32Array(shape.points.flat())))[1];
    case 'mesh':
      return H.HP_Shape_CreateMesh(...upload(shape.positions), ...upload(shape.indices))[1];
    case 'compound': {
      const whole = H.HP_Shape_CreateContainer()[1];
      for (const part of shape.parts) {
        H.HP_Shape_AddChild(whole, shapeOf({ ...body, shape: part.shape }), [part.offset, [0, 0, 0, 1], [1, 1, 1]]);
      }
      return whole;
    }
  }
}

const sharedShapes = new Map<Shape, HP_ShapeId>();

function shapeOf(body: SceneBody): HP_ShapeId {
  const { shape, density, friction, restitution } = body;
  const made = sharedShapes.get(shape) ?? createShape(shape, body);
  sharedShapes.set(shape, made);
  const { GEOMETRIC_MEAN, MAXIMUM } = H.MaterialCombine;
  if (body.sensor) H.HP_Shape_SetTrigger(made, true);
  H.HP_Shape_SetDensity(made, density);
  H.HP_Shape_SetMaterial(made, [friction, friction, restitution, GEOMETRIC_MEAN, MAXIMUM]);
  return made;
}

interface Prefab {
  body: SceneBody;
  shape: HP_ShapeId;
  /** Only a dynamic body has one. */
  mass?: MassProperties;
}

function prepare(body: SceneBody): Prefab {
  const shape = shapeOf(body);
  return { body, shape, mass: body.dynamic ? H.HP_Shape_BuildMassProperties(shape)[1] : undefined };
}

/** Havok's enumerations are objects, though its types call them numbers. */
const bitOf = (event: unknown) => (event as { value: number }).value;
const STARTED = bitOf(H.EventType.COLLISION_STARTED);
/** The type of a trigger event that is an entry. */
const ENTERED = 8;
const CONTACT_EVENTS = STARTED | bitOf(H.EventType.COLLISION_FINISHED);

function addBody(world: HP_WorldId, scene: Scene, { body, shape, mass }: Prefab, position: Vector): HP_BodyId {
  const { DYNAMIC, KINEMATIC, STATIC } = H.MotionType;
  const made = H.HP_Body_Create()[1];
  H.HP_Body_SetShape(made, shape);
  H.HP_Body_SetMotionType(made, body.dynamic ? DYNAMIC : body.kinematic ? KINEMATIC : STATIC);
  H.HP_Body_SetQTransform(made, [position, body.rotation]);
  if (mass) H.HP_Body_SetMassProperties(made, mass);
  H.HP_World_AddBody(world, made, false);
  if (!body.dynamic && !body.kinematic) return made;
  H.HP_Body_SetLinearDamping(made, 0);
  H.HP_Body_SetAngularDamping(made, 0);
  H.HP_Body_SetLinearVelocity(made, body.velocity);
  H.HP_Body_SetAngularVelocity(made, body.spin);
  if (!scene.sleep) H.HP_Body_SetActivationControl(made, H.ActivationControl.ALWAYS_ACTIVE);
  if (scene.listener) H.HP_Body_SetEventMask(made, CONTACT_EVENTS);
  return made;
}

/** The index of each body, by the low half of its ID, which is how an event names it. */
type Indices = Map<number, number>;

const keyOf = ([id]: HP_BodyId) => Number(BigInt.asUintN(32, id));

/**
 * Reads the last step's events straight from Havok's memory, which spares converting them. An event's first word is its
 * type. Words 2 and 18 of a collision name its bodies and 10 to 12 are a point; a trigger's bodies are at 2 and 6.
 */
function reportEvents(world: HP_WorldId, indices: Indices, listener: Listener): void {
  const { HEAPU32: words, HEAPF32: floats } = H;
  const address = Number(world[0]);
  for (
    let event = H.HP_World_GetCollisionEvents(world)[1];
    event;
    event = H.HP_World_GetNextCollisionEvent(address, event)
  ) {
    const at = event >> 2;
    const [a, b] = [indices.get(words[at + 2])!, indices.get(words[at + 18])!];
    if (words[at] === STARTED) listener.begin(a, b, [floats[at + 10], floats[at + 11], floats[at + 12]]);
    else listener.end(a, b);
  }
  for (let event = H.HP_World_GetTriggerEvents(world)[1]; event; event = H.HP_World_GetNextTriggerEvent(world, event)) {
    const at = event >> 2;
    const [a, b] = [indices.get(words[at + 2])!, indices.get(words[at + 6])!];
    if (words[at] === ENTERED) listener.begin(a, b);
    else listener.end(a, b);
  }
}

function addJoint(scene: Scene, joint: SceneJoint, bodies: HP_BodyId[]): HP_ConstraintId {
  const { ConstraintAxis: Axis, ConstraintAxisLimitMode: Mode } = H;
  const made = H.HP_Constraint_Create()[1];
  H.HP_Constraint_SetParentBody(made, bodies[joint.a]);
  H.HP_Constraint_SetChildBody(made, bodies[joint.b]);
  H.HP_Constraint_SetAnchorInParent(made, localAnchor(scene, joint, joint.a), [0, 0, 1], [1, 0, 0]);
  H.HP_Constraint_SetAnchorInChild(made, localAnchor(scene, joint, joint.b), [0, 0, 1], [1, 0, 0]);
  for (const axis of [Axis.LINEAR_X, Axis.LINEAR_Y, Axis.LINEAR_Z])
    H.HP_Constraint_SetAxisMode(made, axis, Mode.LOCKED);
  if (joint.limit) {
    for (const axis of [Axis.ANGULAR_Y, Axis.ANGULAR_Z]) H.HP_Constraint_SetAxisMode(made, axis, Mode.LOCKED);
    H.HP_Constraint_SetAxisMode(made, Axis.ANGULAR_X, Mode.LIMITED);
    H.HP_Constraint_SetAxisMinLimit(made, Axis.ANGULAR_X, -joint.limit);
    H.HP_Constraint_SetAxisMaxLimit(made, Axis.ANGULAR_X, joint.limit);
  }
  if (joint.motor) {
    H.HP_Constraint_SetAxisMotorType(made, Axis.ANGULAR_X, H.ConstraintMotorType.SPRING_FORCE);
    H.HP_Constraint_SetAxisMotorStiffness(made, Axis.ANGULAR_X, joint.motor.stiffness);
    H.HP_Constraint_SetAxisMotorDamping(made, Axis.ANGULAR_X, joint.motor.damping);
    H.HP_Constraint_SetAxisMotorMaxForce(made, Axis.ANGULAR_X, 1e9);
    H.HP_Constraint_SetAxisMotorPositionTarget(made, Axis.ANGULAR_X, joint.motor.target);
  }
  H.HP_Constraint_SetCollisionsEnabled(made, 0);
  H.HP_Constraint_SetEnabled(made, 1);
  return made;
}

/** Havok keeps ready matrices in its own memory, and its users copy all but their last row straight out. */
function copyMatrices(world: HP_WorldId, offsets: number[], matrices: Float32Array): void {
  const base = H.HP_World_GetBodyBuffer(world)[1];
  const heap = H.HEAPF32;
  offsets.forEach((offset, instance) => {
    const from = (base + offset) >> 2;
    for (let at = 0; at < 15; at++) if ((at & 3) !== 3) matrices[instance * 16 + at] = heap[from + at];
  });
}

export default function build(scene: Scene): Simulation {
  const world = H.HP_World_Create()[1];
  H.HP_World_SetGravity(world, [0, -scene.gravity, 0]);
  H.HP_World_SetSpeedLimit(world, 400, 100);
  const bodies = scene.bodies.map((body) => addBody(world, scene, prepare(body), body.position));
  const joints = scene.joints.map((joint) => addJoint(scene, joint, bodies));
  const instances = instancesFor(scene);
  const offsets = drawnBodies(scene).map((body) => H.HP_Body_GetWorldTransformOffset(bodies[body])[1]);
  const hits = H.HP_QueryCollector_Create(1)[1];
  const ball = H.HP_Shape_CreateSphere([0, 0, 0], CAST_RADIUS)[1];
  const indices: Indices = new Map(bodies.map((body, index) => [keyOf(body), index]));
  const prefabOf = prefabs(scene, prepare);
  return {
    instances,
    step() {
      H.HP_World_Step(world, 1 / 60);
      if (scene.listener) reportEvents(world, indices, scene.listener);
      if (instances) copyMatrices(world, offsets, instances.instanceMatrix.array as Float32Array);
    },
    position: (body) => H.HP_Body_GetQTransform(bodies[body])[1][0],
    rotation: (body) => H.HP_Body_GetQTransform(bodies[body])[1][1],
    velocity: (body) => H.HP_Body_GetLinearVelocity(bodies[body])[1],
    spin: (body) => H.HP_Body_GetAngularVelocity(bodies[body])[1],
    isAwake: (body) => H.HP_Body_GetActivationState(bodies[body])[1] === H.ActivationState.ACTIVE,
    castRay(origin, direction, reach) {
      H.HP_World_CastRayWithCollector(world, hits, [
        origin,
        add(origin, scale(direction, reach)),
        [~0, ~0],
        false,
        [0n],
      ]);
      if (H.HP_QueryCollector_GetNumHits(hits)[1] === 0) return undefined;
      return H.HP_QueryCollector_GetCastRayResult(hits, 0)[1][0] * reach;
    },
    castSphere(origin, direction, reach) {
      const end = add(origin, scale(direction, reach));
      H.HP_World_ShapeCastWithCollector(world, hits, [ball, [0, 0, 0, 1], origin, end, false, [0n]]);
      if (H.HP_QueryCollector_GetNumHits(hits)[1] === 0) return undefined;
      return H.HP_QueryCollector_GetShapeCastResult(hits, 0)[1][0] * reach;
    },
    setVelocity: (body, velocity) => H.HP_Body_SetLinearVelocity(bodies[body], velocity),
    remove(body) {
      H.HP_World_RemoveBody(world, bodies[body]);
      H.HP_Body_Release(bodies[body]);
    },
    respawn(body, position) {
      bodies[body] = addBody(world, scene, prefabOf(body), position);
      indices.set(keyOf(bodies[body]), body);
    },
    setMotorTarget: (joint, angle) =>
      H.HP_Constraint_SetAxisMotorPositionTarget(joints[joint], H.ConstraintAxis.ANGULAR_X, angle),
  };
}
