// Puts the level and the props in a world. Nothing here needs a browser, so it runs in Node too.
import type { Body, World } from 'clatter';
import * as THREE from 'three';
import { listKinds } from './kinds.js';

export type PropMesh = THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;

export interface Prop {
  mesh: PropMesh;
  body: Body;
}

/** Makes each mesh of a level a static body, which collides as the triangles that are drawn. */
export function addLevel(world: World, level: THREE.Object3D): void {
  level.traverse((part) => {
    if (part instanceof THREE.Mesh) world.addBody(part, { type: 'static', collider: 'mesh' });
  });
}

/** Adds every prop at the origin, for `drop` to place. `models` is the scene of suzanne.glb. */
export function addProps(world: World, models: THREE.Object3D): Prop[] {
  const suzanne = models.getObjectByName('suzanne') as THREE.Mesh;
  return listKinds(suzanne.geometry).flatMap(({ name, count, color, geometry, body: options, rollingResistance = 0 }) =>
    Array.from({ length: count }, () => {
      const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.6 }));
      mesh.name = name;
      const body = world.addBody(mesh, options);
      for (const collider of body.colliders) collider.rollingResistance = rollingResistance;
      return { mesh, body };
    }),
  );
}
