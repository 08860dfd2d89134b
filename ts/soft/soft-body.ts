import type { Object3D } from 'three';
import { InvalidMeshError, PhysicsError, type Plugin } from '../index.js';
import { checkNumber, checkOptions, HANDLE, type Names } from '../internal.js';
import { SoftRecord } from '../wasm/generated/clatter.js';
import { Deformable } from './deformable.js';
import { DENSITY, INFLATION } from './limits.js';
import type { Kind } from './make.js';
import { bindMeshes, defaultBendStiffness, defaultThickness, makeFromMeshes } from './mesh/make.js';
import { weld, type Welded } from './mesh/read.js';
import { cageOf, type Cage } from './model/cage.js';
import { chooseMaterial, EARTH, NO_INDICES } from './model/recipe.js';
import { areaOf, edgesOf, facingOutward, spacingOf, volumeOf } from './model/topology.js';
import { MESH_OPTIONS, type MeshDeformableOptions } from './options.js';
import type { Soft } from './soft.js';
import { LOADED, registerFormat } from './stored.js';

/** What `new SoftBody` takes. It is a solid unless it has an `inflation`. */
export interface SoftBodyOptions extends MeshDeformableOptions {
  /** Makes it a skin that holds this many times its modelled volume, and by default weighs 1 kg for each square metre. */
  inflation?: number;
  /** Of that skin, as a cloth's, in N/m. By default, in proportion to its weight. */
  stretchStiffness?: number;
  /** Of that skin, as a cloth's, in N·m. */
  bendStiffness?: number;
  /** Of a solid that is given no mass, in kg/m³. @default 1000 */
  density?: number;
  /** Of a solid, in pascals. By default, its own weight shortens it by about a twentieth. */
  youngsModulus?: number;
  /** How far a solid keeps its volume, from 0 to 0.49. @default 0.4 */
  poissonRatio?: number;
  /** The cells along the longest side of a solid's cage, from 1 to 32. @default 5 */
  resolution?: number;
}

const OPTIONS: Names<SoftBodyOptions> = {
  ...MESH_OPTIONS,
  inflation: 1,
  stretchStiffness: 1,
  bendStiffness: 1,
  density: 1,
  youngsModulus: 1,
  poissonRatio: 1,
  resolution: 1,
};
const KIND: Kind = { name: 'soft-body', call: 'SoftBody', damping: 0, internalDamping: 12, isClosed: true };
/** By default it is as stiff as this many times its weight. */
const FIRMNESS = 10;
/** A mesh with less volume than this share of its area times its extent is flat. */
const LEAST_VOLUME = 1e-4;

/** Its triangles facing outward, and the volume inside them. */
function enclose({ points, triangles: given, extent }: Welded, call: string): [Uint32Array, number] {
  const triangles = facingOutward(points, given);
  const volume = volumeOf(points, triangles);
  if (volume > LEAST_VOLUME * areaOf(points, triangles) * extent) return [triangles, volume];
  throw new InvalidMeshError(
    `${call}: the mesh is flat or open, and encloses nothing. Close it, or make a Cloth of it.`,
  );
}

function makeInflated(options: SoftBodyOptions): Soft {
  const { call } = KIND;
  const [inflation, welded] = [
    checkNumber(options.inflation, INFLATION, `${call}: inflation`),
    weld(options.object, false, call),
  ];
  const [{ points, extent }, [triangles]] = [welded, enclose(welded, call)];
  const open = edgesOf(triangles).filter(({ sides }) => sides.length % 2 === 1).length;
  if (open > 0) {
    throw new InvalidMeshError(
      `${call}: the mesh is open along ${open} edges, and cannot hold air. Close it, or leave out inflation.`,
    );
  }
  const area = areaOf(points, triangles);
  const { mass } = chooseMaterial(options, { mass: area, thickness: 1 }, call);
  const defaults = {
    mass,
    thickness: defaultThickness(spacingOf(points, triangles)),
    stretchStiffness: (FIRMNESS * mass * EARTH) / extent,
    bendStiffness: defaultBendStiffness(mass / area, extent),
  };
  const recipe = {
    rest: new Float32Array(points),
    triangles,
    cells: NO_INDICES,
    material: chooseMaterial(options, defaults, call),
  };
  const soft = makeFromMeshes(KIND, recipe, welded, options);
  soft.state.record[SoftRecord.Volume] = inflation * soft.model.volume;
  return soft;
}

function makeSolid(options: SoftBodyOptions): Soft {
  const { call } = KIND;
  const [density, welded] = [
    checkNumber(options.density ?? 1000, DENSITY, `${call}: density`),
    weld(options.object, true, call),
  ];
  const [{ points, extent }, [surface, volume]] = [welded, enclose(welded, call)];
  const { mass, resolution = 1 } = chooseMaterial(
    options,
    { mass: density * volume, thickness: 1, resolution: 5 },
    call,
  );
  const cage = cageOf(points, surface, resolution);
  const defaults = {
    mass,
    thickness: Math.max(defaultThickness(extent / resolution / 10), cage.bulge),
    youngsModulus: (FIRMNESS * mass * EARTH * extent) / volume,
    poissonRatio: 0.4,
    resolution,
  };
  const material = chooseMaterial(options, defaults, call);
  const recipe = { rest: new Float32Array(cage.points), triangles: cage.triangles, cells: cage.cells, material };
  return makeFromMeshes(KIND, recipe, welded, options, cage);
}

/**
 * Something that squashes and springs back, made from a closed mesh. A solid's particles are the corners of a coarse cage that
 * carries the mesh. Those of an inflated one are the mesh's distinct vertices.
 *
 * @example
 * world.use(new SoftBody({ object: jelly }));
 * world.use(new SoftBody({ object: ball, inflation: 1.2 }));
 */
export class SoftBody extends Deformable {
  readonly name = 'soft-body';

  static {
    registerFormat(
      KIND,
      (plugin: Plugin) => plugin instanceof SoftBody,
      ({ triangles, cells, material }) =>
        triangles.length > 0 && cells.length > 0 === (material.resolution !== undefined),
      (soft) => new SoftBody({ [LOADED]: soft } as never),
    );
  }

  /** @throws InvalidMeshError if the object encloses nothing, and RangeError beyond 100,000 particles. */
  constructor(options: SoftBodyOptions) {
    checkOptions(options, KIND.call, new.target === SoftBody && OPTIONS);
    super(
      (options as { [LOADED]?: Soft })[LOADED] ??
        (options.inflation == null ? makeSolid(options) : makeInflated(options)),
    );
  }

  /** The volume inside its surface as of the last step, in m³. */
  get volume(): number {
    const { state, model } = this[HANDLE];
    return volumeOf(state.positions, model.recipe.triangles, 4);
  }

  /** That volume as it was modelled. */
  get restVolume(): number {
    return this[HANDLE].model.volume;
  }

  /** How many times that it holds. A solid has none, and cannot be given one. */
  get inflation(): number | undefined {
    return this[HANDLE].state.record[SoftRecord.Volume] / this.restVolume || undefined;
  }
  set inflation(value: number) {
    const { state, model } = this[HANDLE];
    if (model.recipe.cells.length > 0)
      throw new PhysicsError('SoftBody.inflation: this one is solid. Make one with an inflation.');
    state.record[SoftRecord.Volume] = checkNumber(value, INFLATION, 'SoftBody.inflation') * model.volume;
    state.wake();
  }

  /** Has an object like the one that it was made from draw it, as after `World.fromBytes`, and gives it any `wearer`. */
  bind(object: Object3D, wearer?: Object3D): void {
    const [soft, call] = [this[HANDLE], 'SoftBody.bind'];
    const { resolution } = soft.model.recipe.material;
    const welded = weld(object, resolution !== undefined, call);
    const cage: Cage | undefined = resolution ? cageOf(welded.points, enclose(welded, call)[0], resolution) : undefined;
    bindMeshes(soft, welded, wearer, call, cage);
  }
}
