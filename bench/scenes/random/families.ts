// The random scenes that every engine can play.
import { chain } from './chain.js';
import type { Dice } from './dice.js';
import { drop } from './drop.js';
import { bumps, type Ground, hills, logs, stairs } from './grounds.js';
import { knock } from './knock.js';
import { stack } from './stack.js';
import { track } from './track.js';
import type { RandomFamily } from './trials.js';

function dropsOn(ground?: (dice: Dice) => Ground): RandomFamily {
  return { count: 100, seconds: 12, draw: (dice) => drop(dice, ground?.(dice)) };
}

export const randomFamilies: Record<string, RandomFamily> = {
  floor: dropsOn(),
  bumps: dropsOn(bumps),
  hills: dropsOn(hills),
  stairs: dropsOn(stairs),
  logs: dropsOn(logs),
  tracks: { count: 100, seconds: 2, laneWidth: 12, draw: track },
  stacks: { count: 100, seconds: 5, draw: stack },
  chains: { count: 50, seconds: 4, draw: chain },
  knocks: { count: 100, seconds: 0.5, gravity: 0, draw: knock },
};
