// Every family of random trials that clatter is held to.
import type { Solver } from 'clatter';
import { assemble, simulationOf } from '../engines/clatter.js';
import { times } from '../scenes/math.js';
import { Dice } from '../scenes/random/dice.js';
import { randomFamilies } from '../scenes/random/families.js';
import { type Breach, drawTrials, type RandomFamily, sideBySide } from '../scenes/random/trials.js';
import { curves } from './families/curves.js';
import { digs } from './families/digs.js';
import { decomposed, drops, heaps, hullStacks } from './families/drops.js';
import { hurls, shields } from './families/jointed.js';
import { likeness } from './families/likeness.js';
import { overlaps } from './families/overlaps.js';
import { casts, slides, walks } from './families/seams.js';
import { spinners } from './families/spinners.js';
import { straddles } from './families/straddles.js';
import { type Experiment, Lab, type Observer } from './lab.js';
import { NEARLY_BOXES } from './props.js';
import {
  CLOSED_MESHES,
  CONCAVE_MESHES,
  HEIGHTFIELDS,
  KINEMATIC_MESHES,
  SEPARATE_SOLIDS,
  WEDGES,
} from './scenery/kinds.js';

export interface Outcome {
  trial: number;
  description: string;
  breach?: Breach;
}

export interface Round {
  seed: number;
  solver: Solver;
  /** The numbers of the trials to play. */
  trials: number[];
  /** Watches the first of them. */
  observe?: Observer;
}

export interface Family {
  /** Trials to a seed. */
  count: number;
  play(round: Round): Outcome[];
}

/** A family of the benchmark, whose trials share a world. */
function shared(family: RandomFamily): Family {
  const play = ({ seed, solver, trials, observe }: Round) => {
    const drawn = drawTrials(family, seed);
    const chosen = trials.toSorted((a, b) => a - b);
    const scene = sideBySide(
      family,
      chosen.map((trial) => drawn[trial]),
    );
    const built = assemble(scene, solver);
    const simulation = simulationOf(built);
    const first = chosen.reduce((sum, trial) => sum + (trial < trials[0] ? drawn[trial].bodies.length : 0), 0);
    const watched = built.bodies
      .slice(first, first + drawn[trials[0]].bodies.length)
      .filter(({ isDynamic }) => isDynamic);
    const step = () => {
      simulation.step();
      observe?.(built.world, watched);
    };
    const breaches = scene.judge({ ...simulation, step });
    built.world.dispose();
    return chosen.map((trial, n) => ({ trial, description: drawn[trial].description, breach: breaches[n] }));
  };
  return { count: family.count, play };
}

/** A family whose trials each have their own dice and world, and so play the same alone. */
function separate(name: string, experiment: Experiment): Family {
  const salt = [...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 0);
  const play = ({ seed, solver, trials, observe }: Round) =>
    trials.map((trial, n) => {
      const lab = new Lab(solver, n === 0 ? observe : undefined);
      try {
        const breach = experiment(new Dice(scramble(scramble(salt + seed) + trial)), lab);
        return { trial, description: lab.notes.join(', '), breach };
      } finally {
        lab.dispose();
      }
    });
  return { count: 100, play };
}

/** MurmurHash3's finaliser. The dice are linear in their seed, so seeds in a row would give related trials. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

const EXPERIMENTS: Record<string, Experiment> = {
  heightfields: drops({ sceneries: HEIGHTFIELDS }),
  closed: drops({ sceneries: CLOSED_MESHES }),
  concave: drops({ sceneries: CONCAVE_MESHES }),
  wedges: drops({ sceneries: WEDGES, lengths: [0.3, 0.6], thinness: 0.3, depth: 0.002 }),
  kinematic: drops({ sceneries: KINEMATIC_MESHES }),
  solids: drops({ sceneries: SEPARATE_SOLIDS }),
  cones: drops({ kinds: ['cone'] }),
  throws: drops({ isThrown: true }),
  heaps,
  tiny: drops({ lengths: [0.01, 0.3], thinness: 0.2 }),
  huge: drops({ lengths: [4, 30] }),
  '30hz': drops({ hertz: 30 }),
  '120hz': drops({ hertz: 120 }),
  hulls: drops({ kinds: NEARLY_BOXES, thinness: 0.05, depth: 0.001 }),
  'hull-stacks': hullStacks,
  decomposed,
  digs,
  curves,
  slides,
  casts,
  walks,
  shields,
  hurls,
  spinners,
  overlaps,
  straddles,
  likeness,
};

export const families: Record<string, Family> = Object.fromEntries([
  ...Object.entries(randomFamilies).map(([name, family]) => [name, shared(family)]),
  ...Object.entries(EXPERIMENTS).map(([name, experiment]) => [name, separate(name, experiment)]),
]);

export const firstTrials = (count: number) => times(count, (trial) => trial);

/** A prop may, rarely, still be toppling or sliding when its time is up. No other law may ever be broken. */
export function meetsTarget(outcomes: Outcome[]): boolean {
  const laws = outcomes.flatMap(({ breach }) => breach?.law ?? []);
  return laws.every((law) => law === 'rest') && laws.length <= Math.ceil(outcomes.length / 100);
}

/** A line for each trial that broke a law. It opens with the arguments that replay the trial. */
export function listFailures(name: string, { seed, solver }: Round, outcomes: Outcome[]): string[] {
  return outcomes.flatMap(({ trial, description, breach }) =>
    breach
      ? `${name} --seed ${seed} --trial ${trial} --solver ${solver}  [${breach.law}] ${breach.detail} (${description})`
      : [],
  );
}
