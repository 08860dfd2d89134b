// Makes a new soft, with its body and its collider.
import { BufferGeometry, Vector3 } from 'three';
import { Body, MeshCollider } from '../index.js';
import { checkBoolean, checkNumber, checkVector, FRACTION, HANDLE, limits } from '../internal.js';
import { ColliderRecord, SoftRecord } from '../wasm/generated/clatter.js';
import { MAX_SPEED } from './limits.js';
import { cookModel } from './model/model.js';
import type { Recipe } from './model/recipe.js';
import type { DeformableOptions } from './options.js';
import { Soft } from './soft.js';

/** The size of the triangle that its collider is made from, in metres. A world replaces that by its surface. */
const PLACEHOLDER = 1e-4;

/** What differs between the kinds. */
export interface Kind {
  /** What bytes call it. */
  readonly name: string;
  /** What errors do. */
  readonly call: string;
  readonly damping: number;
  readonly internalDamping: number;
  readonly isClosed: boolean;
}

/** `positions` has where each particle starts in the world. */
export function makeSoft(kind: Kind, recipe: Recipe, positions: readonly Vector3[], options: DeformableOptions): Soft {
  const { call } = kind;
  const {
    damping = kind.damping,
    internalDamping = kind.internalDamping,
    gustiness = 0.25,
    softContacts = false,
  } = options;
  const { wind = new Vector3(), friction, collisionGroups, collidesWith, canSleep, userData } = options;
  const settings = [
    [SoftRecord.Damping, checkNumber(damping, limits.COEFFICIENT, `${call}: damping`)],
    [SoftRecord.InternalDamping, checkNumber(internalDamping, limits.COEFFICIENT, `${call}: internalDamping`)],
    [SoftRecord.Gustiness, checkNumber(gustiness, FRACTION, `${call}: gustiness`)],
    [SoftRecord.HasSoftContacts, Number(checkBoolean(softContacts, `${call}: softContacts`))],
    ...[...new Vector3().copy(checkVector(wind, MAX_SPEED, `${call}: wind`))].map((value, axis) => [
      SoftRecord.Wind + axis,
      value,
    ]),
  ];
  const corners = [new Vector3(), new Vector3(PLACEHOLDER, 0, 0), new Vector3(0, 0, PLACEHOLDER)];
  const geometry = new BufferGeometry().setFromPoints(corners);
  const collider = new MeshCollider({ geometry, friction, collisionGroups, collidesWith });
  collider[HANDLE].write(ColliderRecord.IsSoft, 1);
  const body = new Body({ type: 'kinematic', colliders: [collider], canSleep, userData });
  const soft = new Soft(cookModel(recipe), body, collider, kind.isClosed);
  const [center, offset] = [new Vector3(), new Vector3()];
  positions.forEach((position, index) =>
    center.addScaledVector(offset.subVectors(position, positions[0]), soft.massOf(index)),
  );
  body.setPose(center.divideScalar(recipe.material.mass).add(positions[0]));
  positions.forEach((position, index) => offset.subVectors(position, center).toArray(soft.state.positions, 4 * index));
  for (const [field, value] of settings) soft.state.record[field] = value;
  return soft;
}
