// Finds the level's objects by the names that they have in level.glb.
import type * as THREE from 'three';

export function find(root: THREE.Object3D, name: string): THREE.Object3D {
  const object = root.getObjectByName(name);
  if (!object) throw new Error(`The level has no object named "${name}".`);
  return object;
}

/** The children with a name. `GLTFLoader` numbers those that share one, and keeps the original in `userData`. */
export function findAll(parent: THREE.Object3D, name: string): THREE.Object3D[] {
  return parent.children.filter(({ userData }) => userData.name === name);
}
