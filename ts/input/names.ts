// A misspelt option would be dropped without a word. It is not refused, as a program that passes one still works.

/** Every name in a type of options. The compiler refuses a list that lacks one, or has one too many. */
export type Names<Options> = { readonly [Name in keyof Options & string]-?: 1 };

const warned = /* @__PURE__ */ new Set<string>();

/** Other engines' words, where no spelling leads to the name. */
const SYNONYMS = /* @__PURE__ */ new Map([
  ['rotation', 'quaternion'],
  ['orientation', 'quaternion'],
  ['translation', 'position'],
  ['bounciness', 'restitution'],
]);

/** Warns, unless it has done so before on the same subject. */
export function warnOnce(message: string, subject: string = message): void {
  if (warned.has(subject)) return;
  warned.add(subject);
  console.warn(`clatter: ${message}`);
}

/** Levenshtein's distance. It is not `leven`'s, as a page's import map lists no package for this entry point. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

/** Edits count as a share of the length, or a short name would be the nearest to all that is unlike any. */
function nearest(name: string, names: readonly string[]): string {
  const synonym = SYNONYMS.get(name);
  if (synonym && names.includes(synonym)) return synonym;
  const distanceTo = (other: string): number => {
    const edits = editDistance(name.toLowerCase(), other.toLowerCase());
    // One name that holds all of the other, as linearVelocity does velocity, is nearer than its edits say.
    const weight = edits === Math.abs(name.length - other.length) ? 0.5 : 1;
    return (weight * edits) / Math.max(name.length, other.length);
  };
  return names.reduce((best, other) => (distanceTo(other) < distanceTo(best) ? other : best));
}

function warnOf(name: string, options: object, names: object, call: string): void {
  const prototype = Object.getPrototypeOf(options) as object | null;
  // An instance of a class, such as a mesh that stands for a pose, has other uses for its fields.
  const isPlain = !prototype || !Object.getPrototypeOf(prototype);
  if (!isPlain || (options as Record<string, unknown>)[name] === undefined) return;
  warnOnce(`${call}: there is no option "${name}". Did you mean "${nearest(name, Object.keys(names))}"?`);
}

/** Warns of each option that is not among `names`. It allocates nothing unless there is one. */
export function checkNames<Options extends object>(options: Options, names: Names<Options>, call: string): void {
  for (const name in options) {
    if ((names as Record<string, unknown>)[name] !== 1) warnOf(name, options, names, call);
  }
}
