// Cloths, ropes and soft bodies as parts of a stored world. docs/world-format.md specifies them.
import { Vector3 } from 'three';
import { MeshCollider, type World } from '../index.js';
import {
  checkNumber,
  checkVector,
  expect,
  FRACTION,
  HANDLE,
  idIn,
  isWithin,
  limits,
  MAX_COORDINATE,
} from '../internal.js';
import { pluginFormats, type PluginDetails, type PluginFormat, type Range } from '../internal.js';
import { ColliderRecord, SoftRecord } from '../wasm/generated/clatter.js';
import { checkParticle } from './choice.js';
import type { Deformable } from './deformable.js';
import type { Grip } from './grab.js';
import { EXTENT, FORCE, MAX_PARTICLES, MAX_SPEED } from './limits.js';
import type { Kind } from './make.js';
import { cookModel } from './model/model.js';
import { chooseMaterial, isSameRecipe, type Material, type Recipe } from './model/recipe.js';
import type { Pin } from './pins.js';
import { Soft } from './soft.js';

/** The key under which options carry a stored soft, whose body is in a world already. */
export const LOADED = Symbol('loaded');

const SPEED: Range = { min: -MAX_SPEED, max: MAX_SPEED };
const TIME: Range = { min: 0, max: 1e30 };
/** How far from its body a particle may be, and how fast it may go. A step keeps them well within this. */
const MAX_MOTION = 1e12;
const MAX_FLOAT = 3.5e38;

/** The cells of the record that are stored. */
const FIELDS: Record<string, readonly [SoftRecord, Range]> = {
  softContacts: [SoftRecord.HasSoftContacts, { ...FRACTION, integer: true }],
  windX: [SoftRecord.Wind, SPEED],
  windY: [SoftRecord.Wind + 1, SPEED],
  windZ: [SoftRecord.Wind + 2, SPEED],
  gustiness: [SoftRecord.Gustiness, FRACTION],
  damping: [SoftRecord.Damping, limits.COEFFICIENT],
  internalDamping: [SoftRecord.InternalDamping, limits.COEFFICIENT],
  volume: [SoftRecord.Volume, { min: 0, max: 1e15 }],
  substeps: [SoftRecord.Substeps, { min: 0, max: 2 ** 16, integer: true }],
  easyTime: [SoftRecord.EasyTime, TIME],
  stillTime: [SoftRecord.StillTime, TIME],
  surroundings: [SoftRecord.Surroundings, { min: 0, max: 2 ** 32 - 1, integer: true }],
  gustTravel: [SoftRecord.GustTravel, { min: -1e30, max: 1e30 }],
};

interface StoredSoft extends PluginDetails {
  body: number;
  /** JSON writes an infinite stiffness as null. */
  material: Material;
  /** The place of the first of its five arrays. */
  arrays: number;
  fields: Record<string, number>;
  /** Each has its particle, its anchor, and its body's id, or 0 for the world, or -1 for an object. */
  pins: number[][];
  grabs: (Grip & { target: number[] })[];
}

const withoutFourth = (numbers: Float32Array): Float32Array => numbers.filter((_, at) => at % 4 < 3);

function write(
  soft: Soft,
  world: World,
  keep: (array: ArrayBufferView) => number,
): Omit<StoredSoft, 'name'> | undefined {
  const { body, collider, state, model } = soft;
  if (body.world !== world || body.colliders[0] !== collider) return undefined;
  const { rest, triangles, cells, material } = model.recipe;
  const [arrays] = [rest, triangles, cells, withoutFourth(state.positions), withoutFourth(state.velocities)].map((it) =>
    keep(it),
  );
  const pinOf = ({ particle, anchor, body: holder, influences }: Pin): number[] =>
    influences?.length
      ? [particle, ...soft.positionOf(particle, new Vector3()), -1]
      : [particle, ...anchor, influences ? -1 : idIn(world, holder)];
  return {
    body: idIn(world, body),
    material,
    arrays,
    fields: Object.fromEntries(Object.entries(FIELDS).map(([name, [field]]) => [name, state.record[field]])),
    pins: state.pins.filter((pin) => !pin.body || pin.body.world === world).map(pinOf),
    grabs: state.grabs.map(({ grip, target }) => ({ ...grip, target: [...target] })),
  };
}

function readRecipe({ material }: StoredSoft, [points, faces, solids]: ArrayBuffer[]): Recipe {
  const [rest, triangles, cells] = [new Float32Array(points), new Uint32Array(faces), new Uint32Array(solids)];
  const count = checkNumber(rest.length / 3, { min: 3, max: MAX_PARTICLES, integer: true }, 'particles');
  expect(
    triangles.length % 3 === 0 && cells.length % 4 === 0 && rest.every((value) => isWithin(value, 2 * EXTENT.max)),
  );
  expect([triangles, cells].every((indices) => indices.every((index) => index < count)));
  const given = Object.fromEntries(
    Object.entries(material).map(([name, value]) => [name, (value as number | null) ?? Infinity]),
  );
  return {
    rest,
    triangles,
    cells,
    material: chooseMaterial(given, { ...{ mass: NaN, thickness: NaN }, ...given }, 'material'),
  };
}

/** Anchors and offsets are taken from particles, which may have flown further than a program can put anything. */
function vectorAt(numbers: readonly number[], start: number, limit = MAX_FLOAT): Vector3 {
  return checkVector(new Vector3().fromArray(numbers, start), limit, 'vector');
}

function readGrip(soft: Soft, { particles, offsets, maxForce }: Grip): Grip {
  expect(Array.isArray(offsets) && offsets.length === 3 * particles.length);
  expect(new Set(particles).size === particles.length);
  particles.forEach((particle, at) => [checkParticle(soft, particle, 'grab'), vectorAt(offsets, 3 * at)]);
  return { particles, offsets, maxForce: checkNumber(maxForce, FORCE, 'maxForce') };
}

function resume(soft: Soft, stored: StoredSoft, world: World, motion: ArrayBuffer[]): void {
  const { state } = soft;
  [state.positions, state.velocities].forEach((target, which) => {
    const numbers = new Float32Array(motion[which]);
    expect(numbers.length === 3 * soft.model.count && numbers.every((value) => isWithin(value, MAX_MOTION)));
    numbers.forEach((value, at) => (target[at + Math.floor(at / 3)] = value));
  });
  for (const [name, [field, range]] of Object.entries(FIELDS))
    state.record[field] = checkNumber(stored.fields[name], range, name);
  state.record[SoftRecord.HasMoved] = 0;
  const following = new Map(state.pins.flatMap((pin) => (pin.influences?.length ? [[pin.particle, pin]] : [])));
  state.pins = stored.pins.map((numbers): Pin => {
    const [particle, anchor, id] = [checkParticle(soft, numbers[0], 'pin'), vectorAt(numbers, 1), numbers[4]];
    if (id === -1) return following.get(particle) ?? { particle, anchor, influences: [] };
    expect(id === 0 || (world.getBody(id) && id !== stored.body));
    return { particle, anchor, body: world.getBody(id) };
  });
  expect(new Set(state.pins.map(({ particle }) => particle)).size === state.pins.length);
  const former = state.grabs;
  state.grabs = [];
  stored.grabs.forEach((grab, index) => {
    const [grip, target] = [readGrip(soft, grab), vectorAt(grab.target, 0, MAX_COORDINATE)];
    if (JSON.stringify(former[index]?.grip) !== JSON.stringify(grip)) return void soft.grab(grip, target);
    former[index].target = target;
    state.grabs = [...state.grabs, former[index]];
  });
}

/** Has bytes hold one kind. `fits` says whether a recipe is of that kind, and `make` gives a stored one its public object. */
export function registerFormat<Own extends Deformable>(
  kind: Kind,
  owns: PluginFormat<Own>['owns'],
  fits: (recipe: Recipe) => boolean,
  make: (soft: Soft) => Own,
): void {
  const format: PluginFormat<Own> = {
    name: kind.name,
    owns,
    bodyOf: ({ body }) => body,
    write(own, world, keep) {
      // A reader fits the collider to the particles, so it is fitted here too, in case of an edit or a body that was added again.
      own.show(world);
      return write(own[HANDLE], world, keep);
    },
    read(details, world, former, take) {
      const stored = details as StoredSoft;
      const arrays = [0, 1, 2, 3, 4].map((offset) => take(stored.arrays + offset));
      const [recipe, body] = [readRecipe(stored, arrays), world.getBody(stored.body)];
      const collider = body?.colliders[0];
      expect(body && collider instanceof MeshCollider && collider[HANDLE].read(ColliderRecord.IsSoft) && fits(recipe));
      const isSame = ({ [HANDLE]: soft }: Own): boolean =>
        soft.collider === collider && isSameRecipe(soft.model.recipe, recipe);
      const own = former(body).find(isSame) ?? make(new Soft(cookModel(recipe), body, collider, kind.isClosed));
      const { spacing, area, particles } = own[HANDLE].model;
      expect(spacing > 0 && area > 0 && particles.every(Number.isFinite));
      resume(own[HANDLE], stored, world, arrays.slice(3));
      own.show(world);
      return own;
    },
  };
  pluginFormats.set(format.name, format);
}
