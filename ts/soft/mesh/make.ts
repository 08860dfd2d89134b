// What a cloth and a soft body share in being made from meshes.
import { Vector3, type Object3D } from 'three';
import { InvalidMeshError } from '../../index.js';
import { checkObject3D } from '../../internal.js';
import { choose } from '../choice.js';
import { isSkinned } from '../frames.js';
import { makeSoft, type Kind } from '../make.js';
import type { Cage } from '../model/cage.js';
import { EARTH, type Recipe } from '../model/recipe.js';
import type { MeshDeformableOptions } from '../options.js';
import { checkPinTarget, makePins } from '../pins.js';
import type { Soft } from '../soft.js';
import { Wearer } from '../wearer.js';
import { MeshDrawing } from './drawing.js';
import type { Welded } from './read.js';

/** By default a sheet bends under its own weight over this share of its extent. */
const BENDING_LENGTH = 0.02;

/** In metres. */
export const defaultThickness = (spacing: number): number => Math.min(spacing / 10, 0.01);

export function defaultBendStiffness(arealDensity: number, extent: number): number {
  const length = BENDING_LENGTH * extent;
  return arealDensity * EARTH * length * length * length;
}

/** The recipe's points are in the frame of the `welded` ones. */
export function makeFromMeshes(
  kind: Kind,
  recipe: Recipe,
  welded: Welded,
  options: MeshDeformableOptions,
  cage?: Cage,
): Soft {
  const [{ call }, { parts, position, quaternion }] = [kind, welded];
  const meshes = parts.map(({ mesh }) => mesh);
  const target = checkPinTarget(options.pinnedTo, `${call}: pinnedTo`) ?? meshes.find(isSkinned);
  const skin = target && 'isObject3D' in target && isSkinned(target) ? target : undefined;
  const wearer = options.wearer == null ? skin : checkObject3D(options.wearer, `${call}: wearer`);
  const positions = Array.from({ length: recipe.rest.length / 3 }, (_, index) =>
    new Vector3()
      .fromArray(recipe.rest, 3 * index)
      .applyQuaternion(quaternion)
      .add(position),
  );
  const soft = makeSoft(kind, recipe, positions, options);
  soft.setDrawing(new MeshDrawing(parts, cage));
  if (options.pinned != null) soft.state.pins = makePins(choose(soft, options.pinned, `${call}: pinned`), target);
  soft.wearer = wearer && new Wearer(wearer, meshes);
  soft.draw(1);
  return soft;
}

/** Has other meshes draw a soft, if they give as many particles as it has. */
export function bindMeshes(soft: Soft, welded: Welded, wearer: Object3D | undefined, call: string, cage?: Cage): void {
  const count = (cage ?? welded).points.length / 3;
  if (count !== soft.model.count) {
    throw new InvalidMeshError(
      `${call}: the object gives ${count} particles, not ${soft.model.count}. Give one like that which it was made from.`,
    );
  }
  if (wearer != null)
    soft.wearer = new Wearer(
      checkObject3D(wearer, `${call}: wearer`),
      welded.parts.map(({ mesh }) => mesh),
    );
  soft.setDrawing(new MeshDrawing(welded.parts, cage));
  soft.draw(1);
}
