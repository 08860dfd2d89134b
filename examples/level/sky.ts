import * as THREE from 'three';
import type { Stage } from '../common/stage.js';

const ZENITH = new THREE.Color(0.22, 0.55, 1);
const RADIUS = 400;

/** Deepens the stage's sky above the horizon, and moves its haze back to show the islands ahead. */
export function addSky(stage: Stage): void {
  Object.assign(stage.daylight.fog, { near: 40, far: 280 });

  const geometry = new THREE.SphereGeometry(RADIUS, 16, 16, 0, 2 * Math.PI, 0, Math.PI / 2);
  const { position } = geometry.attributes;
  const colours = Array.from({ length: position.count }, (_, vertex) =>
    new THREE.Color('white')
      .lerp(ZENITH, Math.min(Math.sqrt((3 * Math.abs(position.getY(vertex))) / RADIUS), 1))
      .toArray(),
  );
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(colours.flat(), 3));
  // The dome multiplies the background, so it meets the haze without a seam, and dims with it in the debug view.
  const material = new THREE.MeshBasicMaterial({
    vertexColors: true,
    side: THREE.BackSide,
    blending: THREE.MultiplyBlending,
    premultipliedAlpha: true,
    transparent: true,
    depthWrite: false,
    toneMapped: false,
    fog: false,
  });
  const dome = new THREE.Mesh(geometry, material);
  stage.scene.add(dome);
  stage.onFrame(() => dome.position.copy(stage.camera.position));
}
