// Keeps the meshes that draw some instances in step with their number.
import { InstancedBufferAttribute, type InstancedMesh } from 'three';

function grown(attribute: InstancedBufferAttribute, count: number, fill: number): InstancedBufferAttribute {
  const array = new Float32Array(count * attribute.itemSize).fill(fill);
  array.set(attribute.array);
  return new InstancedBufferAttribute(array, attribute.itemSize).setUsage(attribute.usage);
}

export function clearBounds(mesh: InstancedMesh): void {
  mesh.boundingBox = mesh.boundingSphere = null;
}

/** Gives them all room for so many instances. The others are given the matrices of the first, which the world writes. */
export function setCount(meshes: readonly InstancedMesh[], count: number): void {
  const own = meshes[0].instanceMatrix;
  const matrices = count > own.count ? grown(own, Math.max(count, 2 * own.count), 0) : own;
  for (const mesh of meshes) {
    if (mesh.instanceMatrix !== matrices) {
      // This frees the buffers that are about to be replaced.
      mesh.dispose();
      mesh.instanceMatrix = matrices;
      const colors = mesh.instanceColor;
      if (colors && colors.count < matrices.count) mesh.instanceColor = grown(colors, matrices.count, 1);
    }
    if (mesh.count !== count) clearBounds(mesh);
    mesh.count = count;
  }
}
