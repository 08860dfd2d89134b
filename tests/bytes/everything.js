// A small world with one of everything that is stored, and a description of all that a program can read of one.
import * as clatter from 'clatter';
import { CharacterController, RaycastVehicle } from 'clatter/game';
import { BoxGeometry, BufferAttribute, BufferGeometry, Mesh, Vector3 } from 'three';

const vec = (x = 0, y = 0, z = 0) => new Vector3(x, y, z);

function addScenery(add) {
  const heights = Array.from({ length: 9 }, (_, row) =>
    Array.from({ length: 9 }, (_, column) => ((row * column) % 3) / 10),
  );
  const terrain = new clatter.HeightfieldCollider({ heights, cellSize: 1, thickness: 2, userData: { is: 'terrain' } });
  const geometry = new BufferGeometry().setIndex([0, 1, 2, 0, 2, 3]);
  geometry.setAttribute('position', new BufferAttribute(Float32Array.of(6, 0, -2, 6, 0, 2, 10, 1, 2, 10, 1, -2), 3));
  geometry.addGroup(3, 3, 1);
  const materials = [{ friction: 0.1 }, { restitution: 0.3, userData: { is: 'rubber' } }];
  const belt = { size: vec(2, 0.2, 2), surfaceVelocity: vec(0.5, 0, 0), frictionCombine: 'max', offset: vec(-8, 0, 0) };
  add('static', [new clatter.PlaneCollider({ offset: vec(0, -0.1, 0) }), new clatter.BoxCollider(belt)]);
  add('static', [terrain]);
  add('static', [new clatter.MeshCollider({ geometry, materials })], {
    userData: { name: 'ramp', tags: ['é', 1, null] },
  });
  add('static', [new clatter.SphereCollider({ radius: 1.5, sensor: true })]);
  add('kinematic', [new clatter.BoxCollider({ size: vec(3, 1, 0.2) })], { angularVelocity: vec(0, 1, 0), mass: 7 });
  return terrain;
}

function addBodies(add) {
  const points = [vec(), vec(0.6), vec(0, 0.6), vec(0, 0, 0.6), vec(0.4, 0.4, 0.4)];
  const box = new clatter.BoxCollider({ size: vec(0.5, 0.3, 0.4), restitutionCombine: 'min' });
  const colliders = [
    () => [new clatter.SphereCollider({ radius: 0.25, restitution: 0.5, rollingResistance: 0.05 })],
    () => [box],
    () => [new clatter.CapsuleCollider({ radius: 0.1, length: 0.5, collisionGroups: 3, groupIndex: -2 })],
    () => [new clatter.CylinderCollider({ radius: 0.2, height: 0.4, explosionScale: 2 })],
    () => [new clatter.ConeCollider({ radius: 0.25, height: 0.5, friction: 0.9 })],
    () => [new clatter.ConvexCollider({ points, densityScale: 0.5 })],
    () => [box, new clatter.CylinderCollider({ radius: 0.1, height: 0.9, offset: vec(0.2, 0.1) })],
  ];
  const settings = [{}, { linearDamping: 0.1, sleepSpeed: 0.2 }, { gravity: vec(0, -3, 0), locks: { angularY: true } }];
  return Array.from({ length: 21 }, (_, index) => {
    const position = vec((index % 3) - 1, 0.7 + 0.7 * Math.floor(index / 9), (Math.floor(index / 3) % 3) - 1);
    const options = { position: position.multiplyScalar(0.9), angularVelocity: vec(index / 9, 0, 1) };
    return add('dynamic', colliders[index % 7](), { ...options, ...settings[index % 3] });
  });
}

function addJoints(world, bodies) {
  const [motor, limits] = [
    { targetVelocity: 2, maxForce: 20 },
    { lower: -0.5, upper: 0.5 },
  ];
  [
    (ends) => new clatter.HingeJoint({ ...ends, motor, limits, userData: { name: 'door' } }),
    (ends) => new clatter.SliderJoint({ ...ends, limits, collideConnected: false }),
    (ends) => new clatter.FixedJoint({ ...ends, breakForce: 1e7 }),
    (ends) => new clatter.FixedJoint({ ...ends, breakForce: 1 }),
    (ends) => new clatter.ConeTwistJoint({ ...ends, swingLimit: { aboutY: 0.8, aboutZ: 0.4 }, friction: 1 }),
    (ends) =>
      new clatter.SixDofJoint({ ...ends, linear: ['locked', limits, 'free'], orientationDrive: { frequency: 2 } }),
    (ends) => new clatter.WheelJoint({ ...ends, motor, suspension: { frequency: 3 } }),
    (ends) => new clatter.DistanceJoint({ ...ends, slack: true, compliance: 1e-4 }),
    ({ bodyA }) => new clatter.TargetJoint({ body: bodyA, frequency: 1, maxForce: 500 }),
  ].forEach((make, index) => world.addJoint(make({ bodyA: bodies[2 * index], bodyB: bodies[2 * index + 1] })));
}

/** It has been stepped, and has had things removed and edited since. */
export function makeEverything(solver = 'soft-step') {
  const world = new clatter.World({ solver, substeps: 5, timeToSleep: 0.2, gravity: vec(0, -9.8, 0.01) });
  const add = (type, colliders, more) => world.addBody(new clatter.Body({ type, colliders, ...more }));
  const terrain = addScenery(add);
  const bodies = addBodies(add);
  addJoints(world, bodies);
  world.setCollisionsBetween(bodies[18], bodies[19], false);
  const crate = (x, z) =>
    Object.assign(new Mesh(new BoxGeometry()), { name: 'crate' }).translateX(x).translateY(0.4).translateZ(z);
  world.addBody(crate(0, 12), { collider: 'box' });
  world.addBody(crate(3, 12), { collider: 'box', type: 'static', density: 300 });
  world.addBody(crate(6, 12), { collider: 'box', enabled: false });
  world.use(new CharacterController({ position: vec(5, 0, 0), height: 1.6 })).walk(vec(1.5, 0, 0));
  const chassis = add('dynamic', [new clatter.BoxCollider({ size: vec(1.8, 0.6, 4) })], {
    mass: 1200,
    position: vec(-15, 0.6),
  });
  const wheels = [0.8, -0.8].flatMap((x) => [1.3, -1.3].map((z) => ({ position: vec(x, -0.35, z) })));
  const engine = {
    torqueCurve: [
      [900, 200],
      [6000, 300],
    ],
    gears: [3, 2],
    finalDrive: 4,
  };
  const car = world.use(new RaycastVehicle({ chassis, wheels, wheelRadius: 0.35, engine, tyre: {} }));
  [car.throttle, car.steering] = [1, 0.3];
  world.on('contactBegin', () => {});
  for (let step = 0; step < 70; step++) world.update(1 / 64);
  terrain.setHeights(3, 3, [
    [0.5, 0.6],
    [null, 0.4],
  ]);
  world.removeBody(bodies[20]);
  bodies[0].applyForce(vec(0, 100, 0));
  return world;
}

/** Every getter that has a plain value, by name. */
function settingsOf(thing, names) {
  return Object.fromEntries(
    names.split(' ').flatMap((name) => (thing[name] === undefined ? [] : [[name, thing[name]]])),
  );
}

const WORLD =
  'gravity timestep solver substeps maxSubsteps timeToSleep sleepSpeed sleepSpin stepCount interpolationAlpha';
const BODY =
  'id type position quaternion velocity angularVelocity force mass linearDamping sleepSpeed gravity locks enabled isSleeping userData';
const COLLIDER =
  'shape size radius length height offset friction restitution frictionCombine restitutionCombine rollingResistance collisionGroups groupIndex explosionScale sensor surfaceVelocity densityScale materials triangleCount thickness userData';
const JOINT =
  'collideConnected breakForce frameA frameB linear angular linearDrives angularDrives orientationDrive swingLimit friction length slack compliance frequency maxForce userData';
const PLUGIN = 'name height radius up isGrounded throttle steering gear rpm';

/** What a world is, apart from its cache. */
export function describeEverything(world) {
  const describeCollider = (collider) => ({
    ...settingsOf(collider, COLLIDER),
    vertices:
      collider.shape === 'convex'
        ? collider.vertices
        : collider.toGeometry && [...collider.toGeometry().attributes.position.array],
  });
  const description = {
    ...settingsOf(world, WORLD),
    bodies: world.bodies.map((body) => ({
      ...settingsOf(body, BODY),
      colliders: body.colliders.map(describeCollider),
    })),
    joints: world.joints.map((joint) => ({
      kind: joint.constructor.name,
      bodies: [joint.bodyA.id, joint.bodyB?.id],
      ...settingsOf(joint, JOINT),
    })),
    plugins: world.plugins.map((plugin) => ({
      ...settingsOf(plugin, PLUGIN),
      body: (plugin.body ?? plugin.chassis).id,
      ground: plugin.ground?.body.id,
      wheels: plugin.wheels?.map((wheel) => [wheel.ground?.id, wheel.radius, wheel.compression, wheel.spinSpeed]),
    })),
  };
  return JSON.parse(JSON.stringify(description, (_, value) => (Math.abs(value) === Infinity ? String(value) : value)));
}
