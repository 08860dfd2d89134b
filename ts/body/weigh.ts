import { colliderState } from '../colliders/collider.js';
import { InvalidMassError } from '../errors.js';
import { combine, type Mass } from '../mass/records.js';
import type { BodyState } from './state.js';

/** Finds a body's mass at unit density. */
export type Weigher = (state: BodyState, call: string) => Mass;

/** The solid colliders together at unit density, if there are any. */
export function weighSolids({ colliders }: BodyState, call: string): Mass | undefined {
  let total: Mass | undefined;
  for (const collider of colliders) {
    const part = collider.sensor ? undefined : colliderState(collider, call).weigh();
    if (part) total = total ? combine(total, part) : part;
  }
  return total;
}

export function weighColliders(state: BodyState, call: string): Mass {
  const total = weighSolids(state, call);
  if (total) return total;
  throw new InvalidMassError(
    `${call}: there is nothing to weigh, as sensors, planes, heightfields and meshes have no volume. Give the body a solid collider or massProperties.`,
  );
}
