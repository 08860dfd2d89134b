// The bodies of objects and instances, which are measured from their meshes.
import type { Object3D } from 'three';
import { fit, type ColliderMaker } from '../colliders/fit.js';
import { readTriangles, type Triangles } from '../geometry/read.js';
import { checkChoice, checkOptions } from '../input/check.js';
import { FILL, Voxels } from '../mass/voxels.js';
import { checkBoundObject } from './binding.js';
import { configure, type Source } from './create.js';
import type { BodyOptions, InstanceBodyOptions, ObjectBodyOptions } from './options.js';
import type { BodyState } from './state.js';

/** Makes a body that has yet to be configured. */
export const BARE: BodyOptions = {};

/** What is measured from some meshes, once, for all the bodies that look like them. */
export interface Model extends Pick<Source, 'from' | 'voxels' | 'triangles'> {
  readonly makeFitted: ColliderMaker | undefined;
}

/** The meshes are read only if something has to be fitted to them. */
export function measureModel(read: () => Triangles, options: InstanceBodyOptions, call: string): Model {
  const { shape = 'mesh', cellSize, collider } = options;
  const asCells = checkChoice(shape, ['mesh', 'voxels'], `${call}: shape`) === 'voxels';
  let triangles: Triangles | undefined;
  const voxels = asCells ? Voxels[FILL]((triangles = read()), cellSize, call) : undefined;
  const makeFitted = typeof collider === 'string' ? fit(collider, (triangles ??= read()), call) : undefined;
  return { from: asCells ? 'voxels' : 'meshes', voxels, triangles, makeFitted };
}

/** Sets up a bare body as that of an object. */
export function configureForObject(state: BodyState, object: Object3D, options: ObjectBodyOptions, call: string): void {
  checkBoundObject(object, call);
  const { from, voxels, triangles, makeFitted } = measureModel(
    () => readTriangles(object, call),
    checkOptions(options, call),
    call,
  );
  const colliders = makeFitted?.() ?? (options.collider as Source['colliders']);
  configure(state, options, { object, from, colliders, voxels, triangles }, call);
}
