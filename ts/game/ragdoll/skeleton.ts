// Chooses the bones of a model that get bodies, and wraps each in the hull of its skin.
import { Vector3, type Matrix4, type Object3D } from 'three';
import { ConvexCollider, InvalidMeshError, PhysicsError } from '../../index.js';
import { mustBe, worldMatrixOf } from '../../internal.js';
import { rigidFrameOf } from '../pose.js';
import type { SkinnedRagdollOptions } from './options.js';
import type { PartPlan, Plan } from './plan.js';
import { outermost, readFlesh, skinnedMeshesUnder, type Flesh } from './skin.js';

type Anatomy = ReadonlyMap<Object3D, Flesh>;

interface Piece {
  readonly bone: Object3D;
  readonly collider: ConvexCollider;
  readonly volume: number;
  readonly along: Vector3;
}

const CALL = 'Ragdoll.fromSkinnedMesh';
/** A bone with less than this share of the model's volume goes along with its parent, as a finger does. */
const LEAST_SHARE = 0.008;

function ancestorsOf(object: Object3D): Object3D[] {
  return object.parent ? [object.parent, ...ancestorsOf(object.parent)] : [];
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
function divide(anatomy: Anatomy, keeps: (piece: Piece) => boolean): Piece[] {
  const bones = [...anatomy.keys()].sort((a, b) => ancestorsOf(b).length - ancestorsOf(a).length);
  const inherited = new Map(bones.map((bone) => [bone, { points: [] as Vector3[], ends: [] as Object3D[] }]));
  const pieces: Piece[] = [];
  for (const bone of bones) {
    const { points, ends } = inherited.get(bone)!;
    const skin = anatomy.get(bone)!.points.concat(points);
    const heir = inherited.get(ancestorsOf(bone).find((each) => anatomy.has(each))!);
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

function choose(anatomy: Anatomy, names: readonly string[] | undefined): Piece[] {
  if (names === undefined) {
    const total = divide(anatomy, () => true).reduce((sum, { volume }) => sum + volume, 0);
    return divide(anatomy, ({ volume }) => volume >= LEAST_SHARE * total);
  }
  const areNames = Array.isArray(names) && names.every((name) => typeof name === 'string');
  if (!areNames) throw new PhysicsError(mustBe(`${CALL}: bones`, 'an array of names', names));
  const pieces = divide(anatomy, ({ bone }) => names.includes(bone.name));
  const missing = names.findIndex((name) => !pieces.some(({ bone }) => bone.name === name));
  if (missing < 0) return pieces;
  const known = [...anatomy.keys()].map(({ name }) => name).join(', ');
  throw new PhysicsError(
    `${CALL}: bones names "${names[missing]}", which is no bone or moves no skin. There are: ${known}.`,
  );
}

function restOf(anatomy: Anatomy, bone: Object3D, parent: Object3D): Matrix4 | undefined {
  const [own, other] = [anatomy.get(bone)!, anatomy.get(parent)!];
  if (own.mesh !== other.mesh) return undefined;
  return worldMatrixOf(parent).clone().multiply(other.boneInverse).multiply(own.boneInverse.clone().invert());
}

export function planSkeleton(model: Object3D, { bones }: SkinnedRagdollOptions): Plan {
  const meshes = model?.isObject3D ? skinnedMeshesUnder(model) : [];
  if (meshes.length === 0) {
    throw new PhysicsError(mustBe(`${CALL}: model`, 'a SkinnedMesh that is bound to a skeleton, or hold one', model));
  }
  const anatomy = readFlesh(model);
  const pieces = choose(anatomy, bones);
  if (pieces.length === 0) {
    throw new InvalidMeshError(`${CALL}: no bone moves skin that has a volume. Check the mesh's skin weights.`);
  }
  const parts = pieces.map((piece, index): PartPlan => {
    if (index === 0) return { ...piece, parent: undefined };
    const above = ancestorsOf(piece.bone).map((ancestor) => pieces.findIndex(({ bone }) => bone === ancestor));
    // Limbs that branch from a bone with no skin hang from the first part.
    const parent = above.find((found) => found >= 0) ?? 0;
    return { ...piece, parent, rest: restOf(anatomy, piece.bone, pieces[parent].bone) };
  });
  const lines = pieces.map(({ bone }) => [bone, ...ancestorsOf(bone)]);
  const shared = lines[0].filter((candidate) => lines.every((line) => line.includes(candidate)));
  const root = shared.filter((candidate) => anatomy.has(candidate)).pop() ?? shared[0];
  if (!root) throw new PhysicsError(mustBe(`${CALL}: model`, 'a model whose bones have a common ancestor', model));
  return { root, parts, meshes };
}
