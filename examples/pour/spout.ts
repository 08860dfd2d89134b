import {
  Body,
  BoxCollider,
  CapsuleCollider,
  type Collider,
  ConvexCollider,
  type Plugin,
  SphereCollider,
  type World,
} from 'clatter';
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { BLUE, RED, TEAL, YELLOW } from '../common/palette.js';
import type { Stage } from '../common/stage.js';

const { seededRandom } = THREE.MathUtils;

/** The streams that circle the plinth, each letting one shape go at every step. */
const STREAMS = 4;

interface Kind {
  geometry: THREE.BufferGeometry;
  /** One collider serves every body of its kind. */
  collider: Collider;
  color: number;
}

function createKinds(): Kind[] {
  const lump = (n: number) =>
    new THREE.Vector3().setFromSphericalCoords(0.26 + 0.1 * seededRandom(), Math.acos(1 - (n + 0.5) / 7), 2.4 * n);
  const rock = new ConvexGeometry(Array.from({ length: 14 }, (_, n) => lump(n)));
  const size = new THREE.Vector3(0.42, 0.42, 0.42);
  const rollingResistance = 0.05; // So that whatever leaves the ring stops somewhere.
  return [
    { geometry: new THREE.BoxGeometry(...size), collider: new BoxCollider({ size }), color: YELLOW },
    {
      geometry: new THREE.SphereGeometry(0.24, 14, 10),
      collider: new SphereCollider({ radius: 0.24, rollingResistance }),
      color: RED,
    },
    {
      geometry: new THREE.CapsuleGeometry(0.16, 0.36, 4, 10),
      collider: new CapsuleCollider({ radius: 0.16, length: 0.36, rollingResistance }),
      color: TEAL,
    },
    { geometry: rock, collider: ConvexCollider.fromGeometry(rock), color: BLUE },
  ];
}

/** A plugin that pours shapes, each a body bound to one instance of an InstancedMesh. */
export class Spout implements Plugin {
  readonly name = 'spout';
  private readonly kinds: (Kind & { mesh: THREE.InstancedMesh })[];
  private poured = 0;

  constructor(
    stage: Stage,
    private readonly total: number,
  ) {
    this.kinds = createKinds().map((kind, _, { length }) => {
      const material = new THREE.MeshStandardMaterial({ color: kind.color, roughness: 0.45 });
      const mesh = stage.show(new THREE.InstancedMesh(kind.geometry, material, Math.ceil(total / length)));
      // A little variety in shade tells neighbours apart.
      while (mesh.count > 0) mesh.setColorAt(--mesh.count, new THREE.Color().setScalar(0.75 + 0.35 * seededRandom()));
      return { ...kind, mesh };
    });
  }

  beforeStep(world: World): void {
    for (let stream = 0; stream < STREAMS && this.poured < this.total; stream++) {
      // Successive shapes of a stream start side by side, so that each has fallen clear before its place is used again.
      const lane = world.stepCount % 9;
      const radius = 5.2 + 0.7 * (lane % 3);
      const angle = (stream / STREAMS) * 2 * Math.PI + 0.4 * world.time + 0.13 * Math.floor(lane / 3);
      const { mesh, collider } = this.kinds[(this.poured++ + world.stepCount) % this.kinds.length];
      world.addBody(
        new Body({
          instance: { mesh, index: mesh.count++ },
          colliders: [collider],
          position: new THREE.Vector3().setFromCylindricalCoords(radius, angle, 12),
          velocity: new THREE.Vector3(0, -5, 0),
          angularVelocity: new THREE.Vector3(seededRandom(), seededRandom(), seededRandom())
            .subScalar(0.5)
            .multiplyScalar(8),
        }),
      );
    }
  }
}
