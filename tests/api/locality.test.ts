// The law of locality: an island moves the same, to the bit, whatever else is in the world.
import { BoxCollider, PlaneCollider } from 'clatter';
import { expect, it } from 'vitest';
import { random } from './props.js';
import { SCENES, Site } from './sites.js';
import { addStatic, makeWorld, vec } from './support.js';

// For a longer search, set these two in the environment.
const FIRST_SEED = Number(process.env.LOCALITY_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.LOCALITY_SEEDS ?? 2) }, (_, index) => FIRST_SEED + index);

/** How many times each scene is in a world. */
const COPIES = 3;

/** In metres: farther than any bullet gets. */
const SPACING = 1000;

/** Scenes that begin at several times and end at any, so that later ones take over the slots of earlier ones. */
function schedule(seed: number, names: string[]) {
  const [next, count] = [random(seed), COPIES * names.length];
  return Array.from({ length: count }, (_, index) => ({
    name: names[index % names.length],
    seed: seed * count + index,
    origin: vec((index % 9) - 4, 0, Math.floor(index / 9) - 4).multiplyScalar(SPACING),
    start: 20 * Math.floor(4 * next()),
    steps: 15 + Math.floor(100 * Math.sqrt(next())),
  }));
}

/** Plays some scenes in one world, on one floor. Returns all that each one's bodies did, step by step. */
function play(plans: ReturnType<typeof schedule>, seed: number) {
  const [world, next] = [makeWorld({ timeToSleep: 0.2 }), random(seed)];
  const floor =
    seed % 2
      ? addStatic(world, new BoxCollider({ size: vec(1e4, 0.04, 1e4) }), vec(0, -0.02))
      : addStatic(world, new PlaneCollider());
  const runs = plans.map((plan) => ({
    ...plan,
    site: new Site(world, floor, plan.origin, plan.seed),
    history: [] as number[][],
  }));
  const end = Math.max(...plans.map(({ start, steps }) => start + steps));
  for (let step = Math.min(...plans.map(({ start }) => start)); step < end; step++) {
    const builders = runs.filter(({ start }) => start === step).map(({ name, site }) => SCENES[name](site));
    while (builders.length > 0) {
      const turn = Math.floor(builders.length * next());
      if (builders[turn].next().done) builders.splice(turn, 1);
    }
    const playing = runs.filter(({ start, steps }) => step >= start && step < start + steps);
    for (const { site, start } of playing) site.script(step - start);
    world.fixedStep();
    for (const { site, history, steps } of playing) {
      const numbers: number[] = [];
      for (const { position, quaternion, velocity, angularVelocity, isSleeping } of site.bodies) {
        numbers.push(...position, ...quaternion, ...velocity, ...angularVelocity, Number(isSleeping));
      }
      if (history.push(numbers) === steps) site.bodies.forEach((body) => world.removeBody(body));
    }
  }
  world.dispose();
  return runs.map(({ history }) => history);
}

/** Tells of each scene that does not move among the rest just as it does alone. */
function departures(seed: number, names: string[]) {
  const plans = schedule(seed, names);
  const together = play(plans, seed);
  return plans.flatMap((plan, index) => {
    const [alone] = play([plan], seed);
    const step = alone.findIndex((numbers, at) =>
      numbers.some((it, place) => !Object.is(it, together[index][at][place])),
    );
    return step < 0 ? [] : [`${plan.name} ${plan.seed} departs in its step ${step}`];
  });
}

const NAMES = Object.keys(SCENES);

it.each(SEEDS)('each scene of seed %i moves among the rest just as it does alone', (seed) => {
  expect(departures(seed, NAMES)).toEqual([]);
});

it('so do trees of joints of every kind', () => {
  expect(departures(FIRST_SEED, Array(8).fill('tree'))).toEqual([]);
});
