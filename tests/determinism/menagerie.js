// Every shape, joint and soft, among enough bodies that threads take part. It uses only arithmetic that every
// JavaScript engine rounds alike.
import * as clatter from 'clatter';
import { Cloth, Rope, SoftBody } from 'clatter/soft';
import { BoxGeometry, BufferAttribute, BufferGeometry, Mesh, PlaneGeometry, Vector3 } from 'three';

const vec = (x = 0, y = 0, z = 0) => new Vector3(x, y, z);

function addScenery(world, random) {
  const add = (type, collider, more) => world.addBody(new clatter.Body({ type, colliders: [collider], ...more }));
  const heights = Array.from({ length: 12 }, () => Array.from({ length: 12 }, () => 0.5 * random()));
  const ramp = new BufferGeometry();
  ramp.setAttribute('position', new BufferAttribute(new Float32Array([-4, 0, -4, -4, 0, 4, 0, 2, 0]), 3));
  add('static', new clatter.PlaneCollider());
  add('static', new clatter.HeightfieldCollider({ heights, cellSize: 1 }));
  add('static', new clatter.MeshCollider({ geometry: ramp }));
  add('static', new clatter.SphereCollider({ radius: 3, sensor: true }));
  add('kinematic', new clatter.BoxCollider({ size: vec(14, 2, 0.3) }), { angularVelocity: vec(0, 0.7, 0) });
  // It carries more than there are colours for.
  add('dynamic', new clatter.BoxCollider({ size: vec(6, 0.2, 6) }), { position: vec(2, 2.3, 2) });
}

function addSofts(world, load) {
  const at = (geometry, z) => new Mesh(geometry.translate(3, 3, z));
  const [common, box] = [{ softContacts: true, mass: 20 }, () => new BoxGeometry(1, 1, 1, 2, 2, 2)];
  world.use(new Cloth({ object: at(new PlaneGeometry(2, 2, 7, 7), 0), pinned: [0, 7], wind: vec(0, 0, 9), ...common }));
  world.use(new SoftBody({ object: at(box(), 0.7), resolution: 2, ...common }));
  world.use(new SoftBody({ object: at(box(), -2), inflation: 1.1 }));
  world.use(new Rope({ from: vec(0, 6, 0), to: load, segments: 12 }));
}

function addJoints(world, bodies) {
  const motor = { targetVelocity: 2, maxForce: 20 };
  const limits = { lower: -0.5, upper: 0.5 };
  const kinds = [
    (ends) => new clatter.HingeJoint({ ...ends, motor }),
    (ends) => new clatter.SliderJoint({ ...ends, limits }),
    (ends) => new clatter.FixedJoint({ ...ends, breakForce: 2000 }),
    (ends) => new clatter.ConeTwistJoint({ ...ends, swingLimit: 0.8, friction: 1 }),
    (ends) => new clatter.ConeTwistJoint(ends),
    (ends) => new clatter.SixDofJoint({ ...ends, linear: ['locked', limits, 'locked'] }),
    (ends) => new clatter.WheelJoint({ ...ends, motor, suspension: { frequency: 3 } }),
    (ends) => new clatter.DistanceJoint({ ...ends, slack: true }),
    ({ bodyA }) => new clatter.TargetJoint({ body: bodyA, frequency: 1 }),
  ];
  for (let index = 0; index < 200; index++) {
    world.addJoint(kinds[index % kinds.length]({ bodyA: bodies[2 * index], bodyB: bodies[2 * index + 1] }));
  }
}

/** The hash after 1,000 steps, how many events of each kind there were, and the checksum of its bytes on the way. */
export function playMenagerie(solver = 'soft-step') {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const scatter = (reach) => vec(random(), random(), random()).subScalar(0.5).multiplyScalar(reach);
  const shapes = [
    () => new clatter.SphereCollider({ radius: 0.25, restitution: 0.5, rollingResistance: 0.05 }),
    () => new clatter.BoxCollider({ size: vec(0.5, 0.3, 0.4) }),
    () => new clatter.CapsuleCollider({ radius: 0.05, length: 0.5 }),
    () => new clatter.CylinderCollider({ radius: 0.2, height: 0.4 }),
    () => new clatter.ConeCollider({ radius: 0.25, height: 0.5 }),
    () => new clatter.ConvexCollider({ points: Array.from({ length: 10 }, () => scatter(0.6)) }),
  ];
  const world = new clatter.World({ solver });
  addScenery(world, random);
  const bodies = Array.from({ length: 600 }, (_, index) => {
    const position = vec((index % 10) - 5, 4 + Math.floor(index / 100), (Math.floor(index / 10) % 10) - 5);
    const options = { position: position.multiplyScalar(0.8), angularVelocity: scatter(4), linearDamping: 0.1 };
    return world.addBody(new clatter.Body({ colliders: [shapes[index % 6]()], canSleep: index % 5 === 0, ...options }));
  });
  addJoints(world, bodies);
  const events = { contactBegin: 0, contactEnd: 0, sensorEnter: 0, jointBreak: 0 };
  for (const name in events) world.on(name, () => events[name]++);
  let checksum;
  while (world.stepCount < 1000) {
    if (world.stepCount === 280) addSofts(world, bodies[0]);
    if (world.stepCount === 360) world.plugins.forEach((plugin) => world.removePlugin(plugin));
    if (world.stepCount === 300) world.explode(vec(0, 1, 0), { radius: 3, falloff: 2, impulsePerArea: 500 });
    if (world.stepCount === 302) {
      const bytes = world.toBytes();
      checksum = bytes.subarray(8, 16).join();
      world.loadBytes(bytes);
    }
    if (world.stepCount % 100 === 0) bodies[599 - world.stepCount / 100].velocity.set(0, -60, 20);
    world.fixedStep();
  }
  const result = { hash: world.stateHash(), events, checksum };
  world.dispose();
  return result;
}
