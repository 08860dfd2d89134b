// Scenes with a known right answer.
import { aboutX, aboutZ, distance, inverse, length, multiply, rotate, times, type Vector } from './math.js';
import { highest, percentOff, play, record } from './measure.js';
import { box, cylinder, fixed, floor, GRAVITY, grid, moving, sceneOf, sphere, widestJoint } from './parts.js';
import type { AccuracyScene, SceneBody, Simulation } from './scene.js';

/** The largest error that clatter should show, in each scene's unit. */
export const targets: Record<string, number> = {
  column: 50,
  dice: 1,
  far: 6,
  press: 20,
  crush: 100,
  slope: 0.1,
  bounce: 1.5,
  pendulum: 0.5,
  wrecker: 50,
  wall: 0,
  plate: 0,
  seams: 5,
  tiles: 5,
  roll: 0.5,
  tumble: 1,
};

/** How far the top of a column strays. Each cube sits 1% off the one below. */
export function column(count: number, size: number, x: number, seconds: number): AccuracyScene {
  const cubes = times(count, (n) => moving(box(size), [x + (n % 2) * size * 0.01, (n + 0.5) * size, 0]));
  const top = cubes[count - 1].position;
  return {
    ...sceneOf([fixed(box(20, 2, 20), [x, -1, 0]), ...cubes]),
    unit: 'mm',
    measure: (world) => 1000 * highest(world, seconds, () => distance(world.position(count), top)),
  };
}

/** How far a heavy cube sinks when set on a light one. */
export function squeeze(massRatio: number): AccuracyScene {
  const light = moving(box(1), [0, 0.5, 0], { density: 1000 / massRatio });
  return {
    ...sceneOf([floor(20), light, moving(box(1), [0, 1.5, 0])]),
    unit: 'mm',
    measure: (world) => 1000 * highest(world, 5, () => Math.abs(1.5 - world.position(2)[1])),
  };
}

interface Chains {
  /** How many hang side by side. */
  count?: number;
  links?: number;
  seconds?: number;
  /** How far the ball must fall for the scene to have played out, as a share of the chain's length. */
  leastFall?: number;
}

/** Links of 1 kg swinging a ball from level: the widest that any joint opens. */
export function chain(
  ballMass: number,
  { count = 1, links = 20, seconds = 10, leastFall = 1 }: Chains = {},
): AccuracyScene {
  const pitch = 0.5;
  const [link, ball] = [box(0.4, 0.05, 0.05), sphere(0.5)];
  const density = ballMass / ((4 / 3) * Math.PI * 0.5 ** 3);
  const scene = sceneOf([]);
  for (const z of times(count, (n) => 2 * n)) {
    const hook = scene.bodies.length;
    scene.bodies.push(
      fixed(sphere(0.05), [0, 0, z]),
      ...times(links, (n) => moving(link, [(n + 0.5) * pitch, 0, z])),
      moving(ball, [links * pitch + 0.55, 0, z], { density }),
    );
    for (let n = 0; n <= links; n++) scene.joints.push({ a: hook + n, b: hook + n + 1, anchor: [n * pitch, 0, z] });
  }
  const measure = (world: Simulation) => {
    const steps = record(world, seconds, () => ({
      fall: -world.position(links + 1)[1],
      gap: widestJoint(world, scene),
    }));
    const hasSwung = steps.some(({ fall }) => fall > leastFall * links * pitch);
    return hasSwung ? 1000 * Math.max(...steps.map(({ gap }) => gap)) : Infinity;
  };
  return { ...scene, unit: 'mm', measure };
}

/** The share of 100 pellets at 200 m/s that do not end up against a plate. */
function pellets(plate: SceneBody): AccuracyScene {
  const shots = times(100, (n) => {
    const position: Vector = [-10 - n * 0.031, (n % 10) * 0.5 - 2.25, Math.floor(n / 10) * 0.5 - 2.25];
    return moving(sphere(0.05), position, { velocity: [200, 0, 0] });
  });
  const measure = (world: Simulation) => {
    play(world, 0.2);
    const gaps = shots.map((_, n) => world.position(0)[0] - world.position(n + 1)[0]);
    return gaps.filter((gap) => !(gap > 0 && gap < 2)).length;
  };
  return { ...sceneOf([plate, ...shots], { gravity: 0 }), unit: '% lost', measure };
}

/** Frictionless crates and balls at 2 to 9 m/s on level ground: the largest change in any one's velocity. */
function sliding(ground: SceneBody[]): AccuracyScene {
  const sliders = times(8, (n) => {
    const shape = n % 4 === 3 ? sphere(0.25) : box(0.5);
    return moving(shape, [1, 0.25, n * 2 - 8], { velocity: [2 + n, 0, 0.3], friction: 0, skates: true });
  });
  const measure = (world: Simulation) => {
    const change = () => Math.max(...sliders.map(({ velocity }, n) => distance(world.velocity(n), velocity)));
    play(world, 0.5);
    return 1000 * highest(world, 5.5, change);
  };
  return { ...sceneOf([...sliders, ...ground]), unit: 'mm/s', measure };
}

/** A scene whose answer or timing depends on its size is told the `size` that `resized` will give it. */
export const accuracyScenes: Record<string, (size?: number) => AccuracyScene> = {
  /** Twenty 1 m cubes, kept awake for a minute. */
  column: () => column(20, 1, 0, 60),
  /** Five 16 mm dice, kept awake for 10 s. */
  dice: () => column(5, 0.016, 0, 10),
  /** Five cubes 100 km from the origin. */
  far: (size = 1) => column(5, 1, 100_000 / size, 10),

  /** A cube under one 100 times its mass. */
  press: () => squeeze(100),
  /** A cube under one 1,000 times its mass. */
  crush: () => squeeze(1000),

  /** A crate sliding down 30 degrees at friction 0.3: the error in its speed after 2 s. */
  slope(size = 1) {
    const angle = Math.PI / 6;
    const friction = 0.3;
    const rotation = aboutZ(angle);
    const ramp = fixed(box(100 / size, 2, 10), rotate(rotation, [0, -1, 0]), { rotation, friction });
    const crate = moving(box(1), rotate(rotation, [0, 0.5, 0]), { rotation, friction });
    const measure = (world: Simulation) => {
      play(world, 2);
      const acceleration = (GRAVITY / size) * (Math.sin(angle) - friction * Math.cos(angle));
      return percentOff(length(world.velocity(1)), 2 * acceleration);
    };
    return { ...sceneOf([ramp, crate]), unit: '%', measure };
  },

  /** A ball of restitution 0.8 dropped from ten heights: the worst error in the rebound's height. */
  bounce(size = 1) {
    const restitution = 0.8;
    const radius = 0.25;
    const drops = times(10, (n) => 2 + n * 0.137);
    const balls = drops.map((drop, n) => moving(sphere(radius), [n * 2 - 9, drop + radius, 0], { restitution }));
    const measure = (world: Simulation) => {
      const hasBounced = drops.map(() => false);
      const heights = record(world, 2 * Math.sqrt(size), () =>
        drops.map((_, n) => {
          hasBounced[n] ||= world.velocity(n + 1)[1] > 0;
          return hasBounced[n] ? world.position(n + 1)[1] - radius : 0;
        }),
      );
      const peak = (n: number) => Math.max(...heights.map((step) => step[n]));
      return Math.max(...drops.map((drop, n) => percentOff(peak(n), restitution ** 2 * drop)));
    };
    return { ...sceneOf([floor(40, { restitution }), ...balls]), unit: '%', measure };
  },

  /** A 2 m pendulum let go level: the share of its height lost or gained after 30 s. */
  pendulum(size = 1) {
    const bodies = [fixed(sphere(0.05), [0, 0, 0]), moving(sphere(0.2), [2, 0, 0])];
    const measure = (world: Simulation) => {
      const heights = record(world, 30, () => world.position(1)[1]);
      const lastPeak = Math.max(...heights.slice(-200 * Math.sqrt(size)));
      return Math.min(...heights) < -1.9 ? percentOff(2 + lastPeak, 2) : Infinity;
    };
    return { ...sceneOf(bodies, { joints: [{ a: 0, b: 1, anchor: [0, 0, 0] }] }), unit: '%', measure };
  },

  /** Twenty 1 kg links swinging a 200 kg ball. */
  wrecker: () => chain(200),

  /** Pellets with no special flags, against a static 2 cm plate. */
  wall: () => pellets(fixed(box(0.02, 8, 8), [0, 0, 0])),
  /** The same against a loose 10 t plate. */
  plate: () => pellets(moving(box(0.02, 8, 8), [0, 0, 0], { density: 7800 })),

  /** Sliding over one flat triangle mesh. */
  seams() {
    const mesh = grid(160, 0.5, () => 0);
    return sliding([fixed(mesh, [30, 0, 0], { friction: 0 })]);
  },
  /** Sliding over separate static boxes laid flush. */
  tiles: () => sliding(times(70, (n) => fixed(box(1, 1, 40), [n, -0.5, 0], { friction: 0 }))),

  /** A barrel rolling along a box floor at 3 m/s: the error in its speed or its distance after 10 s. */
  roll() {
    const barrel = moving(cylinder(0.5, 1), [-20, 0.5, 0], {
      rotation: aboutX(Math.PI / 2),
      velocity: [3, 0, 0],
      spin: [0, 0, -6],
    });
    const measure = (world: Simulation) => {
      play(world, 10);
      return Math.max(percentOff(length(world.velocity(1)), 3), percentOff(world.position(1)[0] + 20, 30));
    };
    return { ...sceneOf([floor(100), barrel]), unit: '%', measure };
  },

  /** A brick tumbling about its middle axis for 20 s: the drift of its angular momentum. */
  tumble() {
    const [x, y, z] = [1, 0.6, 0.2];
    const brick = moving(box(x, y, z), [0, 0, 0], { spin: [0.1, 8, 0.1] });
    const inertia: Vector = [y * y + z * z, x * x + z * z, x * x + y * y];
    const first = multiply(inertia, brick.spin);
    const measure = (world: Simulation) => {
      let hasFlipped = false;
      const drift = highest(world, 20, () => {
        const rotation = world.rotation(0);
        hasFlipped ||= rotate(rotation, [0, 1, 0])[1] < 0;
        return distance(rotate(rotation, multiply(inertia, rotate(inverse(rotation), world.spin(0)))), first);
      });
      return hasFlipped ? (100 * drift) / length(first) : Infinity; // A real brick flips over.
    };
    return { ...sceneOf([brick], { gravity: 0 }), unit: '%', measure };
  },
};
