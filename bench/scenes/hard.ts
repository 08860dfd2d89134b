// Scenes with a known right answer, under the conditions of a real game: a busy world, many at once, long and loaded.
import { accuracyScenes, chain, column } from './accuracy.js';
import { add, distance, length, scale, times, type Vector } from './math.js';
import { highest, percentOff, play } from './measure.js';
import { box, fixed, floor, moving, pyramid, sceneOf, sphere, widestJoint } from './parts.js';
import type { AccuracyScene, Simulation } from './scene.js';

/** The largest error that clatter should show, in each scene's unit. */
export const hardTargets: Record<string, number> = {
  'busy-dice': 1,
  'busy-crush': 30,
  'busy-wrecker': 5,
  wreckers: 5,
  cable: 10,
  whip: 10,
  bridge: 5,
  cradle: 1,
  kiss: 1,
  tower: 100,
  'dice-pyramid': 25,
  elastic: 1,
};

const ELASTIC = { restitution: 1, friction: 0 };

/** The same scene with 2,500 unrelated balls awake on a floor of their own, 500 m away. */
function busy(scene: AccuracyScene): AccuracyScene {
  const ball = sphere(0.4);
  const crowd = times(2500, (n) => moving(ball, [(n % 50) - 25, 0.4, 475 + Math.floor(n / 50)]));
  return { ...scene, bodies: [...scene.bodies, fixed(box(60, 2, 60), [0, -1, 500]), ...crowd] };
}

/** Chains that swing down once. A light ball leaves its chain bent, so it need only fall 90% of the chain's length. */
function swing(count: number, links: number, ballMass: number): AccuracyScene {
  return chain(ballMass, { count, links, seconds: 7, leastFall: 0.9 });
}

/** Equal elastic balls that touch in a row, and one that hits them: the share of the blow that the last does not take. */
function cradle(count: number, radius: number, speed: number): AccuracyScene {
  const ball = sphere(radius);
  // The run-up is no whole number of steps long.
  const striker = moving(ball, [-2 * radius - 0.113 * speed, 0, 0], { ...ELASTIC, velocity: [speed, 0, 0] });
  const row = times(count - 1, (n) => moving(ball, [2 * radius * n, 0, 0], ELASTIC));
  const measure = (world: Simulation) => {
    play(world, 2 / 3);
    return percentOff(world.velocity(count - 1)[0], speed);
  };
  return { ...sceneOf([striker, ...row], { gravity: 0 }), unit: '%', measure };
}

export const hardScenes: Record<string, () => AccuracyScene> = {
  /** Three of the accuracy scenes in a busy world. What is far away should change nothing. */
  'busy-dice': () => busy(accuracyScenes.dice()),
  'busy-crush': () => busy(accuracyScenes.crush()),
  'busy-wrecker': () => busy(swing(1, 20, 200)),

  /** Thirty wrecking balls of 200 kg, side by side. */
  wreckers: () => swing(30, 20, 200),
  /** One tonne on 100 links. */
  cable: () => swing(1, 100, 1000),
  /** Twenty links with only 2 kg on the end, which crack like a whip. */
  whip: () => swing(1, 20, 2),

  /** A slack bridge of 59 hinged planks, of 10 kg but for five tonnes in the middle: the widest that any hinge opens. */
  bridge() {
    const middle = 30;
    const plank = box(0.4, 0.1, 1);
    const volume = 0.04;
    const place = (n: number): Vector => [0.5 * n, -0.25 * (middle - Math.abs(n - middle)), 0];
    const bodies = times(2 * middle + 1, (n) => {
      const isBank = n === 0 || n === 2 * middle;
      return (isBank ? fixed : moving)(plank, place(n), { density: (n === middle ? 5000 : 10) / volume });
    });
    const joints = times(2 * middle, (n) => {
      return { a: n, b: n + 1, anchor: scale(add(place(n), place(n + 1)), 0.5), limit: 2.5 };
    });
    const scene = sceneOf(bodies, { joints });
    return { ...scene, unit: 'mm', measure: (world) => 1000 * highest(world, 7, () => widestJoint(world, scene)) };
  },

  /** Newton's cradle: five balls of 2 cm, struck at 1.5 m/s. */
  cradle: () => cradle(5, 0.01, 1.5),
  /** One billiard ball meets another at 0.4 m/s. */
  kiss: () => cradle(2, 0.028575, 0.4),

  /** Forty 1 m cubes, kept awake for 30 s. */
  tower: () => column(40, 1, 0, 30),

  /** 465 dice of 16 mm in 30 rows: how far the top one has moved after 5 s, as a share of its size. */
  'dice-pyramid'() {
    const size = 0.016;
    const dice = pyramid(30, 0, 0, size);
    const top = dice[dice.length - 1].position;
    const measure = (world: Simulation) => {
      play(world, 5);
      return (100 * distance(world.position(dice.length), top)) / size;
    };
    return { ...sceneOf([floor(200), ...dice]), unit: '%', measure };
  },

  /** 64 elastic, frictionless balls in a closed box for 20 s: the change in their energy. */
  elastic() {
    const ball = sphere(0.15);
    const place = (slot: number) => (slot % 4) * 0.7 - 1.05;
    const balls = times(64, (n) => {
      const speed = (axis: number) => 3 * Math.sin(n * axis * 1.7 + axis);
      const position: Vector = [place(n), place(n >> 2), place(n >> 4)];
      return moving(ball, position, { ...ELASTIC, velocity: [speed(1), speed(2), speed(3)] });
    });
    const walls = [-2, 2].flatMap((at) => [
      fixed(box(1, 5, 5), [at, 0, 0], ELASTIC),
      fixed(box(5, 1, 5), [0, at, 0], ELASTIC),
      fixed(box(5, 5, 1), [0, 0, at], ELASTIC),
    ]);
    const energy = (velocities: Vector[]) => velocities.reduce((sum, velocity) => sum + length(velocity) ** 2, 0);
    const measure = (world: Simulation) => {
      play(world, 20);
      return percentOff(energy(balls.map((_, n) => world.velocity(n))), energy(balls.map(({ velocity }) => velocity)));
    };
    return { ...sceneOf([...balls, ...walls], { gravity: 0 }), unit: '%', measure };
  },
};
