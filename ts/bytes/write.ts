// Writes a world as bytes. Wasm writes its tables and its cache, and this adds what only JavaScript has.
import type { BodyState } from '../body/state.js';
import type { Collider } from '../colliders/collider.js';
import { OWN_USER_DATA } from '../colliders/record.js';
import type { ConvexCollider } from '../colliders/convex.js';
import type { MeshCollider } from '../colliders/mesh.js';
import type { ShapeSource } from '../engine/shapes.js';
import { checkBoolean, checkOptions } from '../input/check.js';
import { BodyRecord } from '../wasm/generated/clatter.js';
import type { Simulation } from '../world/simulation.js';
import type { ByRow, ColliderDetails, Details, Tagged } from './details.js';
import { sharedHandles, TO_BYTES_OPTIONS, type ToBytesOptions } from './options.js';
import { formatOf } from './plugins.js';
import { arraysOf, bytesOf, hashOf, kindOf, originalOf } from './shapes.js';
import { hasStoredData, stringifyDetails } from './user-data.js';

const CALL = 'World.toBytes';

function tag(entries: ByRow<Tagged>, row: number, userData: unknown): void {
  if (hasStoredData(userData)) (entries[row] ??= {}).userData = userData;
}

function describeBody(details: Details, state: BodyState, row: number): void {
  tag(details.bodies, row, state.body.userData);
  if (state.read(BodyRecord.Mass) > 0) return;
  const { from, mass, density, weldTolerance, allowOpenMesh } = state.origin.weighing;
  if (from === 'meshes') details.weighedFromMeshes.push(row);
  if ((mass ?? density ?? weldTolerance ?? allowOpenMesh) === undefined) return;
  // The last two are checked only when it is weighed, and so may be anything.
  const given = Object.entries({ mass, density, weldTolerance, allowOpenMesh });
  const plain = given.filter(([, value]) => Number.isFinite(value) || typeof value === 'boolean');
  if (plain.length > 0) (details.bodies[row] ??= {}).weighing = Object.fromEntries(plain);
}

function describeCooked(entries: ByRow<ColliderDetails>, collider: Collider, row: number): void {
  const { densityScale = 1 } = collider.shape === 'convex' ? (collider as ConvexCollider) : {};
  const { materials = [] } = collider.shape === 'mesh' ? (collider as MeshCollider) : {};
  if (densityScale !== 1) (entries[row] ??= {}).densityScale = densityScale;
  if (materials.length > 0) (entries[row] ??= {}).materials = materials;
}

/** Lists each distinct shape once, with its arrays unless the reader has it. */
class ShapeWriter {
  readonly arrays: ArrayBufferView[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly details: Details;
  /** The hashes that may still be left out. */
  private readonly shared: string[];

  constructor(details: Details, options: ToBytesOptions) {
    this.details = details;
    // The reader's copy of a heightfield may not have had the same edits.
    const handles = sharedHandles(options, CALL, TO_BYTES_OPTIONS);
    this.shared = handles.flatMap(({ source }) => originalOf(source) ?? []).map(hashOf);
  }

  /** Returns one more than its place in the list. */
  add(source: ShapeSource): number {
    const hash = hashOf(source);
    // Each heightfield can be edited by itself, so equal ones are listed apart.
    let number = source.revision ? undefined : this.numbers.get(hash);
    if (number) return number;
    const place = this.shared.indexOf(hash);
    const isShared = place >= 0;
    if (isShared) this.shared.splice(place, 1);
    else this.arrays.push(...arraysOf(source));
    this.numbers.set(hash, (number = this.details.shapes.push(isShared ? { hash } : { hash, kind: kindOf(source) })));
    return number;
  }
}

export function writeWorld(simulation: Simulation, options: ToBytesOptions): Uint8Array<ArrayBuffer> {
  const { raw, world, bodies, colliders, colliderObjects, joints } = simulation;
  const isExact = checkBoolean(checkOptions(options, CALL).exact ?? true, `${CALL}: exact`);
  const details: Details = { shapes: [], bodies: {}, colliders: {}, joints: {}, weighedFromMeshes: [], plugins: [] };
  const shapes = new ShapeWriter(details, options);
  bodies.list.forEach((state, row) => describeBody(details, state, row));
  joints.list().forEach(({ joint }, row) => tag(details.joints, row, joint.userData));
  const shapeNumbers = raw.definitionOrder().map((slot, row) => {
    const collider = colliderObjects.at(slot) as Collider;
    const { source } = colliders.at(slot);
    tag(details.colliders, row, collider[OWN_USER_DATA]);
    if (!source) return 0;
    describeCooked(details.colliders, collider, row);
    return shapes.add(source);
  });
  for (const plugin of world.plugins) {
    const format = formatOf(plugin);
    const written = format?.write(plugin, world, (array) => shapes.arrays.push(array) - 1);
    if (format && written) details.plugins.push({ name: format.name, ...written });
  }
  for (const part of [new TextEncoder().encode(stringifyDetails(details, CALL)), ...shapes.arrays]) {
    raw.addPart(bytesOf(part));
  }
  return raw.toBytes(shapeNumbers, isExact) as Uint8Array<ArrayBuffer>;
}
