import { dragBodies } from '../common/drag.js';
import { addGround } from '../common/props.js';
import { Stage } from '../common/stage.js';
import { addBridge } from './bridge.js';
import { addDoor, addLamp, addLift, addWindmill } from './machines.js';

const stage = new Stage({ eye: [2, 9, 21], target: [0, 3, 0], radius: 16 });

addGround(stage);
addDoor(stage);
addWindmill(stage);
addLamp(stage);
addLift(stage);
addBridge(stage);

dragBodies(stage);
stage.start();
