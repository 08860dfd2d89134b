// Reads which vertices each bone of a model moves.
import { Vector3, type Object3D, type SkinnedMesh } from 'three';
import { influences, solidsUnder, worldMatrixOf } from '../../internal.js';

/** A vertex belongs to each bone that has this share of its greatest weight, so that neighbours meet. */
const SHARED = 0.7;

const _point = /* @__PURE__ */ new Vector3();

/** The points that lie furthest in each of 26 directions, whose hull is close to that of them all. */
export function outermost(points: readonly Vector3[]): Vector3[] {
  const kept = new Set<Vector3>();
  for (let index = 0; index < 27 && points.length > 0; index++) {
    _point.set(index % 3, Math.floor(index / 3) % 3, Math.floor(index / 9)).subScalar(1);
    if (_point.lengthSq() > 0)
      kept.add(points.reduce((best, each) => (each.dot(_point) > best.dot(_point) ? each : best)));
  }
  return [...kept];
}

function isSkin(object: Object3D): object is SkinnedMesh {
  const mesh = object as SkinnedMesh;
  return mesh.isSkinnedMesh && mesh.skeleton && mesh.geometry.hasAttribute('skinIndex');
}

/** With every level of a LOD, as any of them may be drawn. */
export function skinnedMeshesUnder(model: Object3D): SkinnedMesh[] {
  const meshes: SkinnedMesh[] = [];
  model.traverse((object) => isSkin(object) && meshes.push(object));
  return meshes;
}

/** The vertices that each bone moves, in the world, as posed now. */
export function readFlesh(model: Object3D): Map<Object3D, Vector3[]> {
  const flesh = new Map<Object3D, Vector3[]>();
  for (const { mesh, transform } of solidsUnder(model, worldMatrixOf(model), { isWanted: isSkin })) {
    if (!isSkin(mesh)) continue;
    const { bones } = mesh.skeleton;
    for (const bone of bones) if (!flesh.has(bone)) flesh.set(bone, []);
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    for (let vertex = 0; vertex < position.count; vertex++) {
      const point = mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(transform);
      const weights = influences(skinWeight, vertex);
      const indices = influences(skinIndex, vertex);
      const least = SHARED * Math.max(...weights);
      weights.forEach((weight, slot) => {
        if (weight > 0 && weight >= least) flesh.get(bones[indices[slot]])?.push(point);
      });
    }
  }
  return flesh;
}
