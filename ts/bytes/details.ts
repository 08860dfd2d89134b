// The part of a stored world that is JSON. docs/world-format.md specifies it.
import type { SurfaceMaterial } from '../colliders/faces.js';
import type { MassSpecification, MeshMassOptions } from '../mass/records.js';

export interface ShapeDetails {
  readonly hash: string;
  /** Absent from a shape that has been left out. */
  readonly kind?: 'hull' | 'mesh' | 'heightfield';
}

export interface Tagged {
  userData?: unknown;
}

export interface BodyDetails extends Tagged {
  /** How to weigh a body that has yet to be. */
  weighing?: MassSpecification & MeshMassOptions;
}

export interface ColliderDetails extends Tagged {
  densityScale?: number;
  materials?: readonly SurfaceMaterial[];
}

export interface PluginDetails {
  readonly name: string;
}

/** By the number of a row. One that has nothing to say is left out. */
export type ByRow<Entry> = Record<number, Entry | undefined>;

export interface Details {
  readonly shapes: ShapeDetails[];
  readonly bodies: ByRow<BodyDetails>;
  readonly colliders: ByRow<ColliderDetails>;
  readonly joints: ByRow<Tagged>;
  /** The rows of the bodies that have yet to be weighed, and would be from their meshes. */
  readonly weighedFromMeshes: number[];
  readonly plugins: PluginDetails[];
}

/** Refuses bytes that pass their checksum, and yet describe no world. The loader says so in its own words. */
export function expect(condition: unknown): asserts condition {
  if (!condition) throw new RangeError('a value is missing, or does not fit the rest');
}
