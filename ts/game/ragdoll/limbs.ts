// Reads two chains of bones as a pair of legs or of arms: by their names if those tell, or else by their proportions.
import type { Vector3 } from 'three';
import { cheapest, meanOf, type BoundBone } from './bind.js';

/** A leg or an arm, in the bind pose. */
export interface Limb {
  /** The thigh or the upper arm. */
  readonly upper: BoundBone;
  /** The shin or the forearm, whose joint is the knee or the elbow. */
  readonly lower: BoundBone;
  /** The foot or the hand, if one hangs from it. */
  readonly end: BoundBone | undefined;
  /** The ankle or the wrist. */
  readonly tip: Vector3;
  readonly length: number;
  readonly isNamed: boolean;
}

export type Pair = readonly [Limb, Limb];

/** How to tell one of a limb's bones. */
interface Landmark {
  /** For names in lower case, with only their letters. The surest comes first. */
  readonly names: readonly RegExp[];
  /** How far along the whole limb its joint is on a person. */
  readonly share: number;
}

type Build = Readonly<Record<'upper' | 'lower' | 'end', Landmark>>;

/** From the hip to the sole. */
const LEG: Build = {
  upper: { names: [/thigh|up(per)?leg/], share: 0 },
  lower: { names: [/shin|calf|low(er)?leg/, /knee/, /(left|right)leg$/], share: 0.48 },
  end: { names: [/foot|ankle/], share: 0.9 },
};

/** From the spine to the fingertips. */
const ARM: Build = {
  upper: { names: [/up(per)?arm/, /(left|right)arm$/], share: 0.2 },
  lower: { names: [/forearm|low(er)?arm/, /elbow/], share: 0.52 },
  end: { names: [/hand|wrist/], share: 0.82 },
};

/** How far from its usual share of the limb a joint may be, if its name says nothing. */
const LEEWAY = 0.17;
/** The least that a bone may be of its twin's length. */
const LIKENESS = 0.8;
/** The cosine of the sharpest turn that a chain takes at a twist bone. */
const STRAIGHT = 0.97;

function farthest(points: readonly Vector3[], from: Vector3): Vector3 {
  return cheapest(points, (point) => -point.distanceToSquared(from))!;
}

/** The line of bones from one to the farthest skin that it carries. */
export function chainFrom(top: BoundBone): BoundBone[] {
  const chain = [top];
  const reachOf = ({ allSkin }: BoundBone): number => farthest(allSkin, top.joint).distanceTo(top.joint);
  for (let last = top; last.children.length > 0; chain.push(last)) {
    last = cheapest(last.children, (child) => -reachOf(child))!;
  }
  return chain;
}

function directionOf(from: Vector3, to: Vector3): Vector3 {
  return to.clone().sub(from).normalize();
}

/** The middle of the far end of a bone's skin. */
function farEndOf({ joint, allSkin }: BoundBone): Vector3 {
  const reach = farthest(allSkin, joint).distanceTo(joint);
  const rim = allSkin.filter((point) => point.distanceTo(joint) >= 0.8 * reach);
  const along = directionOf(joint, meanOf(rim));
  return along.multiplyScalar(Math.max(...rim.map((point) => point.clone().sub(joint).dot(along)))).add(joint);
}

function named(bones: readonly BoundBone[], { names }: Landmark): BoundBone | undefined {
  const plain = bones.map(({ object }) => object.name.toLowerCase().replace(/[^a-z]/g, ''));
  return names.map((pattern) => bones[plain.findIndex((name) => pattern.test(name))]).find((bone) => bone);
}

function readLimb(chain: readonly BoundBone[], shareOf: (bone: BoundBone) => number, build: Build): Limb | undefined {
  const nearest = (bones: readonly BoundBone[], { share }: Landmark): BoundBone | undefined =>
    cheapest(
      bones.filter((bone) => Math.abs(shareOf(bone) - share) < LEEWAY),
      (bone) => Math.abs(shareOf(bone) - share),
    );
  const byName = named(chain.slice(1), build.lower);
  const lower = byName ?? nearest(chain.slice(1), build.lower);
  if (!lower) return undefined;
  const [above, below] = [chain.slice(0, chain.indexOf(lower)), chain.slice(chain.indexOf(lower) + 1)];
  const upper = named(above, build.upper) ?? nearest(above, build.upper) ?? above[above.length - 1];
  // A hock is higher than an ankle, and is told from a twist bone by its bend.
  const hock = below.slice(0, -1).find(({ joint }, index) => {
    return directionOf(lower.joint, joint).dot(directionOf(joint, below[index + 1].joint)) < STRAIGHT;
  });
  const usual = nearest(below, build.end);
  const end = named(below, build.end) ?? below.find((bone) => bone === hock || bone === usual);
  const tip = end?.joint ?? farEndOf(lower);
  const length = upper.joint.distanceTo(lower.joint) + lower.joint.distanceTo(tip);
  return { upper, lower, end, tip, length, isNamed: byName !== undefined };
}

function readLeg(whole: readonly BoundBone[]): Limb | undefined {
  const sole = farEndOf(whole[0]);
  // Some rigs reach the hip by a bone that goes sideways from the spine.
  const start = whole.findIndex(({ joint }, index) => {
    return directionOf(joint, whole[index + 1]?.joint ?? sole).dot(directionOf(joint, sole)) > 0.7;
  });
  const chain = whole.slice(Math.max(start, 0));
  const hip = chain[0].joint;
  const down = sole.sub(hip);
  return readLimb(chain, ({ joint }) => joint.clone().sub(hip).dot(down) / down.lengthSq(), LEG);
}

function readArm(chain: readonly BoundBone[], spine: Vector3): Limb | undefined {
  const last = chain[chain.length - 1];
  const path = [spine, ...chain.map(({ joint }) => joint), farthest(last.allSkin, last.joint)];
  let length = 0;
  const lengths = path.slice(1).map((point, index) => (length += point.distanceTo(path[index])));
  return readLimb(chain, (bone) => lengths[chain.indexOf(bone)] / length, ARM);
}

function pairOf(a: Limb | undefined, b: Limb | undefined): Pair | undefined {
  if (!a || !b) return undefined;
  const areAlike = (one: number, other: number): boolean => Math.min(one, other) > LIKENESS * Math.max(one, other);
  const [upperA, upperB] = [a, b].map(({ upper, lower }) => upper.joint.distanceTo(lower.joint));
  return areAlike(upperA, upperB) && areAlike(a.length - upperA, b.length - upperB) ? [a, b] : undefined;
}

export function asLegs(a: readonly BoundBone[], b: readonly BoundBone[]): Pair | undefined {
  return pairOf(readLeg(a), readLeg(b));
}

export function asArms(a: readonly BoundBone[], b: readonly BoundBone[]): Pair | undefined {
  const spine = meanOf([a[0].joint, b[0].joint]);
  return pairOf(readArm(a, spine), readArm(b, spine));
}
