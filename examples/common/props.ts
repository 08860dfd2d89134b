import { Body, PlaneCollider, type ObjectBodyOptions } from 'clatter';
import * as THREE from 'three';
import type { Stage } from './stage.js';

/** An endless floor: the mesh is only for show. */
export function addGround(stage: Stage): void {
  stage.mesh(new THREE.CircleGeometry(200).rotateX(-Math.PI / 2), 0xa9bccb).castShadow = false;
  stage.world.addBody(new Body({ type: 'static', colliders: [new PlaneCollider()] }));
}

export interface Block extends ObjectBodyOptions {
  size: THREE.Vector3Tuple;
  at: THREE.Vector3Tuple;
  color: number;
  name?: string;
}

/** A box that is both drawn and simulated. It is static unless it is given a mass. */
export function addBlock(stage: Stage, { size, at, color, name = '', ...options }: Block): Body {
  const mesh = stage.mesh(new THREE.BoxGeometry(...size), color, at);
  mesh.name = name;
  return stage.world.addBody(mesh, { type: options.mass ? 'dynamic' : 'static', collider: 'box', ...options });
}

/** Lets what is behind a mesh show through. */
export function glaze({ material }: { material: THREE.Material }, opacity = 0.55): void {
  material.transparent = true;
  material.opacity = opacity;
}
