import { HingeJoint } from 'clatter';
import * as THREE from 'three';
import { CHALK, SLATE, YELLOW } from '../common/palette.js';
import { addBlock } from '../common/props.js';
import type { Stage } from '../common/stage.js';

const PLANKS = 10;
const SPAN = 7;
const SAG = 0.5;
const [HEIGHT, DEPTH] = [2, 5];

/** In each round of this many steps the bridge is rebuilt, and the boulder falls at the step below. */
const ROUND = 540;
const DROP = 180;

/** Where two planks meet. They lie on a parabola, as a hanging bridge nearly does. */
function seam(index: number): THREE.Vector3 {
  const along = (2 * index) / PLANKS - 1;
  return new THREE.Vector3((along * SPAN) / 2, HEIGHT - SAG * (1 - along * along), DEPTH);
}

function addPlank(stage: Stage, index: number) {
  const [from, to] = [seam(index), seam(index + 1)];
  const geometry = new THREE.BoxGeometry(from.distanceTo(to) - 0.06, 0.12, 1.8);
  const mesh = stage.mesh(geometry, YELLOW, from.clone().lerp(to, 0.5).toArray());
  mesh.name = 'plank';
  mesh.rotation.z = Math.atan2(to.y - from.y, to.x - from.x);
  return stage.world.addBody(mesh, { mass: 20, collider: 'box' });
}

/** Hinged planks that carry their own weight, but not a boulder's. */
export function addBridge(stage: Stage): void {
  const { world } = stage;
  const [left, right] = [-1, 1].map((side) =>
    addBlock(stage, { size: [1.4, HEIGHT, 2.2], at: [side * (SPAN / 2 + 0.7), HEIGHT / 2, DEPTH], color: CHALK }),
  );
  const planks = Array.from({ length: PLANKS }, (_, index) => addPlank(stage, index));
  const chain = [left, ...planks, right];
  const pin = { axis: new THREE.Vector3(0, 0, 1), breakForce: 15_000, friction: 2, collideConnected: false };
  const hinges = chain
    .slice(1)
    .map((bodyB, index) => new HingeJoint({ bodyA: chain[index], bodyB, anchor: seam(index), ...pin }));

  const stone = stage.mesh(new THREE.IcosahedronGeometry(0.7), SLATE, [0.3, 5, DEPTH]);
  const boulder = world.addBody(stone, { mass: 600, collider: 'convex' });
  const starts = [...planks, boulder].map((body) => ({
    body,
    position: body.position.clone(),
    quaternion: body.quaternion.clone(),
  }));
  const caption = stage.label('', [0, 0, DEPTH + 2]);
  caption.id = 'bridge';

  function rebuild(): void {
    for (const { body, position, quaternion } of starts) {
      body.setPose(position, quaternion);
      body.velocity.set(0, 0, 0);
      body.angularVelocity.set(0, 0, 0);
    }
    // Adding a broken joint mends it, and adding a whole one does nothing.
    for (const hinge of hinges) world.addJoint(hinge);
    caption.textContent = 'bridge rated for 15 kN';
  }

  world.on('jointBreak', ({ force }) => (caption.textContent = `a hinge broke at ${(force / 1000).toFixed(0)} kN`));
  world.use({
    name: 'bridge',
    beforeStep() {
      const step = world.stepCount % ROUND;
      if (step === 0) rebuild();
      boulder.enabled = stone.visible = step >= DROP;
    },
  });
}
