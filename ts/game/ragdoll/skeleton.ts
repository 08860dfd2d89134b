// Chooses the bones of a model that get bodies, and wraps each in the hull of its skin.
import { Vector3, type Matrix4, type Object3D } from 'three';
import { ConvexCollider, InvalidMeshError, PhysicsError } from '../../index.js';
import { mustBe, worldMatrixOf } from '../../internal.js';
import { rigidFrameOf } from '../pose.js';
import { ancestorsOf, cheapest, posingOf, readBindPose, type BindPose } from './bind.js';
import { findFigure, type Figure } from './figure.js';
import { hingesOf, toBodyFrame } from './hinges.js';
import type { RagdollLimits, SkinnedRagdollOptions } from './options.js';
import type { PartPlan, Plan } from './plan.js';
import { noRoles, rolesOf, type Roles } from './roles.js';
import { outermost, readFlesh, skinnedMeshesUnder } from './skin.js';

type Anatomy = ReadonlyMap<Object3D, Vector3[]>;

interface Piece {
  readonly bone: Object3D;
  readonly collider: ConvexCollider;
  readonly volume: number;
  readonly along: Vector3;
}

const CALL = 'Ragdoll.fromSkinnedMesh';
/** A bone with less than this share of the model's volume goes along with its parent, as a finger does. */
const LEAST_SHARE = 0.008;
const FIXED: RagdollLimits = { swingLimit: 0, twistLimits: { lower: 0, upper: 0 } };

/** What a bone hangs from, nearest first. */
function carriersOf(bone: Object3D, roles: Roles): Object3D[] {
  const parent = roles.parents.get(bone) ?? bone.parent;
  return parent ? [parent, ...carriersOf(parent, roles)] : [];
}

/** Wraps points of the world, and the bone's joints, so that no gap opens at them. Nothing if that is flat. */
function wrap(bone: Object3D, points: readonly Vector3[], ends: readonly Object3D[]): Piece | undefined {
  if (points.length === 0) return undefined;
  const toBone = rigidFrameOf(bone).invert();
  const corners = outermost(points.map((point) => point.clone().applyMatrix4(toBone)));
  for (const joint of ends)
    corners.push(new Vector3().setFromMatrixPosition(worldMatrixOf(joint)).applyMatrix4(toBone));
  try {
    const collider = new ConvexCollider({ points: corners });
    const { mass, centerOfMass } = collider.massProperties({ density: 1 })!;
    return { bone, collider, volume: mass, along: centerOfMass.lengthSq() > 0 ? centerOfMass : new Vector3(0, 1, 0) };
  } catch (error) {
    if (error instanceof InvalidMeshError) return undefined;
    throw error;
  }
}

/** Works from the tips inward: a bone that is not kept hands its skin to its parent. Returns parents first. */
function divide(anatomy: Anatomy, roles: Roles, keeps: (piece: Piece) => boolean): Piece[] {
  const bones = [...anatomy.keys()].sort((a, b) => carriersOf(b, roles).length - carriersOf(a, roles).length);
  const inherited = new Map(bones.map((bone) => [bone, { points: [] as Vector3[], ends: [] as Object3D[] }]));
  const pieces: Piece[] = [];
  for (const bone of bones) {
    const { points, ends } = inherited.get(bone)!;
    const skin = anatomy.get(bone)!.concat(points);
    const heir = inherited.get(carriersOf(bone, roles).find((each) => anatomy.has(each))!);
    const piece = wrap(bone, skin, heir ? [bone, ...ends] : ends);
    if (piece && keeps(piece)) {
      pieces.push(piece);
      heir?.ends.push(bone);
    } else if (heir) {
      heir.points = heir.points.concat(skin);
      heir.ends.push(...ends);
    }
  }
  return pieces.reverse();
}

function choose(anatomy: Anatomy, roles: Roles, names: readonly string[] | undefined): Piece[] {
  if (names === undefined) {
    const total = divide(anatomy, roles, () => true).reduce((sum, { volume }) => sum + volume, 0);
    return divide(anatomy, roles, ({ bone, volume }) => roles.hasBody.get(bone) ?? volume >= LEAST_SHARE * total);
  }
  const areNames = Array.isArray(names) && names.every((name) => typeof name === 'string');
  if (!areNames) throw new PhysicsError(mustBe(`${CALL}: bones`, 'an array of names', names));
  const pieces = divide(anatomy, roles, ({ bone }) => names.includes(bone.name));
  const missing = names.findIndex((name) => !pieces.some(({ bone }) => bone.name === name));
  if (missing < 0) return pieces;
  const known = [...anatomy.keys()].map(({ name }) => name).join(', ');
  throw new PhysicsError(
    `${CALL}: bones names "${names[missing]}", which is no bone or moves no skin. There are: ${known}.`,
  );
}

/** A bone's world matrix if it were at rest against another. */
function restOf(pose: BindPose, bone: Object3D, other: Object3D): Matrix4 {
  return posingOf(pose.get(other)!).multiply(pose.get(bone)!.matrix);
}

/** Of the pieces that hang from no other, puts the one that carries most first. */
function trunkFirst(pieces: readonly Piece[], roles: Roles): Piece[] {
  const lines = pieces.map(({ bone }) => carriersOf(bone, roles));
  const trunk = cheapest(pieces, ({ bone }) => -lines.filter((line) => line.includes(bone)).length)!;
  return [trunk, ...pieces.filter((piece) => piece !== trunk)];
}

/** What is no humanoid is taken to face the model's +z, with +y up. */
function axesOf(model: Object3D, first: Object3D, pose: BindPose, figure?: Figure): Pick<Plan, 'up' | 'forward'> {
  const bone = pose.get(first)!;
  if (figure) return { up: toBodyFrame(figure.up, bone), forward: toBodyFrame(figure.forward, bone) };
  const toBody = rigidFrameOf(first).invert().multiply(worldMatrixOf(model));
  return {
    up: new Vector3(0, 1, 0).transformDirection(toBody),
    forward: new Vector3(0, 0, 1).transformDirection(toBody),
  };
}

export function planSkeleton(model: Object3D, options: SkinnedRagdollOptions): Plan {
  const { bones, limits, swingLimit, twistLimits } = options;
  const meshes = model?.isObject3D ? skinnedMeshesUnder(model) : [];
  if (meshes.length === 0) {
    throw new PhysicsError(mustBe(`${CALL}: model`, 'a SkinnedMesh that is bound to a skeleton, or hold one', model));
  }
  const anatomy = readFlesh(model);
  const pose = readBindPose(meshes, anatomy);
  const figure = findFigure(pose);
  const isAnatomical = figure !== undefined && swingLimit === undefined && twistLimits === undefined;
  const roles = isAnatomical ? rolesOf(figure, pose) : noRoles();
  const hinges = isAnatomical ? hingesOf(figure) : undefined;
  const hasOwnLimits = ({ name }: Object3D): boolean => Object.hasOwn(limits ?? {}, name);
  for (const [bone, hasBody] of roles.hasBody) if (!hasBody && hasOwnLimits(bone)) roles.hasBody.set(bone, true);
  const chosen = choose(anatomy, roles, bones);
  if (chosen.length === 0) {
    throw new InvalidMeshError(`${CALL}: no bone moves skin that has a volume. Check the mesh's skin weights.`);
  }
  const pieces = isAnatomical ? trunkFirst(chosen, roles) : chosen;
  const parts = pieces.map((piece, index): PartPlan => {
    if (index === 0) return { ...piece, parent: undefined };
    const above = carriersOf(piece.bone, roles).map((ancestor) => pieces.findIndex(({ bone }) => bone === ancestor));
    // Limbs that branch from a bone with no skin hang from the first part.
    const parent = above.find((found) => found >= 0) ?? 0;
    const { bone } = piece;
    const part = { ...piece, parent, rest: restOf(pose, bone, pieces[parent].bone) };
    if (hasOwnLimits(bone)) return part;
    if (roles.fixed.has(bone)) return { ...part, limits: FIXED };
    return { ...part, ...hinges?.get(bone) };
  });
  const lines = pieces.map(({ bone }) => [bone, ...ancestorsOf(bone)]);
  const shared = lines[0].filter((candidate) => lines.every((line) => line.includes(candidate)));
  const root = shared.filter((candidate) => anatomy.has(candidate)).pop() ?? shared[0];
  if (!root) throw new PhysicsError(mustBe(`${CALL}: model`, 'a model whose bones have a common ancestor', model));
  return { root, parts, meshes, ...axesOf(model, pieces[0].bone, pose, figure) };
}
