// Scenes that are timed.
import { distance, length, random, times, type Vector } from './math.js';
import {
  box,
  capsule,
  cylinder,
  fixed,
  floor,
  grid,
  hills,
  layers,
  moving,
  pit,
  pyramid,
  rock,
  sceneOf,
  sphere,
  widestJoint,
} from './parts.js';
import type { SceneBody, SceneJoint, Shape, Simulation, SpeedScene } from './scene.js';

type Check = SpeedScene['check'];

/** A check that every dynamic body ends where `isRight` wants it. */
export function everyBody(isRight: (position: Vector, body: SceneBody) => boolean, fault: string): Check {
  return (world, { bodies }) => {
    const count = bodies.filter((body, index) => body.dynamic && !isRight(world.position(index), body)).length;
    return count > 0 ? `${count} bodies ${fault}` : undefined;
  };
}

/** A check that no joint ends wider open than `gap`. */
export function jointsHold(gap: number): Check {
  return (world, scene) => {
    const widest = widestJoint(world, scene);
    return widest < gap ? undefined : `a joint is ${widest.toFixed(2)} m open`;
  };
}

const stands = everyBody((position, body) => distance(position, body.position) < 0.5, 'moved');
const staysOnHills = everyBody(([x, y, z]) => y > hills(x, z) - 0.1 && y < hills(x, z) + 3, 'off the ground');

const mixed = [box(0.7), sphere(0.4), capsule(0.25, 0.5)];

/** Bodies pouring into a pit, which they should fill no higher than `top`. */
function heap(count: number, top: number, shapesFrom: (next: () => number) => Shape[], side = 14): SpeedScene {
  const pitch = 1.2;
  const width = (side + 1) * pitch;
  const next = random(1);
  const poured = layers({ count, side, pitch, bottom: 1 }, shapesFrom(next), next);
  const isInside = ([x, y, z]: Vector) => y > 0.1 && y < top && Math.max(Math.abs(x), Math.abs(z)) < width / 2;
  return {
    ...sceneOf([...pit(width), ...poured]),
    warmUp: 60,
    steps: 240,
    check: everyBody(isInside, 'out of the heap'),
  };
}

function addRagdoll(bodies: SceneBody[], joints: SceneJoint[], [x, y, z]: Vector): void {
  const part = (shape: Shape, dx: number, dy: number) => bodies.push(moving(shape, [x + dx, y + dy, z])) - 1;
  const join = (a: number, b: number, dx: number, dy: number, limit?: number) =>
    joints.push({ a, b, anchor: [x + dx, y + dy, z], limit });
  const limb = (root: number, dx: number, top: number, segment: number, radius: number) => {
    const shape = capsule(radius, segment - 2 * radius);
    const upper = part(shape, dx, top - segment / 2);
    join(root, upper, dx, top);
    join(upper, part(shape, dx, top - 1.5 * segment), dx, top - segment, 1.2);
  };
  const pelvis = part(capsule(0.13, 0.06), 0, 1);
  const chest = part(capsule(0.15, 0.16), 0, 1.38);
  join(pelvis, chest, 0, 1.15, 0.5);
  join(chest, part(sphere(0.11), 0, 1.74), 0, 1.62, 0.6);
  for (const side of [-1, 1]) {
    limb(pelvis, side * 0.1, 0.88, 0.42, 0.07);
    limb(chest, side * 0.24, 1.52, 0.3, 0.05);
  }
}

/** Static shapes on a jittered 6 m grid. */
function town(count: number): SceneBody[] {
  const next = random(2);
  const side = Math.ceil(Math.sqrt(count));
  const shapes = [box(2, 4, 2), sphere(1.2), capsule(0.6, 2), rock(1.4, 20, next)];
  const place = (slot: number) => (slot - side / 2) * 6 + next();
  return times(count, (n) => fixed(shapes[n % 4], [place(n % side), 2, place(Math.floor(n / side))]));
}

/** 10,000 bodies of one shape in a square, `pitch` apart. */
function field(shape: Shape, pitch: number, y: number, more?: Partial<SceneBody>): SceneBody[] {
  return times(10_000, (n) =>
    moving(shape, [((n % 100) - 49.5) * pitch, y, (Math.floor(n / 100) - 49.5) * pitch], more),
  );
}

/** Four layers of boxes, balls and capsules in a pit that widens with their count, so that each has the same work. */
export function shallowHeap(count: number): SpeedScene {
  return { ...heap(count, 4, () => mixed, Math.ceil(Math.sqrt(count / 4))), steps: 60 };
}

/** Worlds of the size that most games have. */
export const smallScenes: Record<string, () => SpeedScene> = {
  /** 300 boxes, balls, capsules, cylinders and hulls pouring into a pit. */
  mixed: () => ({ ...heap(300, 5, (next) => [...mixed, cylinder(0.35, 0.8), rock(0.55, 24, next)], 6), steps: 600 }),
};

export const speedScenes: Record<string, () => SpeedScene> = {
  /** One tall island: 1,275 cubes. */
  pyramid: () => ({ ...sceneOf([floor(200), ...pyramid(50, 0, 0)]), warmUp: 60, steps: 200, check: stands }),

  /** Many small islands: 64 pyramids of 55 cubes. */
  pyramids() {
    const cubes = times(64, (n) => pyramid(10, (n % 8) * 12 - 42, Math.floor(n / 8) * 4 - 14)).flat();
    return { ...sceneOf([floor(200), ...cubes]), warmUp: 60, steps: 150, check: stands };
  },

  /** 3,000 boxes, balls and capsules pouring into a pit. */
  heap: () => heap(3000, 8, () => mixed),

  /** 1,000 hulls of 24 points pouring into a pit. */
  rocks: () => heap(1000, 5, (next) => times(8, () => rock(0.55, 24, next))),

  /** 1,000 cylinders pouring into a pit. */
  barrels: () => heap(1000, 5, () => [cylinder(0.35, 0.8)]),

  /** A hanging net of 2,500 balls and 4,851 ball joints, set swinging. */
  net() {
    const side = 50;
    const ball = sphere(0.25);
    const joints: SceneJoint[] = [];
    const bodies = times(side * side, (n) => {
      const x = n % side;
      const y = -Math.floor(n / side);
      if (y === 0) return fixed(ball, [x, 0, 0]);
      if (x > 0) joints.push({ a: n - 1, b: n, anchor: [x - 0.5, y, 0] });
      joints.push({ a: n - side, b: n, anchor: [x, y + 0.5, 0] });
      return moving(ball, [x, y, 0], { velocity: [0, 0, -y / 10] });
    });
    const check: Check = (world, scene) =>
      Math.abs(world.position(bodies.length - 1)[2]) > 1 ? jointsHold(0.25)(world, scene) : 'it does not swing';
    return { ...sceneOf(bodies, { joints }), warmUp: 60, steps: 200, check };
  },

  /** 200 ragdolls of 11 parts, on ball joints and limited hinges, falling onto a triangle mesh. */
  ragdolls() {
    const bodies = [fixed(grid(64, 1, hills), [0, 0, 0])];
    const joints: SceneJoint[] = [];
    const place = (slot: number) => (slot % 10) * 1.5 - 7;
    for (let n = 0; n < 200; n++) {
      addRagdoll(bodies, joints, [place(n), 3 + Math.floor(n / 100) * 2.5, place(Math.floor(n / 10))]);
    }
    const check: Check = (world, scene) => jointsHold(0.1)(world, scene) ?? staysOnHills(world, scene);
    return { ...sceneOf(bodies, { joints }), warmUp: 30, steps: 240, check };
  },

  /** 1,500 boxes, balls and capsules rolling over 131,072 triangles. */
  terrain() {
    const ground = fixed(grid(256, 0.5, hills), [0, 0, 0]);
    const poured = layers({ count: 1500, side: 28, pitch: 1.5, bottom: 6 }, mixed, random(3));
    return { ...sceneOf([ground, ...poured]), warmUp: 60, steps: 240, check: staysOnHills };
  },

  /** A big level at rest: 20,000 static shapes, 10,000 sleeping crates, 100 rolling balls. */
  idle() {
    const ball = sphere(0.5);
    const balls = times(100, (n) => moving(ball, [n * 3 - 150, 0.5, 500], { velocity: [0, 0, 3] }));
    const bodies = [floor(2400), ...town(20_000), ...field(box(1), 6, 0.5), ...balls];
    const check = everyBody(
      ([, y, z], { velocity }) => Math.abs(y - 0.5) < 0.1 && (length(velocity) === 0 || z > 515),
      'astray',
    );
    return { ...sceneOf(bodies, { sleep: true }), warmUp: 180, steps: 400, check };
  },

  /** 5,000 single ray casts a step, from JavaScript, among 5,000 static shapes. */
  rays() {
    const reach = 100;
    const agreedMeanLength = 16.512; // Rapier, Jolt and Havok all find this.
    const next = random(4);
    const place = () => (Math.floor(next() * 60) - 30) * 6 + 0.5;
    const rays = times(5000, (): [origin: Vector, direction: Vector] => {
      const turn = next() * 2 * Math.PI;
      return [
        [place(), 2.5, place()],
        [Math.cos(turn), 0, Math.sin(turn)],
      ];
    });
    let meanLength = 0;
    const afterStep = (world: Simulation) => {
      let total = 0;
      for (const [origin, direction] of rays) total += world.castRay(origin, direction, reach) ?? reach;
      meanLength = total / rays.length;
    };
    const check = () =>
      Math.abs(meanLength - agreedMeanLength) < 0.01 ? undefined : `the mean ray is ${meanLength} m long`;
    return { ...sceneOf(town(5000)), afterStep, warmUp: 20, steps: 40, check };
  },

  /** A whole frame: step 10,000 rolling balls and write them into an InstancedMesh. */
  frame() {
    const bodies = [floor(600), ...field(sphere(0.4), 2, 0.4, { velocity: [2, 0, 0] })];
    const check: Check = (world) => {
      const [x, y, z] = world.instances?.instanceMatrix.array.subarray(12, 15) ?? [];
      const hasRolled = distance(world.position(1), bodies[1].position) > 1;
      return hasRolled && distance([x, y, z], world.position(1)) < 0.1
        ? undefined
        : 'the mesh does not follow the bodies';
    };
    return { ...sceneOf(bodies, { drawn: true }), warmUp: 40, steps: 100, check };
  },
};
