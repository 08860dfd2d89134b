// The ground of the ruins: a lumpy hollow among hills.
import * as THREE from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';

const { smoothstep, seededRandom } = THREE.MathUtils;
const noise = new ImprovedNoise();

/** The cells along each side of a tile. */
const CELLS = 36;

/** @param {number} x @param {number} z */
export function heightAt(x, z) {
  const lumps = 0.9 * noise.noise(x / 7, z / 7, 0.5) + 0.22 * noise.noise(x / 2.1, z / 2.1, 3.5);
  const hills = smoothstep(Math.hypot(x, z), 17, 50) * (5 + 7 * noise.noise(x / 21, z / 21, 7.5));
  return lumps + hills;
}

/** Cells are 0.7 m wide within the walls, and grow towards the horizon. @param {number} cell */
function distanceTo(cell) {
  return 0.7 * cell + Math.sign(cell) * 0.05 * Math.max(Math.abs(cell) - 23, 0) ** 3;
}

/** @param {number} x @param {number} z */
function colourAt(x, z) {
  const wear = smoothstep(noise.noise(x / 6, z / 6, 11.5) + 0.55 - Math.hypot(x, z) / 20, -0.1, 0.25);
  return new THREE.Color(0x7a9e62).lerp(new THREE.Color(0xbfae88), wear).multiplyScalar(0.94 + 0.12 * seededRandom());
}

/**
 * A quarter of the ground. The quarters are separate meshes, which meet in seams under the props.
 * @param {number} sideX @param {number} sideZ
 */
export function groundTile(sideX, sideZ) {
  const tile = new THREE.PlaneGeometry(CELLS, CELLS, CELLS, CELLS).rotateX(-Math.PI / 2);
  const { position } = tile.translate((sideX * CELLS) / 2, 0, (sideZ * CELLS) / 2).attributes;
  const colours = [];
  for (let n = 0; n < position.count; n++) {
    const [x, z] = [position.getX(n), position.getZ(n)].map((cell) => distanceTo(Math.round(cell)));
    position.setXYZ(n, x, heightAt(x, z), z);
    colours.push(...colourAt(x, z).toArray());
  }
  return tile.setAttribute('color', new THREE.Float32BufferAttribute(colours, 3));
}
