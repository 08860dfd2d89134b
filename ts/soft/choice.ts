// Choosing particles.
import { Vector3, type Vector3Like } from 'three';
import { PhysicsError } from '../index.js';
import { checkNumber, describe, mustBe } from '../internal.js';
import type { ParticleChoice } from './options.js';
import type { Soft } from './soft.js';

export function checkParticle({ model }: Soft, index: number, label: string): number {
  return checkNumber(index, { min: 0, max: model.count - 1, integer: true }, label);
}

/** The particles of a choice in order, each with where it is in the world. */
export function choose(soft: Soft, choice: ParticleChoice, label: string): Map<number, Vector3> {
  const positionOf = (particle: number): Vector3 => soft.positionOf(particle, new Vector3());
  let chosen: Iterable<number> | undefined;
  if (typeof choice === 'function') {
    chosen = [...Array<number>(soft.model.count).keys()].filter((particle) => choice(positionOf(particle), particle));
  } else if (Array.isArray(choice)) {
    chosen = Array.from(choice, (particle: number) => checkParticle(soft, particle, `${label}: each index`));
  } else if (typeof choice !== 'string') {
    throw new PhysicsError(mustBe(label, "a function, an array of indices or an attribute's name", choice));
  } else {
    // GLTFLoader puts the names of custom attributes in lower case.
    chosen = soft.painted(choice) ?? soft.painted(choice.toLowerCase());
  }
  if (!chosen)
    throw new PhysicsError(
      `${label}: the geometry has no attribute ${describe(choice)}. Name one that it has, or give a function.`,
    );
  return new Map(Array.from(Uint32Array.from(chosen).sort(), (particle) => [particle, positionOf(particle)]));
}

export function nearestParticle(soft: Soft, point: Vector3Like): number {
  const position = new Vector3();
  let [nearest, least] = [0, Infinity];
  for (let particle = 0; particle < soft.model.count; particle++) {
    const distance = soft.positionOf(particle, position).distanceToSquared(point);
    if (distance < least) [nearest, least] = [particle, distance];
  }
  return nearest;
}
