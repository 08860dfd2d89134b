// A small game. Its shapes, masses, hinges and triggers are all marked up in level.glb, which scripts/export-level.js
// writes. The rules are in game.ts, and this file connects them to the screen and the keys.
import { loadModel } from '../common/model.js';
import { Stage } from '../common/stage.js';
import { followPlayer } from './camera.js';
import { addControls } from './controls.js';
import { addEffects } from './effects.js';
import { Figure } from './figure.js';
import { Game } from './game.js';
import { addHud } from './hud.js';
import levelUrl from './level.glb?url';
import { addSky } from './sky.js';

const stage = new Stage({ eye: [0, 5, 18], target: [0, 2, 8], radius: 28, aspect: 0.8 });
const level = stage.show((await loadModel(levelUrl)).scene);
const readInput = addControls(() => stage.controls.getAzimuthalAngle());
const game = new Game(stage.world, level, readInput);

const figure = new Figure(game);
const updateEffects = addEffects(stage, game);
// Animation goes by the world's clock, so that it pauses and steps with the world.
let lastTime = 0;
stage.onFrame(() => {
  const dt = Math.max(stage.world.renderTime - lastTime, 0);
  lastTime = stage.world.renderTime;
  figure.update(dt);
  updateEffects(dt);
});

followPlayer(stage, game);
addSky(stage);
addHud(stage, game);
Object.assign(window, { game });
stage.start();
