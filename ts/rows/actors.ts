// Between a scene's actors and rows.
import * as v from 'valibot';
import { PhysicsError } from '../index.js';
import { BODY_INPUTS, BODY_SETTINGS, LOADS, MOTION } from './format/body.js';
import { byLowerCase, capInfinities, copy, isFields, own, pathTo, type Fields } from './format/data.js';
import { idAfter } from './format/ids.js';
import { ENDS, JOINT_OVERRIDES, type JointEntry } from './format/joint.js';
import type { Actor, Scene } from './format/scene.js';
import { read, someFields } from './format/values.js';
import { GROUND, WORLD_OVERRIDES, WORLD_ROW } from './format/world.js';
import { WORLD_KIND, type Kinds } from './physics/kinds.js';
import { dataOf, dataPath, readOverrides } from './physics/overrides.js';
import { readJointSettings } from './physics/row-joint.js';
import type { Row } from './types.js';

export type Prefabs = NonNullable<Scene['prefabs']>;

const RESERVED = ['is', 'id', '$data'];

/** What is read from a row of each role. */
const READ = {
  world: {
    schemas: [WORLD_ROW, someFields({ ground: v.optional(GROUND) })],
    names: byLowerCase([...WORLD_OVERRIDES, 'ground']),
  },
  body: { schemas: [MOTION, BODY_SETTINGS, LOADS], names: byLowerCase(BODY_INPUTS) },
  joint: { schemas: [ENDS], names: byLowerCase([...JOINT_OVERRIDES, 'a', 'b']) },
};

const READ_NAMES = new Set(Object.values(READ).flatMap(({ names }) => [...names.values()]));

export function makeRow(id: number, kind: string, data: Fields, path: string): Row {
  const fixed = { writable: false };
  return Object.defineProperties({ id, kind, data: copy(data, path) }, { id: fixed, kind: fixed });
}

export function isRow(value: unknown): value is Row {
  return isFields(value) && typeof value.id === 'number' && typeof value.kind === 'string';
}

/** Refuses now what the step would refuse of a row whose kind the scene lists, but under the name of its source. */
export function checkData(kind: string, data: Fields, kinds: Kinds, path: string): void {
  const source = kinds.inScene(kind);
  const role = kind === WORLD_KIND ? 'world' : source?.role;
  if (!role) return;
  const { schemas, names } = READ[role];
  // Any other key is the game's own, but one that differs only in its capitals is a slip.
  for (const name of Object.keys(data)) {
    const meant = names.get(name.toLowerCase()) ?? name;
    if (meant !== name) throw new PhysicsError(`${pathTo(path, name)} is not read. Did you mean "${meant}"?`);
  }
  const carried = Object.fromEntries(Object.entries(data).filter(([, value]) => value != null));
  for (const schema of schemas) read<unknown>(schema, carried, path);
  if (source?.role !== 'joint') return;
  readJointSettings(source.entry as JointEntry, readOverrides(data, JOINT_OVERRIDES, path), path);
}

export function overridesOf(actor: Actor): Fields {
  return Object.fromEntries(Object.entries(actor).filter(([name]) => !RESERVED.includes(name)));
}

/** The rows of some actors, in their order. An actor without an id gets the next that is free. */
export function rowsOf(actors: readonly Actor[], prefabs: Prefabs, root: string): Row[] {
  const taken = new Map<number, number>();
  actors.forEach(({ id }, index) => {
    if (id === undefined) return;
    if (taken.has(id))
      throw new PhysicsError(`${root}[${index}].id is ${id}, as that of actor ${taken.get(id)} is. Change one.`);
    taken.set(id, index);
  });
  let highest = 0;
  return actors.map(({ is, id, $data, ...overrides }, index) => {
    const path = `${root}[${index}]`;
    if (id === undefined) for (id = idAfter(highest, path); taken.has(id);) id = idAfter(id, path);
    highest = Math.max(highest, id);
    return makeRow(id, is, { ...($data ?? own(prefabs, is)), ...overrides }, path);
  });
}

/** A copy of a row's or a prefab's data, in which the physics reads the same after a trip through JSON. */
export function dataForFile(data: Fields, path: string): Fields {
  const copied = copy(data, path);
  capInfinities(
    copied,
    Object.keys(copied).filter((name) => READ_NAMES.has(name)),
  );
  return copied;
}

/** Whether JSON keeps a field that has this value. */
function isWritten(value: unknown): boolean {
  return value !== undefined && typeof value !== 'symbol';
}

function passesCheck(kind: string, data: Fields, kinds: Kinds): boolean {
  try {
    checkData(kind, data, kinds, '');
    return true;
  } catch {
    return false;
  }
}

/**
 * The actor that boots to a row. Overrides cannot say that a field of the prefab is gone or has moved, and are checked
 * more strictly than what a rule writes.
 */
export function actorOf(row: Row, prefabs: Prefabs, kinds: Kinds): Actor {
  const { id, kind } = row;
  const data = dataForFile(dataOf(row), dataPath(row));
  const names = Object.keys(data).filter((name) => isWritten(data[name]));
  const prefab = Object.entries(own(prefabs, kind) ?? {});
  const extendsPrefab = prefab.every(([name, value], index) => isWritten(value) && name === names[index]);
  const fits = extendsPrefab && !RESERVED.some((name) => Object.hasOwn(data, name)) && passesCheck(kind, data, kinds);
  return { is: kind, id, ...(fits ? data : { $data: data }) };
}
