import { Body, BoxCollider, SphereCollider, type Collider, type Plugin, type World } from 'clatter';
import * as THREE from 'three';
import { BLUE, RED, TEAL, YELLOW } from '../common/palette.js';
import type { Stage } from '../common/stage.js';

const SIZE = 0.44;
const COLORS = [RED, YELLOW, TEAL, BLUE];

/** Bodies are let go a layer at a time, each once the last has fallen clear. */
const LAYER = 500;
const STEPS_A_LAYER = 6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A plugin that rains boxes and balls into a circle, or takes them away, until there are as many as `wanted`. */
export class Heap implements Plugin {
  readonly name = 'heap';
  wanted = 0;
  private readonly bodies: Body[] = [];
  private readonly kinds: { mesh: THREE.InstancedMesh; collider: Collider }[];

  constructor(
    stage: Stage,
    capacity: number,
    private readonly radius: number,
  ) {
    const size = new THREE.Vector3().setScalar(SIZE);
    const material = new THREE.MeshStandardMaterial({ roughness: 0.45 });
    this.kinds = [
      { geometry: new THREE.BoxGeometry(...size), collider: new BoxCollider({ size }) },
      { geometry: new THREE.SphereGeometry(0.6 * SIZE, 9, 6), collider: new SphereCollider({ radius: 0.6 * SIZE }) },
    ].map(({ geometry, collider }) => {
      const mesh = stage.show(new THREE.InstancedMesh(geometry, material, Math.ceil(capacity / 2)));
      mesh.setColorAt(0, new THREE.Color());
      mesh.count = 0;
      // Or three.js would measure every instance in every frame.
      mesh.frustumCulled = false;
      return { mesh, collider };
    });
  }

  beforeStep(world: World): void {
    const { bodies, wanted } = this;
    while (bodies.length > wanted) {
      const body = bodies.pop()!;
      world.removeBody(body);
      body.instance!.mesh.count--;
    }
    if (world.stepCount % STEPS_A_LAYER !== 0) return;
    for (let seed = 0; seed < LAYER && bodies.length < wanted; seed++) bodies.push(world.addBody(this.create(seed)));
  }

  /** A layer is laid out as a sunflower's seeds are, and coloured in rings so that the stirring shows. */
  private create(seed: number): Body {
    const { mesh, collider } = this.kinds[this.bodies.length % this.kinds.length];
    const outward = Math.sqrt((seed + 0.5) / LAYER);
    const color = new THREE.Color(COLORS[Math.floor(outward * outward * COLORS.length)]);
    mesh.setColorAt(mesh.count, color.multiplyScalar(0.75 + 0.35 * THREE.MathUtils.seededRandom()));
    mesh.instanceColor!.needsUpdate = true;
    const angle = GOLDEN_ANGLE * (seed + this.bodies.length);
    return new Body({
      instance: { mesh, index: mesh.count++ },
      colliders: [collider],
      position: new THREE.Vector3().setFromCylindricalCoords(this.radius * outward, angle, 10),
      velocity: new THREE.Vector3(0, -7, 0),
      angularVelocity: new THREE.Vector3().setFromCylindricalCoords(3, angle, 0),
    });
  }
}
