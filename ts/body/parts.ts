// Changing a body's type, colliders and behaviours.
import type { Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { checkChoice, checkHooks, mustBe } from '../input/check.js';
import { findThroughProxy } from '../input/proxies.js';
import { checkDynamicMass } from '../mass/records.js';
import { checkDrawnRigid } from './binding.js';
import { checkCollider } from './create.js';
import type { Behavior, BodyType } from './options.js';
import { includes, listOf, toggled } from './collider-list.js';
import { TYPES, type BodyState } from './state.js';
import { weigh } from './weigh.js';

export function setType(state: BodyState, type: BodyType): void {
  const call = 'Body.setType';
  if (checkChoice(type, TYPES, `${call}: type`) === state.type) return;
  if (type === 'dynamic') {
    for (const collider of listOf(state.colliders)) checkCollider(collider, type, call);
    if (state.table) checkDrawnRigid(state.object, state.origin.mesh, call);
    if (!state.mass) state.setMass(checkDynamicMass(weigh(state, call), call));
  }
  state.setKind(TYPES.indexOf(type));
  state.table?.typeChanged(state);
}

function toggleCollider(state: BodyState, collider: Collider): void {
  state.colliders = toggled(state.colliders, collider);
  state.table?.partsChanged(state);
  state.wake();
}

export function addCollider(state: BodyState, collider: Collider): void {
  const call = 'Body.addCollider';
  checkCollider(collider, state.type, call);
  if (includes(state.colliders, collider)) return;
  state.simulation?.attach(state, collider, call);
  toggleCollider(state, collider);
}

export function removeCollider(state: BodyState, given: Collider): void {
  const collider = includes(state.colliders, given) ? given : findThroughProxy(listOf(state.colliders), given);
  if (!collider) return;
  state.simulation?.detach(state, collider);
  toggleCollider(state, collider);
  state.simulation?.reports.send();
}

function setBehaviors(state: BodyState, behaviors: readonly Behavior[]): void {
  state.behaviors = behaviors;
  state.table?.partsChanged(state);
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

export function removeBehavior(state: BodyState, given: Behavior): void {
  const behavior = findThroughProxy(state.behaviors, given);
  if (!behavior) return;
  dropBehavior(state, behavior);
  behavior.detach?.(state.body);
}
