import { Body, BoxCollider } from 'clatter';
import * as THREE from 'three';
import { blastOnClick } from '../common/blast.js';
import { CHALK, SLATE } from '../common/palette.js';
import { addBlock, addGround, glaze } from '../common/props.js';
import { Stage } from '../common/stage.js';
import { Heap } from './heap.js';
import { addThreadSwitch } from './threads.js';

const RADIUS = 14;
const WALLS = 32;

await addThreadSwitch();

const stage = new Stage({ eye: [0, 25, 33], target: [0, 0.5, 0], radius: 22, aspect: 1.15 });
const { world } = stage;
// Once a step takes longer than a frame, slow down rather than try to catch up.
world.maxStepsPerFrame = 1;

addGround(stage);

// A kerb and its glass are only for show. Taller, thicker walls keep everything in, and let clicks through.
const section = [
  [0.6, 0],
  [0.6, 1.6],
  [0, 1.6],
  [0, 0],
].map(([x, y]) => new THREE.Vector2(RADIUS + x, y));
stage.mesh(new THREE.LatheGeometry(section, WALLS), CHALK).material.flatShading = true;
const glass = stage.mesh(new THREE.CylinderGeometry(RADIUS, RADIUS, 4.4, WALLS, 1, true), 0xffffff, [0, 3.8, 0]);
glaze(glass, 0.14);
glass.material.side = THREE.DoubleSide;
glass.castShadow = glass.receiveShadow = false;
const colliders = [new BoxCollider({ size: new THREE.Vector3(3.2, 16, 2), friction: 0 })];
for (let wall = 0; wall < WALLS; wall++) {
  const angle = ((wall + 0.5) / WALLS) * 2 * Math.PI;
  const position = new THREE.Vector3().setFromCylindricalCoords(RADIUS * Math.cos(Math.PI / WALLS) + 1, angle, 7);
  const quaternion = new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, angle);
  world.addBody(new Body({ type: 'static', position, quaternion, colliders, userData: { isUnseen: true } }));
}

const paddle = addBlock(stage, { type: 'kinematic', size: [2 * RADIUS - 3, 1.4, 0.5], at: [0, 0.7, 0], color: SLATE });
paddle.angularVelocity.y = 0.35;

const slider = document.querySelector<HTMLInputElement>('#bodies')!;
const heap = world.use(new Heap(stage, Number(slider.max), RADIUS - 1));
function readSlider(): void {
  heap.wanted = slider.valueAsNumber;
  document.querySelector('#body-count')!.textContent = heap.wanted.toLocaleString('en');
}
slider.addEventListener('input', readSlider);
readSlider();

blastOnClick(stage);
stage.start();
