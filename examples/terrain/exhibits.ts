import { BoxCollider, SphereCollider } from 'clatter';
import * as THREE from 'three';
import { BLUE, RED, SLATE, TEAL, YELLOW } from '../common/palette.js';
import { glaze } from '../common/props.js';
import { relaunch } from '../common/relaunch.js';
import type { Stage } from '../common/stage.js';

/** A belt that stands still while its surface carries crates along. */
export function addConveyor(stage: Stage): void {
  const size = new THREE.Vector3(7, 0.3, 1.8);
  const belt = stage.mesh(new THREE.BoxGeometry(...size), SLATE, [-8.5, 1.5, 6]);
  const collider = new BoxCollider({ size, friction: 0.9, surfaceVelocity: new THREE.Vector3(2, 0, 0) });
  stage.world.addBody(belt, { type: 'static', collider });
  for (const x of [-11, -6]) {
    const leg = stage.mesh(new THREE.BoxGeometry(0.3, 1.35, 1.4), SLATE, [x, 0.675, 6]);
    stage.world.addBody(leg, { type: 'static', collider: 'box' });
  }

  const geometry = new THREE.BoxGeometry(0.8, 0.8, 0.8);
  const crates = Array.from({ length: 8 }, (_, n) => {
    const crate = stage.mesh(geometry, n % 2 ? YELLOW : TEAL, [-11.2, 2.8, 6]);
    crate.name = 'crate';
    crate.rotation.y = n;
    return stage.world.addBody(crate, { mass: 20, collider: 'box' });
  });
  relaunch(stage.world, 'crates', crates, { period: 400 });
  stage.label('conveyor', [-8.5, 0, 7.8]);
}

/** Balls jump up through the platform, and land on it. */
export function addOneWayPlatform(stage: Stage): void {
  const size = new THREE.Vector3(3.6, 0.15, 2.2);
  const platform = stage.mesh(new THREE.BoxGeometry(...size), TEAL, [0.5, 2.2, 6]);
  glaze(platform);
  stage.world.addBody(platform, {
    type: 'static',
    collider: new BoxCollider({ size, oneWay: new THREE.Vector3(0, 1, 0) }),
  });

  const geometry = new THREE.SphereGeometry(0.4);
  const jumpers = [-0.6, 0.5, 1.6].map((x) => {
    const jumper = stage.mesh(geometry, RED, [x, 0.4, 6]);
    jumper.name = 'jumper';
    return stage.world.addBody(jumper, { mass: 2, collider: 'sphere' });
  });
  relaunch(stage.world, 'jumpers', jumpers, { period: 210, velocity: [0, 8.5, 0] });
  stage.label('one-way platform', [0.5, 0, 8]);
}

/** Each shot covers 2.5 m in a step, and is stopped by 2 cm of glass with no special setting. */
export function addShootingRange(stage: Stage): void {
  const pane = stage.mesh(new THREE.BoxGeometry(3.6, 3, 0.02), BLUE, [7.5, 1.5, 2]);
  pane.name = 'pane';
  glaze(pane);
  stage.world.addBody(pane, { type: 'static', collider: 'box' });

  // The guns are only for show.
  const gun = new THREE.CylinderGeometry(0.19, 0.23, 1.4).rotateX(Math.PI / 2);
  stage.mesh(new THREE.BoxGeometry(3.6, 1.05, 0.4), SLATE, [7.5, 0.525, 10.2]);

  const geometry = new THREE.SphereGeometry(0.14, 16, 12);
  const collider = new SphereCollider({ radius: 0.14, restitution: 0.02, rollingResistance: 0.15 });
  const shots = [6, 6.6, 7.2, 7.8, 8.4, 9].map((x) => {
    stage.mesh(gun, SLATE, [x, 1.2, 10]);
    const shot = stage.mesh(geometry, RED, [x, 1.2, 9]);
    shot.name = 'shot';
    return stage.world.addBody(shot, { mass: 0.5, collider });
  });
  relaunch(stage.world, 'shots', shots, { period: 90, velocity: [0, 5, -150] });
  stage.label('150 m/s at a 2 cm pane', [7.5, 0, 11.5]);
}
