// The level's mesh. Every program builds its own, so it is never sent.
import { MeshCollider } from 'clatter';
import * as THREE from 'three';

/** The flat part reaches this far from the centre spot, in metres. */
export const [HALF_LENGTH, HALF_WIDTH] = [10, 6];
/** The width of the bank around it. */
export const BANK = 2.5;
export const GOAL = { halfWidth: 2.4, height: 2.4 };

const CELL = 0.5;

/** It has no `Math.sin` or `**`, which engines round differently: the mesh must have the same bits on every side. */
function buildGeometry(): THREE.BufferGeometry {
  const [length, width] = [2 * (HALF_LENGTH + BANK), 2 * (HALF_WIDTH + BANK)];
  const geometry = new THREE.PlaneGeometry(length, width, length / CELL, width / CELL);
  const { position } = geometry.attributes;
  for (let index = 0; index < position.count; index++) {
    const [x, z] = [position.getX(index), -position.getY(index)];
    const [alongBank, acrossBank] = [Math.max(Math.abs(x) - HALF_LENGTH, 0), Math.max(Math.abs(z) - HALF_WIDTH, 0)];
    position.setXYZ(index, x, 0.18 * (alongBank * alongBank + acrossBank * acrossBank), z);
  }
  geometry.computeVertexNormals();
  return geometry;
}

export const pitchGeometry = buildGeometry();

export function makePitchCollider(): MeshCollider {
  return new MeshCollider({ geometry: pitchGeometry });
}
