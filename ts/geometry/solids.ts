// Which of the things that three.js draws are solid, and where they are.
import { Matrix4, type LOD, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import { isInstancedMesh } from './instanced.js';
import { isPinned, overriddenMatrixOf, spaceOf, worldMatrixOf } from './world-matrix.js';

/** One drawing of a mesh. */
export interface Solid {
  readonly mesh: Mesh;
  /** From the mesh's posed vertices to the frame that was asked for. */
  readonly transform: Matrix4;
}

/** The types of three's helpers, gizmos and effects that are drawn with meshes. */
const OVERLAYS =
  /^((Physics|Arrow|Plane|Texture|LightProbe|(Point|Hemisphere|RectArea)Light)Helper|TransformControls(Gizmo|Plane)|Lensflare(Mesh)?)$/;

/** Whether it is a mesh of surfaces. A fat line is a mesh too, whose quad a shader stretches along each segment. */
export function isSolid(object: Object3D): object is Mesh {
  return (object as Partial<Mesh>).isMesh === true && !('isLineSegmentsGeometry' in (object as Mesh).geometry);
}

type Test = (object: Object3D) => boolean;

function holds(object: Object3D, isWanted: Test): boolean {
  return isWanted(object) || partsOf(object, isWanted).some((part) => holds(part, isWanted));
}

/** The children that are parts of an object: not its helpers, and of a LOD's levels the nearest with what is wanted. */
export function partsOf(object: Object3D, isWanted: Test = isSolid): Object3D[] {
  const parts = object.children.filter(({ type }) => !OVERLAYS.test(type));
  if (!(object as Partial<LOD>).isLOD) return parts;
  const levels = (object as LOD).levels.map((level) => level.object).filter((level) => parts.includes(level));
  const nearest = levels.find((level) => holds(level, isWanted));
  return parts.filter((part) => part === nearest || !levels.includes(part));
}

/** Brings the matrices that pose a skin up to date. Its bones may lie anywhere in the scene. */
function updateSkin({ skeleton, bindMode, bindMatrix, bindMatrixInverse }: SkinnedMesh, world: Matrix4): void {
  skeleton?.bones.forEach((bone) => spaceOf(bone));
  bindMatrixInverse.copy(bindMode === 'detached' ? bindMatrix : world).invert();
}

/** One drawing of a mesh, without its children or its instances. */
export function solidOf(mesh: Mesh, transform: Matrix4, world?: Matrix4): Solid {
  if ('isSkinnedMesh' in mesh) updateSkin(mesh as SkinnedMesh, world ?? worldMatrixOf(mesh));
  return { mesh, transform };
}

function addDrawings(mesh: Mesh, transform: Matrix4, world: Matrix4, into: Solid[]): void {
  if (!isInstancedMesh(mesh)) return void into.push(solidOf(mesh, transform, world));
  for (let index = 0; index < mesh.count; index++) {
    const own = new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index);
    into.push({ mesh, transform: own.premultiply(transform) });
  }
}

/** What is hidden by scaling it to nothing would still be a point of a hull, so it counts only if all of them are. */
function withoutCollapsed(solids: Solid[]): Solid[] {
  const shown = solids.length > 1 ? solids.filter(({ transform }) => transform.getMaxScaleOnAxis() !== 0) : solids;
  return shown.length > 0 ? shown : solids;
}

interface Search {
  /** Leaves out whole branches. */
  readonly skips?: Test;
  /** Chooses among a LOD's levels. */
  readonly isWanted?: Test;
  readonly rootWorld?: Matrix4;
}

/** Every solid under an object, with that object's space taken through `frame`. */
export function solidsUnder(
  root: Object3D,
  frame: Matrix4,
  { skips, isWanted, rootWorld = worldMatrixOf(root) }: Search = {},
): Solid[] {
  const solids: Solid[] = [];
  const visit = (object: Object3D, transform: Matrix4, world: Matrix4): void => {
    if (isSolid(object)) addDrawings(object, transform, world, solids);
    if (object.children.length === 0) return;
    for (const part of partsOf(object, isWanted)) {
      if (skips?.(part)) continue;
      const own = worldMatrixOf(part, world);
      const apart = isPinned(part) ? own : overriddenMatrixOf(part, own);
      const placed = apart
        ? rootWorld.clone().invert().premultiply(frame).multiply(apart)
        : transform.clone().multiply(part.matrix);
      visit(part, placed, apart ?? own);
    }
  };
  // Any other helper is read if it is itself what was asked for.
  if (root.type !== 'PhysicsHelper') visit(root, frame, rootWorld);
  return withoutCollapsed(solids);
}
