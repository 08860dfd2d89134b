import { page, worldOf } from 'clatter/rows';
import * as THREE from 'three';
import { keys } from '../common/keys.js';
import { addPad } from '../common/pad.js';
import { CHALK, RED, YELLOW } from '../common/palette.js';
import { Stage } from '../common/stage.js';
import { Game, REACH, TIMESTEP } from './game.js';
import { height } from './land.js';
import { Scenery } from './scenery.js';

const DARK = 0x252c36;
const LONGEST_FRAME = 0.1;

const game = new Game();

// For the gallery's debug view and stats panel.
const world = worldOf(game.w);
const stage = new Stage({ eye: [-11, 5, 4], target: [0, 1, 0], radius: 40, aspect: 0.9 }, world);
const { camera, daylight, renderer } = stage;
stage.controls.enabled = false;
daylight.fog.near = 0.4 * REACH;
daylight.fog.far = REACH;

const scenery = new Scenery(stage, game.w);
const { follow, draw } = page(game.w);

const car = stage.mesh(new THREE.BoxGeometry(3.8, 0.6, 1.6), RED);
car.add(stage.mesh(new THREE.BoxGeometry(1.7, 0.5, 1.4), DARK, [-0.35, 0.55, 0]));
car.add(stage.mesh(new THREE.BoxGeometry(1.8, 0.08, 1.5), RED, [-0.35, 0.84, 0]));
follow(game.car.id, car);
for (const { id } of game.w.all('wheel')) {
  const wheel = stage.mesh(new THREE.CylinderGeometry(0.45, 0.45, 0.36, 20).rotateX(Math.PI / 2), DARK);
  follow(id, wheel.add(stage.mesh(new THREE.BoxGeometry(0.5, 0.16, 0.38), CHALK)));
}
for (const { id } of game.w.all('crate')) follow(id, stage.mesh(new THREE.BoxGeometry(), YELLOW));

/** Trails the car, from above the ground, and takes the shadows along. */
function chase(dt: number): void {
  const offset = camera.position.clone().sub(car.position).setY(0).normalize();
  const behind = new THREE.Vector3(-1, 0, 0.35).applyQuaternion(car.quaternion).setY(0);
  offset.lerp(behind, Math.min(3 * dt, 1)).setLength(12);
  const eye = camera.position.copy(car.position).add(offset);
  eye.y = Math.max(eye.y + 4.5, height(eye.x, eye.z) + 2);
  camera.lookAt(car.position.x, car.position.y + 2, car.position.z);
  daylight.centreOn(car.position);
}

function report(figures: Record<string, string>): void {
  for (const [id, text] of Object.entries(figures)) document.getElementById(id)!.textContent = text;
}

let unspent = 0;
/** Takes the steps that are due, and returns the share of another that is left over. */
function advance(dt: number): number {
  for (unspent += Math.min(dt, LONGEST_FRAME); unspent >= TIMESTEP; unspent -= TIMESTEP) game.tick(keys);
  return unspent / TIMESTEP;
}

stage.onFrame((dt) => {
  // A pause stops time from going forward, but not from going back.
  if (stage.isPaused && keys.has('KeyR')) {
    advance(dt);
    draw(1);
  }
  scenery.update();
  chase(dt);
  renderer.domElement.style.filter = keys.has('KeyR') ? 'sepia(0.7)' : '';
  report({
    speed: `${Math.round(3.6 * Math.hypot(...game.car.data.vel!))} km/h`,
    time: `${(game.ticks * TIMESTEP).toFixed(1)} s`,
    chunks: `${scenery.meshes.size}`,
  });
});

addPad({ KeyR: 'Rewind', Space: 'Brake' });

stage.start({
  fixedStep: () => game.tick(keys),
  syncObjects: draw,
  update: (dt) => draw(advance(dt)),
});

Object.assign(window, { game, keys });
