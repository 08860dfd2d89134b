type Data = Record<string, unknown>;

/** A component's fields, and theirs. */
const DEPTH = 2;

/** Geometries and objects, which have a uuid, are told apart by identity alone. */
function isData(value: unknown): value is Data {
  return typeof value === 'object' && value !== null && !('uuid' in value);
}

function areEqual(numbers: Float64Array, others: readonly number[]): boolean {
  for (let index = 0; index < numbers.length; index++) if (numbers[index] !== others[index]) return false;
  return numbers.length === others.length;
}

/** A component as it was once written, to compare with how it is written now. */
export class Copy {
  private readonly value: unknown;
  private readonly numbers: Float64Array | undefined;
  private readonly fields: readonly { readonly key: string; readonly copy: Copy }[] | undefined;

  constructor(value: unknown, depth = DEPTH) {
    this.value = value;
    if (depth === 0 || !isData(value)) return;
    if (Array.isArray(value) && value.every(Number.isFinite)) this.numbers = Float64Array.from(value as number[]);
    else {
      const fields = [];
      for (const key in value) fields.push({ key, copy: new Copy(value[key], depth - 1) });
      this.fields = fields;
    }
  }

  matches(value: unknown): boolean {
    const { numbers, fields } = this;
    if (numbers) return Array.isArray(value) && areEqual(numbers, value as number[]);
    if (!fields) return Object.is(value, this.value);
    if (value !== this.value && !isData(value)) return false;
    let count = 0;
    for (const key in value as Data) {
      const field = fields.at(count++);
      if (field?.key !== key || !field.copy.matches((value as Data)[key])) return false;
    }
    return count === fields.length;
  }
}
