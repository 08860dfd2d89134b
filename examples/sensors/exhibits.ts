import { BoxCollider, type Body, type BodyType } from 'clatter';
import * as THREE from 'three';
import { BLUE, CHALK, RED, SLATE, TEAL, YELLOW } from '../common/palette.js';
import { addBlock, glaze } from '../common/props.js';
import { relaunch } from '../common/relaunch.js';
import type { Stage } from '../common/stage.js';

function materialOf(body: Body): THREE.MeshStandardMaterial {
  return (body.object as THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>).material;
}

/** A box of tinted air, in which dynamic bodies turn red. */
function addZone(stage: Stage, type: BodyType, size: THREE.Vector3Tuple, at: THREE.Vector3Tuple) {
  const { world } = stage;
  const mesh = stage.mesh(new THREE.BoxGeometry(...size), TEAL, at);
  glaze(mesh, 0.3);
  mesh.castShadow = false;
  const zone = new BoxCollider({ size: new THREE.Vector3(...size), sensor: true });
  world.on('sensorEnter', ({ sensor, body }) => {
    if (sensor === zone && body.isDynamic) materialOf(body).color.set(RED);
  });
  world.on('sensorExit', ({ sensor, body }) => {
    if (sensor === zone && body.isDynamic) materialOf(body).color.set(BLUE);
  });
  return { zone, carrier: world.addBody(mesh, { type, collider: zone }) };
}

/** Balls flash as brightly as they land hard, and roll through a gate that counts them. */
export function addChute(stage: Stage): void {
  const { world } = stage;
  const ramp = addBlock(stage, { size: [9, 0.3, 2.4], at: [-4, 1.5, -4.5], color: CHALK });
  ramp.quaternion.setFromAxisAngle(new THREE.Vector3(0, 0, 1), -0.3);
  const geometry = new THREE.SphereGeometry(0.4);
  const balls = Array.from({ length: 6 }, (_, n) => {
    const mesh = stage.mesh(geometry, BLUE, [-7.5, 5, -5 + 0.5 * (n % 3)]);
    mesh.name = 'ball';
    return world.addBody(mesh, { mass: 2, collider: 'sphere' });
  });
  relaunch(world, 'balls', balls, { period: 240 });

  world.on('contactBegin', ({ bodyA, bodyB, speed }) => {
    for (const body of [bodyA, bodyB]) {
      if (balls.includes(body))
        materialOf(body)
          .emissive.set(YELLOW)
          .multiplyScalar(speed / 4);
    }
  });
  for (const ball of balls) ball.addBehavior({ fixedUpdate: () => void materialOf(ball).emissive.multiplyScalar(0.9) });
  stage.label('a flash for each impact', [-7.5, 0, -2.5]);

  const { zone } = addZone(stage, 'static', [4, 2, 3], [3.5, 1.01, -4.5]);
  const caption = stage.label('0 through the gate', [3.5, 2.8, -4.5]);
  caption.id = 'gate';
  let count = 0;
  world.on('sensorExit', ({ sensor }) => {
    if (sensor === zone) caption.textContent = `${++count} through the gate`;
  });
}

/** A turning beam notices crates, and lets them sleep on. */
export function addRadar(stage: Stage): void {
  const centre = new THREE.Vector3(-4, 0.4, 3);
  for (let n = 0; n < 14; n++) {
    const at = new THREE.Vector3().setFromCylindricalCoords(2.8, (n / 14) * 2 * Math.PI, -0.05).add(centre);
    addBlock(stage, { name: 'crate', size: [0.7, 0.7, 0.7], at: at.toArray(), color: BLUE, mass: 10 });
  }
  const { zone, carrier } = addZone(stage, 'kinematic', [7.4, 1, 0.8], [centre.x, 0.55, centre.z]);
  carrier.angularVelocity.y = 0.7;
  const caption = stage.label('', [centre.x, 0, centre.z + 4]);
  caption.id = 'beam';
  stage.world.use({
    name: 'radar',
    afterStep: (world) => void (caption.textContent = `${world.inSensor(zone).length} in the beam`),
  });
}

/** The contacts on a plate add up to the weight of all that is piled on it. */
export function addScales(stage: Stage): void {
  const plate = addBlock(stage, { size: [3, 0.3, 3], at: [4.5, 0.15, 3], color: SLATE });
  addBlock(stage, { size: [1.2, 1.2, 1.2], at: [4.5, 1.2, 3], color: BLUE, mass: 40 });
  addBlock(stage, { name: 'parcel', size: [0.8, 0.8, 0.8], at: [4.6, 2.6, 3], color: BLUE, mass: 15 });
  const caption = stage.label('', [4.5, 0, 5.3]);
  caption.id = 'scales';
  stage.world.use({
    name: 'scales',
    afterStep({ timestep, gravity }) {
      const impulse = plate.contacts.reduce(
        (sum, { normal, normalImpulse }) => sum + Math.abs(normal.y) * normalImpulse,
        0,
      );
      caption.textContent = `${(impulse / timestep / gravity.length()).toFixed(0)} kg on the scales`;
    },
  });
}
