import { Vector3 } from 'three';
import type { Body, World } from '../index.js';
import { HANDLE } from '../internal.js';
import { BodyRecord, type BodyKind } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import { isInReach } from './limits.js';

const _position = /* @__PURE__ */ new Vector3();

/** Whether a body is in a world, enabled, of a `kind`, and near enough to the origin for queries. */
export function isActiveAs(kind: BodyKind, body: Body, world: World | undefined): boolean {
  const { table, slot } = body[HANDLE];
  if (!table || table.simulation.world !== world) return false;
  // This runs for every character and vehicle in every step, and so reads the body's record in place.
  const view = heap();
  const at = table.address + slot * table.stride;
  return (
    view[at + BodyRecord.Kind] === Number(kind) &&
    view[at + BodyRecord.Enabled] === 1 &&
    isInReach(_position.fromArray(view, at + BodyRecord.Position))
  );
}
