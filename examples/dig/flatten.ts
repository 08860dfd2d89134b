// Merges a tree of meshes into one geometry.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** The most that `decompose` takes. */
const MOST_TRIANGLES = 1_000_000;

/** One drawing of a mesh, which has one material. */
interface Part {
  mesh: THREE.Mesh<THREE.BufferGeometry, THREE.Material>;
  matrix: THREE.Matrix4;
}

export const countTriangles = ({ index, attributes }: THREE.BufferGeometry): number =>
  Math.floor(((index ?? attributes.position)?.count ?? 0) / 3);

function listParts(object: THREE.Object3D): Part[] {
  const parts: Part[] = [];
  let triangles = 0;
  object.updateMatrixWorld(true);
  object.traverseVisible((mesh) => {
    if (!(mesh instanceof THREE.Mesh) || !mesh.geometry.hasAttribute('position')) return;
    const instanced = mesh instanceof THREE.InstancedMesh ? mesh : undefined;
    const count = instanced?.count ?? 1;
    triangles += count * countTriangles(mesh.geometry);
    if (triangles > MOST_TRIANGLES) throw new Error('It has over a million triangles. Simplify it.');
    for (let n = 0; n < count; n++) {
      const matrix = new THREE.Matrix4();
      instanced?.getMatrixAt(n, matrix);
      parts.push({ mesh, matrix: matrix.premultiply(mesh.matrixWorld) });
    }
  });
  if (triangles === 0) throw new Error('There are no triangles in it.');
  return parts;
}

/** The transform that centres the parts, and makes their longest side `size`. */
function fit(parts: Part[], size: number): THREE.Matrix4 {
  const bounds = new THREE.Box3();
  const point = new THREE.Vector3();
  for (const { mesh, matrix } of parts) {
    const { index } = mesh.geometry;
    // Meshes may share vertices, so only those that are drawn count.
    for (let corner = 0; corner < 3 * countTriangles(mesh.geometry); corner++) {
      bounds.expandByPoint(mesh.getVertexPosition(index?.getX(corner) ?? corner, point).applyMatrix4(matrix));
    }
  }
  const longest = Math.max(...bounds.getSize(point));
  if (!Number.isFinite(longest)) throw new Error('Some of its vertices are missing, or are not numbers.');
  if (longest === 0) throw new Error('None of its triangles has any area.');
  const scale = size / longest;
  return new THREE.Matrix4().makeScale(scale, scale, scale).setPosition(bounds.getCenter(point).multiplyScalar(-scale));
}

/** Some vertices' values as plain floats, as quantised or interleaved ones can be neither transformed nor merged. */
function unpack(
  source: THREE.BufferAttribute | THREE.InterleavedBufferAttribute | undefined,
  vertices: number[],
  itemSize: number,
): THREE.BufferAttribute {
  const values = new Float32Array(itemSize * vertices.length);
  values.forEach((_, n) => (values[n] = source?.getComponent(vertices[Math.floor(n / itemSize)], n % itemSize) ?? 1));
  return new THREE.BufferAttribute(values, itemSize);
}

/** The vertices that a geometry draws, and its triangles in terms of that list. */
function renumber(geometry: THREE.BufferGeometry): { vertices: number[]; corners: number[] } {
  const numbers = new Map<number, number>();
  const corners = Array.from({ length: 3 * countTriangles(geometry) }, (_, corner) => {
    const vertex = geometry.index?.getX(corner) ?? corner;
    if (!numbers.has(vertex)) numbers.set(vertex, numbers.size);
    return numbers.get(vertex)!;
  });
  return { vertices: [...numbers.keys()], corners };
}

/** A part as it is drawn, with the same attributes as every other. */
function bake({ mesh, matrix }: Part): THREE.BufferGeometry {
  const { attributes } = mesh.geometry;
  const { vertices, corners } = renumber(mesh.geometry);
  const positions = new Float32Array(3 * vertices.length);
  const point = new THREE.Vector3();
  vertices.forEach((vertex, n) =>
    mesh
      .getVertexPosition(vertex, point)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * n),
  );
  const geometry = new THREE.BufferGeometry()
    .setIndex(matrix.determinant() < 0 ? corners.reverse() : corners)
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('color', unpack(attributes.color, vertices, 3))
    .setAttribute('uv', unpack(attributes.uv, vertices, 2));
  // Bones turn the stored normals only in the shader.
  if (!attributes.normal || mesh instanceof THREE.SkinnedMesh) geometry.computeVertexNormals();
  else {
    const normalMatrix = new THREE.Matrix3().getNormalMatrix(matrix);
    geometry.setAttribute('normal', unpack(attributes.normal, vertices, 3).applyNormalMatrix(normalMatrix));
  }
  return geometry;
}

/** The geometry is centred, has `size` as its longest side, and has a group for each material. */
export function flatten(
  object: THREE.Object3D,
  size: number,
): { geometry: THREE.BufferGeometry; materials: THREE.Material[] } {
  const parts = listParts(object);
  const fitting = fit(parts, size);
  const groups = new Map<THREE.Material, THREE.BufferGeometry[]>();
  for (const { mesh, matrix } of parts) {
    if (!groups.has(mesh.material)) groups.set(mesh.material, []);
    groups.get(mesh.material)!.push(bake({ mesh, matrix: matrix.premultiply(fitting) }));
  }
  const merged = [...groups.values()].map((group) => mergeGeometries(group));
  return { geometry: mergeGeometries(merged, true), materials: [...groups.keys()] };
}
