import { Body, HeightfieldCollider } from 'clatter';
import * as THREE from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { BLUE, CHALK, RED, YELLOW } from '../common/palette.js';
import { relaunch } from '../common/relaunch.js';
import type { Stage } from '../common/stage.js';

const { smoothstep } = THREE.MathUtils;
const noise = new ImprovedNoise();

/** The z of the gully that the barrels come down. */
const LANE = -6;

/** A flat clearing with hills to its sides and behind it. */
function heightAt(x: number, z: number): number {
  const outside = Math.hypot(Math.max(Math.abs(x) - 12, 0), Math.max(-z - 11, 0));
  const lumps = 1.5 + 4 * noise.noise(x / 13, z / 13, 0.5) + noise.noise(x / 4, z / 4, 0.5);
  return smoothstep(outside, 0, 17) * (5.5 + smoothstep(Math.abs(z - LANE), 2, 9) * lumps);
}

/** Terrain, drawn from its own collider. */
export function addHills(stage: Stage): HeightfieldCollider {
  const samples = Array.from({ length: 129 }, (_, n) => n - 64);
  const hills = new HeightfieldCollider({
    heights: samples.map((z) => samples.map((x) => heightAt(x, z))),
    cellSize: 1,
  });
  stage.world.addBody(new Body({ type: 'static', colliders: [hills] }));

  const geometry = hills.toGeometry();
  const { position } = geometry.attributes;
  const colors = new THREE.BufferAttribute(new Float32Array(3 * position.count), 3);
  const [sand, grass] = [new THREE.Color(0xd3c6a5), new THREE.Color(0x7a9e62)];
  for (let n = 0; n < position.count; n++) {
    const { r, g, b } = sand.clone().lerp(grass, smoothstep(position.getY(n), 0, 2));
    colors.setXYZ(n, r, g, b);
  }
  const material = new THREE.MeshStandardMaterial({ vertexColors: true, flatShading: true });
  stage.show(new THREE.Mesh(geometry.setAttribute('color', colors), material));
  stage.label('heightfield', [-8, 3, -20]);
  return hills;
}

/** A hump and a quarter pipe between two kerbs: one hollow shape, which collides as its triangles. */
export function addLevel(stage: Stage): void {
  const side = (lift: number) =>
    new THREE.Shape()
      .moveTo(-11, -0.1)
      .bezierCurveTo(-7, lift, -6, 1.1 + lift, -3.5, 1.1 + lift)
      .bezierCurveTo(-1, 1.1 + lift, 0, 0.2 + lift, 3, 0.2 + lift)
      .absarc(6, 4.7, 4.5 - lift, -Math.PI / 2, 0)
      .lineTo(11.5, 4.7)
      .lineTo(11.5, -0.1);
  const slab = (lift: number, z: number, depth: number) =>
    new THREE.ExtrudeGeometry(side(lift), { depth, bevelEnabled: false }).translate(0, 0, z);
  const geometry = mergeGeometries([slab(0.5, -4.4, 0.4), slab(0, -4, 8), slab(0.5, 4, 0.4)]);
  stage.world.addBody(stage.mesh(geometry, CHALK, [0, 0, LANE]), { type: 'static', collider: 'mesh' });
  stage.label('triangle mesh', [6, 5, LANE - 4]);
}

/** Barrels and cones, let go on their sides at the top of the gully. */
export function addRollers(stage: Stage, hills: HeightfieldCollider): void {
  const barrel = new THREE.CylinderGeometry(0.55, 0.55, 1.4, 32);
  const cone = new THREE.ConeGeometry(0.55, 1.3, 32);
  const rollers = Array.from({ length: 24 }, (_, n) => {
    const isCone = n % 3 === 2;
    const [x, z] = [isCone ? -21 : -24, LANE + 1.6 * ((n % 4) - 1.5)];
    const color = isCone ? YELLOW : [RED, BLUE][n % 3];
    const mesh = stage.mesh(isCone ? cone : barrel, color, [x, hills.surfaceHeight(x, z)! + 1.2, z]);
    mesh.name = isCone ? 'cone' : 'barrel';
    mesh.rotation.x = Math.PI / 2;
    return stage.world.addBody(mesh, { density: isCone ? 100 : 400, collider: isCone ? 'cone' : 'cylinder' });
  });
  relaunch(stage.world, 'rollers', rollers, { period: 960, velocity: [4, 0, 0] });
}
