import { CapsuleCollider, clipVelocity, solvePlanes, type MoverHit, type World } from 'clatter';
import * as THREE from 'three';
import { RED } from '../common/palette.js';
import type { Stage } from '../common/stage.js';

/** In m/s. */
const PACE = 3;
const CORNERS = [
  [9, 6.3],
  [-9, 6.3],
  [-7, -6.3],
  [9, -6.3],
].map(([x, z]) => new THREE.Vector3(x, 0, z));
const capsule = new CapsuleCollider({ radius: 0.4, length: 1 });

/** Moves a capsule as far as it can go in one step, sliding along what it meets. */
function slide(world: World, position: THREE.Vector3, velocity: THREE.Vector3): void {
  const goal = position.clone().addScaledVector(velocity, world.timestep);
  let planes: MoverHit[] = [];
  for (let pass = 0; pass < 5; pass++) {
    planes = world.collideMover(capsule, position);
    const { translation } = solvePlanes(goal.clone().sub(position), planes);
    position.addScaledVector(translation, world.castMover(capsule, position, translation));
  }
  clipVelocity(velocity, planes, velocity);
}

/** A character with no body, which walks a circuit. A ghost shows how far it could go straight ahead. */
export function addWalker(stage: Stage): void {
  const walker = stage.mesh(new THREE.CapsuleGeometry(capsule.radius, capsule.length), RED, [8, 1, 6.3]);
  walker.name = 'walker';
  stage.label('mover', [0, 1.5, 0], walker);
  const ghost = new THREE.Mesh(
    walker.geometry,
    new THREE.MeshStandardMaterial({ color: RED, transparent: true, opacity: 0.35 }),
  );
  ghost.name = 'ghost';
  stage.label('castShape', [0, 2.6, 0], ghost);
  stage.scene.add(ghost);

  const velocity = new THREE.Vector3();
  const heading = new THREE.Vector3();
  let corner = 1;
  stage.world.use({
    name: 'walker',
    afterStep(world, timestep) {
      heading.subVectors(CORNERS[corner], walker.position).setY(0);
      if (heading.length() < 0.5) corner = (corner + 1) % CORNERS.length;
      heading.normalize();
      velocity.set(PACE * heading.x, velocity.y + world.gravity.y * timestep, PACE * heading.z);
      slide(world, walker.position, velocity);

      // A mover rests slightly in the ground, where a cast would hit at once.
      ghost.position.copy(walker.position).y += 0.02;
      const hit = world.castShape(capsule, ghost.position, heading);
      ghost.visible = hit !== undefined;
      ghost.position.addScaledVector(heading, hit?.distance ?? 0);
    },
  });
}
