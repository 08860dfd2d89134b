import { Matrix3, Matrix4 } from 'three';
import { HANDLE } from '../engine/handle.js';
import { weighCollider } from '../colliders/record.js';
import { InvalidMassError, InvalidMeshError } from '../errors.js';
import { readInstance, readTriangles, type Triangles } from '../geometry/read.js';
import { recordOf } from '../mass/mass-properties.js';
import { combine, scaleTo, weighTriangles, type Mass } from '../mass/records.js';
import { listOf } from './collider-list.js';
import type { BodyState, Origin } from './state.js';

/** What the instances of one mesh and one scale weigh at unit density, or why they cannot be weighed. */
const weighedInstances = /* @__PURE__ */ new WeakMap<Origin['scale'], Mass | InvalidMeshError>();

/** The triangles of a mesh's instance at a scale. */
export function readScaled({ mesh, scale }: Pick<Origin, 'mesh' | 'scale'>, call: string): Triangles | undefined {
  return mesh && readInstance(mesh, new Matrix4().setFromMatrix3(new Matrix3().fromArray(scale)), call);
}

/** The solid colliders together at unit density, if there are any. */
function weighSolids({ colliders }: BodyState): Mass | undefined {
  let total: Mass | undefined;
  for (const collider of listOf(colliders)) {
    const part = collider.sensor ? undefined : weighCollider(collider[HANDLE]);
    if (part) total = total ? combine(total, part) : part;
  }
  return total;
}

/** Meshes that enclose no solid leave it to the colliders. */
function weighMeshes(state: BodyState, call: string, triangles?: Triangles): Mass {
  const { origin, object } = state;
  const read = (): Triangles =>
    (triangles ??= object ? readTriangles(object, call) : readScaled(origin, call)) as Triangles;
  let measured = weighedInstances.get(origin.scale);
  try {
    measured ??= weighTriangles(read(), origin.weighing, call);
  } catch (error) {
    // Triangles that cannot even be read are another matter.
    if (!(triangles && error instanceof InvalidMeshError)) throw error;
    measured = error;
  }
  if (origin.mesh) weighedInstances.set(origin.scale, measured);
  const mass = measured instanceof Error ? weighSolids(state) : measured;
  if (mass) return mass;
  if (read().positions.length > 0) throw measured as Error;
  throw new InvalidMassError(`${call}: the object has no meshes to weigh. Give it a solid collider or massProperties.`);
}

function weighAtUnitDensity(state: BodyState, call: string, triangles?: Triangles): Mass {
  const { voxels, weighing } = state.origin;
  if (weighing.from === 'meshes' && state.follower !== undefined) return weighMeshes(state, call, triangles);
  const mass =
    voxels && weighing.from === 'voxels' ? recordOf(voxels.massProperties({ density: 1 }), call) : weighSolids(state);
  if (mass) return mass;
  throw new InvalidMassError(
    `${call}: there is nothing to weigh, as sensors, planes, heightfields and meshes have no volume. Give the body a solid collider or massProperties.`,
  );
}

/** A body's mass as its options and its shape give it. `triangles` are those of its meshes, if they have been read. */
export function weigh(state: BodyState, call: string, triangles?: Triangles): Mass {
  return scaleTo(weighAtUnitDensity(state, call, triangles), state.origin.weighing);
}
