import { dragBodies } from '../common/drag.js';
import { addPad } from '../common/pad.js';
import { addGround } from '../common/props.js';
import { Stage } from '../common/stage.js';
import { addCape, addCurtain, addFlag } from './cloths.js';
import { Figure } from './figure.js';
import { addHoist } from './hoist.js';
import { addBall, addJelly } from './toys.js';
import { addWalker } from './walker.js';

const stage = new Stage({ eye: [-3.2, 3.4, 9.5], target: [0.2, 1.5, 0], radius: 9, detail: 0.5 });

addGround(stage);
const figure = stage.show(new Figure());
figure.position.z = -2;
addWalker(stage, figure);

const softs = {
  flag: addFlag(stage),
  curtain: addCurtain(stage, figure),
  cape: addCape(stage, figure),
  rope: addHoist(stage),
  jelly: addJelly(stage),
  ball: addBall(stage),
};

dragBodies(stage);
addPad({ Space: 'Jump' });
stage.start();
// For the browser's console, as `stage` is.
Object.assign(window, { softs });
