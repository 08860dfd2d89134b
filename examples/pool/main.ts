import { BoxCollider } from 'clatter';
import { Buoyancy } from 'clatter/game';
import * as THREE from 'three';
import { dragBodies } from '../common/drag.js';
import { CHALK, RED, SLATE, TEAL, YELLOW } from '../common/palette.js';
import { addBlock, addGround } from '../common/props.js';
import { Stage } from '../common/stage.js';
import { addLifeguard, addSliders } from './people.js';
import { addPool, RIM, waterHeight, WIDTH } from './water.js';

const SLOPE = 0.55;
const WOOD = 0xb9814d;

const stage = new Stage({ eye: [3, 8.5, 11.5], target: [-0.9, 1.9, 0], radius: 12, aspect: 1.4 });
const { world } = stage;

addGround(stage);
addPool(stage);

function addSlidePart(size: THREE.Vector3, at: THREE.Vector3Tuple): THREE.Mesh {
  const mesh = stage.mesh(new THREE.BoxGeometry(...size), YELLOW, at);
  mesh.rotation.z = -SLOPE;
  world.addBody(mesh, { type: 'static', collider: new BoxCollider({ size, friction: 0.02 }) });
  return mesh;
}
const slide = addSlidePart(new THREE.Vector3(4.6, 0.12, 1.4), [-5, 3, -1.2]);
for (const z of [-1.95, -0.45]) addSlidePart(new THREE.Vector3(4.6, 0.34, 0.1), [-4.95, 3.08, z]);
for (const z of [-1.7, -0.7]) addBlock(stage, { size: [0.2, 3.8, 0.2], at: [-6.5, 1.9, z], color: CHALK });
addSliders(stage, slide.localToWorld(new THREE.Vector3(-0.4, 0.25, 0)), SLOPE);

addBlock(stage, { size: [1.4, RIM, 1.2], at: [2, RIM / 2, -WIDTH / 2 - 1], color: CHALK });
addLifeguard(stage, new THREE.Vector3(2, RIM, -WIDTH / 2 - 0.6));

// Each floats as deep as its density says, against the water's 1,000 kg/m³.
const buoyancy = new Buoyancy({ waterHeight });
function addFloat(name: string, mesh: THREE.Mesh, density: number): void {
  mesh.name = name;
  world.addBody(mesh, { shape: 'voxels', density, collider: 'convex' }).addBehavior(buoyancy);
}
const ring = new THREE.TorusGeometry(0.5, 0.18, 12, 24).rotateX(Math.PI / 2);
const log = new THREE.CylinderGeometry(0.28, 0.28, 2.2, 16).rotateZ(Math.PI / 2).rotateY(0.4);
addFloat('raft', stage.mesh(new THREE.BoxGeometry(2.2, 0.3, 1.6), CHALK, [2.5, 1.3, 1.7]), 250);
addFloat('crate', stage.mesh(new THREE.BoxGeometry(0.6, 0.6, 0.6), YELLOW, [2.5, 1.9, 1.7]), 400);
addFloat('log', stage.mesh(log, WOOD, [-2.6, 1.6, 1.9]), 600);
addFloat('ring', stage.mesh(ring, RED, [0.4, 2.2, 2.1]), 150);
addFloat('ball', stage.mesh(new THREE.SphereGeometry(0.4, 20, 14), TEAL, [3.2, 3, -2.2]), 100);
addFloat('stone', stage.mesh(new THREE.DodecahedronGeometry(0.45), SLATE, [-1, 3, 0.4]), 2600);

dragBodies(stage, 30);
stage.start();
