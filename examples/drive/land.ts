// The mods that make the landscape.
import { scatter3d, terrain3d } from 'clatter/rows';
import { MathUtils } from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';

// Perlin's noise needs only arithmetic, so the hills are the same to the bit in every browser.
const perlin = new ImprovedNoise();

/** Rolling hills, which flatten around the start. */
export function height(x: number, z: number): number {
  const hills = 16 * perlin.noise(x / 110, 0.3, z / 110) + 3 * perlin.noise(x / 31, 7.6, z / 31);
  return hills * MathUtils.smoothstep(Math.sqrt(x * x + z * z), 30, 90);
}

/** A lane along x is kept clear. */
const where = (_: number, z: number) => Math.abs(z) > 10;

export const land = {
  terrain3d: terrain3d({ height, baseMaterial: { friction: 0.8 } }),
  trees: scatter3d({
    shapes: [
      { cone: { height: 6, radius1: 1.5, slices: 7 }, pos: [0, -0.5, 0], baseMaterial: { customColor: 0x2f7a55 } },
    ],
    count: 7,
    scale: [0.7, 1.5],
    seed: 1,
    height,
    where,
  }),
  rocks: scatter3d({
    shapes: [{ rock: { radius: 1 }, scale: [1, 0.7, 1], baseMaterial: { customColor: 0x8b939e } }],
    count: 4,
    scale: [0.8, 2.2],
    seed: 2,
    height,
    where,
  }),
};
