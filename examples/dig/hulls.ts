import { ConvexCollider } from 'clatter';
import type { BakedHull } from 'clatter/concave';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** Steps of this share of a turn keep any few successive hues far apart. */
const GOLDEN = 0.382;

function paint(collider: ConvexCollider, n: number): THREE.BufferGeometry {
  const geometry = collider
    .toGeometry()
    .applyQuaternion(collider.rotation)
    .translate(...collider.offset.toArray());
  const color = new THREE.Color().setHSL(0.03 + GOLDEN * n, 0.62, 0.52 + 0.06 * (n % 3), THREE.SRGBColorSpace);
  const colors = new Float32Array(3 * geometry.attributes.position.count);
  for (let at = 0; at < colors.length; at += 3) color.toArray(colors, at);
  return geometry.setAttribute('color', new THREE.BufferAttribute(colors, 3));
}

/** A model's colliders, and what draws each in a colour of its own. */
export class Hulls {
  readonly colliders: ConvexCollider[];
  /** One geometry for each hull. */
  readonly pieces: THREE.BufferGeometry[];
  /** All of them in one. */
  readonly geometry: THREE.BufferGeometry;
  readonly material = new THREE.MeshStandardMaterial({ vertexColors: true, flatShading: true, roughness: 0.6 });

  constructor(baked: BakedHull[]) {
    this.colliders = baked.map((hull) => new ConvexCollider(hull));
    this.pieces = this.colliders.map(paint);
    this.geometry = mergeGeometries(this.pieces);
  }

  dispose(): void {
    for (const resource of [...this.pieces, this.geometry, this.material]) resource.dispose();
  }
}
