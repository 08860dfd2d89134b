import { InvalidMeshError } from '../errors.js';
import { Fault, FaultRecord } from '../wasm/generated/clatter.js';
import { blankRecord, collect } from '../wasm/runtime.js';

const WEIGH_OTHERWISE = "weigh it with shape: 'voxels' or from solid colliders";

function explain(fault: Fault, count: number): string {
  switch (fault) {
    case Fault.Empty:
      return 'the geometry has no points, or no triangle with any area. Check its positions, draw range and scale';
    case Fault.Flat:
      return "the geometry is flat, so it encloses no volume. Give it some thickness, or use a 'box' collider";
    case Fault.Open:
      return `the mesh is not closed: it has ${count} boundary edges. Close it, raise weldTolerance, pass allowOpenMesh, or ${WEIGH_OTHERWISE}`;
    case Fault.MixedWinding:
      return `the mesh's faces are wound both ways, across ${count} edges. Recalculate its normals, or ${WEIGH_OTHERWISE}`;
    case Fault.InsideOut:
      return 'the mesh is inside out: its faces point inward. Wind them counter-clockwise as seen from outside';
    default:
      return 'the geometry has a coordinate, an index or a size that cannot be used. Check that all are finite';
  }
}

/** The error for the geometry that the last call into wasm refused. */
export function geometryError(call: string): Error {
  const record = collect(blankRecord(FaultRecord.Length));
  const fault: Fault = record[FaultRecord.Fault];
  const count = record[FaultRecord.Count];
  if (fault !== Fault.TooLarge) return new InvalidMeshError(`${call}: ${explain(fault, count)}.`);
  return new RangeError(
    `${call}: that takes ${count} cells, and the limit is ${record[FaultRecord.Limit]}. Use a larger cellSize.`,
  );
}
