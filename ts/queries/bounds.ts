import type { Box3 } from 'three';
import type { BodyState } from '../body/state.js';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { Mailbox } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';

function checkBox(box: Box3, label: string): Box3 {
  if (box?.isBox3) return box;
  throw new PhysicsError(mustBe(label, 'a three.js Box3', box));
}

/** Posts a box, which may be endless, after the options. Returns false if it is empty. */
export function sendBounds(box: Box3, label: string): boolean {
  const corners = [...checkBox(box, label).min, ...box.max];
  if (corners.some((value) => typeof value !== 'number' || Number.isNaN(value))) {
    throw new PhysicsError(`${label} must have numbers for its corners, but has ${corners.map(String).join(', ')}.`);
  }
  heap().set(corners, mailbox() + Mailbox.RecordLength);
  return !box.isEmpty();
}

export function readBounds(state: BodyState, target: Box3): Box3 {
  const { raw } = state.requireSimulation('Body.getBounds');
  checkBox(target, 'Body.getBounds: target');
  raw.bodyBounds(state.slot);
  target.min.fromArray(heap(), mailbox());
  target.max.fromArray(heap(), mailbox() + 3);
  return target;
}
