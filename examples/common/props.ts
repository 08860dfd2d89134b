import { Body, PlaneCollider, type ObjectBodyOptions } from 'clatter';
import * as THREE from 'three';
import type { Stage } from './stage.js';

function chequer(repeats: number): THREE.Texture {
  const pen = new OffscreenCanvas(256, 256).getContext('2d')!;
  pen.fillStyle = '#f5f5f5';
  pen.fillRect(0, 0, 256, 256);
  pen.fillStyle = 'white';
  for (const corner of [0, 128]) pen.fillRect(corner, corner, 128, 128);
  const texture = new THREE.CanvasTexture(pen.canvas);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.setScalar(repeats);
  return texture;
}

/** An endless floor. Its mesh is only for show, and is chequered in squares of 2 m to give a scale. */
export function addGround(stage: Stage): void {
  const floor = stage.mesh(new THREE.PlaneGeometry(400, 400).rotateX(-Math.PI / 2), 0xadbfcd);
  floor.castShadow = false;
  floor.material.roughness = 1;
  floor.material.map = chequer(100);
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
