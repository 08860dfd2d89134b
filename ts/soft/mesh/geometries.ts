// The geometries that are written to. Each keeps a copy of what it was, so that it can be read again, or lent to a clone.
import { BufferAttribute, DynamicDrawUsage, type BufferGeometry, type Mesh, type Object3D } from 'three';

interface Claim {
  readonly owner: Object3D;
  readonly original: BufferGeometry;
  readonly position: BufferAttribute;
}

const claims = /* @__PURE__ */ new WeakMap<BufferGeometry, Claim>();

/** A geometry as it was before anything here wrote to it, unless the program has since given it other positions. */
export function originalOf(geometry: BufferGeometry): BufferGeometry {
  const claim = claims.get(geometry);
  return claim && claim.position === geometry.attributes.position ? claim.original : geometry;
}

/** Whether a mesh shows a cloth or a soft body. */
export function isClaimed(mesh: Mesh): boolean {
  return claims.get(mesh.geometry)?.owner === mesh;
}

function isSharedInScene(mesh: Mesh): boolean {
  let root: Object3D = mesh;
  while (root.parent) root = root.parent;
  return root.getObjectsByProperty('geometry', mesh.geometry).length > 1;
}

export function dynamicAttribute(count: number): BufferAttribute {
  return new BufferAttribute(new Float32Array(3 * count), 3).setUsage(DynamicDrawUsage);
}

/** Gives a mesh positions and normals that are plain floats, and its own. If another mesh is known to have its geometry, it gets a copy. */
export function claim(mesh: Mesh): BufferGeometry {
  const known = originalOf(mesh.geometry);
  const original = known === mesh.geometry ? known.clone() : known;
  if ((known !== mesh.geometry && !isClaimed(mesh)) || isSharedInScene(mesh)) mesh.geometry = original.clone();
  const { geometry } = mesh;
  // The buffers that are replaced may be on the GPU.
  geometry.dispose();
  for (const name of ['position', 'normal'].filter((it) => original.hasAttribute(it))) {
    const given = original.attributes[name];
    const attribute = dynamicAttribute(given.count);
    for (let at = 0; at < given.count; at++) attribute.setXYZ(at, given.getX(at), given.getY(at), given.getZ(at));
    geometry.setAttribute(name, attribute);
  }
  // Tangents and morph targets would be those of the shape at rest. Without tangents, three derives them.
  geometry.deleteAttribute('tangent').morphAttributes = {};
  claims.set(geometry, { owner: mesh, original, position: geometry.attributes.position as BufferAttribute });
  return geometry;
}
