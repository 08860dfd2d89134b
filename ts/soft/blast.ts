// What an explosion does to a soft. As with a body, each part is pushed by the area that it turns to the blast.
import { Box3, Vector3, type Vector3Like } from 'three';
import type { ExplosionOptions, World } from '../index.js';
import { SoftRecord } from '../wasm/generated/clatter.js';
import { areaVector } from './model/topology.js';
import type { Soft } from './soft.js';

/** No particle gains more than this, in m/s. A blast that throws a crate would send cloth off faster than the air behind it. */
const MAX_GAIN = 30;

/** For each particle, the area of its share of the surface as that is seen from a `center`, which is in the soft's frame. */
function facingAreas({ model, state }: Soft, center: Vector3): Float64Array {
  const [{ triangles, material }, { positions }] = [model.recipe, state];
  const [areas, flow, along] = [new Float64Array(model.count), new Vector3(), new Vector3()];
  const flowAt = (particle: number): Vector3 =>
    flow
      .fromArray(positions, 4 * particle)
      .sub(center)
      .normalize();
  // A line through a closed surface crosses it twice.
  const share = model.recipe.cells.length > 0 || state.record[SoftRecord.Volume] > 0 ? 1 / 12 : 1 / 6;
  triangles.forEach((particle, at) => {
    areas[particle] += share * Math.abs(areaVector(positions, triangles, at - (at % 3), 4).dot(flowAt(particle)));
  });
  for (let start = 0; triangles.length === 0 && start < model.count - 1; start++) {
    along.fromArray(positions, 4 * start + 4).sub(flow.fromArray(positions, 4 * start));
    const half = material.thickness * along.cross(flowAt(start)).length();
    areas[start] += half;
    areas[start + 1] += half;
  }
  return areas;
}

export function blast(soft: Soft, world: World, position: Vector3Like, options: ExplosionOptions): void {
  const { radius, falloff = 0, impulsePerArea, collidesWith, exclude, filter } = options;
  const { body, collider, state } = soft;
  const reach = new Box3().expandByPoint(new Vector3().copy(position)).expandByScalar(radius + falloff);
  const isFound = world.overlapBounds(reach, { collidesWith, exclude }).some((hit) => hit.body === body);
  if (!isFound || (filter && !filter(body, collider))) return;
  const [center, flow, velocity] = [new Vector3().subVectors(position, body.position), new Vector3(), new Vector3()];
  facingAreas(soft, center).forEach((area, particle) => {
    const distance = flow
      .fromArray(state.positions, 4 * particle)
      .sub(center)
      .length();
    if (distance > radius && distance >= radius + falloff) return;
    const strength = distance > radius ? 1 - (distance - radius) / falloff : 1;
    const gain = (impulsePerArea * collider.explosionScale * strength * area) / soft.massOf(particle);
    flow.setLength(Math.min(Math.max(gain, -MAX_GAIN), MAX_GAIN));
    velocity
      .fromArray(state.velocities, 4 * particle)
      .add(flow)
      .toArray(state.velocities, 4 * particle);
    soft.edited();
  });
}
