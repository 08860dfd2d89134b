// A model's skeleton as it was bound, whatever pose it is in now.
import { Vector3, type Matrix4, type Object3D, type SkinnedMesh } from 'three';
import { worldMatrixOf } from '../../internal.js';
import { outermost } from './skin.js';

/** A bone in the bind pose. All of a model's are in one space, whose unit and axes are its exporter's. */
export interface BoundBone {
  readonly object: Object3D;
  readonly matrix: Matrix4;
  readonly joint: Vector3;
  /** The outline of the skin that it moves. */
  readonly skin: readonly Vector3[];
  /** The same, with that of all its descendants. */
  readonly allSkin: Vector3[];
  parent?: BoundBone;
  /** Those that move skin, or have descendants that do. */
  readonly children: BoundBone[];
}

export type BindPose = ReadonlyMap<Object3D, BoundBone>;

export function ancestorsOf(object: Object3D): Object3D[] {
  return object.parent ? [object.parent, ...ancestorsOf(object.parent)] : [];
}

export function isUnder(bone: BoundBone | undefined, top: BoundBone): boolean {
  return bone !== undefined && (bone === top || isUnder(bone.parent, top));
}

export function meanOf(points: readonly Vector3[]): Vector3 {
  return points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
}

/** The first of the items that cost least. */
export function cheapest<T>(items: readonly T[], costOf: (item: T) => number): T | undefined {
  const costs = items.map(costOf);
  return items[costs.indexOf(costs.reduce((least, cost) => Math.min(least, cost), Infinity))];
}

/** From the space of the bind pose to the world, for what a bone moves. */
export function posingOf({ object, matrix }: BoundBone): Matrix4 {
  return matrix.clone().invert().premultiply(worldMatrixOf(object));
}

/** Each mesh may be bound in a space of its own, so later ones are lined up with the first. */
function bindMatrices(meshes: readonly SkinnedMesh[]): Map<Object3D, Matrix4> {
  const matrices = new Map<Object3D, Matrix4>();
  for (const { bones, boneInverses } of meshes.map(({ skeleton }) => skeleton)) {
    if (bones.length === 0) continue;
    const shared = bones.findIndex((bone) => matrices.has(bone));
    const index = Math.max(shared, 0);
    const anchor = [bones[index], ...ancestorsOf(bones[index]), ...matrices.keys()].find((bone) => matrices.has(bone));
    const space =
      anchor &&
      worldMatrixOf(anchor)
        .clone()
        .invert()
        .premultiply(matrices.get(anchor)!)
        .multiply(worldMatrixOf(bones[index]))
        .multiply(boneInverses[index]);
    bones.forEach((bone, at) => {
      const matrix = boneInverses[at].clone().invert();
      if (!matrices.has(bone)) matrices.set(bone, space ? matrix.premultiply(space) : matrix);
    });
  }
  return matrices;
}

/** `flesh` has the vertices that each bone moves, in the world. */
export function readBindPose(meshes: readonly SkinnedMesh[], flesh: ReadonlyMap<Object3D, Vector3[]>): BindPose {
  const pose = new Map<Object3D, BoundBone>();
  for (const [object, matrix] of bindMatrices(meshes)) {
    const toBind = worldMatrixOf(object).clone().invert().premultiply(matrix);
    const skin = outermost((flesh.get(object) ?? []).map((point) => point.clone().applyMatrix4(toBind)));
    const joint = new Vector3().setFromMatrixPosition(matrix);
    pose.set(object, { object, matrix, joint, skin, allSkin: [], children: [] });
  }
  for (const bone of pose.values()) {
    const line = ancestorsOf(bone.object).flatMap((ancestor) => pose.get(ancestor) ?? []);
    [bone.parent] = line;
    for (const each of [bone, ...line]) each.allSkin.push(...bone.skin);
  }
  for (const bone of pose.values()) if (bone.allSkin.length > 0) bone.parent?.children.push(bone);
  return pose;
}
