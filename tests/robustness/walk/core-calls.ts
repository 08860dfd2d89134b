// Worlds, bodies, colliders and mass.
import { Box3, Matrix3 } from 'three';
import { setters, someOf, type Arguments, type Values } from './values.js';

export const EVENTS = ['contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit', 'jointBreak'] as const;

const WORLD = {
  gravity: (v) => v.vector(3).setY(-10),
  substeps: (v) => v.pick(1, 2, 4, 8),
  maxSubsteps: (v) => v.pick(1, 16, 64),
  restitutionThreshold: (v) => v.pick(undefined, 0, 1),
  maxStepsPerFrame: (v) => v.pick(1, 4),
  sleepSpeed: (v) => v.number(0, 1),
  sleepSpin: (v) => v.number(0, 1),
  timeToSleep: (v) => v.number(0, 0.2),
};

const BODY = {
  position: (v) => v.vector(),
  quaternion: (v) => v.rotation(),
  velocity: (v) => v.vector(9),
  angularVelocity: (v) => v.vector(9),
  linearDamping: (v) => v.number(0, 2),
  angularDamping: (v) => v.number(0, 2),
  gravity: (v) => v.pick(null, v.vector(9)),
  gravityScale: (v) => v.number(-1, 2),
  canSleep: (v) => v.flip(),
  sleepSpeed: (v) => v.pick(null, 5),
  enabled: (v) => v.chance(0.7),
  locks: (v) => v.some({ linearX: true, linearY: true, linearZ: true, angularX: true, angularY: true, angularZ: true }),
};

const combineMode = (v: Values) => v.pick(undefined, 'average', 'min', 'max', 'multiply');

const COLLIDER = {
  offset: (v) => v.vector(1),
  rotation: (v) => v.rotation(),
  friction: (v) => v.number(0, 2),
  frictionCombine: combineMode,
  restitution: (v) => v.number(0, 1),
  restitutionCombine: combineMode,
  rollingResistance: (v) => v.number(0, 1),
  collisionGroups: (v) => v.bits(),
  collidesWith: (v) => v.bits(),
  groupIndex: (v) => v.pick(-1, 0, 1),
  explosionScale: (v) => v.number(-1, 2),
  sensor: (v) => v.flip(),
  surfaceVelocity: (v) => v.vector(),
  oneWay: (v) => v.vector(1),
  userData: () => ({}),
};

const heft = (v: Values) => v.some({ mass: v.number(0.1, 100), density: v.number(10, 5000) });
const geometry = (v: Values) => v.any(v.pick('BufferGeometry', 'Object3D'));
const collider = (v: Values, shape: object) => [{ ...shape, ...someOf(v, COLLIDER, 0.15) }];
const round = (v: Values) => ({ radius: v.number(0.1, 1), height: v.number(0.1, 2) });
const materials = (v: Values) =>
  v.list(v.pick(1, 2, 6), () => v.maybe(v.some({ friction: v.number(0, 2), restitution: 0.5, userData: {} }, 0.6)));
const heights = (v: Values, rows: number, columns: number) =>
  v.list(rows, () => v.list(columns, () => (v.chance(0.1) ? null : v.number(-1, 1))));
const solid = (v: Values) => [v.number(0.1, 1), v.number(0.1, 2), v.number(1, 50), v.vector(1)];

function bodyOptions(v: Values) {
  const extras = { massProperties: v.any('MassProperties'), voxels: v.any('Voxels'), movesObject: false, userData: {} };
  return { type: v.type(), position: v.vector(), ...someOf(v, BODY, 0.2), ...heft(v), ...v.some(extras, 0.15) };
}

function meshOptions(v: Values, more?: unknown) {
  const fitted = v.pick('box', 'sphere', 'capsule', 'cylinder', 'cone', 'convex', 'mesh', v.any('Collider'), more);
  const weighing = { shape: 'voxels', cellSize: v.number(0.3, 1), weldTolerance: 1e-4, allowOpenMesh: true };
  const material = typeof fitted === 'string' ? v.some({ friction: 1, restitution: 0.5, sensor: true }, 0.1) : {};
  const surfaces = fitted === 'mesh' ? v.some({ materials: materials(v) }) : {};
  return { ...bodyOptions(v), collider: fitted, ...v.some(weighing), ...material, ...surfaces };
}

function hooks(v: Values, kind: string, needed: object, names: string[]) {
  const optional = v.some(Object.fromEntries(names.map((name) => [name, v.callback()])), 0.6);
  const own = { ...needed, ...optional };
  // One that is in stock is never spoiled.
  return v.flip() ? v.stock.add(own, kind) : own;
}

const anyPlugin = (v: Values) =>
  v.any(v.pick('Plugin', 'CharacterController', 'RaycastVehicle', 'Ragdoll', 'ScenePhysics', 'Deformable'));

export const CORE_CALLS: Record<string, Arguments> = {
  'new World': (v) => [{ solver: v.pick('soft-step', 'xpbd'), timestep: v.pick(1 / 60, 1 / 30), ...someOf(v, WORLD) }],
  ...setters('World', WORLD),
  'World.addBody': (v) => (v.flip() ? [v.any('Body')] : [v.any('Object3D'), meshOptions(v)]),
  'World.addInstances': (v) => [v.any('InstancedMesh'), meshOptions(v, () => (v.interrupt(), v.any('Collider')))],
  'World.removeBody': (v) => [v.body()],
  'World.addJoint': (v) => [v.any('Joint')],
  'World.removeJoint': (v) => [v.any('Joint')],
  'World.on': (v) => [v.pick(...EVENTS), v.stock.add(v.callback(), 'Listener')],
  'World.off': (v) => [v.pick(...EVENTS), v.any('Listener')],
  'World.inSensor': (v) => [v.any('Collider'), v.maybe(v.body())],
  'World.getBody': (v, world) => [v.body(world).id],
  'World.bodyOf': (v) => [v.any('Object3D'), v.maybe(1)],
  'World.setCollisionsBetween': (v, world) => [v.body(world), v.body(world), v.flip()],
  'World.use': (v) => [
    v.flip()
      ? anyPlugin(v)
      : hooks(v, 'Plugin', { name: 'own' }, ['install', 'beforeStep', 'applyForces', 'afterStep', 'dispose']),
  ],
  'World.removePlugin': (v) => [anyPlugin(v)],
  'World.fixedStep': () => [],
  'World.step': (v) => [v.number(0, 0.06)],
  'World.update': (v) => [v.number(0, 0.06)],
  'World.syncObjects': (v) => [v.maybe(v.number(0, 1))],
  'World.saveState': (v) => [v.maybe(v.any('WorldState'))],
  'World.restoreState': (v) => [v.any('WorldState')],
  'World.toBytes': (v) => [v.some({ exact: v.flip(), shared: v.list(2, () => v.any('Collider')) })],
  'World.fromBytes': (v) => [v.any('Uint8Array'), v.some({ shared: v.stock.all('Collider') }, 0.7)],
  'World.loadBytes': (v) => [v.any('Uint8Array'), v.some({ shared: v.stock.all('Collider') }, 0.7)],
  'World.stateHash': () => [],
  'World.debugRender': () => [],
  'World.dispose': () => [],

  'new Body': (v) => {
    const drawn = { object: v.any('Object3D'), instance: { mesh: v.any('InstancedMesh'), index: v.pick(0, 1, 2) } };
    return [{ ...bodyOptions(v), colliders: v.list(v.pick(1, 1, 2), () => v.any('Collider')), ...v.some(drawn, 0.1) }];
  },
  ...setters('Body', BODY),
  // These only hide a member behind a program's own value.
  'Body.id=': (v, body) => [v.pick(body.id, 'crate')],
  ...setters('Body', { force: (v) => v.vector(), torque: (v) => v.vector() }),
  ...setters('Body', { previousPosition: (v) => v.vector(), previousQuaternion: (v) => v.rotation() }),
  'Body.fromObject': (v) => [v.any('Object3D'), meshOptions(v)],
  'Body.setType': (v) => [v.type()],
  'Body.setMass': (v) => [v.number(0.1, 100)],
  'Body.setMassProperties': (v) => [v.any('MassProperties')],
  'Body.setPose': (v) => [v.vector(), v.maybe(v.rotation())],
  'Body.moveTo': (v) => [v.vector(), v.maybe(v.rotation())],
  'Body.applyForce': (v) => [v.vector(500), v.maybe(v.vector())],
  'Body.applyForceAtLocalPoint': (v) => [v.vector(500), v.vector()],
  'Body.applyTorque': (v) => [v.vector(500)],
  'Body.applyImpulse': (v) => [v.vector(500), v.maybe(v.vector())],
  'Body.applyWind': (v) => [v.vector(30), v.some({ drag: 2, lift: 1, maxSpeed: 10, density: 1000 }, 0.5)],
  'Body.getWorldInverseInertia': () => [new Matrix3()],
  'Body.getBounds': (v) => [v.maybe(new Box3())],
  'Body.pointVelocity': (v) => [v.vector(), v.maybe(v.vector())],
  'Body.pointToWorld': (v) => [v.vector(), v.maybe(v.vector())],
  'Body.localToWorld': (v) => [v.vector()],
  'Body.worldToLocal': (v) => [v.vector()],
  'Body.directionToWorld': (v) => [v.vector()],
  'Body.clearForces': () => [],
  'Body.bind': (v) => (v.flip() ? [v.maybe(v.any('Object3D'))] : [v.any('InstancedMesh'), v.pick(0, 1, 2)]),
  'Body.syncObject': (v) => [v.maybe(v.number(0, 1))],
  'Body.wakeUp': () => [],
  'Body.sleep': () => [],
  'Body.addCollider': (v) => [v.any('Collider')],
  'Body.removeCollider': (v, body) => [v.pick(...body.colliders, v.any('Collider'))],
  'Body.addBehavior': (v) => [
    v.flip() ? v.any('Buoyancy') : hooks(v, 'Behavior', { fixedUpdate: v.callback() }, ['attach', 'detach']),
  ],
  'Body.removeBehavior': (v, body) => [v.pick(...body.behaviors, v.any('Behavior'))],

  'new SphereCollider': (v) => collider(v, { radius: v.number(0.1, 1) }),
  'new BoxCollider': (v) => collider(v, { size: v.size() }),
  'new CapsuleCollider': (v) => collider(v, { radius: v.number(0.1, 1), length: v.number(0, 2) }),
  'new CylinderCollider': (v) => collider(v, round(v)),
  'new ConeCollider': (v) => collider(v, round(v)),
  'new PlaneCollider': (v) => collider(v, {}),
  'new ConvexCollider': (v) => collider(v, { points: v.list(v.pick(4, 9), () => v.vector(1)) }),
  'new MeshCollider': (v) => collider(v, { geometry: geometry(v), ...v.some({ materials: materials(v) }) }),
  'new HeightfieldCollider': (v) =>
    collider(v, { heights: heights(v, 3, 3), cellSize: v.number(1, 4), thickness: v.number(0.1, 2) }),
  ...setters('Collider', COLLIDER),
  'CapsuleCollider.length=': (v) => [v.number(0, 2)],
  'Collider.massProperties': (v) => [heft(v)],
  'Collider.canCollideWith': (v) => [v.any('Collider')],
  'ConvexCollider.fromGeometry': (v) => [geometry(v), someOf(v, COLLIDER)],
  'ConvexCollider.toGeometry': () => [],
  'MeshCollider.toGeometry': () => [],
  'HeightfieldCollider.toGeometry': () => [],
  'HeightfieldCollider.heightAt': (v) => [v.pick(0, 2), v.pick(0, 2)],
  'HeightfieldCollider.setHeights': (v) => [v.pick(0, 1), v.pick(0, 1), heights(v, v.pick(1, 2), v.pick(1, 2))],
  'HeightfieldCollider.surfaceHeight': (v) => [v.number(-3, 3), v.number(-3, 3)],
  bakeGeometry: (v) => [geometry(v)],
  decompose: (v) => [
    geometry(v),
    v.some({ tolerance: v.number(0.05, 0.5), maxHulls: 4, friction: v.number(0, 1) }, 0.7),
  ],

  'new MassProperties': (v) => [
    v.number(1, 50),
    v.vector(1),
    v.pick(new Matrix3(), { elements: [2, 0, 0, 0, 3, 0, 0, 0, 4] }),
  ],
  'MassProperties.box': (v) => [v.size(), v.number(1, 50), v.vector(1)],
  'MassProperties.sphere': (v) => solid(v).slice(1),
  'MassProperties.capsule': solid,
  'MassProperties.cylinder': solid,
  'MassProperties.cone': solid,
  'MassProperties.point': (v) => solid(v).slice(2),
  'MassProperties.fromCells': (v) => [v.list(3, () => v.vector(1)), v.number(0.1, 1), heft(v)],
  'MassProperties.fromMesh': (v) => [geometry(v), heft(v), v.some({ weldTolerance: 1e-4, allowOpenMesh: true })],
  'MassProperties.withMass': (v) => [v.number(1, 50)],
  'MassProperties.combine': (v) => [v.any('MassProperties')],
  'MassProperties.placed': (v) => [v.vector(), v.rotation()],
  'Voxels.fromGeometry': (v) => [geometry(v), { cellSize: v.number(0.2, 0.5) }],
  'Voxels.massProperties': (v) => [heft(v)],

  'new PhysicsHelper': (v) => {
    const marks = { contacts: true, joints: true, centersOfMass: true, bounds: true, colors: { joint: 0xff0000 } };
    return [v.world(), v.some({ mode: 'solid', opacity: 0.5, markSize: 0.2, depthTest: false, ...marks }, 0.6)];
  },
  'PhysicsHelper.update': () => [],
  'PhysicsHelper.updateMatrixWorld': () => [],
  'PhysicsHelper.clone': () => [],
  'PhysicsHelper.dispose': () => [],
  useWasm: (v) => [v.any('Object')],
  useConcaveWasm: (v) => [v.any('Object')],
};
