// The parts that the format is described with. Each message ends a sentence that starts with the value's path.
import * as v from 'valibot';
import { PhysicsError } from '../../index.js';
import { describe, limits } from '../../internal.js';
import { isFields, pathTo, suggest, type Path } from './data.js';

/** A point or a vector: `[x, y, z]`. */
export type Vec3 = [x: number, y: number, z: number];
/** A rotation, as the quaternion `[x, y, z, w]`. */
export type Quat = [x: number, y: number, z: number, w: number];

/** Checks an `Input`, and gives an `Output` that has its defaults. */
export type Schema<Input, Output = Input> = v.GenericSchema<Input, Output>;
export type Optional<Input, Output = Input> = v.OptionalSchema<Schema<Input, Output>, Input>;
export type Entries<E extends v.ObjectEntries> = Schema<
  v.InferInput<v.StrictObjectSchema<E, undefined>>,
  v.InferOutput<v.StrictObjectSchema<E, undefined>>
>;

export function must(expected: string): (issue: v.BaseIssue<unknown>) => string {
  return ({ input }) => `must be ${expected}, but is ${describe(input)}.`;
}

/** The checked value, with its defaults. Refuses the first mistake, at its path from `root`. */
export function read<Output>(schema: Schema<unknown, Output>, value: unknown, root: string): Output {
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  // A misspelt key also leaves the right one missing, and is the better clue.
  const issue = result.issues.find(({ expected }) => expected === 'never') ?? result.issues[0];
  const path = (issue.path ?? []).map(({ key }) => key) as Path;
  const Refusal = issue.type === 'min_value' || issue.type === 'max_value' ? RangeError : PhysicsError;
  throw new Refusal(`${pathTo(root, ...path).trimEnd()} ${issue.message}`);
}

export function number(
  { min, max, integer }: limits.Range,
  message = must(`a ${integer ? 'whole ' : ''}number from ${min} to ${max}`),
): Schema<number> {
  const bounded = v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
  return integer ? v.pipe(bounded, v.integer(message)) : bounded;
}

export function within(limit: number): Schema<number> {
  return number({ min: -limit, max: limit });
}

export function choice<const T extends string>(choices: readonly T[]): Schema<T> {
  return v.picklist(choices, must(`one of ${choices.map(describe).join(', ')}`));
}

export function list<Input, Output>(item: Schema<Input, Output>): Schema<readonly Input[], Output[]> {
  return v.array(item, must('an array'));
}

/** An array of numbers, for which a typed array will do. */
export function numbers(item: Schema<number>, expected = 'an array of numbers'): Schema<ArrayLike<number>, number[]> {
  return v.pipe(
    v.custom<ArrayLike<number>>((value) => Array.isArray(value) || ArrayBuffer.isView(value), must(expected)),
    v.transform((value) => (Array.isArray(value) ? (value as number[]) : Array.from(value))),
    v.array(item),
  );
}

export function tuple<T extends number[]>(names: string[], item: Schema<number>): Schema<readonly number[], T> {
  const expected = `[${names.join(', ')}]`;
  const schema = v.pipe(numbers(item, expected), v.length(names.length, must(expected)));
  return schema as unknown as Schema<readonly number[], T>;
}

export function vectorOf(item: Schema<number>): Schema<readonly number[], Vec3> {
  return tuple(['x', 'y', 'z'], item);
}

/** The message for a key that is missing, or is none of `entries`. */
export function keyMessage(entries: v.ObjectEntries): (issue: v.BaseIssue<unknown>) => string {
  return ({ expected, input }) =>
    expected === 'never' ? `is not a known key. ${suggest(String(input), Object.keys(entries))}` : 'is missing.';
}

/** Refuses an array, which the library would take for an object. */
export function object<Input, Output>(schema: Schema<Input, Output>): Schema<Input, Output> {
  return v.pipe(v.custom<Input>(isFields, must('an object')), schema);
}

/** An object with these keys and no others. */
export function fields<E extends v.ObjectEntries>(entries: E): Entries<E> {
  return object(v.strictObject(entries, keyMessage(entries)));
}

/** An object with these keys, and any others, which are the game's own. */
export function someFields<E extends v.ObjectEntries>(entries: E): Entries<E> {
  return object(v.looseObject(entries, keyMessage(entries)));
}

/** Entries by name. They are checked as a map, as the library's records skip names such as `constructor`. */
export function named<Input, Output>(entry: Schema<Input, Output>): Schema<Record<string, Input>, Map<string, Output>> {
  return v.pipe(
    v.custom<Record<string, Input>>(isFields, must('an object')),
    v.transform((value) => new Map(Object.entries(value))),
    v.map(v.string(), entry),
  );
}

export const TEXT: Schema<string> = v.string(must('a string'));
export const SWITCH: Schema<boolean> = v.boolean(must('true or false'));
export const OFF: Optional<boolean> = v.optional(SWITCH, false);
export const ON: Optional<boolean> = v.optional(SWITCH, true);

export const COEFFICIENT = number(limits.COEFFICIENT);
export const FRACTION = number(limits.FRACTION);
export const HERTZ = number(limits.FREQUENCY);
export const DAMPING_RATIO = number(limits.DAMPING_RATIO);
export const LENGTH = number(limits.LENGTH);
export const SIZE = number(limits.SIZE);
export const OFFSET = within(limits.MAX_OFFSET);
export const RATE = within(limits.MAX_SPEED);
export const NOT_NEGATIVE = number(limits.NOT_NEGATIVE);

export const ZERO: readonly number[] = [0, 0, 0];
export const NO_TURN: readonly number[] = [0, 0, 0, 1];

/** A point of the world, or a velocity. */
export const VECTOR = vectorOf(within(limits.MAX_COORDINATE));
/** A point of a body. */
export const POINT = vectorOf(OFFSET);
/** A force, a torque or an impulse, which the engine judges by its effect. */
export const AMOUNT = vectorOf(within(limits.MAX_COMPONENT));
export const ROTATION: Schema<readonly number[], Quat> = v.pipe(
  tuple<Quat>(['x', 'y', 'z', 'w'], within(limits.MAX_COMPONENT)),
  v.check((parts) => parts.some((part) => part * part > 0), 'must be a rotation, such as [0, 0, 0, 1], but is zero.'),
);
export const FRAME = fields({
  /** Its origin. */
  pos: v.optional(VECTOR, ZERO),
  /** How it is turned. */
  rot: v.optional(ROTATION, NO_TURN),
});

/** Every bit of 64 as JSON rounds that, and every bit that a JavaScript number holds exactly. */
const WIDE_MASKS = [0x100000000 * 0x100000000, Number.MAX_SAFE_INTEGER];
const MASK_MESSAGE = must('a whole number that uses only the first 32 bits, or has every bit set');

/** Filter bits, as an unsigned 32-bit number. */
export const BITS: Schema<number | bigint, number> = v.pipe(
  v.custom<number | bigint>((value) => typeof value === 'number' || typeof value === 'bigint', MASK_MESSAGE),
  v.transform(Number),
  v.union([v.picklist(WIDE_MASKS), number(limits.BITS, MASK_MESSAGE)], MASK_MESSAGE),
  v.transform((bits) => (WIDE_MASKS.includes(bits) ? -1 : bits) >>> 0),
);

export const ALL_BITS: Optional<number | bigint, number> = v.optional(BITS, 0xffffffff);
