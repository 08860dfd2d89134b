// Scenes as three.js objects.
import { BufferAttribute, BufferGeometry, InstancedMesh, Matrix4, Quaternion, Vector3 } from 'three';
import type { Scene, Simulation, TriangleMesh } from '../scenes/scene.js';

export function geometryOf({ positions, indices }: TriangleMesh): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
}

/** The indices of the bodies that are drawn, in the order of their instances. */
export function drawnBodies(scene: Scene): number[] {
  return scene.drawn ? scene.bodies.flatMap((body, index) => (body.dynamic ? [index] : [])) : [];
}

export function instancesFor(scene: Scene): InstancedMesh | undefined {
  return scene.drawn ? new InstancedMesh(undefined, undefined, drawnBodies(scene).length) : undefined;
}

/** Adds the loop that a peer's users write to copy poses into an InstancedMesh. */
export function withCopyLoop(scene: Scene, world: Simulation): Simulation {
  const instances = instancesFor(scene);
  if (!instances) return world;
  const drawn = drawnBodies(scene);
  const matrix = new Matrix4();
  const position = new Vector3();
  const quaternion = new Quaternion();
  const scale = new Vector3(1, 1, 1);
  const step = () => {
    world.step();
    drawn.forEach((body, instance) => {
      matrix.compose(position.fromArray(world.position(body)), quaternion.fromArray(world.rotation(body)), scale);
      instances.setMatrixAt(instance, matrix);
    });
  };
  return { ...world, instances, step };
}
