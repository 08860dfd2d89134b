import * as THREE from 'three';
import { onPress } from '../common/keys.js';
import { addPad } from '../common/pad.js';
import { RED, TEAL } from '../common/palette.js';
import { Stage } from '../common/stage.js';
import { addCar, drive } from './car.js';
import { line, stationAt, stationFrom } from './line.js';
import { SkidMarks } from './marks.js';
import { Race } from './race.js';
import { addRoad, HALF_WIDTH } from './road.js';

/** How far behind the car the camera is, and how far above. */
const [TRAIL, RISE] = [9, 3.4];

const stage = new Stage({ eye: [0, RISE, -TRAIL], target: [0, 1, 0], radius: 50, aspect: 0.8 });
const { world, camera, daylight } = stage;
stage.controls.enabled = false;
camera.fov = 58;
stage.show(addRoad(world));

// Cones to knock over beside the straights, and trees to judge the speed by.
line.forEach(({ position, across, piece }, index) => {
  if (piece === 'loop' || index % (piece === 'straight' ? 3 : 12) !== 0) return;
  for (const side of [-1, 1]) {
    const beside = (distance: number, height: number) =>
      position
        .clone()
        .addScaledVector(across, side * distance)
        .setY(height);
    const isClear = (place: THREE.Vector3, room: number) =>
      line.every((other) => other.position.distanceTo(place) > room);
    const [cone, tree] = [beside(HALF_WIDTH + 0.8, 0.33), beside(19 + (index % 7), 3.5)];
    if (piece === 'straight' && isClear(cone, HALF_WIDTH))
      world.addBody(stage.mesh(new THREE.ConeGeometry(0.28, 0.7, 12), RED, cone.toArray()), {
        collider: 'convex',
        mass: 4,
      });
    if (isClear(tree, 18))
      world.addBody(stage.mesh(new THREE.ConeGeometry(2, 7, 7), TEAL, tree.toArray()), {
        collider: 'convex',
        type: 'static',
      });
  }
});

const car = addCar(stage);
const race = world.use(new Race(car));
stage.scene.add(world.use(new SkidMarks(car)).mesh);
world.use({ name: 'keys', beforeStep: () => drive(car) });
onPress('KeyR', () => race.recover());
addPad({ Space: 'Drift', KeyR: 'Reset' });

/** Trails the car. In the loop it keeps to the road, which would otherwise come between them. */
function chase(dt: number): void {
  const { position, quaternion } = car.chassis.object!;
  const station = stationAt(race.progress);
  const isLooping = station.piece === 'loop' && station.position.distanceTo(position) < HALF_WIDTH + 1;
  const ahead = new THREE.Vector3(0, 0, 4)
    .applyQuaternion(quaternion)
    .addScaledVector(car.chassis.velocity, car.speed > 0 ? 0.3 : 0);
  const behind = isLooping
    ? stationFrom(race.progress, -TRAIL)
    : { position: ahead.setY(0).setLength(-TRAIL).add(position), up: line[0].up };
  const share = 1 - Math.exp(-12 * dt);
  camera.position.lerp(behind.position.clone().addScaledVector(behind.up, RISE), share);
  camera.up.lerp(behind.up, share).normalize();
  camera.lookAt(position.clone().addScaledVector(camera.up, 1.6));
  daylight.centreOn(position);
}

stage.onFrame((dt) => {
  chase(dt);
  const figures = {
    speed: `${Math.round(3.6 * Math.abs(car.speed))} km/h`,
    gear: car.gear < 0 ? 'R' : `${car.gear}`,
    time: `${race.time.toFixed(1)} s`,
    best: race.laps.length > 0 ? `${Math.min(...race.laps).toFixed(2)} s` : '–',
  };
  for (const [id, text] of Object.entries(figures)) document.getElementById(id)!.textContent = text;
});

stage.start();
Object.assign(window, { race, stationFrom });
