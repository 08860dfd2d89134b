// Props of every shape that clatter has.
import {
  type Body,
  BoxCollider,
  CapsuleCollider,
  type Collider,
  ConeCollider,
  ConvexCollider,
  CylinderCollider,
  SphereCollider,
} from 'clatter';
import type { Vector3 } from 'three';
import { ConvexHull } from 'three/addons/math/ConvexHull.js';
import { times } from '../scenes/math.js';
import type { Dice } from '../scenes/random/dice.js';
import { roughPoints } from '../scenes/random/props.js';
import { figure, vec } from './lab.js';

/** A convex part of a prop, with its surface moved in by `inset`. */
type Piece = (inset: number) => Collider;

export interface Prop {
  description: string;
  pieces: { build: Piece; offset: Vector3 }[];
  /** Its thinnest piece's least extent. */
  thickness: number;
  /** No part of it is further than this from its origin. */
  reach: number;
  /** It may roll for ever. */
  isRound: boolean;
}

type Form = Pick<Prop, 'pieces' | 'thickness' | 'isRound'>;

const least = (size: Vector3) => Math.min(...size);
const single = (build: Piece, thickness: number, isRound = false): Form => ({
  pieces: [{ build, offset: vec() }],
  thickness,
  isRound,
});

function boxPiece(size: Vector3): Piece {
  return (inset) => new BoxCollider({ size: size.clone().subScalar(2 * inset) });
}

/** The points lie near the faces of a box of `size`. */
function hull(points: Vector3[], size: Vector3): Form {
  const shrunk = (inset: number) =>
    size
      .clone()
      .subScalar(2 * inset)
      .divide(size);
  const build: Piece = (inset) => new ConvexCollider({ points: points.map((point) => shrunk(inset).multiply(point)) });
  return single(build, least(size));
}

/**
 * The pole of each face of the hull around `points`, once it is moved in by `inset`: its normal over its distance from
 * the origin. The poles of the poles are corners again.
 */
function poles(points: Vector3[], inset: number): Vector3[] {
  const { faces } = new ConvexHull().setFromPoints(points);
  return faces.map(({ normal, constant }) => normal.clone().divideScalar(constant - inset));
}

function boxes(parts: [size: Vector3, offset: Vector3][]): Form {
  const pieces = parts.map(([size, offset]) => ({ build: boxPiece(size), offset }));
  return { pieces, thickness: Math.min(...parts.map(([size]) => least(size))), isRound: false };
}

const CORNERS = times(8, (n) => vec(n & 1, (n >> 1) & 1, n >> 2).subScalar(0.5));

/** Each fits in a sphere about a box of `size`, whose y is its least edge and x its longest. */
const FORMS = {
  box: (size) => single(boxPiece(size), size.y),
  rough(size, dice) {
    const points = roughPoints(dice, size.toArray(), size.y * dice.scale(0.002, 0.05));
    return hull(
      points.map((point) => vec(...point)),
      size,
    );
  },
  bevelled(size, dice) {
    const bevel = size.y * dice.scale(0.01, 0.4);
    const cuts = [vec(0, bevel, bevel), vec(bevel, 0, bevel), vec(bevel, bevel, 0)];
    return hull(
      cuts.flatMap((cut) => CORNERS.map((corner) => size.clone().sub(cut).multiply(corner))),
      size,
    );
  },
  warped(size, dice) {
    const warp = size.y * dice.scale(0.001, 0.03);
    return hull(
      CORNERS.map((corner) =>
        size
          .clone()
          .sub(vec(0, warp * dice.next()))
          .multiply(corner),
      ),
      size,
    );
  },
  rock(size, dice) {
    const points = times(20, (n) =>
      vec()
        .setFromSphericalCoords(dice.between(0.45, 0.5), Math.acos(1 - (2 * n + 1) / 20), 2.4 * n)
        .multiply(size),
    );
    // Scaling it down would take a tip that is off its axes outside of it.
    const build: Piece = (inset) => new ConvexCollider({ points: inset > 0 ? poles(poles(points, inset), 0) : points });
    return single(build, least(size));
  },
  table({ x, y, z }) {
    const leg = Math.min(0.12 * z, 0.3 * y);
    const legs = CORNERS.filter((corner) => corner.y < 0).map((corner): [Vector3, Vector3] => [
      vec(leg, y - leg, leg),
      vec(x - leg, leg, z - leg).multiply(corner),
    ]);
    return boxes([[vec(x, leg, z), vec(0, (y - leg) / 2)], ...legs]);
  },
  ball: ({ z }) => single((inset) => new SphereCollider({ radius: z / 2 - inset }), z, true),
  capsule: ({ x, y }) =>
    single((inset) => new CapsuleCollider({ radius: y / 2 - inset, length: x - 0.9 * y }), y, true),
  cylinder: ({ x, y }) =>
    single((inset) => new CylinderCollider({ radius: y / 2 - inset, height: x - 2 * inset }), y, true),
  disc: ({ y, z }) =>
    single((inset) => new CylinderCollider({ radius: z / 2 - inset, height: y - 2 * inset }), y, true),
  cone({ x, z }) {
    const inradius = (x * z) / (z + Math.hypot(2 * x, z));
    // Shrinking about the centre of the insphere moves the base and the side in equally.
    const build: Piece = (inset) => {
      const share = inset / inradius;
      const offset = vec(0, share * (inradius - x / 2));
      return new ConeCollider({ radius: ((1 - share) * z) / 2, height: (1 - share) * x, offset });
    };
    return single(build, 2 * inradius, true);
  },
} satisfies Record<string, (size: Vector3, dice: Dice) => Form>;

export type PropKind = keyof typeof FORMS;

export const ALL_KINDS = Object.keys(FORMS) as PropKind[];
export const NEARLY_BOXES: PropKind[] = ['rough', 'bevelled', 'warped'];
export const ANGULAR: PropKind[] = ['box', 'rock', 'table', ...NEARLY_BOXES];

export function makeProp(dice: Dice, kind: PropKind, size: Vector3): Prop {
  const description = `${kind} ${size.toArray().map(figure).join(' x ')}`;
  return { ...FORMS[kind](size, dice), description, reach: 0.55 * size.length() };
}

/** A prop of some `length`, from a cube's proportions to those of a plank or a plate `thinness` times as thick. */
export function drawProp(dice: Dice, kinds: PropKind[], length: number, thinness = 0.02): Prop {
  const kind = dice.pick(kinds);
  const [y, z] = [dice.scale(thinness, 1), dice.scale(Math.max(thinness, 0.1), 1)].sort((a, b) => a - b);
  // A table's top and legs are much thinner than the table.
  const size = kind === 'table' ? vec(1, Math.max(y, 0.4), Math.max(z, 0.4)) : vec(1, y, z);
  return makeProp(dice, kind, size.multiplyScalar(length));
}

export function collidersOf({ pieces }: Prop, inset = 0): Collider[] {
  return pieces.map(({ build, offset }) => {
    const collider = build(inset);
    collider.offset.add(offset);
    return collider;
  });
}

/** Whether anything reaches more than `depth` into a prop's body. It asks a query, and so does not trust the contacts. */
export function isPierced(prop: Prop, body: Body, depth: number): boolean {
  const options = { quaternion: body.quaternion, exclude: body };
  return collidersOf(prop, depth).some((core) => body.world!.overlap(core, body.position, options).length > 0);
}
