// What spins or rolls on a point keeps its energy. Random cases are seeded.
import {
  type Body,
  CapsuleCollider,
  ConeCollider,
  ConeTwistJoint,
  CylinderCollider,
  HingeJoint,
  MeshCollider,
  type World,
} from 'clatter';
import { PlaneGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { energyMeter } from '../../bench/laws/energy.js';
import { times } from '../../bench/scenes/math.js';
import { Dice } from '../../bench/scenes/random/dice.js';
import { trace, X, Y, Z } from './joint-support.js';
import { add, box } from './props.js';
import { Random } from './random-shapes.js';
import {
  addFloor,
  addStatic,
  ball,
  bySolver,
  expectNear,
  GRAVITY,
  makeWorld,
  run,
  turn,
  vec,
  weightless,
} from './support.js';

/** Each has its origin at its tip, or at the centre of that. */
const disc = (radius: number, height: number) => [
  new CylinderCollider({ radius, height: radius / 5, offset: vec(0, height) }),
  new CapsuleCollider({ radius: radius / 20, length: height, offset: vec(0, height / 2) }),
];
const cone = (radius: number, height: number) => [
  new ConeCollider({ radius, height, offset: vec(0, height / 2), rotation: turn(X.clone(), Math.PI) }),
];

const TOPS: Record<string, (world: World, radius: number, height: number, tilt: number) => Body> = {
  'disc on a floor': (world, radius, height, tilt) => {
    addFloor(world);
    return add(world, disc(radius, height), { position: vec(0, radius / 20), quaternion: turn(X.clone(), tilt) });
  },
  'cone on a floor': (world, radius, height, tilt) => {
    addFloor(world);
    return add(world, cone(radius, height), { quaternion: turn(X.clone(), tilt) });
  },
  'slender cone on a floor': (world, radius, height, tilt) => {
    addFloor(world);
    return add(world, cone(0.1 + radius, (8 * height * (0.1 + radius)) / radius), {
      quaternion: turn(X.clone(), tilt),
    });
  },
  'cone on a cart': (world, radius, height, tilt) => {
    const velocity = vec(0.2);
    add(world, [box(30, 1, 9)], { type: 'kinematic', position: vec(0, -0.5), velocity });
    return add(world, cone(radius, 2 * height), { quaternion: turn(X.clone(), tilt), velocity });
  },
  'disc on a loose slab': (world, radius, height, tilt) => {
    addFloor(world);
    add(world, [box(3, 0.1, 3)], { position: vec(0, 0.05) });
    return add(world, disc(radius, height), { position: vec(0, 0.1 + radius / 20), quaternion: turn(X.clone(), tilt) });
  },
  'disc on a ball joint': (world, radius, height, tilt) => {
    const bodyA = add(world, disc(radius, height), { quaternion: turn(X.clone(), tilt) });
    world.addJoint(new ConeTwistJoint({ bodyA, anchor: vec() }));
    return bodyA;
  },
};

describe.each(Object.keys(TOPS))('a %s that spins fast enough to stand', (kind) => {
  let played: { overTilt: number; energyShare: number }[];

  function play() {
    const dice = new Dice(7);
    return (played ??= times(12, () => {
      const [world, radius, tilt] = [makeWorld(), dice.scale(0.02, 0.15), dice.between(0.02, 0.2)];
      const top = TOPS[kind](world, radius, radius * dice.between(0.6, 1), tilt);
      const { mass, massProperties, worldCenterOfMass } = top;
      const [across, , , , along] = massProperties.inertia.elements;
      const reach = worldCenterOfMass.distanceTo(top.position);
      const leastSpin = Math.sqrt(4 * mass * GRAVITY * reach * (across + mass * reach * reach)) / along;
      const multiple = dice.between(1.5, 3);
      top.angularVelocity.copy(top.directionToWorld(Y.clone())).multiplyScalar(multiple * leastSpin);
      const energy = energyMeter([top]);
      const start = energy();
      // This is how far a nearly upright top nods when it is let go from rest.
      const mostTilt = tilt / Math.sqrt(1 - 1 / multiple ** 2);
      const tilts = trace(world, 1200, () => top.directionToWorld(Y.clone()).angleTo(Y));
      return { overTilt: Math.max(...tilts) - mostTilt, energyShare: energy() / start };
    }));
  }

  it('nods no further than it must', () => play().forEach(({ overTilt }) => expect(overTilt).toBeLessThan(0.05)));

  // On ground that can move, nothing bounds the drift of its energy, which reaches a twentieth.
  (kind === 'disc on a loose slab' ? bySolver(it.fails, it) : it)('keeps its energy', () => {
    for (const { energyShare } of play()) expectNear(energyShare, 1, 0.02);
  });
});

it('a capsule that rolls slowly round the joint at its raised end does not drive itself on', () => {
  const world = makeWorld();
  addFloor(world);
  const [tip, along] = [vec(0, 0.05), X.clone().applyAxisAngle(Z, 0.04)];
  const bodyA = add(world, [new CapsuleCollider({ radius: 0.05, length: 0.4 })], {
    position: tip.clone().addScaledVector(along, 0.2),
    quaternion: turn(Z.clone(), 0.04 - Math.PI / 2),
  });
  const anchor = tip.clone().addScaledVector(along, 0.425);
  world.addJoint(new ConeTwistJoint({ bodyA, anchor }));
  bodyA.angularVelocity.copy(anchor).setLength(1);
  bodyA.velocity.crossVectors(bodyA.angularVelocity, bodyA.position);
  run(world, 240, () => expect(bodyA.angularVelocity.length()).toBeLessThan(1.01));
});

it.each([0.025, 0.06, 0.135, 0.2, 0.5])(
  'a shaft of radius %d that spins in a tumbling box gains no energy',
  (radius) => {
    for (const spin of [30, 100, 300]) {
      const [world, tumble, anchor] = [weightless(), vec(1, 0, 0.5), vec(0, 0.3)];
      const bodyA = add(world, [box(0.3, 0.3, 0.6)], { mass: 6, angularVelocity: tumble });
      const bodyB = add(world, [new CylinderCollider({ radius, height: 0.6 })], {
        mass: 1,
        position: anchor,
        velocity: tumble.clone().cross(anchor),
        angularVelocity: tumble.clone().setY(spin),
      });
      world.addJoint(new HingeJoint({ bodyA, bodyB, anchor, axis: Y, collideConnected: false }));
      const energy = energyMeter([bodyA, bodyB]);
      const start = energy();
      run(world, 600, () => expect(energy() / start, `at ${spin} rad/s`).toBeLessThan(1.02));
    }
  },
);

it('a coin that rolls in circles gains no energy', () => {
  const [world, radius, lean] = [makeWorld(), 0.012, 0.2];
  addFloor(world);
  const coin = add(world, [new CylinderCollider({ radius, height: radius / 8 })], {
    position: vec(0, radius * (Math.cos(lean) + Math.sin(lean) / 16)),
    quaternion: turn(Z.clone(), Math.PI / 2 - lean),
    velocity: vec(0, 0, -0.6),
  });
  coin.angularVelocity.copy(coin.directionToWorld(Y.clone())).multiplyScalar(0.6 / radius);
  run(world, 30);
  const energy = energyMeter([coin]);
  const start = energy();
  run(world, 1200, () => expect(energy() / start).toBeLessThan(1.02));
});

const level = (width: number, cells: number) => new PlaneGeometry(width, width, cells, cells).rotateX(-Math.PI / 2);

/** Rolls a leaning disc for ten seconds, on a mesh if that has `cells`, and returns its energy in each step as a share of the first. */
function rollDisc(radius: number, height: number, lean: number, speed: number, friction: number, cells = 0) {
  const world = makeWorld();
  if (cells === 0) addFloor(world, { friction });
  else addStatic(world, new MeshCollider({ geometry: level(25 * speed, cells).rotateY(0.3), friction }));
  const coin = add(world, [new CylinderCollider({ radius, height, friction })], {
    position: vec(0, radius * Math.cos(lean) + (height / 2) * Math.sin(lean)),
    quaternion: turn(Z.clone(), Math.PI / 2 - lean),
    velocity: vec(0, 0, -speed),
  });
  coin.angularVelocity.copy(coin.directionToWorld(Y.clone())).multiplyScalar(speed / radius);
  run(world, 30);
  const energy = energyMeter([coin]);
  const start = energy();
  return trace(world, 600, () => energy() / start);
}

it.each([
  ['a solid floor', 0],
  ['large triangles', 20],
  ['small triangles', 150],
])('discs of any size that roll on %s neither gain energy nor lose it', (_, cells) => {
  const dice = new Dice(5);
  for (let trial = 0; trial < 30; trial++) {
    const [radius, lean] = [dice.scale(0.01, 0.2), dice.between(0.2, 0.5)];
    const speed = Math.sqrt(GRAVITY * radius) * dice.between(1.5, 3);
    for (const share of rollDisc(radius, radius * dice.scale(0.05, 0.2), lean, speed, 1, cells))
      expectNear(share, 1, 0.02);
  }
});

it.each([0, 0.05, 0.6])('nothing that is spun in a bowl with a friction of %d gains energy', (friction) => {
  const random = new Random(3);
  const geometry = level(80, 40);
  const { position } = geometry.attributes;
  times(position.count, (n) => position.setY(n, (position.getX(n) ** 2 + position.getZ(n) ** 2) / 160));
  for (let trial = 0; trial < 60; trial++) {
    const [world, size] = [makeWorld(), 0.03 * 10 ** random.between(0, 1)];
    addStatic(world, new MeshCollider({ geometry: geometry.clone().scale(size, size, size), friction }));
    const body = add(world, [random.collider(size, { friction })], {
      quaternion: random.rotation(),
      angularVelocity: random.direction().multiplyScalar(Math.sqrt(GRAVITY / size) * random.between(2, 6)),
    });
    body.position.y += size / 5 - body.getBounds().min.y;
    const energy = energyMeter([body]);
    const start = energy();
    let least = start;
    const rises = trace(world, 300, () => (energy() - (least = Math.min(least, energy()))) / start);
    expect(Math.max(...rises), `trial ${trial}`).toBeLessThan(0.05);
  }
});

it('what has been struck keeps its spin as it slows in flight', () => {
  const world = makeWorld();
  const disc = add(world, [new CylinderCollider({ radius: 0.12, height: 0.06, friction: 0 })], {
    mass: 1,
    velocity: vec(0, 18),
    angularVelocity: vec(0, 11),
  });
  world.addBody(ball(0.03, { mass: 0.02, position: vec(0, -0.07), velocity: vec(0, 22) }, { friction: 0 }));
  run(world, 120, () => expectNear(disc.angularVelocity.y, 11, 1e-3));
});

it('a thick, upright disc that wobbles with no friction gains no energy', () => {
  expect(Math.max(...rollDisc(0.0153, 0.0078, 0.07, 0.478, 0))).toBeLessThan(1.02);
});

describe('slow tops that lean over on a floor with no friction', () => {
  /** The most that each one's energy rises above its least so far, as a share of its first, in order of size. */
  function findGains() {
    const dice = new Dice(9);
    const gains = times(20, () => {
      const [world, radius, quaternion] = [
        makeWorld(),
        dice.scale(0.02, 0.06),
        turn(X.clone(), dice.between(0.1, 0.4)),
      ];
      addFloor(world, { friction: 0 });
      const top = add(world, disc(radius, radius * dice.between(0.6, 1)), {
        position: vec(0, radius / 20),
        quaternion,
        angularVelocity: vec(0, dice.between(20, 40)).applyQuaternion(quaternion),
      });
      const energy = energyMeter([top]);
      const start = energy();
      let least = start;
      return trace(world, 360, () => (energy() - (least = Math.min(least, energy()))) / start);
    });
    return gains.map((rises) => Math.max(...rises)).sort((a, b) => a - b);
  }

  it('mostly gain under a twentieth of their energy', () => expect(findGains()[12]).toBeLessThan(0.05));

  // Under XPBD, one that knocks its rim on the floor can gain a seventh.
  bySolver(it, it.fails)('all do', () => expect(findGains().at(-1)).toBeLessThan(0.05));
});
