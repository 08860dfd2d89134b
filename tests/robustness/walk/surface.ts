// The public API, found by reflection. A member is named `new Body`, `Body.sleep`, `Body.enabled=` or `shapeCast`.
import * as core from 'clatter';
import * as concave from 'clatter/concave';
import * as game from 'clatter/game';
import * as scene from 'clatter/scene';
import * as soft from 'clatter/soft';
import { Object3D } from 'three';

export const API = { ...core, ...concave, ...game, ...scene, ...soft };

/** Users are handed these, and cannot construct them. */
const HANDED_OUT = ['Collider', 'Deformable', 'Joint', 'Voxels', 'WorldState'];

/** Only a type is exported for a grab, so reflection does not find these. */
const OF_GRABS = ['Grab.target=', 'Grab.release'];

const isClass = (value: unknown) => typeof value === 'function' && String(value).startsWith('class');

/** A prototype and its ancestors, up to the first that is not clatter's or that passes `isEnd`. */
function lineage(prototype: object, isEnd: (ancestor: object) => boolean = () => false): object[] {
  const parent = Object.getPrototypeOf(prototype);
  if (!parent || [Object3D.prototype, Function.prototype].includes(prototype)) return [];
  return [prototype, ...(isEnd(parent) ? [] : lineage(parent, isEnd))];
}

const descriptorsOf = (prototypes: object[]) =>
  prototypes.flatMap((prototype) => Object.entries(Object.getOwnPropertyDescriptors(prototype)));

export const gettersOf = (value: object) =>
  descriptorsOf(lineage(Object.getPrototypeOf(value))).flatMap(([key, { get }]) => (get ? [key] : []));

function membersOf(name: string, Class: new () => object): string[] {
  const isExported = (prototype: object) => prototype.constructor.name in API;
  const members = descriptorsOf([Class, ...lineage(Class.prototype, isExported)]).flatMap(([key, { set, value }]) => {
    if (set) return [`${name}.${key}=`];
    return typeof value === 'function' && key !== 'constructor' ? [`${name}.${key}`] : [];
  });
  return HANDED_OUT.includes(name) ? members : [`new ${name}`, ...members];
}

/** Every constructor, method, setter and function. */
export function publicMembers(addon: scene.ClatterPhysics): string[] {
  const exported = Object.entries(API).flatMap(([name, value]) => {
    if (typeof value !== 'function' || value.prototype instanceof Error || value === scene.ClatterPhysics) return [];
    return isClass(value) ? membersOf(name, value as never) : [name];
  });
  const methods = Object.keys(addon).filter((key) => typeof addon[key] === 'function');
  return [...exported, ...OF_GRABS, ...methods.map((key) => `ClatterPhysics.${key}`)];
}
