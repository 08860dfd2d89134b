// Continuous collision for bodies that have joints.
import {
  type Body,
  BoxCollider,
  ConeTwistJoint,
  FixedJoint,
  HingeJoint,
  MeshCollider,
  SphereCollider,
  TargetJoint,
  type World,
} from 'clatter';
import { Ragdoll } from 'clatter/game';
import { PlaneGeometry, type Vector3 } from 'three';
import { times } from '../../scenes/math.js';
import type { Dice } from '../../scenes/random/dice.js';
import { breach } from '../../scenes/random/trials.js';
import { energyMeter } from '../energy.js';
import { addBody, addStatic, anyTurn, type Experiment, figure, type Lab, turn, vec } from '../lab.js';

function hinge(dice: Dice, lab: Lab, body: Body, anchor: Vector3, axis: Vector3): HingeJoint {
  const world = body.world!;
  const isToWorld = dice.next() < 0.5;
  lab.note(`hinged to ${isToWorld ? 'the world' : 'a post'}`);
  const ends = isToWorld ? { bodyA: body } : { bodyA: addStatic(world, []), bodyB: body };
  return world.addJoint(new HingeJoint({ ...ends, anchor, axis }));
}

/** Ways to hold a plate of 2 by 2 m at the origin, facing along x. */
const MOUNTS: Record<string, (dice: Dice, lab: Lab, plate: Body, world: World) => unknown> = {
  door: (dice, lab, plate) => hinge(dice, lab, plate, vec(0, 0, 1), vec(0, 1)),
  'carried plate': (_dice, _lab, body, world) => world.addJoint(new TargetJoint({ body })),
  'welded plate'(_dice, _lab, bodyB, world) {
    const bodyA = addBody(world, new SphereCollider({ radius: 0.3 }), { position: vec(0, -1.5) });
    world.addJoint(new FixedJoint({ bodyA, bodyB }));
  },
  'hanging sign'(_dice, _lab, plate, world) {
    const link = addBody(world, new SphereCollider({ radius: 0.2 }), { position: vec(0, 1.5) });
    world.addJoint(new ConeTwistJoint({ bodyA: link, anchor: vec(0, 2) }));
    world.addJoint(new ConeTwistJoint({ bodyA: link, bodyB: plate, anchor: vec(0, 1) }));
  },
};

function addShot(dice: Dice, lab: Lab, world: World, target: Vector3): Body {
  const [width, speed, isBall] = [dice.scale(0.03, 0.2), dice.scale(20, 200), dice.next() < 0.5];
  lab.note(`${isBall ? 'ball' : 'cube'} of ${figure(width)} m at ${figure(speed)} m/s`);
  const collider = isBall
    ? new SphereCollider({ radius: width / 2 })
    : new BoxCollider({ size: vec(width, width, width) });
  const position = vec(-dice.between(1, 3)).add(target);
  return addBody(world, collider, { mass: 0.1, position, quaternion: anyTurn(dice), velocity: vec(speed) });
}

/** A light shot, which may swing on a long arm itself, does not pass through a heavy plate on a joint. */
function shield(dice: Dice, lab: Lab, world: World) {
  const [name, mount] = dice.pick(Object.entries(MOUNTS));
  const thickness = dice.scale(0.01, 0.2);
  lab.note(`${name}, ${figure(thickness)} m thick`);
  const plate = addBody(world, new BoxCollider({ size: vec(thickness, 2, 2) }), { mass: 50 });
  mount(dice, lab, plate, world);
  const shot = addShot(dice, lab, world, vec(0, dice.between(-0.4, 0.4), dice.between(-0.4, 0.4)));
  if (dice.next() < 0.5) {
    // A shot that gets its speed from a blow was still at rest when that step's contacts were found.
    lab.note('struck from rest');
    shot.position.x = -dice.between(0.3, 0.6);
    addBody(world, shot.colliders[0], {
      mass: 0.1,
      position: vec(-1).add(shot.position),
      quaternion: shot.quaternion,
      velocity: shot.velocity,
    });
    shot.velocity = vec();
  }
  if (dice.next() < 0.5) hinge(dice, lab, shot, vec(0, 20).add(shot.position), vec(0, 0, 1));
  return lab.run(world, 0.3, () => {
    const { x, y, z } = plate.worldToLocal(shot.position.clone());
    // A shot that has glanced off past the edge is free to go on.
    if (Math.max(Math.abs(y), Math.abs(z)) > 1) return 'done';
    return x < 0 ? undefined : breach('tunnel', `the shot passed through at step ${world.stepCount}`);
  });
}

/** A driven flipper does not pass through a ball, and sends it off about as fast as it was struck. */
function flipper(dice: Dice, lab: Lab, world: World) {
  const [spin, radius, arm] = [dice.scale(10, 40), dice.scale(0.015, 0.05), dice.between(0.3, 0.7)];
  lab.note(`flipper at ${figure(spin)} rad/s, ball of radius ${figure(radius)} m at ${figure(arm)} m`);
  const motion = { position: vec(0.5), velocity: vec(0, spin / 2), angularVelocity: vec(0, 0, spin) };
  const blade = addBody(world, new BoxCollider({ size: vec(1, 0.02, 0.3) }), { mass: 20, ...motion });
  const bodyA = addStatic(world, []);
  world.addJoint(
    new HingeJoint({ bodyA, bodyB: blade, anchor: vec(), axis: vec(0, 0, 1), motor: { targetVelocity: spin } }),
  );
  const angle = dice.between(0.5, 1.5);
  const position = vec(Math.cos(angle), Math.sin(angle)).multiplyScalar(arm);
  const ball = addBody(world, new SphereCollider({ radius }), { mass: 0.08, position });
  const passed = lab.run(world, 3 / spin, () => {
    const { x, y } = blade.worldToLocal(ball.position.clone());
    if (x > 0.5) return 'done';
    return y > 0 ? undefined : breach('tunnel', `the flipper passed through at step ${world.stepCount}`);
  });
  const speed = ball.velocity.length();
  return (
    passed ?? (speed > 0.9 * spin * arm ? undefined : breach('speed', `the ball left at only ${figure(speed)} m/s`))
  );
}

/** A shot at the middle of a ragdoll's heaviest part is slowed by it. */
function ragdollShot(dice: Dice, lab: Lab, world: World) {
  lab.note('ragdoll');
  const { bodies } = world.use(new Ragdoll({ mass: 70, quaternion: turn(vec(0, 1), -Math.PI / 2) }));
  const trunk = bodies.reduce((heaviest, body) => (body.mass > heaviest.mass ? body : heaviest));
  const shot = addShot(dice, lab, world, trunk.worldCenterOfMass);
  const speed = shot.velocity.x;
  lab.run(world, 0.3);
  return shot.velocity.x < 0.7 * speed
    ? undefined
    : breach('tunnel', `the shot flew on at ${figure(shot.velocity.x)} m/s`);
}

/** Jointed bodies and what they hit. */
export const shields: Experiment = (dice, lab) =>
  dice.pick([shield, shield, shield, flipper, ragdollShot])(dice, lab, lab.makeWorld({ gravity: 0 }));

/** Things of several bodies, within 2 m of the origin. */
const ASSEMBLIES: Record<string, (dice: Dice, world: World) => readonly Body[]> = {
  ragdoll: (dice, world) => world.use(new Ragdoll({ mass: 70, quaternion: anyTurn(dice) })).bodies,
  chain(dice, world) {
    const quaternion = anyTurn(dice);
    const at = (links: number) => vec(0.3 * links - 1).applyQuaternion(quaternion);
    const collider = new BoxCollider({ size: vec(0.24, 0.06, 0.06) });
    const links = times(7, (n) => addBody(world, collider, { position: at(n), quaternion }));
    links
      .slice(1)
      .forEach((bodyB, n) => world.addJoint(new ConeTwistJoint({ bodyA: links[n], bodyB, anchor: at(n + 0.5) })));
    return links;
  },
  'hinged pair'(dice, world) {
    const quaternion = anyTurn(dice);
    const collider = new BoxCollider({ size: vec(0.5, 0.04, 0.4) });
    const [bodyA, bodyB] = [-0.28, 0.28].map((x) =>
      addBody(world, collider, { position: vec(x).applyQuaternion(quaternion), quaternion }),
    );
    world.addJoint(new HingeJoint({ bodyA, bodyB, anchor: vec(), axis: vec(0, 0, 1).applyQuaternion(quaternion) }));
    return [bodyA, bodyB];
  },
};

/** No part of a jointed thing that is hurled at a thin wall gets through it, and the whole gains no energy. */
export const hurls: Experiment = (dice, lab) => {
  const world = lab.makeWorld({ gravity: 0 });
  const [name, assemble] = dice.pick(Object.entries(ASSEMBLIES));
  const [speed, distance, isMesh] = [dice.scale(10, 80), dice.between(2.5, 4), dice.next() < 0.5];
  lab.note(`${name} at ${figure(speed)} m/s, on a wall of ${isMesh ? 'triangles' : '2 cm'}`);
  const wall = isMesh
    ? new MeshCollider({ geometry: new PlaneGeometry(200, 200, 5, 5).rotateY(Math.PI / 2) })
    : new BoxCollider({ size: vec(0.02, 200, 200) });
  addStatic(world, wall, { position: vec(distance) });
  const bodies = assemble(dice, world);
  for (const body of bodies) body.velocity = vec(speed);
  const energy = energyMeter(bodies);
  const start = energy();
  return lab.run(world, 1, () => {
    const when = `at step ${world.stepCount}`;
    if (!(energy() < 1.02 * start))
      return breach('energy', `rose to ${figure(energy() / start)} times its start ${when}`);
    const through = bodies.findIndex(({ worldCenterOfMass }) => worldCenterOfMass.x > distance);
    return through < 0 ? undefined : breach('tunnel', `part ${through} passed through ${when}`);
  });
};
