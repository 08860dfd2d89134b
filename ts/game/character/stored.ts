// A character as part of a stored world. docs/world-format.md specifies it.
import { Vector3 } from 'three';
import { CapsuleCollider, type Body, type World } from '../../index.js';
import { checkBoolean, checkNumber, expect, idIn, type PluginDetails, type Range } from '../../internal.js';
import { CharacterRecord, HitRecord } from '../../wasm/generated/clatter.js';
import { SPEED } from '../limits.js';
import { bodyWithId, FLAG, fromExactJson, INDEX, MEASURED, readFields, readSurface } from '../stored.js';
import { toExactJson, UNIT, writeFields, writeSurface, type Fields, type Surface } from '../stored.js';
import type { Actor, Capsule } from './actor.js';
import type { BuildOptions } from './options.js';
import { CharacterState } from './state.js';

/** A velocity that has been turned, and so may have grown by its rounding. */
const VELOCITY: Range = { min: -2 * SPEED.max, max: 2 * SPEED.max };

const STATE: Fields = {
  up: [CharacterRecord.Up, 3, UNIT],
  walk: [CharacterRecord.Wish, 3, VELOCITY],
  wantsToCrouch: [CharacterRecord.WantsToCrouch, 1, FLAG],
  isCrouching: [CharacterRecord.IsCrouching, 1, FLAG],
  momentum: [CharacterRecord.Momentum, 3, MEASURED],
  isThrown: [CharacterRecord.IsThrown, 1, FLAG],
  groundVelocity: [CharacterRecord.GroundVelocity, 3, MEASURED],
  rise: [CharacterRecord.Rise, 1, MEASURED],
  foothold: [CharacterRecord.Foothold, 3, MEASURED],
  expected: [CharacterRecord.Expected, 3, MEASURED],
  intent: [CharacterRecord.Intent, 3, MEASURED],
  stretch: [CharacterRecord.Stretch, 1, MEASURED],
  position: [CharacterRecord.Position, 3, MEASURED],
  velocity: [CharacterRecord.Velocity, 3, MEASURED],
};

const WRITTEN_UP: Fields = { writtenUp: [0, 3, { min: -1e150, max: 1e150 }] };
const AXIS: Fields = { axis: [0, 3, MEASURED] };

const HIT: Fields = {
  point: [HitRecord.Point, 3, MEASURED],
  normal: [HitRecord.Normal, 3, UNIT],
  face: [HitRecord.Face, 2, INDEX],
};

interface StoredCharacter {
  body: number;
  /** The place of its capsule among its body's colliders. */
  capsule: number;
  options: BuildOptions;
  rewindsWithWorld: boolean;
  isPlaced: boolean;
  platform: number;
  /** The ground, which may have no surface, and then the hits. */
  surfaces: { surface?: Surface }[];
}

/** All that a character is made from, checked but for its `options`. */
export interface LoadedCharacter extends Capsule, Pick<StoredCharacter, 'options' | 'rewindsWithWorld' | 'isPlaced'> {
  readonly body: Body;
  readonly state: CharacterState;
}

const hitAt = (surface: number): number => CharacterRecord.Ground + surface * HitRecord.Length;

export function writeCharacter(actor: Actor, rewindsWithWorld: boolean, world: World): object | undefined {
  const { body, build, state, collider, axis, isPlaced } = actor;
  if (body.world !== world) return undefined;
  const { cells, bodies, colliders } = state;
  const stored: StoredCharacter = {
    body: idIn(world, body),
    capsule: body.colliders.indexOf(collider),
    options: build.options,
    rewindsWithWorld,
    isPlaced,
    platform: idIn(world, state.platform),
    surfaces: Array.from({ length: 1 + cells[CharacterRecord.HitCount] }, (_, index) => ({
      surface: writeSurface(world, bodies[index], colliders[index]),
      ...writeFields(HIT, cells, hitAt(index)),
    })),
  };
  const vectors = { ...writeFields(WRITTEN_UP, state.writtenUp), ...writeFields(AXIS, axis.toArray()) };
  return toExactJson({ ...stored, ...vectors, ...writeFields(STATE, cells) }) as object;
}

export function readCharacter(details: PluginDetails, world: World): LoadedCharacter {
  const stored = fromExactJson(details) as StoredCharacter;
  const [body, state, axis] = [bodyWithId(world, stored.body), new CharacterState(), new Float64Array(3)];
  const { cells, bodies, colliders } = state;
  readFields(STATE, stored, cells);
  readFields(WRITTEN_UP, stored, state.writtenUp);
  readFields(AXIS, stored, axis);
  expect(Math.abs(new Vector3().fromArray(cells, CharacterRecord.Up).length() - 1) < 1e-6);
  cells[CharacterRecord.HitCount] = checkNumber(stored.surfaces.length, { min: 1, max: bodies.length }, 'surfaces') - 1;
  stored.surfaces.forEach((hit, index) => {
    expect(hit.surface || index === 0);
    [bodies[index], colliders[index]] = readSurface(world, hit.surface);
    readFields(HIT, hit, cells, hitAt(index));
  });
  state.platform = world.getBody(stored.platform);
  // A program may have taken the capsule off the body.
  const collider =
    stored.capsule === -1 ? new CapsuleCollider({ radius: 1, length: 0 }) : body.colliders[stored.capsule];
  expect(collider instanceof CapsuleCollider);
  const [rewindsWithWorld, isPlaced] = [stored.rewindsWithWorld, stored.isPlaced].map((flag) =>
    checkBoolean(flag, 'flag'),
  );
  return {
    body,
    collider,
    axis: new Vector3().fromArray(axis),
    state,
    options: stored.options,
    rewindsWithWorld,
    isPlaced,
  };
}
