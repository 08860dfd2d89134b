// Finds an upright figure with two legs and two arms in a bind pose, and which way it faces.
import { Box3, Vector3 } from 'three';
import { cheapest, isUnder, meanOf, type BindPose, type BoundBone } from './bind.js';
import { asArms, asLegs, chainFrom, type Limb, type Pair } from './limbs.js';

/** A humanoid, in the space of its bind pose. */
export interface Figure {
  readonly legs: Pair;
  readonly arms: Pair;
  readonly up: Vector3;
  readonly forward: Vector3;
}

/** A chain that spans less than this share of the model, such as a finger or an ear, is no limb. */
const LEAST_SPAN = 0.08;
/** The cosine of the widest angle between two directions that count as the same. */
const ALIGNED = 0.75;
/** The least that toes must stick out to show the way, as a share of the leg's length. */
const LEAST_TOES = 0.03;
/** Likewise for a knee or an elbow, from the line between the ends of its limb. */
const LEAST_BEND = 0.005;

const rootOf = (pair: Pair): Vector3 => meanOf(pair.map(({ upper }) => upper.joint));
const tipOf = (pair: Pair): Vector3 => meanOf(pair.map(({ tip }) => tip));
const acrossOf = ([a, b]: Pair): Vector3 => a.upper.joint.clone().sub(b.upper.joint).normalize();
const spanOf = (points: Vector3[]): number => new Box3().setFromPoints(points).getSize(new Vector3()).length();

function areApart(one: Pair, other: Pair): boolean {
  return one.every((a) => other.every((b) => !isUnder(a.upper, b.upper) && !isUnder(b.upper, a.upper)));
}

/** Every two long chains that branch from one bone. */
function siblingChains(pose: BindPose): [BoundBone[], BoundBone[]][] {
  const bones = [...pose.values()];
  const least = LEAST_SPAN * spanOf(bones.flatMap(({ skin }) => skin));
  const chains = bones.filter(({ children, allSkin }) => children.length > 0 && spanOf(allSkin) > least).map(chainFrom);
  return chains.flatMap((a, index) =>
    chains.slice(0, index).flatMap((b) => (a[0].parent === b[0].parent ? [[b, a] as [BoundBone[], BoundBone[]]] : [])),
  );
}

/** Whether the shoulders are square above the hips, and those above the feet. */
function isUpright(legs: Pair, arms: Pair): boolean {
  const spine = rootOf(arms).sub(rootOf(legs)).normalize();
  const across = acrossOf(legs);
  return (
    areApart(legs, arms) &&
    arms[0].length > 0.35 * legs[0].length &&
    legs.every(({ upper, tip }) => upper.joint.clone().sub(tip).normalize().dot(spine) > ALIGNED) &&
    Math.abs(across.dot(acrossOf(arms))) > ALIGNED &&
    Math.abs(across.dot(spine)) < 1 - ALIGNED
  );
}

/** Whether more legs reach the ground ahead or behind, as under a winged horse. */
function hasMoreLegs(legs: Pair, others: readonly Pair[], up: Vector3, ahead: Vector3): boolean {
  const { length } = legs[0];
  return others.some(
    (other) =>
      Math.abs(rootOf(other).sub(rootOf(legs)).dot(ahead)) > 0.5 * length &&
      other.every(({ upper, tip }) => upper.joint.clone().sub(tip).normalize().dot(up) > ALIGNED) &&
      tipOf(other).sub(tipOf(legs)).dot(up) < 0.3 * length,
  );
}

/** How far the middle of a foot is ahead of its ankle, as a share of the leg's length. */
function toesOf({ tip, length }: Limb, skin: readonly Vector3[], up: Vector3, ahead: Vector3): number {
  const foot = skin
    .map((point) => point.clone().sub(tip))
    .filter((offset) => offset.dot(up) < 0.1 * length && offset.length() < 0.6 * length)
    .map((offset) => offset.dot(ahead) / length);
  return foot.length > 0 ? (Math.min(...foot) + Math.max(...foot)) / 2 : 0;
}

/** How far a knee or an elbow is ahead of the line between the ends of its limb, as a share of its length. */
function bendOf({ upper, lower, tip, length }: Limb, ahead: Vector3): number {
  const line = tip.clone().sub(upper.joint).normalize();
  return lower.joint.clone().sub(upper.joint).projectOnPlane(line).dot(ahead) / length;
}

/** 1 for a limb that is named as a left one, and -1 for a right one. A mirror swaps them. */
function sideOf({ upper: { object, matrix } }: Limb): number {
  const isLeft = /left|(^|[^a-z])l([^a-z]|$)/i.test(object.name) || /[a-z]L\d*$/.test(object.name);
  const isRight = /right|(^|[^a-z])r([^a-z]|$)/i.test(object.name) || /[a-z]R\d*$/.test(object.name);
  return (Number(isLeft) - Number(isRight)) * Math.sign(matrix.determinant());
}

/** 1 if the figure faces `ahead`, -1 if it faces away, and 0 if nothing tells. The surest sign is tried first. */
function facingOf(pose: BindPose, legs: Pair, arms: Pair, up: Vector3, ahead: Vector3): number {
  // A foot need not hang from its leg, so all the skin is searched.
  const skin = [...pose.values()].flatMap((bone) => bone.skin);
  const mean = (pair: Pair, measure: (limb: Limb) => number): number => (measure(pair[0]) + measure(pair[1])) / 2;
  const signs = [
    mean(legs, (leg) => toesOf(leg, skin, up, ahead)) / LEAST_TOES,
    mean(legs, (leg) => bendOf(leg, ahead)) / LEAST_BEND,
    mean(arms, (arm) => -bendOf(arm, ahead)) / LEAST_BEND,
    sideOf(legs[0]) - sideOf(legs[1]),
  ];
  return Math.sign(signs.find((sign) => Math.abs(sign) > 1) ?? 0);
}

export function findFigure(pose: BindPose): Figure | undefined {
  const siblings = siblingChains(pose);
  const [allLegs, allArms] = [asLegs, asArms].map((read) =>
    siblings.map(([a, b]) => read(a, b)).filter((pair) => pair !== undefined),
  );
  // Named limbs come first. Then legs are longer than coat tails, and arms are more like them in length than wings.
  allLegs.sort(([a], [b]) => Number(b.isNamed) - Number(a.isNamed) || b.length - a.length);
  for (const legs of allLegs) {
    const upright = allArms.filter((pair) => isUpright(legs, pair));
    const named = upright.filter(([{ isNamed }]) => isNamed);
    const arms = cheapest(named.length > 0 ? named : upright, ([arm]) => Math.abs(arm.length - 0.7 * legs[0].length));
    if (!arms) continue;
    const across = acrossOf(legs);
    const up = rootOf(arms).sub(tipOf(legs)).projectOnPlane(across).normalize();
    const ahead = across.cross(up);
    const others = allLegs.filter((pair) => areApart(pair, legs));
    const facing = hasMoreLegs(legs, others, up, ahead) ? 0 : facingOf(pose, legs, arms, up, ahead);
    return facing === 0 ? undefined : { legs, arms, up, forward: ahead.multiplyScalar(facing) };
  }
  return undefined;
}
