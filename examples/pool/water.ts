import * as THREE from 'three';
import { CHALK } from '../common/palette.js';
import { addBlock } from '../common/props.js';
import type { Stage } from '../common/stage.js';

/** The inside of the pool, and the height of its rim. */
export const [LENGTH, WIDTH, RIM] = [8, 6, 1.35];
const LEVEL = 1.1;
const TILES = 0x7fd0dc;

/** The height of the waves, which both the physics and the picture read. */
export function waterHeight(x: number, z: number, time: number): number {
  if (Math.abs(x) > LENGTH / 2 + 0.1 || Math.abs(z) > WIDTH / 2 + 0.1) return -Infinity;
  return LEVEL + 0.09 * Math.sin(1.3 * x + 0.5 * z - 2.2 * time) + 0.05 * Math.sin(2.1 * z - 0.9 * x - 2.9 * time);
}

export function addPool(stage: Stage): void {
  addBlock(stage, { size: [LENGTH, 0.1, WIDTH], at: [0, 0.05, 0], color: TILES });
  for (const side of [-1, 1]) {
    addBlock(stage, { size: [LENGTH + 0.8, RIM, 0.4], at: [0, RIM / 2, side * (WIDTH / 2 + 0.2)], color: CHALK });
    addBlock(stage, { size: [0.4, RIM, WIDTH], at: [side * (LENGTH / 2 + 0.2), RIM / 2, 0], color: CHALK });
  }

  const geometry = new THREE.PlaneGeometry(LENGTH, WIDTH, 32, 24).rotateX(-Math.PI / 2);
  const surface = stage.mesh(geometry, 0x1a9bd0);
  surface.material.setValues({ transparent: true, opacity: 0.6, roughness: 0.3, flatShading: true });
  surface.castShadow = surface.frustumCulled = false;
  const { position } = geometry.attributes;
  stage.onFrame(() => {
    for (let vertex = 0; vertex < position.count; vertex++) {
      position.setY(vertex, waterHeight(position.getX(vertex), position.getZ(vertex), stage.world.renderTime));
    }
    position.needsUpdate = true;
  });
}
