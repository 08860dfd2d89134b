import { blastOnClick } from '../common/blast.js';
import { Stage } from '../common/stage.js';
import { addConveyor, addOneWayPlatform, addShootingRange } from './exhibits.js';
import { addHills, addLevel, addRollers } from './landscape.js';

const stage = new Stage({ eye: [3, 13, 31], target: [-2, 1.5, 0], radius: 30, aspect: 1.55 });

const hills = addHills(stage);
addLevel(stage);
addRollers(stage, hills);

addConveyor(stage);
addOneWayPlatform(stage);
addShootingRange(stage);

blastOnClick(stage);
stage.start();
