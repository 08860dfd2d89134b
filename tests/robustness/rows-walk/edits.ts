// What a game does by assignment: to the fields of rows, and to `w.world`.
import type { Row, Rows } from 'clatter/rows';
import { someOf, type Values } from '../walk/values.js';
import { BODY_FIELDS, jointFields, MOD_FIELDS, OUTPUTS, place, WORLD_FIELDS } from './entries.js';
import { BODY_KINDS, JOINT_KINDS, WORLD_PARTS } from './scenes.js';

/** A live row, usually. Otherwise one that may have ended or belong to another game. */
export function anyRow(v: Values, w: Rows, kinds?: string[]): Row | undefined {
  const rows: readonly Row[] = v.chance(0.95) ? w.rows : v.stock.all('Row');
  return v.stock.choose(rows.filter(({ kind }) => kinds?.includes(kind) ?? true));
}

/** The makers of all that the physics reads from a row of some kind. */
function fieldsOf(w: Rows, kind: string) {
  if (kind === 'box3d') return WORLD_FIELDS;
  if (!JOINT_KINDS.includes(kind)) return BODY_FIELDS;
  const end = (v: Values) => (v.chance(0.8) ? anyRow(v, w, BODY_KINDS)?.id : v.pick(-1, -2, -9, 0, 1, 999));
  const type = { wheeljoint: 'wheel', bonejoint: 'spherical' }[kind] ?? kind.replace('Link', '');
  return { ...jointFields(type), a: end, b: end };
}

/** The data of a new row. */
export function dataFor(v: Values, w: Rows, kind: string) {
  const fields = fieldsOf(w, kind);
  const needed = 'a' in fields ? { a: fields.a(v), b: fields.b(v) } : kind === 'box3d' ? {} : { pos: place(v) };
  return { ...someOf(v, fields, 0.1), ...needed };
}

function deepFreeze(value: unknown) {
  if (Array.isArray(value) || value?.constructor === Object) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

function assignment(v: Values, row: Row | undefined, fields: Record<string, (v: Values) => unknown>) {
  const name = v.pick(...Object.keys(fields));
  const value = fields[name](v);
  // A game may assign its own constants, which nothing is to write to.
  return [row, name, v.chance(0.2) ? deepFreeze(value) : value];
}

const inputOf = (kinds: string[]) => (v: Values, w: Rows) => {
  const row = anyRow(v, w, kinds);
  return assignment(v, row, fieldsOf(w, row?.kind));
};

/** Each number in some entries, as its owner and its name. */
function numbersIn(owner: unknown): [object, string][] {
  return Object.entries(isEditable(owner) ? owner : {}).flatMap(([name, value]) =>
    typeof value === 'number' ? [[owner, name]] : numbersIn(value),
  );
}

/** Each gives a target, a name and a value. Only the value is ever spoiled. */
export const EDIT_CALLS = {
  editBody: inputOf(BODY_KINDS),
  editJoint: inputOf(JOINT_KINDS),
  editWorldRow: inputOf(['box3d']),
  editOutput: (v: Values, w: Rows) => assignment(v, anyRow(v, w), OUTPUTS),
  editModField: (v: Values, w: Rows) =>
    assignment(v, anyRow(v, w, ['chassis', 'wheel', 'wheeljoint', 'bone', 'bonejoint']), MOD_FIELDS),
  editInPlace: (v: Values, w: Rows) => [anyRow(v, w, BODY_KINDS), v.pick('pos', 'rot', 'vel', 'spin'), v.number(0, 2)],
  deleteField(v: Values, w: Rows) {
    const row = anyRow(v, w);
    return [row, v.pick('pos', ...Object.keys(row?.data ?? {})), undefined];
  },
  replaceData(v: Values, w: Rows) {
    const row = anyRow(v, w);
    return [row, 'data', { ...(v.flip() && row?.data), ...dataFor(v, w, row?.kind) }];
  },
  // Immutable stores freeze whatever they are given.
  freezeField: (v: Values, w: Rows) => [anyRow(v, w), v.pick('pos', 'rot', 'vel', 'spin', 'touching', 'explosions')],
  freezeData: (v: Values, w: Rows) => [anyRow(v, w), 'data'],
  editWorld(v: Values, w: Rows) {
    const name = v.pick('kinds', 'joints', 'mods', 'static', 'chunk', v.pick(...Object.keys(WORLD_PARTS)));
    return [w, name, WORLD_PARTS[name](v)];
  },
  // These are mostly within range, so that bodies and joints of extreme sizes and strengths get to be simulated.
  stretchWorld(v: Values, w: Rows) {
    const places = numbersIn(w.world.box3d?.[v.pick('kinds', 'kinds', 'joints', 'static')]);
    return [w, v.pick(...places), v.pick(1e-6, 1e-3, 100, 1e4, 1e6, 5e6)];
  },
  replaceWorld: (v: Values, w: Rows) => [w, 'box3d', { ...w.world.box3d, gravity: WORLD_PARTS.gravity(v) }],
};

/** These fail in silence where the game's own assignment would throw, as that is no fault of clatter's. */
const set = (target: unknown, name: string | number, value: unknown) =>
  void (isEditable(target) && Reflect.set(target, name, value));
const isEditable = (target: unknown) =>
  Object(target) === target && [Array.prototype, Object.prototype, null].includes(Object.getPrototypeOf(target));

function setField(row: Row, name: string, value: unknown) {
  if (isEditable(row.data) && Object.isFrozen(row.data)) row.data = { ...row.data };
  set(row.data, name, value);
}

export const EDITS = {
  editBody: setField,
  editJoint: setField,
  editWorldRow: setField,
  editOutput: setField,
  editModField: setField,
  editInPlace: ({ data }: Row, name: string, value: unknown) => set(data?.[name], 1, value),
  deleteField: ({ data }: Row, name: string) => void (isEditable(data) && Reflect.deleteProperty(data, name)),
  freezeField: ({ data }: Row, name: string) => void deepFreeze(data?.[name]),
  freezeData: ({ data }: Row) => void deepFreeze(data),
  replaceData: set,
  editWorld: (w: Rows, name: string, value: unknown) => set(w.world.box3d, name, value),
  stretchWorld: (_: Rows, [owner, name]: [object?, string?] = [], value: unknown) => set(owner, name, value),
  replaceWorld: (w: Rows, name: string, value: unknown) => set(w.world, name, value),
};
