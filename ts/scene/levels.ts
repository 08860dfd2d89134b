// The levels of a LOD are one thing, so components that a farther level repeats make nothing new.
import type { LOD, Object3D } from 'three';
import { blame } from './blame.js';
import { typeOf } from './descriptor.js';
import { compoundOver, has, isSeparate, read } from './markup.js';

export function subtree(root: Object3D): Object3D[] {
  const objects: Object3D[] = [];
  root.traverse((object) => objects.push(object));
  return objects;
}

/** What an object's components make of it, unless that is nothing, or only a part of a compound. */
function roleOf(object: Object3D): string | undefined {
  if (isSeparate(object)) return typeOf({ ...read(object, 'physics'), ...read(object, 'rigidbody') });
  if (has(object, 'collision')) return compoundOver(object) ? undefined : 'trigger';
  return has(object, 'joint') ? 'joint' : undefined;
}

function byRole(objects: readonly Object3D[], call: string): Map<string, Object3D[]> {
  const lists = new Map<string, Object3D[]>();
  for (const object of objects) {
    const role = blame(call, object, () => roleOf(object));
    if (role && !lists.get(role)?.push(object)) lists.set(role, [object]);
  }
  return lists;
}

/** Maps each object whose role a nearer level has too, to the one that it repeats. Parents come first in `objects`. */
export function findRepeats(objects: readonly Object3D[], call: string): Map<Object3D, Object3D> {
  const repeats = new Map<Object3D, Object3D>();
  const lods = objects.filter((object): object is LOD => 'isLOD' in object);
  for (const lod of lods.reverse()) {
    const nearest = new Map<string, Object3D[]>();
    for (const level of new Set(lod.levels.map(({ object }) => object))) {
      const parts = level.parent === lod ? subtree(level).filter((part) => !repeats.has(part)) : [];
      for (const [role, list] of byRole(parts, call)) {
        const originals = nearest.get(role);
        if (!originals) nearest.set(role, list);
        else list.forEach((part, index) => repeats.set(part, originals[Math.min(index, originals.length - 1)]));
      }
    }
  }
  return repeats;
}
