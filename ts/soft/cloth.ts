import type { Object3D } from 'three';
import type { Plugin } from '../index.js';
import { checkOptions, HANDLE, type Names } from '../internal.js';
import { Deformable } from './deformable.js';
import type { Kind } from './make.js';
import { bindMeshes, defaultBendStiffness, defaultThickness, makeFromMeshes } from './mesh/make.js';
import { weld } from './mesh/read.js';
import { chooseMaterial, NO_INDICES } from './model/recipe.js';
import { areaOf, spacingOf } from './model/topology.js';
import { MESH_OPTIONS, type MeshDeformableOptions } from './options.js';
import type { Soft } from './soft.js';
import { LOADED, registerFormat } from './stored.js';

/** What `new Cloth` takes. By default it weighs 0.25 kg for each square metre. */
export interface ClothOptions extends MeshDeformableOptions {
  /** The pull on each metre of its width that would double its length, in N/m. @default Infinity */
  stretchStiffness?: number;
  /** The torque on each metre of its width that bends it to a radius of a metre, in N·m. By default, it drapes like cotton. */
  bendStiffness?: number;
}

const OPTIONS: Names<ClothOptions> = { ...MESH_OPTIONS, stretchStiffness: 1, bendStiffness: 1 };
const KIND: Kind = { name: 'cloth', call: 'Cloth', damping: 0.5, internalDamping: 1, isClosed: false };
/** In kg/m². */
const AREAL_DENSITY = 0.25;

function makeCloth(options: ClothOptions): Soft {
  const welded = weld(options.object, false, KIND.call);
  const { points, triangles, extent } = welded;
  const area = areaOf(points, triangles);
  const { mass } = chooseMaterial(options, { mass: AREAL_DENSITY * area, thickness: 1 }, KIND.call);
  const defaults = {
    mass,
    thickness: defaultThickness(spacingOf(points, triangles)),
    stretchStiffness: Infinity,
    bendStiffness: defaultBendStiffness(mass / area, extent),
  };
  const material = chooseMaterial(options, defaults, KIND.call);
  return makeFromMeshes(
    KIND,
    { rest: new Float32Array(points), triangles, cells: NO_INDICES, material },
    welded,
    options,
  );
}

/**
 * A sheet that drapes, made from any mesh. Each distinct vertex is a particle.
 *
 * @example
 * world.use(new Cloth({ object: curtain, pinned: ({ y }) => y > 2.99 }));
 */
export class Cloth extends Deformable {
  readonly name = 'cloth';

  static {
    registerFormat(
      KIND,
      (plugin: Plugin) => plugin instanceof Cloth,
      ({ triangles, cells }) => triangles.length > 0 && cells.length === 0,
      (soft) => new Cloth({ [LOADED]: soft } as never),
    );
  }

  /** @throws InvalidMeshError if the object has no triangles, and RangeError beyond 100,000 particles. */
  constructor(options: ClothOptions) {
    checkOptions(options, KIND.call, new.target === Cloth && OPTIONS);
    super((options as { [LOADED]?: Soft })[LOADED] ?? makeCloth(options));
  }

  /** Has an object like the one that it was made from draw it, as after `World.fromBytes`, and gives it any `wearer`. */
  bind(object: Object3D, wearer?: Object3D): void {
    bindMeshes(this[HANDLE], weld(object, false, 'Cloth.bind'), wearer, 'Cloth.bind');
  }
}
