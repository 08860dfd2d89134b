// Capsules that are fitted to a figure's bones or meshes, and that only what it wears collides with.
import { Matrix3, Quaternion, Vector3, type Mesh, type Object3D } from 'three';
import type { World } from '../index.js';
import { isWithin, MAX_COORDINATE, solidsUnder, worldMatrixOf } from '../internal.js';
import { GuardRecord } from '../wasm/generated/clatter.js';
import { Frames, isSkinned, type Frame } from './frames.js';
import { isClaimed } from './mesh/geometries.js';
import { forEachVertex } from './mesh/read.js';

interface Guard {
  readonly frame: Frame;
  /** In that frame. */
  readonly ends: readonly Vector3[];
  readonly radius: number;
}

/** A flat part, such as a torso, has up to this many capsules side by side. */
const MAX_ABREAST = 4;
/** The share of a part's vertices at either end of an axis that may lie outside its capsules. */
const OUTLIERS = 0.02;
/** A part that is thinner than this share of the thickest, such as a finger, has no capsule. */
const LEAST_RADIUS = 0.15;
const POWER_ITERATIONS = 24;
/** A guard that moves by less than this share of its radius in a step is still. */
const STILL = 1e-5;

const UP = /* @__PURE__ */ new Vector3(0, 1, 0);
const [_start, _end, _middle, _axis, _former] = /* @__PURE__ */ Array.from({ length: 5 }, () => new Vector3());
const _turn = /* @__PURE__ */ new Quaternion();

/** The axes along which some points, measured from their mean, spread most, less and least. */
function principalAxes(points: readonly Vector3[]): Vector3[] {
  const spread = new Matrix3().multiplyScalar(0);
  for (const point of points) {
    for (let at = 0; at < 9; at++)
      spread.elements[at] += point.getComponent(at % 3) * point.getComponent(Math.floor(at / 3));
  }
  const axes: Vector3[] = [];
  for (const axis of [new Vector3(0.3, 1, 0.2), new Vector3(1, 0.1, 0.4)]) {
    for (let round = 0; round < POWER_ITERATIONS; round++) {
      axis.applyMatrix3(spread);
      for (const known of axes) axis.projectOnPlane(known);
      axis.normalize();
    }
    axes.push(axis);
  }
  return [...axes, axes[0].clone().cross(axes[1])];
}

function fit(frame: Frame, points: Vector3[]): Guard[] {
  const center = points.reduce((sum, point) => sum.addScaledVector(point, 1 / points.length), new Vector3());
  const axes = principalAxes(points.map((point) => point.sub(center)));
  const [length, width, radius] = axes.map((axis) => {
    const [along, skipped] = [
      Float64Array.from(points, (point) => point.dot(axis)).sort(),
      Math.floor(OUTLIERS * points.length),
    ];
    const [low, high] = [along[skipped], along[along.length - 1 - skipped]];
    center.addScaledVector(axis, (low + high) / 2);
    return (high - low) / 2;
  });
  const count = radius > 0 ? Math.min(Math.max(Math.ceil(width / radius - 0.25), 1), MAX_ABREAST) : 0;
  const inverse = frame.matrix.clone().invert();
  return Array.from({ length: count }, (_, index) => {
    const middle = center
      .clone()
      .addScaledVector(axes[1], count > 1 ? (width - radius) * ((2 * index) / (count - 1) - 1) : 0);
    const reach = Math.max(length - radius / 2, 0);
    const ends = [-reach, reach].map((along) => middle.clone().addScaledVector(axes[0], along).applyMatrix4(inverse));
    return { frame, ends, radius: count > 1 ? radius : Math.max(radius, width) };
  });
}

/** The skinned meshes of its model that share a bone with it, or else all under an object. */
function meshesOf(object: Object3D): ReturnType<typeof solidsUnder> {
  let root = object;
  // A loader puts the parts of a mesh with several materials in a group of their own.
  while (isSkinned(object) && root.parent && (root === object || !root.getObjectById(object.skeleton.bones[0]?.id)))
    root = root.parent;
  const shares = (mesh: Mesh): boolean =>
    !isSkinned(object) || (isSkinned(mesh) && mesh.skeleton.bones.some((bone) => object.skeleton.bones.includes(bone)));
  return solidsUnder(root, worldMatrixOf(root).clone()).filter(
    ({ mesh }) => shares(mesh) && !('isInstancedMesh' in mesh),
  );
}

export class Wearer {
  readonly object: Object3D;
  /** A `GuardRecord` for each, as of the last step. */
  readonly records: Float64Array;
  private readonly guards: readonly Guard[];

  /** The meshes that it wears are no part of it. */
  constructor(object: Object3D, worn: readonly Mesh[]) {
    const [frames, parts] = [new Frames(), new Map<Object3D, [Frame, Vector3[]]>()];
    for (const { mesh, transform } of meshesOf(object).filter(({ mesh }) => !worn.includes(mesh) && !isClaimed(mesh))) {
      const vertices = Array<number>(mesh.geometry.attributes.position?.count ?? 0).keys();
      forEachVertex(mesh, vertices, transform, (position, vertex) => {
        const [strongest] = frames.ofVertex(mesh, mesh.geometry, vertex).sort((a, b) => b[1] - a[1]);
        if (!strongest) return;
        const [frame] = strongest;
        if (!parts.get(frame.mover)?.[1].push(position.clone())) parts.set(frame.mover, [frame, [position.clone()]]);
      });
    }
    const guards = [...parts.values()].flatMap(([frame, points]) => fit(frame, points));
    const least = LEAST_RADIUS * guards.reduce((most, { radius }) => Math.max(most, radius), 0);
    this.object = object;
    this.guards = guards.filter(({ radius }) => radius >= least);
    this.records = new Float64Array(this.guards.length * GuardRecord.Length);
  }

  /**
   * Writes the records for the next step, and returns whether any guard moves in it. `poses` has the middle and the axis that
   * the last step left each guard with, or NaN, and is brought up to date.
   */
  update(world: World, poses: Float64Array): boolean {
    const { guards, records } = this;
    let moves = false;
    guards.forEach(({ frame, ends: own, radius }, index) => {
      const [at, record] = [6 * index, index * GuardRecord.Length];
      if (frame !== guards[index - 1]?.frame) frame.predict(world);
      _start.copy(own[0]).applyMatrix4(frame.matrix);
      _end.copy(own[1]).applyMatrix4(frame.matrix);
      if (!isWithin(_start.manhattanLength() + _end.manhattanLength(), MAX_COORDINATE)) _end.copy(_start.set(0, 0, 0));
      _middle.addVectors(_start, _end).multiplyScalar(0.5);
      const halfLength = _axis.subVectors(_end, _start).length() / 2;
      if (halfLength > 0) _axis.normalize();
      else _axis.copy(UP);
      if (Number.isNaN(poses[at])) _axis.toArray(_middle.toArray(poses, at), at + 3);
      _start.fromArray(poses, at).toArray(records, record + GuardRecord.Position);
      _turn.setFromUnitVectors(UP, _former.fromArray(poses, at + 3)).toArray(records, record + GuardRecord.Quaternion);
      moves ||= _start.distanceTo(_middle) + halfLength * _former.distanceTo(_axis) > STILL * radius;
      _end
        .subVectors(_middle, _start)
        .divideScalar(world.timestep)
        .toArray(records, record + GuardRecord.Velocity);
      _former
        .cross(_axis)
        .divideScalar(world.timestep)
        .toArray(records, record + GuardRecord.AngularVelocity);
      records[record + GuardRecord.Radius] = radius;
      records[record + GuardRecord.HalfLength] = halfLength;
      _axis.toArray(_middle.toArray(poses, at), at + 3);
    });
    return moves;
  }
}
