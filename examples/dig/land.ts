// The shape and the colours of the ground.
import * as THREE from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';

const { smoothstep } = THREE.MathUtils;
const noise = new ImprovedNoise();

/** The samples along each side, and the metres between them. */
export const SAMPLES = 81;
export const CELL = 0.25;
/** From the middle to each side, in metres. */
export const REACH = (CELL * (SAMPLES - 1)) / 2;
/** The heights between which the ground can be shaped, in metres. */
export const FLOOR = -2.5;
export const CEILING = 4;

const [GRASS, DRY_GRASS] = [new THREE.Color(0x6f9c56), new THREE.Color(0x9db566)];

/** Each colour, and the depths below the turf over which it takes over. Spoil is at a negative depth. */
const STRATA = [
  { color: new THREE.Color(0x7a5638), from: 0.03, to: 0.2 },
  { color: new THREE.Color(0xb9824c), from: 0.6, to: 0.85 },
  { color: new THREE.Color(0xd9bf8c), from: 1.3, to: 1.55 },
  { color: new THREE.Color(0x6b7788), from: 2, to: 2.3 },
];
const SPOIL = new THREE.Color(0xa87f52);

/** The x of a column, or the z of a row. */
export const coordinateOf = (sample: number): number => sample * CELL - REACH;

/** The height before any digging: a lumpy dish, which keeps most of what is poured in. */
export function landAt(x: number, z: number): number {
  return 1.1 * smoothstep(Math.hypot(x, z), 4, 12) + 0.6 * noise.noise(x / 4, z / 4, 0.5);
}

/** The colour of the earth at a point. */
export function colorAt(x: number, y: number, z: number, target: THREE.Color): THREE.Color {
  const depth = landAt(x, z) - y;
  target.lerpColors(GRASS, DRY_GRASS, 0.5 + noise.noise(x / 2.5, z / 2.5, 3.5));
  target.lerp(SPOIL, smoothstep(-depth, 0.03, 0.35));
  for (const { color, from, to } of STRATA) target.lerp(color, smoothstep(depth, from, to));
  return target.multiplyScalar(1 + 0.14 * noise.noise(2.3 * x, 2.3 * z, 3 * y));
}
