// Concave props, as `decompose` divides them.
import { ConvexCollider } from 'clatter';
import { decompose } from 'clatter/concave';
import { Box3, type Vector3 } from 'three';
import { MODELS } from '../concave/models.js';
import type { Dice } from '../scenes/random/dice.js';
import { figure, vec } from './lab.js';
import type { Prop } from './props.js';

/** Decomposing takes far longer than a trial, so each model is done once, and then stretched. */
const decompositions = new Map<string, readonly ConvexCollider[]>();

function hullsOf(name: string): readonly ConvexCollider[] {
  if (!decompositions.has(name)) decompositions.set(name, decompose(MODELS[name]().center()));
  return decompositions.get(name)!;
}

/** The corners of the hull around `points` and the origin, with its faces moved in by `inset`: the poles of their poles. */
function insetCorners(points: Vector3[], inset: number): Vector3[] {
  const poles = (points: Vector3[], inset: number) =>
    new ConvexCollider({ points }).faces.map(({ normal, distance }) => normal.clone().divideScalar(distance - inset));
  return inset > 0 ? poles(poles(points, inset), 0) : points;
}

/** One of the benchmark's models, whose longest side is about `length`. */
export function drawDecomposed(dice: Dice, length: number): Prop {
  const name = dice.pick(Object.keys(MODELS));
  const hulls = hullsOf(name);
  const size = new Box3().setFromPoints(hulls.flatMap(({ vertices }) => vertices)).getSize(vec());
  const scale = vec(1, dice.between(0.6, 1), dice.between(0.6, 1)).multiplyScalar(length / Math.max(...size));
  let thickness = Infinity;
  const pieces = hulls.map(({ vertices, densityScale }) => {
    const corners = vertices.map((vertex) => vertex.clone().multiply(scale));
    const offset = new ConvexCollider({ points: corners }).massProperties()!.centerOfMass.clone();
    const points = corners.map((corner) => corner.sub(offset));
    for (const { distance } of new ConvexCollider({ points }).faces) thickness = Math.min(thickness, 2 * distance);
    return {
      offset,
      build: (inset: number) => new ConvexCollider({ points: insetCorners(points, inset), densityScale }),
    };
  });
  const description = `${name} of ${hulls.length} hulls, ${size.multiply(scale).toArray().map(figure).join(' x ')}`;
  return { description, pieces, thickness, reach: 0.55 * size.length(), isRound: false };
}
