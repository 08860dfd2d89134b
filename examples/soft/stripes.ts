import * as THREE from 'three';

/** Bands of colour, which show how a surface folds and turns. */
export function stripes(colors: number[], way: 'across' | 'down'): THREE.Texture {
  const bytes = new Uint8Array(colors.flatMap((color) => [color >> 16, color >> 8, color, 255]));
  const [width, height] = way === 'down' ? [colors.length, 1] : [1, colors.length];
  const texture = new THREE.DataTexture(bytes, width, height);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.needsUpdate = true;
  return texture;
}
