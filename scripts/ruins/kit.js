// The closed pieces that the ruins are put together from. Each is about a metre across, and is scaled where it is used.
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';

const noise = new ImprovedNoise();

/**
 * Pushes each vertex in or out by noise, which leaves hollows as well as bumps.
 * @param {THREE.BufferGeometry} geometry @param {number} depth @param {number} variant
 */
function roughen(geometry, depth, variant) {
  const { position } = geometry.attributes;
  const point = new THREE.Vector3();
  for (let n = 0; n < position.count; n++) {
    const { x, y, z } = point.fromBufferAttribute(position, n);
    point.multiplyScalar(1 + depth * noise.noise(3 * x + variant, 3 * y + 0.3, 3 * z + 0.7));
    position.setXYZ(n, point.x, point.y, point.z);
  }
  return geometry;
}

/** A cube with chamfered edges. */
function block() {
  const corners = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].flatMap((y) => [-0.5, 0.5].map((z) => [x, y, z])));
  const points = corners.flatMap((corner) =>
    [0, 1, 2].map((face) => new THREE.Vector3(...corner.map((at, axis) => (axis === face ? at : 0.94 * at)))),
  );
  return new ConvexGeometry(points);
}

/** A slope that climbs towards -z. */
function wedge() {
  const side = new THREE.Shape().moveTo(-0.5, -0.5).lineTo(0.5, -0.5).lineTo(0.5, 0.5);
  return new THREE.ExtrudeGeometry(side, { depth: 1, bevelEnabled: false }).translate(0, 0, -0.5).rotateY(Math.PI / 2);
}

function arch() {
  const face = new THREE.Shape().moveTo(-0.5, -0.5).lineTo(-0.3, -0.5).absarc(0, 0.05, 0.3, Math.PI, 0, true);
  face.lineTo(0.3, -0.5).lineTo(0.5, -0.5).lineTo(0.5, 0.42).lineTo(0.1, 0.5).lineTo(-0.5, 0.5);
  return new THREE.ExtrudeGeometry(face, { depth: 1, bevelEnabled: false, curveSegments: 5 }).translate(0, 0, -0.5);
}

export const KIT = {
  block: block(),
  board: new THREE.BoxGeometry(),
  wedge: wedge(),
  arch: arch(),
  column: new THREE.CylinderGeometry(0.45, 0.5, 1, 12),
  log: roughen(new THREE.CylinderGeometry(0.42, 0.5, 1, 9, 4), 0.15, 0.2),
  rock: roughen(new THREE.IcosahedronGeometry(0.5, 2), 0.4, 1.4),
  boulder: roughen(new THREE.IcosahedronGeometry(0.5, 1), 0.5, 5.6),
  crown: new THREE.ConeGeometry(0.5, 1, 7),
};
