// Sizes and masses are those of the real things, and the world is at its defaults.
import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { dragBodies } from '../common/drag.js';
import { addGround } from '../common/props.js';
import { Stage, type View } from '../common/stage.js';
import { Toolbar } from '../common/toolbar.js';
import { addBalls, rack } from './balls.js';
import { addCradle, CRADLE_CENTRE, lift } from './cradle.js';
import { addCue, strike, TOP_SPEED } from './cue.js';
import { addTable } from './table.js';

const ROOM: View = { eye: [-1.05, 2.85, 2.75], target: [-0.12, 0.62, -0.1], radius: 3, aspect: 1.5, detail: 0.05 };
const CLOSE_UP = {
  eye: new THREE.Vector3(-0.3, 0.38, 1.15).add(CRADLE_CENTRE).toArray(),
  target: CRADLE_CENTRE.toArray(),
};

const stage = new Stage(ROOM);
const reflections = new THREE.PMREMGenerator(stage.renderer).fromScene(new RoomEnvironment(), 0.02, 0.1, 100, {
  size: 64,
}).texture;

addGround(stage);
addTable(stage);
const balls = addBalls(stage, reflections);
const cradle = addCradle(stage, reflections);
lift(cradle, 1);

const game = new Toolbar();
game.button('Rack', 'R', () => rack(balls));
game.button('Break', 'B', () => {
  rack(balls);
  // No player hits the apex dead centre.
  strike(balls[0], new THREE.Vector3(1, 0, 0.003).setLength(TOP_SPEED));
});
game.toggle('Cradle', 'C', (isOn) => stage.look(isOn ? CLOSE_UP : ROOM));
const lifts = new Toolbar();
for (const count of [1, 2, 3]) lifts.button(`Lift ${count}`, `${count}`, () => lift(cradle, count));

addCue(stage, balls[0]);
dragBodies(stage);
stage.start();
