import * as THREE from 'three';
import { blastOnClick } from '../common/blast.js';
import { loadModel } from '../common/model.js';
import { CHALK } from '../common/palette.js';
import { addGround } from '../common/props.js';
import { Stage } from '../common/stage.js';
import anvilUrl from './anvil.glb?url';
import { Spout } from './spout.js';

const stage = new Stage({ eye: [11, 12.5, 20], target: [0, 1.8, 0], radius: 18 });
const { world } = stage;

addGround(stage);

// A ring of walls around a plinth.
const wallGeometry = new THREE.BoxGeometry(2.6, 1.4, 0.5);
for (let n = 0; n < 24; n++) {
  const angle = (n / 24) * 2 * Math.PI;
  const wall = stage.mesh(wallGeometry, CHALK, [9.6 * Math.sin(angle), 0.7, 9.6 * Math.cos(angle)]);
  wall.rotation.y = angle;
  world.addBody(wall, { type: 'static', collider: 'box' });
}
const plinth = stage.mesh(new THREE.CylinderGeometry(2.4, 2.4, 2.4, 64), CHALK, [0, 1.2, 0]);
world.addBody(plinth, { type: 'static', collider: 'cylinder' });

// A model needs no preparation: it is weighed from its meshes and wrapped in a hull.
const { scene: anvil } = await loadModel(anvilUrl);
anvil.position.set(0, 7, 0);
anvil.rotation.set(0.02, 0.5, -0.12);
world.addBody(stage.show(anvil), { density: 7800, collider: 'convex' });

world.use(new Spout(stage, 3000));
blastOnClick(stage);
stage.start();
