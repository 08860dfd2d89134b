import { dragBodies } from '../common/drag.js';
import { addGround } from '../common/props.js';
import { Stage } from '../common/stage.js';
import { addChute, addRadar, addScales } from './exhibits.js';

const stage = new Stage({ eye: [0, 12, 19], target: [-1, 2, 0], radius: 16 });

addGround(stage);
addChute(stage);
addRadar(stage);
addScales(stage);

dragBodies(stage);
stage.start();
