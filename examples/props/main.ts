// CREDITS.md says where the models come from. The address may name the first drop's seed, as in props/?seed=7.
import { blastOnClick } from '../common/blast.js';
import { loadModel } from '../common/model.js';
import { Stage } from '../common/stage.js';
import { Toolbar } from '../common/toolbar.js';
import { drop } from './drop.js';
import ruinsUrl from './ruins.glb?url';
import { addLevel, addProps } from './scene.js';
import suzanneUrl from './suzanne.glb?url';
import { tintSleepers } from './tint.js';

const stage = new Stage({ eye: [13, 20, 32], target: [0, 0.5, 0], radius: 32, aspect: 1.15 });
const [ruins, suzanne] = await Promise.all([ruinsUrl, suzanneUrl].map(loadModel));

addLevel(stage.world, stage.show(ruins.scene));
const props = addProps(stage.world, suzanne.scene);
for (const { mesh } of props) stage.show(mesh);
tintSleepers(stage, props);

let seed = Number(new URLSearchParams(location.search).get('seed') ?? 1);
drop(props, seed);
new Toolbar().button('Drop again', 'R', () => drop(props, ++seed));

blastOnClick(stage);
stage.start();
