// Where one trial is played on clatter alone, through its public API.
import { Body, type BodyOptions, type Collider, type Solver, World } from 'clatter';
import { Quaternion, Vector3 } from 'three';
import { GRAVITY } from '../scenes/parts.js';
import type { Dice } from '../scenes/random/dice.js';
import type { Breach } from '../scenes/random/trials.js';

export type Verdict = Breach | undefined;

/** Draws a trial, plays it, and returns the first law that it broke. */
export type Experiment = (dice: Dice, lab: Lab) => Verdict;

/** Is shown the moving bodies after each step. */
export type Observer = (world: World, bodies: readonly Body[]) => void;

export const vec = (x = 0, y = 0, z = 0) => new Vector3(x, y, z);
export const turn = (axis: Vector3, angle: number) => new Quaternion().setFromAxisAngle(axis, angle);
export const anyTurn = (dice: Dice) => new Quaternion(...dice.rotation());
export const anyWay = (dice: Dice) => vec(1).applyQuaternion(anyTurn(dice));
export const anyYaw = (dice: Dice) => turn(vec(0, 1), dice.between(0, 2 * Math.PI));

/** Three significant digits. */
export const figure = (value: number) => String(Number(value.toPrecision(3)));

export function addBody(world: World, colliders: Collider | Collider[], options?: BodyOptions): Body {
  return world.addBody(new Body({ colliders: [colliders].flat(), ...options }));
}

export function addStatic(world: World, colliders: Collider | Collider[], options?: BodyOptions): Body {
  return addBody(world, colliders, { type: 'static', ...options });
}

export class Lab {
  /** What the trial is made of. */
  readonly notes: string[] = [];
  readonly #worlds: World[] = [];

  constructor(
    private readonly solver: Solver,
    private readonly observe?: Observer,
  ) {}

  note(text: string): void {
    this.notes.push(text);
  }

  makeWorld({ gravity = GRAVITY, hertz = 60 } = {}): World {
    const world = new World({ solver: this.solver, gravity: vec(0, -gravity), timestep: 1 / hertz });
    this.#worlds.push(world);
    return world;
  }

  /** Steps until the time is up, or `afterStep` finds a breach or says `'done'`. */
  run(world: World, seconds: number, afterStep?: () => Verdict | 'done'): Verdict {
    for (let left = Math.round(seconds / world.timestep); left > 0; left--) {
      world.fixedStep();
      this.observe?.(
        world,
        world.bodies.filter(({ type }) => type !== 'static'),
      );
      const outcome = afterStep?.();
      if (outcome) return outcome === 'done' ? undefined : outcome;
    }
    return undefined;
  }

  dispose(): void {
    for (const world of this.#worlds) world.dispose();
  }
}
