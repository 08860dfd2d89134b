import {
  BufferAttribute,
  BufferGeometry,
  InstancedBufferAttribute,
  InstancedMesh,
  Sphere,
  StreamDrawUsage,
  type Color,
  type Material,
  type Matrix4,
  type Object3D,
} from 'three';
import type { Figure } from '../outline/figures.js';

const FIRST_CAPACITY = 64;

/** Keeps one of the helper's parts out of culling and picking, and spares three the search for its bounds. */
export function prepare<T extends Object3D>(part: T, parent: Object3D): T {
  part.frustumCulled = false;
  part.matrixAutoUpdate = false;
  part.raycast = () => {};
  parent.add(part);
  return part;
}

function geometryOf({ positions, indices, shades }: Figure): BufferGeometry {
  const colors = new Float32Array(positions.length).map((_, at) => shades?.[Math.floor(at / 3)] ?? 1);
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('color', new BufferAttribute(colors, 3))
    .setIndex(new BufferAttribute(indices, 1));
}

/** Many copies of one figure, in one draw call. It is uploaded only when a copy has changed. */
export class Batch {
  private readonly parent: Object3D;
  private readonly material: Material;
  private readonly geometry: BufferGeometry;
  private readonly isLines: boolean;
  private mesh: InstancedMesh | undefined;
  private matrices = new Float32Array();
  private colors = new Float32Array();
  private count = 0;
  private changed = false;

  constructor(figure: Figure, material: Material, parent: Object3D) {
    this.parent = parent;
    this.material = material;
    this.geometry = geometryOf(figure);
    this.isLines = !figure.shades;
  }

  add({ elements }: Matrix4, { r, g, b }: Color): void {
    if (3 * this.count === this.colors.length) this.grow();
    const { matrices, colors } = this;
    const start = 16 * this.count;
    const at = 3 * this.count++;
    if (!this.changed) {
      let same =
        colors[at] === Math.fround(r) && colors[at + 1] === Math.fround(g) && colors[at + 2] === Math.fround(b);
      for (let entry = 0; same && entry < 16; entry++) same = matrices[start + entry] === Math.fround(elements[entry]);
      if (same) return;
      this.changed = true;
    }
    for (let entry = 0; entry < 16; entry++) matrices[start + entry] = elements[entry];
    colors[at] = r;
    colors[at + 1] = g;
    colors[at + 2] = b;
  }

  /** Shows what was added since the last call. Returns whether that is anything. */
  finish(): boolean {
    const { mesh, count } = this;
    if (mesh?.instanceColor && (this.changed || mesh.count !== count)) {
      mesh.count = count;
      mesh.visible = count > 0;
      mesh.boundingBox = null;
      mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
    }
    this.count = 0;
    this.changed = false;
    return count > 0;
  }

  dispose(): void {
    this.mesh?.removeFromParent().dispose();
    this.geometry.dispose();
  }

  private grow(): void {
    const capacity = Math.max(2 * this.count, FIRST_CAPACITY);
    const matrices = new Float32Array(16 * capacity);
    const colors = new Float32Array(3 * capacity);
    matrices.set(this.matrices);
    colors.set(this.colors);
    this.matrices = matrices;
    this.colors = colors;
    this.changed = true;
    this.mesh?.removeFromParent().dispose();
    const mesh = (this.mesh = prepare(new InstancedMesh(this.geometry, this.material, 0), this.parent));
    // WebGPURenderer uploads an attribute of dynamic usage in every frame, changed or not.
    mesh.instanceMatrix = new InstancedBufferAttribute(matrices, 16).setUsage(StreamDrawUsage);
    mesh.instanceColor = new InstancedBufferAttribute(colors, 3).setUsage(StreamDrawUsage);
    mesh.boundingSphere = new Sphere();
    // three has no class for instanced lines, but its renderers choose instancing and topology by separate flags.
    if (this.isLines) Object.assign(mesh, { isMesh: false, isLine: true, isLineSegments: true });
  }
}
