// From shapes to colliders, and to what they weigh.
import { BufferGeometry, Matrix3, Quaternion, Vector3 } from 'three';
import { BoxCollider, CapsuleCollider, ConvexCollider, HeightfieldCollider, MassProperties } from '../../index.js';
import { MeshCollider, SphereCollider, type Collider } from '../../index.js';
import type { FullBody } from '../format/body.js';
import { blame } from '../format/data.js';
import type { FullShape } from '../format/shape.js';
import { NO_TURN, ZERO } from '../format/values.js';
import type { Assets } from '../types.js';
import { rotation, vector } from '../vectors.js';
import { convexParts, readGrid, readMesh, triangulate, type Grid, type Mesh } from './geometry.js';

/** A shape on one body. Only a compound has more than one collider. */
export interface Part {
  readonly shape: FullShape;
  readonly colliders: readonly Collider[];
}

const UP = new Vector3(0, 1, 0);
const QUARTER_TURN = new Quaternion(0, Math.SQRT1_2, 0, Math.SQRT1_2);

export function sphereCollider({ center, radius }: NonNullable<FullShape['sphere']>): Collider {
  return new SphereCollider({ radius, offset: vector(center) });
}

export function capsuleCollider({ center1, center2, radius }: NonNullable<FullShape['capsule']>): Collider {
  const span = vector(center2).sub(vector(center1));
  const length = span.length();
  const offset = vector(center1).addScaledVector(span, 0.5);
  const turn = new Quaternion().setFromUnitVectors(UP, length > 0 ? span.normalize() : UP);
  return new CapsuleCollider({ radius, length, offset, rotation: turn });
}

function meshCollider({ points, indices }: Mesh): Collider {
  return new MeshCollider({ geometry: new BufferGeometry().setFromPoints(points).setIndex(indices) });
}

/** A heightfield collider splits its cells along the other diagonal, so it is laid a quarter turn round. */
function gridCollider(grid: Grid): Collider {
  const { countX, countZ, cell, heightAt } = grid;
  const [cellSize] = cell;
  if (cell[1] !== cellSize) return meshCollider(triangulate(grid));
  const heights = Array.from({ length: countX }, (_, x) =>
    Array.from({ length: countZ }, (_, column) => heightAt(x, countZ - 1 - column)),
  );
  const offset = new Vector3(countX - 1, 0, countZ - 1).multiplyScalar(cellSize / 2);
  return new HeightfieldCollider({ heights, cellSize, offset, rotation: QUARTER_TURN });
}

function solidColliders(shape: FullShape): Collider[] {
  const { box, sphere, capsule, pos = ZERO, rot = NO_TURN, scale = [1, 1, 1] } = shape;
  if (sphere) return [sphereCollider(sphere)];
  if (capsule) return [capsuleCollider(capsule)];
  if (!box) return convexParts(shape).map((points) => new ConvexCollider({ points }));
  const size = vector(box.map((half, axis) => 2 * half * Math.abs(scale[axis])));
  return [new BoxCollider({ size, offset: vector(pos), rotation: rotation(rot) })];
}

function applyShapeSettings(
  collider: Collider,
  { baseMaterial, filter, isSensor, oneWay, explosionScale }: FullShape,
): void {
  const toOwnAxes = collider.rotation.clone().conjugate();
  collider.friction = baseMaterial.friction;
  collider.restitution = baseMaterial.restitution;
  collider.rollingResistance = baseMaterial.rollingResistance;
  collider.surfaceVelocity = vector(baseMaterial.tangentVelocity).applyQuaternion(toOwnAxes);
  collider.oneWay = vector(oneWay).applyQuaternion(toOwnAxes);
  collider.collisionGroups = filter.categoryBits;
  collider.collidesWith = filter.maskBits;
  collider.groupIndex = filter.groupIndex;
  collider.explosionScale = explosionScale;
  collider.sensor = isSensor;
}

function makePart(shape: FullShape, assets: Assets, path: string): Part {
  const mesh = shape.mesh && readMesh(shape, assets, path);
  const grid = shape.heightField && readGrid(shape, assets, path);
  return blame(path, () => {
    const colliders = mesh ? [meshCollider(mesh)] : grid ? [gridCollider(grid)] : solidColliders(shape);
    for (const collider of colliders) applyShapeSettings(collider, shape);
    return { shape, colliders };
  });
}

/** The parts of the body whose entry is at `path`. */
export function makeParts(shapes: readonly FullShape[], assets: Assets, path: string): Part[] {
  return shapes.map((shape, index) => makePart(shape, assets, `${path}.shapes[${index}]`));
}

/** What the parts weigh, up to the last one that updates the body's mass. */
function weighParts(parts: readonly Part[]): MassProperties | undefined {
  const count = parts.map(({ shape }) => shape.updateBodyMass).lastIndexOf(true) + 1 || parts.length;
  let total: MassProperties | undefined;
  for (const { shape, colliders } of parts.slice(0, count)) {
    for (const collider of shape.density > 0 ? colliders : []) {
      const part = collider.massProperties({ density: shape.density });
      if (part) total = total?.combine(part) ?? part;
    }
  }
  return total;
}

/** An entry's own mass, with its parts' for whatever that leaves out. */
export function weigh({ mass: given }: FullBody, parts: readonly Part[]): MassProperties | undefined {
  const own = weighParts(parts);
  if (!given) return own;
  const { mass, center, inertia } = given;
  const tensor = inertia
    ? new Matrix3().fromArray([...inertia.cx, ...inertia.cy, ...inertia.cz])
    : own?.withMass(mass).inertia;
  return tensor && new MassProperties(mass, center ? vector(center) : (own?.centerOfMass ?? new Vector3()), tensor);
}
