import * as THREE from 'three';
import { flatten } from './flatten.js';

/** Files come in any unit, so every model's longest side is made this many metres. */
export const MODEL_SIZE = 1.4;

/** Loaders give one material or another, but each has these. */
type Surface = THREE.Material & Pick<THREE.MeshStandardMaterial, 'color' | 'map'>;

/** The stage has nothing for a metal to reflect, and an open model shows its back faces. */
function restyle({ color, map, alphaTest }: Surface): THREE.MeshStandardMaterial {
  const side = THREE.DoubleSide;
  return new THREE.MeshStandardMaterial({ color, map, alphaTest, side, vertexColors: true, roughness: 0.45 });
}

/** Any object as one geometry of a standard size about its origin, so that it can be instanced. */
export class Model {
  readonly geometry: THREE.BufferGeometry;
  /** One for each of the geometry's groups. */
  readonly materials: THREE.MeshStandardMaterial[];
  /** Whether it is all one pale grey, so that its copies may be given colours. */
  readonly isPlain: boolean;

  constructor(
    readonly name: string,
    object: THREE.Object3D,
  ) {
    const { geometry, materials } = flatten(object, MODEL_SIZE);
    this.geometry = geometry;
    this.materials = (materials as Surface[]).map(restyle);
    const [{ color, map, vertexColors }] = materials as Surface[];
    const isPale = Math.min(color.r, color.g, color.b) > 0.5;
    this.isPlain =
      isPale && !map && !vertexColors && this.materials.every((other) => other.color.equals(color) && !other.map);
  }

  dispose(): void {
    this.geometry.dispose();
    for (const material of this.materials) {
      material.dispose();
      material.map?.dispose();
      if (material.map?.image instanceof ImageBitmap) material.map.image.close();
    }
  }
}
