// The level's shapes, masses, hinge and trigger are all marked up in level.glb, which scripts/export-level.js writes.
import { CharacterController, RaycastVehicle } from 'clatter/game';
import { ScenePhysics } from 'clatter/scene';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { onPress } from '../common/keys.js';
import { addPad } from '../common/pad.js';
import { TEAL } from '../common/palette.js';
import { Stage } from '../common/stage.js';
import { AIM, follow } from './camera.js';
import { drive, park, walk } from './controls.js';
import levelUrl from './level.glb?url';

const stage = new Stage({ eye: [0, 9, 16], target: AIM.toArray(), radius: 30, aspect: 0.8 });
const { world } = stage;
const level = stage.show((await new GLTFLoader().loadAsync(levelUrl)).scene);
const [figure, coachwork, barrier, floorSwitch] = ['player', 'car', 'barrier', 'switch'].map((name) =>
  level.getObjectByName(name)!,
);

const physics = world.use(new ScenePhysics());
physics.addScene(level);
const player = world.use(new CharacterController({ object: figure }));
const wheels = coachwork.children.filter(({ name }) => name.startsWith('wheel')).map((object) => ({ object }));
const car = world.use(new RaycastVehicle({ chassis: physics.bodyOf(coachwork)!, wheels, maxSpeed: 14 }));

const goal = document.querySelector('#goal')!;
goal.textContent = 'Open the door, and find the switch.';
let isBarrierOpen = false;
let isDriving = false;

physics.onTrigger(floorSwitch, {
  enter() {
    isBarrierOpen = true;
    (floorSwitch as THREE.Mesh).material = new THREE.MeshStandardMaterial({ color: TEAL, emissive: TEAL });
    goal.textContent = 'The barrier is up. Take the car!';
  },
});

onPress('KeyE', () => {
  if (!isDriving && figure.position.distanceTo(coachwork.position) > 3.5) return;
  isDriving = !isDriving;
  figure.visible = player.body.enabled = !isDriving;
  // Out through the roof, which is never inside a wall.
  if (!isDriving) player.teleport(coachwork.position.clone().setY(coachwork.position.y + 1));
});

world.use({
  name: 'game',
  beforeStep(_, timestep) {
    if (isDriving) drive(car);
    else {
      park(car);
      walk(player, stage.controls.getAzimuthalAngle());
    }
    if (isBarrierOpen) barrier.position.y = Math.min(barrier.position.y + 2 * timestep, 3.4);
  },
});

follow(stage, () => (isDriving ? coachwork : figure));
addPad({ KeyE: 'Car', KeyC: 'Crouch', Space: 'Jump' });
stage.start();
