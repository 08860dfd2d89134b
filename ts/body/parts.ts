// Adding and removing a body's colliders and behaviours.
import type { Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { checkHooks, mustBe } from '../input/check.js';
import type { Behavior } from './options.js';
import { checkCollider, type BodyState } from './state.js';

export function addCollider(state: BodyState, collider: Collider): void {
  const call = 'Body.addCollider';
  checkCollider(collider, state.type, call);
  if (state.colliders.includes(collider)) return;
  state.member?.attach(collider, call);
  state.colliders = [...state.colliders, collider];
  state.wake();
}

export function removeCollider(state: BodyState, collider: Collider): void {
  if (!state.colliders.includes(collider)) return;
  state.member?.detach(collider);
  state.colliders = state.colliders.filter((other) => other !== collider);
  state.wake();
  state.member?.simulation.reports.send();
}

function setBehaviors(state: BodyState, behaviors: readonly Behavior[]): void {
  state.behaviors = behaviors;
  state.member?.behaviorsChanged();
}

function dropBehavior(state: BodyState, behavior: Behavior): void {
  setBehaviors(
    state,
    state.behaviors.filter((other) => other !== behavior),
  );
}

export function addBehavior(state: BodyState, behavior: Behavior): void {
  if (typeof behavior?.fixedUpdate !== 'function') {
    throw new PhysicsError(mustBe('Body.addBehavior: behavior', 'an object with a fixedUpdate method', behavior));
  }
  checkHooks(behavior, ['attach', 'detach'], 'Body.addBehavior: behavior');
  if (state.behaviors.includes(behavior)) return;
  setBehaviors(state, [...state.behaviors, behavior]);
  try {
    behavior.attach?.(state.body);
  } catch (error) {
    dropBehavior(state, behavior);
    throw error;
  }
}

export function removeBehavior(state: BodyState, behavior: Behavior): void {
  if (!state.behaviors.includes(behavior)) return;
  dropBehavior(state, behavior);
  behavior.detach?.(state.body);
}
