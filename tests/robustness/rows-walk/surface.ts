// The public API of `clatter/rows`, found by reflection. A member is named `boot`, `Rows.step` or `b3.b3ShapeCast`.
import * as rows from 'clatter/rows';

export const API = { ...rows };

const INTERNAL = ['Rows.constructor', 'Rows.checkKind'];

function methodsOf(owner: string, value: object) {
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(value));
  return descriptors.flatMap(([key, { value }]) => (typeof value === 'function' ? [`${owner}.${key}`] : []));
}

/** Every function, and every method of what is exported or handed out. */
export function publicMembers(): string[] {
  const w = rows.boot({});
  const handedOut = {
    Rows: Object.getPrototypeOf(w),
    Page: rows.page(w),
    Terrain: rows.terrain3d({ height: () => 0 }),
    Scatter: rows.scatter3d({ shapes: [{ rock: { radius: 1 } }], count: 1 }),
  };
  w.dispose();
  return Object.entries({ ...API, ...handedOut })
    .flatMap(([name, value]) => (typeof value === 'function' ? [name] : methodsOf(name, value)))
    .filter((name) => !INTERNAL.includes(name));
}
