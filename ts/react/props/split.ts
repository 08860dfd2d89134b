// Sorts a component's props into its own and those of the group that it renders.
import type { ThreeElements } from '@react-three/fiber';
import leven from 'leven';
import { Group } from 'three';
import { foldComponent, POSE_COMPONENT, POSE_NAMES, type PoseProps } from './pose.js';
import type { AnyProps } from './values.js';

/** A pose, and what else fiber's `group` takes, such as `name`, `children` and pointer events. */
export type GroupProps = PoseProps & Omit<ThreeElements['group'], keyof PoseProps | 'ref' | 'args' | 'type' | 'up'>;

/** The props that fiber reads itself, and those that reach into a property. */
const FIBERS = /^(on(Click|DoubleClick|ContextMenu|Wheel|Update|Pointer\w+)|attach|dispose|\w+-.+)$/;

const warned = /* @__PURE__ */ new Set<string>();
let sample: Group | undefined;

/** Warns once of a prop that a component does not have. */
export function warnOfUnknown(component: string, name: string, known: Iterable<string>): void {
  if (warned.has(`${component}.${name}`)) return;
  warned.add(`${component}.${name}`);
  const distanceTo = (other: string): number => leven(name, other) / Math.max(name.length, other.length);
  const nearest = [...known].reduce((best, other) => (distanceTo(other) < distanceTo(best) ? other : best));
  console.warn(`clatter: ${component}: there is no prop "${name}". Did you mean "${nearest}"?`);
}

/** The names of a component's own props, which include those of a pose. */
export function ownNames(...lists: readonly Iterable<string>[]): ReadonlySet<string> {
  return new Set([...POSE_NAMES, ...lists.flatMap((list) => [...list])]);
}

/** Returns the component's own props, and the group's. */
export function splitProps<Own>(given: object, names: ReadonlySet<string>, component: string): [Own, AnyProps] {
  const props = given as AnyProps;
  const [own, rest]: Record<string, unknown>[] = [{}, {}];
  const components: string[] = [];
  for (const name in props) {
    if (props[name] === undefined) continue;
    if (names.has(name)) own[name] = props[name];
    else if (POSE_COMPONENT.test(name)) components.push(name);
    else if (name in (sample ??= new Group()) || FIBERS.test(name)) rest[name] = props[name];
    else warnOfUnknown(component, name, names);
  }
  for (const name of components) foldComponent(own, name, props);
  if (own.userData) rest.userData = own.userData;
  return [own as Own, rest];
}
