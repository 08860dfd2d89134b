import { BoxCollider, ConvexCollider } from 'clatter';
import * as THREE from 'three';
import { onClickHit } from '../common/blast.js';
import { BLUE, CHALK, SLATE, YELLOW } from '../common/palette.js';
import { Stage } from '../common/stage.js';
import { addBubble, addScanner } from './probes.js';
import { addWalker } from './walker.js';

/** A prop below this height has left the yard. */
const LOWEST = -10;

const stage = new Stage({ eye: [0, 26, 20], target: [0, 0, 0], radius: 18, aspect: 1.4 });
const { world } = stage;

world.addBody(stage.mesh(new THREE.BoxGeometry(24, 1, 18), CHALK, [0, -0.5, 0]), { type: 'static', collider: 'box' });
for (const side of [-1, 1]) {
  const across = stage.mesh(new THREE.BoxGeometry(24, 1.2, 0.4), SLATE, [0, 0.6, 8.8 * side]);
  const along = stage.mesh(new THREE.BoxGeometry(0.4, 1.2, 17.2), SLATE, [11.8 * side, 0.6, 0]);
  for (const wall of [across, along]) world.addBody(wall, { type: 'static', collider: 'box' });
}

const ramp = stage.mesh(new THREE.BoxGeometry(6, 0.3, 3), SLATE, [0, 0.4, 6.3]);
ramp.rotation.z = -0.2;
world.addBody(ramp, { type: 'static', collider: 'box' });

const knot = stage.mesh(new THREE.TorusKnotGeometry(0.9, 0.28), SLATE, [-9.6, 1.5, 1.5]);
world.addBody(knot, { type: 'static', collider: 'mesh' });

const rock = new THREE.DodecahedronGeometry(0.6);
const kinds = [
  { geometry: new THREE.BoxGeometry(), collider: new BoxCollider({ size: { x: 1, y: 1, z: 1 } }) },
  { geometry: rock, collider: ConvexCollider.fromGeometry(rock) },
  { geometry: new THREE.CylinderGeometry(0.45, 0.45, 1.2), collider: 'cylinder' },
  { geometry: new THREE.ConeGeometry(0.6, 1.2), collider: 'cone' },
] as const;
const homes = Array.from({ length: 16 }, (_, index) => {
  const { geometry, collider } = kinds[index % kinds.length];
  const angle = (index * Math.PI) / 8;
  const mesh = stage.mesh(geometry, index % 3 ? BLUE : YELLOW, [5.5 * Math.cos(angle), 0.6, 3.4 * Math.sin(angle)]);
  mesh.name = 'prop';
  return { body: world.addBody(mesh, { collider, mass: 20 }), above: mesh.position.clone().setY(4) };
});

// A prop that is blown over a wall would fall for ever, so it drops back in.
world.use({
  name: 'respawn',
  afterStep() {
    for (const { body, above } of homes) {
      if (body.position.y > LOWEST) continue;
      body.setPose(above, body.quaternion);
      body.velocity.set(0, 0, 0);
      body.angularVelocity.set(0, 0, 0);
    }
  },
});

addScanner(stage);
addBubble(stage);
addWalker(stage);

onClickHit(stage, ({ point, normal }) => {
  world.explode(point.addScaledVector(normal, 0.1), { radius: 2, falloff: 3, impulsePerArea: 120 });
});
stage.start();
