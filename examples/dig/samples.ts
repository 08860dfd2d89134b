// The built-in models. Like an artist's, they are made of pieces that overlap.
import * as THREE from 'three';

function assemble(...geometries: THREE.BufferGeometry[]): THREE.Object3D {
  const material = new THREE.MeshStandardMaterial();
  return new THREE.Group().add(...geometries.map((geometry) => new THREE.Mesh(geometry, material)));
}

function mug(): THREE.Object3D {
  const outline = new THREE.Path()
    .moveTo(0, 0)
    .lineTo(3.2, 0)
    .quadraticCurveTo(4, 0, 4, 0.8)
    .lineTo(4.2, 8.6)
    .absarc(3.85, 8.6, 0.35, 0, Math.PI)
    .lineTo(3.3, 1.4)
    .quadraticCurveTo(3.3, 0.8, 2.7, 0.8)
    .lineTo(0, 0.8);
  const handle = new THREE.CubicBezierCurve3(
    new THREE.Vector3(3.8, 7.2, 0),
    new THREE.Vector3(8.6, 8, 0),
    new THREE.Vector3(8.2, 2.4, 0),
    new THREE.Vector3(3.7, 2, 0),
  );
  return assemble(new THREE.LatheGeometry(outline.getPoints(3), 28), new THREE.TubeGeometry(handle, 16, 0.5, 8));
}

function chair(): THREE.Object3D {
  const post = (x: number, z: number, height: number) =>
    new THREE.CylinderGeometry(0.32, 0.28, height, 10).translate(x, height / 2, z);
  const slat = (y: number) => new THREE.BoxGeometry(4, 0.9, 0.3).translate(0, y, -2);
  const seat = new THREE.BoxGeometry(4.9, 0.5, 4.9).translate(0, 4.2, 0);
  return assemble(seat, slat(6.3), slat(8), ...[-2, 2].flatMap((x) => [post(x, 2, 4.2), post(x, -2, 8.8)]));
}

function knot(): THREE.Object3D {
  return assemble(new THREE.TorusKnotGeometry(1, 0.26, 96, 10));
}

export const SAMPLES = [
  { name: 'Mug', build: mug },
  { name: 'Chair', build: chair },
  { name: 'Knot', build: knot },
];
