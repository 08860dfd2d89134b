import { SphereCollider, type Body } from 'clatter';
import * as THREE from 'three';
import { RED, TEAL } from '../common/palette.js';
import type { Stage } from '../common/stage.js';

const RAYS = 240;
const RANGE = 16;

/** A turning fan of rays, all cast in one call. */
export function addScanner(stage: Stage): void {
  const origins = new Float32Array(3 * RAYS);
  const directions = new Float32Array(3 * RAYS);
  const results = { distances: new Float32Array(RAYS) };
  const ends = new THREE.BufferAttribute(new Float32Array(6 * RAYS), 3);
  const material = new THREE.LineBasicMaterial({ color: RED, transparent: true, opacity: 0.45 });
  const beams = new THREE.LineSegments(new THREE.BufferGeometry().setAttribute('position', ends), material);
  beams.name = 'beams';
  beams.frustumCulled = false;
  beams.position.y = 0.5;
  stage.scene.add(beams);
  stage.label('castRays', [0, 1.4, 0]);

  const vector = new THREE.Vector3();
  for (let ray = 0; ray < RAYS; ray++) beams.position.toArray(origins, 3 * ray);
  stage.world.use({
    name: 'scanner',
    afterStep(world) {
      for (let ray = 0; ray < RAYS; ray++) {
        vector
          .setFromCylindricalCoords(1, (2 * Math.PI * ray) / RAYS + 0.05 * world.time, 0)
          .toArray(directions, 3 * ray);
      }
      world.castRays(origins, directions, results, { maxDistance: RANGE });
      results.distances.forEach((distance, ray) => {
        vector.fromArray(directions, 3 * ray).multiplyScalar(Math.min(distance, RANGE));
        ends.setXYZ(2 * ray + 1, vector.x, vector.y, vector.z);
      });
      ends.needsUpdate = true;
    },
  });
}

function glow({ object }: Body, color: number): void {
  (object as THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>).material.emissive.set(color);
}

/** A drifting sphere that lights up the props that it overlaps. */
export function addBubble(stage: Stage): void {
  const shape = new SphereCollider({ radius: 1.8 });
  const material = new THREE.MeshStandardMaterial({ color: TEAL, transparent: true, opacity: 0.3, depthWrite: false });
  const bubble = new THREE.Mesh(new THREE.SphereGeometry(shape.radius), material);
  bubble.name = 'bubble';
  stage.scene.add(bubble);
  stage.label('overlap', [0, 2.3, 0], bubble);

  let lit: Body[] = [];
  stage.world.use({
    name: 'bubble',
    afterStep(world) {
      bubble.position.set(5.5 * Math.cos(0.4 * world.time), 1, -3.4 * Math.sin(0.4 * world.time));
      for (const body of lit) glow(body, 0);
      lit = world.overlap(shape, bubble.position, { filter: (body) => body.isDynamic }).map(({ body }) => body);
      for (const body of lit) glow(body, TEAL);
    },
  });
}
