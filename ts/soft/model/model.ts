// Cooks a recipe into masses and constraints, with stiffnesses that do not depend on how finely it is divided.
import { Matrix3 } from 'three';
import { BundleKind } from '../../wasm/generated/clatter.js';
import { Constraints } from './bundles.js';
import { EARTH, type Recipe } from './recipe.js';
import {
  areaOf,
  areaVector,
  cornerAfter,
  edgesOf,
  extentOf,
  median,
  pointAt,
  spacingOf,
  volumeOf,
} from './topology.js';

export interface Model {
  readonly recipe: Recipe;
  readonly count: number;
  /** x, y and z of each particle at rest, and its inverse mass. */
  readonly particles: Float32Array;
  readonly bundles: readonly (readonly [BundleKind, Uint32Array])[];
  /** The usual distance between neighbours. */
  readonly spacing: number;
  readonly area: number;
  readonly volume: number;
  /** The substeps a second that its stiffness calls for. */
  readonly substepRate: number;
  /** Of each segment of a rope. */
  readonly compliance: number;
}

/** The fewest substeps a second. A rope has more, as its particles bear whole loads. */
const [SURFACE_RATE, ROPE_RATE] = [480, 960];
/**
 * An edge stretches by the fall, in one substep, of all the particles that hang from it. This is the most that one pass over the
 * edges may leave, as a share of their length, if the whole cloth hung so. A finer cloth gets two passes, and then more substeps.
 */
const HANGING_STRAIN = 0.045;
/** One iteration finds a stiffness while a constraint's compliance is at least this many times its inverse mass and h². */
const RESOLVED = 2;
/** A hinge counts as this many times stiffer: it acts in one substep of four, and shares its particles with many. */
const HINGE_FACTOR = 8;
/** No particle has less than this share of the mean mass, as a sliver's corners would. */
const LEAST_SHARE = 0.1;
/** The square of the speed of a wave of compression, in m²/s². Cloth gives way like this where it is too coarse to wrinkle. */
const COMPRESSION = 400;
/** A triangle whose area is under this share of the square on an edge has no hinge there. */
const SLIVER = 1e-3;
/** Keeps the weakest constraints finite in 32 bits. */
const MAX_COMPLIANCE = 1e12;

/** Gathers one model. */
class Cook {
  readonly count: number;
  readonly inverseMasses: Float64Array;
  readonly bundles: [BundleKind, Uint32Array][] = [];
  substepRate = 0;
  private readonly recipe: Recipe;

  /** `shares` says how its mass is spread. */
  constructor(recipe: Recipe, shares: Float64Array) {
    const least = (LEAST_SHARE * shares.reduce((sum, share) => sum + share)) / shares.length;
    const total = shares.reduce((sum, share) => sum + Math.max(share, least), 0);
    this.recipe = recipe;
    this.count = shares.length;
    this.inverseMasses = shares.map((share) => total / (recipe.material.mass * Math.max(share, least)));
  }

  /** `stiffnesses` has each one's inverse mass over its compliance. */
  private keep(kind: BundleKind, constraints: Constraints, stiffnesses: readonly number[], passes = 1): void {
    const pass = constraints.pack(this.count);
    this.bundles.push([
      kind,
      passes > 1 ? new Uint32Array(passes * pass.length).map((_, at) => pass[at % pass.length]) : pass,
    ]);
    const rate = Math.sqrt(RESOLVED * median(stiffnesses));
    if (rate < Infinity) this.substepRate = Math.max(this.substepRate, rate);
  }

  private mobility(particles: readonly number[], weights: readonly number[]): number {
    return particles.reduce(
      (sum, particle, at) => sum + (this.inverseMasses[particle] ?? 0) * weights[at] * weights[at],
      0,
    );
  }

  /** Each edge stands for its triangles' area, and each hinge has the cotangent weights of Bergou et al. (2006). */
  addSurface(area: number, spacing: number): void {
    const { rest, triangles, material } = this.recipe;
    const { mass, stretchStiffness = Infinity, bendStiffness = 0 } = material;
    const [edges, hinges, ofEdges, ofHinges] = [new Constraints(2), new Constraints(4), [] as number[], [] as number[]];
    for (const { ends, sides } of edgesOf(triangles)) {
      const [start, end] = ends.map((particle) => pointAt(rest, particle));
      const [along, length] = [end.clone().sub(start), end.distanceTo(start)];
      const areas = sides.map((corner) => areaVector(rest, triangles, corner - (corner % 3)).length() / 2);
      const share = Math.max(areas.reduce((sum, it) => sum + it) / (length * length) || 0, SLIVER);
      const tension = Math.min(1 / (share * stretchStiffness), MAX_COMPLIANCE);
      edges.add(ends, [
        length,
        tension,
        Math.max(tension, Math.min(area / (share * mass * COMPRESSION), MAX_COMPLIANCE)),
      ]);
      ofEdges.push(this.mobility(ends, [1, 1]) / tension);
      if (sides.length < 2 || bendStiffness === 0 || Math.min(areas[0], areas[1]) <= SLIVER * length * length) continue;
      const particles = [...ends, ...[0, 1].map((side) => triangles[cornerAfter(sides[side], 2)])];
      const [weights, bend] = [[0, 0, 0, 0], along.clone().setScalar(0)];
      for (const side of [0, 1]) {
        const wing = pointAt(rest, particles[2 + side]).sub(start);
        const [near, both] = [wing.dot(along) / (2 * areas[side]), (length * length) / (2 * areas[side])];
        [weights[0], weights[1], weights[2 + side]] = [weights[0] + both - near, weights[1] + near, -both];
        bend.addScaledVector(along, near).addScaledVector(wing, -both);
      }
      const compliance = Math.min((areas[0] + areas[1]) / bendStiffness, MAX_COMPLIANCE);
      hinges.add(particles, [...weights.slice(1), bend.length(), compliance]);
      ofHinges.push((HINGE_FACTOR * this.mobility(particles, weights)) / compliance);
    }
    const hangingRate = Math.sqrt((EARTH * extentOf(rest)) / HANGING_STRAIN) / spacing;
    const passes = stretchStiffness === Infinity && hangingRate > SURFACE_RATE ? 2 : 1;
    this.substepRate = stretchStiffness === Infinity ? hangingRate / Math.sqrt(passes) : 0;
    this.keep(BundleKind.Edges, edges, ofEdges, passes);
    this.keep(BundleKind.Hinges, hinges, ofHinges);
  }

  addRope(spacing: number): void {
    const [hinges, stiffnesses] = [new Constraints(4), [] as number[]];
    const compliance = (spacing * spacing * spacing) / (this.recipe.material.bendStiffness ?? 0);
    for (let middle = 1; middle < this.count - 1 && compliance < MAX_COMPLIANCE; middle++) {
      const particles = [middle, middle - 1, middle + 1, this.count];
      hinges.add(particles, [1, 1, 0, 0, compliance]);
      stiffnesses.push((HINGE_FACTOR * this.mobility(particles, [2, 1, 1, 0])) / compliance);
    }
    this.keep(BundleKind.Hinges, hinges, stiffnesses);
  }

  addSolid(): void {
    const { rest, cells, material } = this.recipe;
    const { youngsModulus = 1, poissonRatio = 0 } = material;
    const shear = youngsModulus / (2 * (1 + poissonRatio));
    // Lamé's first parameter and the shear modulus, which this energy needs in order to match Hooke's law.
    const bulk = shear / (1 - 2 * poissonRatio);
    const [constraints, stiffnesses] = [new Constraints(4), [] as number[]];
    for (let start = 0; start < cells.length; start += 4) {
      const edges = edgesOfCell(rest, cells, start);
      const volume = Math.abs(edges.determinant()) / 6;
      const rows = edges.invert().transpose().elements;
      constraints.add(cells.subarray(start), [...rows, 1 / (shear * volume), 1 / (bulk * volume)]);
      const slopes = [0, 1, 2].map((row) => pointAt(rows, row));
      const lengths = [slopes[0].clone().add(slopes[1]).add(slopes[2]), ...slopes].map((slope) => slope.length());
      stiffnesses.push(this.mobility([...cells.subarray(start, start + 4)], lengths) * (bulk + shear) * volume);
    }
    this.keep(BundleKind.Cells, constraints, stiffnesses);
  }
}

/** Its columns are the edges from the first corner of the tetrahedron at a `start`. */
export function edgesOfCell(
  points: ArrayLike<number>,
  cells: ArrayLike<number>,
  start: number,
  target = new Matrix3(),
): Matrix3 {
  for (let at = 0; at < 9; at++) {
    target.elements[at] =
      points[3 * cells[start + 1 + Math.floor(at / 3)] + (at % 3)] - points[3 * cells[start] + (at % 3)];
  }
  return target;
}

/** The volume, the area or the length that each particle stands for. */
function sharesOf({ rest, triangles, cells }: Recipe): Float64Array {
  const shares = new Float64Array(rest.length / 3);
  if (triangles.length === 0) return shares.fill(1).fill(2, 1, -1);
  cells.forEach(
    (particle, at) => (shares[particle] += Math.abs(edgesOfCell(rest, cells, at - (at % 4)).determinant())),
  );
  if (cells.length > 0) return shares;
  triangles.forEach((particle, at) => (shares[particle] += areaVector(rest, triangles, at - (at % 3)).length()));
  return shares;
}

export function cookModel(recipe: Recipe): Model {
  const { rest, triangles, cells, material } = recipe;
  const [cook, isRope] = [new Cook(recipe, sharesOf(recipe)), triangles.length === 0];
  const { count, bundles, inverseMasses } = cook;
  const spacing = isRope ? rest[3] - rest[0] : spacingOf(rest, triangles);
  const area = isRope ? 2 * Math.PI * material.thickness * spacing * (count - 1) : areaOf(rest, triangles);
  if (isRope) cook.addRope(spacing);
  else if (cells.length > 0) cook.addSolid();
  else cook.addSurface(area, spacing);
  return {
    recipe,
    count,
    particles: Float32Array.from({ length: 4 * count }, (_, at) =>
      at % 4 < 3 ? rest[at - (at >> 2)] : inverseMasses[at >> 2],
    ),
    bundles,
    spacing,
    area,
    volume: volumeOf(rest, triangles),
    substepRate: Math.max(cook.substepRate, isRope ? ROPE_RATE : SURFACE_RATE),
    compliance: isRope ? Math.min(spacing / (material.stretchStiffness ?? Infinity), MAX_COMPLIANCE) : 0,
  };
}
