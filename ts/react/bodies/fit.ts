// Fits colliders to one mesh.
import { Box3, Matrix4, Mesh, Vector3, type BufferAttribute, type BufferGeometry } from 'three';
import { Body, ConvexCollider, PhysicsError, type Collider, type ColliderShorthand } from '../../index.js';
import { isNear, VANISHED } from './compound.js';
import { versionOf } from './watch.js';

/**
 * What is fitted to each mesh: a shape, or the hulls that a function such as `decompose` from `clatter/concave` makes of its
 * geometry, or nothing. `'cuboid'`, `'ball'`, `'hull'` and `'trimesh'` mean `'box'`, `'sphere'`, `'convex'` and `'mesh'`.
 */
export type AutomaticColliders =
  | ColliderShorthand
  | 'cuboid'
  | 'ball'
  | 'hull'
  | 'trimesh'
  | false
  | ((geometry: BufferGeometry) => readonly ConvexCollider[]);

export type Shape = Exclude<AutomaticColliders, false>;
type Decomposer = Exclude<Shape, string>;

const SHORTHANDS: Readonly<Record<string, ColliderShorthand | undefined>> = {
  ...{ cuboid: 'box', ball: 'sphere', hull: 'convex', trimesh: 'mesh' },
  ...{ box: 'box', sphere: 'sphere', convex: 'convex', mesh: 'mesh' },
  ...{ capsule: 'capsule', cylinder: 'cylinder', cone: 'cone' },
};

export function checkAutomatic(shape: unknown, label: string): AutomaticColliders {
  if (shape === false || typeof shape === 'function' || Object.hasOwn(SHORTHANDS, shape as string)) {
    return shape as AutomaticColliders;
  }
  const shapes = Object.keys(SHORTHANDS).join(', ');
  throw new PhysicsError(`${label} is ${String(shape)}. It must be false, a function, or one of ${shapes}.`);
}

let standIn: Mesh | undefined;

/** The engine reads all that is under an object. This one has no children, and the vertices of `mesh` as they are posed. */
function fitShorthand(mesh: Mesh, collider: ColliderShorthand, transform: Matrix4): Collider[] {
  const object = (standIn ??= new Mesh());
  const { geometry } = object;
  object.matrixAutoUpdate = false;
  object.matrix.copy(transform);
  object.geometry = mesh.geometry;
  object.getVertexPosition = (index, target) => mesh.getVertexPosition(index, target);
  try {
    const body = Body.fromObject(object, { type: 'static', collider });
    const [fitted] = body.colliders;
    fitted.offset = body.pointToWorld(fitted.offset);
    fitted.rotation = body.quaternion;
    return [fitted];
  } finally {
    object.geometry = geometry;
    Reflect.deleteProperty(object, 'getVertexPosition');
  }
}

/** The last colliders that were fitted to a geometry. They are on no body, and only copies are. */
interface Fit {
  readonly shape: Shape;
  readonly version: string;
  readonly transform: Matrix4;
  readonly colliders: readonly Collider[];
}

const IDENTITY = /* @__PURE__ */ new Matrix4();
const fittedShapes = /* @__PURE__ */ new WeakMap<BufferGeometry, Fit>();
const decompositions = /* @__PURE__ */ new WeakMap<BufferGeometry, Fit>();

function fitOnce(mesh: Mesh, shape: Shape, transform: Matrix4, fit: () => readonly Collider[]): readonly Collider[] {
  const fits = typeof shape === 'function' ? decompositions : fittedShapes;
  const [version, known] = [versionOf(mesh), fits.get(mesh.geometry)];
  if (known?.shape === shape && known.version === version && isNear(known.transform, transform)) return known.colliders;
  const colliders = fit();
  fits.set(mesh.geometry, { shape, version, transform: transform.clone(), colliders });
  return colliders;
}

/** The options that give each convex shape its size, which are also its properties. */
const DIMENSIONS: Readonly<Record<string, readonly string[]>> = {
  box: ['size'],
  sphere: ['radius'],
  capsule: ['radius', 'length'],
  cylinder: ['radius', 'height'],
  cone: ['radius', 'height'],
};

function copyOf(collider: Collider): Collider {
  const options: Record<string, unknown> = { offset: collider.offset, rotation: collider.rotation };
  if (collider instanceof ConvexCollider) return new ConvexCollider({ ...options, points: collider.vertices });
  for (const name of DIMENSIONS[collider.shape]) options[name] = Reflect.get(collider, name);
  return new (collider.constructor as new (options: object) => Collider)(options);
}

/** A geometry is decomposed once, for any scale. */
function fitHulls(mesh: Mesh, decompose: Decomposer, transform: Matrix4): Collider[] {
  const hulls = fitOnce(mesh, decompose, IDENTITY, () => {
    const made: unknown = decompose(mesh.geometry);
    if (Array.isArray(made) && made.every((hull) => hull instanceof ConvexCollider)) return made;
    throw new PhysicsError('colliders: the function must return an array of ConvexCollider, as decompose does.');
  }) as ConvexCollider[];
  return hulls.map(({ vertices, rotation, offset, densityScale }) => {
    const place = (vertex: Vector3): Vector3 =>
      vertex.clone().applyQuaternion(rotation).add(offset).applyMatrix4(transform);
    return new ConvexCollider({ points: vertices.map(place), densityScale });
  });
}

/** Whether a mesh has been shrunk out of sight. Only a small scale is worth the measuring. */
function hasVanished({ geometry }: Mesh, transform: Matrix4): boolean {
  const scale = transform.getMaxScaleOnAxis();
  if (scale > Math.sqrt(VANISHED)) return false;
  const bounds = new Box3().setFromBufferAttribute(geometry.attributes.position as BufferAttribute);
  return scale * bounds.getSize(new Vector3()).length() < VANISHED;
}

/** What a part's colliders are fitted again for. One function in place of another is not among that. */
export function formOf(mesh: Mesh, shape: Shape): string {
  return `${typeof shape === 'function' ? '' : shape} ${versionOf(mesh)}`;
}

/** The colliders of one drawing of a mesh, whose vertices go through a `transform`. */
export function fitMesh(mesh: Mesh, shape: Shape, transform: Matrix4): Collider[] {
  if (hasVanished(mesh, transform)) return [];
  if (typeof shape === 'function') return fitHulls(mesh, shape, transform);
  const shorthand = SHORTHANDS[shape] as ColliderShorthand;
  const fit = (): Collider[] => fitShorthand(mesh, shorthand, transform);
  // A posed mesh is not like others that have its geometry, and triangles cost as much to copy as to read.
  const isUnique = shorthand === 'mesh' || 'isSkinnedMesh' in mesh || mesh.morphTargetInfluences;
  return isUnique ? fit() : fitOnce(mesh, shorthand, transform, fit).map(copyOf);
}
