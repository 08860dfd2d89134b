// The bodies of objects and instances, which are measured from their meshes.
import type { Object3D } from 'three';
import { checkMaterials } from '../colliders/faces.js';
import { fit, type ColliderMaker } from '../colliders/fit.js';
import { FITTED_OPTIONS, isGiven, pickFittedOptions, type FittedOptions } from '../colliders/record.js';
import { readTriangles, type Triangles } from '../geometry/read.js';
import { checkChoice, checkOptions } from '../input/check.js';
import { warnOnce } from '../input/names.js';
import { FILL, Voxels } from '../mass/voxels.js';
import { checkMeasuredObject } from './binding.js';
import { configure, type Source } from './create.js';
import { OBJECT_BODY_OPTIONS, type BodyOptions, type InstanceBodyOptions, type ObjectBodyOptions } from './options.js';
import type { BodyState } from './state.js';

/** Makes a body that has yet to be configured. */
export const BARE: BodyOptions = {};

/** What is measured from some meshes, once, for all the bodies that look like them. */
export interface Model extends Pick<Source, 'from' | 'voxels' | 'triangles'> {
  readonly makeFitted: ColliderMaker | undefined;
}

function warnOfUnfitted(options: InstanceBodyOptions, call: string): void {
  for (const name in options) {
    if (!(name in FITTED_OPTIONS) || !isGiven(name, options[name as keyof FittedOptions])) continue;
    warnOnce(`${call}: "${name}" applies only beside a shorthand such as collider: 'box'. Give it to the collider.`);
  }
}

/** Bad ones are dropped, as the other options of a fitted collider are. */
function pickMaterials({ materials, collider }: InstanceBodyOptions, call: string): InstanceBodyOptions['materials'] {
  if (materials == null) return undefined;
  try {
    if (collider === 'mesh') return checkMaterials(materials, call);
    warnOnce(`${call}: "materials" applies only beside collider: 'mesh'. Give it to a MeshCollider.`);
  } catch (error) {
    warnOnce(`${(error as Error).message} It is ignored: correct it, or leave it out.`, `${call}: materials`);
  }
  return undefined;
}

/** The meshes are read only if something has to be fitted to them. */
export function measureModel(read: () => Triangles, options: InstanceBodyOptions, call: string): Model {
  const { shape = 'mesh', cellSize, collider } = options;
  const asCells = checkChoice(shape, ['mesh', 'voxels'], `${call}: shape`) === 'voxels';
  let triangles: Triangles | undefined;
  const voxels = asCells ? Voxels[FILL]((triangles = read()), cellSize, call) : undefined;
  const materials = pickMaterials(options, call);
  const isFitted = typeof collider === 'string';
  const makeFitted = isFitted
    ? fit(collider, (triangles ??= read()), call, pickFittedOptions(options, call), materials)
    : undefined;
  if (!isFitted) warnOfUnfitted(options, call);
  return { from: asCells ? 'voxels' : 'meshes', voxels, triangles, makeFitted };
}

/** Sets up a bare body as that of an object. */
export function configureForObject(state: BodyState, object: Object3D, options: ObjectBodyOptions, call: string): void {
  checkMeasuredObject(object, call);
  const { from, voxels, triangles, makeFitted } = measureModel(
    () => readTriangles(object, call),
    checkOptions(options, call, OBJECT_BODY_OPTIONS),
    call,
  );
  const colliders = makeFitted?.() ?? (options.collider as Source['colliders']);
  configure(state, options, { object, from, colliders, voxels, triangles }, call);
}
