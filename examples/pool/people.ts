import { BoxCollider, type CapsuleCollider } from 'clatter';
import { Buoyancy, Ragdoll } from 'clatter/game';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { BLUE, CHALK, RED, SLATE, TEAL } from '../common/palette.js';
import type { Stage } from '../common/stage.js';
import { waterHeight } from './water.js';

const SKINS = [0xe9b98f, 0x9c6744, 0xc98f62];
const STEPS_BETWEEN_SLIDERS = 100;

/** Denser than the pool's water, so that they ride high enough to be seen. */
const swimming = new Buoyancy({ waterHeight, density: 1400 });

/** A ragdoll with a mesh on each bone, in the shape of its collider. */
function addPerson(stage: Stage, position: THREE.Vector3, quaternion: THREE.Quaternion, suit: number, skin: number) {
  const person = stage.world.use(new Ragdoll({ position, quaternion, friction: 0.3 }));
  for (const body of person.bodies) {
    const shape = body.colliders[0] as BoxCollider | CapsuleCollider;
    const geometry =
      shape instanceof BoxCollider
        ? new RoundedBoxGeometry(shape.size.x, shape.size.y, shape.size.z, 2, 0.06)
        : new THREE.CapsuleGeometry(shape.radius, shape.length, 4, 10);
    const bone = body.object!;
    bone.add(stage.mesh(geometry, /head|Lower/.test(bone.name) ? skin : suit, shape.offset.toArray()));
    body.addBehavior(swimming);
  }
  stage.show(person.object);
  return person;
}

/** Limp figures, who take turns to start from the top of the slide, feet first. */
export function addSliders(stage: Stage, top: THREE.Vector3, slope: number): void {
  const lying = new THREE.Quaternion().setFromEuler(new THREE.Euler(0, Math.PI / 2, Math.PI / 2 - slope, 'ZYX'));
  const sliders = [RED, CHALK, TEAL, SLATE, RED, BLUE].map((suit, index) => {
    const person = addPerson(stage, top, lying, suit, SKINS[index % SKINS.length]);
    for (const body of person.bodies) body.enabled = person.object.visible = false;
    return { person, poses: person.bodies.map((body) => [body.position.clone(), body.quaternion.clone()] as const) };
  });
  stage.world.use({
    name: 'slide',
    beforeStep({ stepCount }) {
      if (stepCount % STEPS_BETWEEN_SLIDERS !== 0) return;
      const { person, poses } = sliders[(stepCount / STEPS_BETWEEN_SLIDERS) % sliders.length];
      person.bodies.forEach((body, part) => {
        body.enabled = person.object.visible = true;
        body.setPose(...poses[part]);
        // A different kick for each limb, so that no two go down alike.
        body.velocity.set(1, 2 * THREE.MathUtils.seededRandom(), 3 * THREE.MathUtils.seededRandom() - 1.5);
        body.angularVelocity.set(0, 0, 0);
      });
    },
  });
}

/** A driven figure, whose muscles follow a pose and still give way to a pull. */
export function addLifeguard(stage: Stage, feet: THREE.Vector3): void {
  const guard = addPerson(stage, feet, new THREE.Quaternion(), RED, SKINS[1]);
  guard.object.name = 'lifeguard';
  const arm = guard.target.getObjectByName('leftUpperArm')!;
  guard.drive();
  stage.world.use({ name: 'wave', beforeStep: ({ time }) => void (arm.rotation.z = 2.5 + 0.35 * Math.sin(5 * time)) });
}
