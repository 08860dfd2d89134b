import { Vector3, type Mesh, type Object3D, type Vector3Like } from 'three';
import { Body, PhysicsError, World } from '../index.js';
import { blame, checkObject } from './blame.js';
import { finite } from './fields.js';
import { beLenientWith } from './leniency.js';
import { READERS } from './markup.js';
import { instancesOf } from './instances.js';
import { publish } from './publish.js';
import { ScenePhysics } from './scene-physics.js';
import { terrainCollider } from './terrain.js';

/** The most time, in seconds, that one tick makes up for. A hidden tab gets about one tick a second. */
const LONGEST_TICK = 1 / 30;
const ZERO = new Vector3();

/** The methods of three's `RapierPhysics` addon. Each works apart from this object too. */
export interface ClatterPhysics {
  /** The world that it steps. */
  readonly world: World;
  /** Adds all that has `userData.physics`, or components, under an object. */
  addScene: (scene: Object3D) => void;
  /** Adds a mesh, or each of its instances, with a shape chosen from its geometry. A mass of 0 makes it static. */
  addMesh: (
    mesh: Mesh,
    mass?: number,
    restitution?: number,
    friction?: number,
    linearDamping?: number,
    angularDamping?: number,
  ) => void;
  /** Removes a mesh's bodies, if it has any. */
  removeMesh: (mesh: Mesh) => void;
  /** Teleports a mesh, or one of its instances, and stops it. */
  setMeshPosition: (mesh: Mesh, position: Vector3Like, index?: number) => void;
  /** Sets the velocity of a mesh, or of one of its instances, in m/s. */
  setMeshVelocity: (mesh: Mesh, velocity: Vector3Like, index?: number) => void;
  /** Strikes a mesh, or one of its instances, at its centre of mass, in N·s. */
  applyImpulse: (mesh: Mesh, impulse: Vector3Like, index?: number) => void;
  /** Adds static terrain where a mesh is, with `width` × `depth` cells, stretched to the size `scale`. */
  addHeightfield: (mesh: Mesh, width: number, depth: number, heights: ArrayLike<number>, scale: Vector3Like) => Body;
  /** Stops the timer, and frees the world. */
  dispose: () => void;
}

/** Steps a world by the clock. Returns a function that stops it. */
function run(world: World): () => void {
  let last = performance.now();
  const timer = setInterval(() => {
    const elapsed = (performance.now() - last) / 1000;
    last += 1000 * elapsed;
    world.update(Math.min(elapsed, LONGEST_TICK));
  }, 1000 * world.timestep);
  return () => clearInterval(timer);
}

function start(): ClatterPhysics {
  const world = new World();
  const physics = world.use(new ScenePhysics());
  const stop = run(world);

  function bodyOf(mesh: Mesh, index: number, call: string): Body {
    const body = world.bodyOf(checkObject(mesh, call), index);
    if (body && (body.instance || !instancesOf(mesh))) return body;
    return blame(call, mesh, () => {
      throw new PhysicsError(
        `${instancesOf(mesh) ? `instance ${finite(index, 'index')}` : 'the mesh'} has no body. Add it first.`,
      );
    });
  }

  function removeMesh(mesh: Mesh): void {
    physics.removeObject(checkObject(mesh, 'ClatterPhysics.removeMesh'));
    const terrain = world.bodyOf(mesh);
    if (terrain?.object === mesh) world.removeBody(terrain);
  }

  return {
    world,
    removeMesh,
    addScene(scene) {
      const call = 'ScenePhysics.addScene';
      checkObject(scene, call).traverse((object) => blame(call, object, () => beLenientWith(object)));
      physics.addScene(scene);
    },
    addMesh(mesh, mass = 0, restitution = 0, friction = 0.5, linearDamping = 0, angularDamping = 0) {
      const call = 'ClatterPhysics.addMesh';
      const given = { mass, restitution, friction, linearDamping, angularDamping };
      const settings = blame(call, checkObject(mesh, call), () => READERS.physics(given, 'physics'));
      const earlier: unknown = mesh.userData.physics;
      // Meshes often share one `physics` object, so it is replaced and not edited.
      mesh.userData.physics = { ...(typeof earlier === 'object' && earlier), ...settings };
      removeMesh(mesh);
      beLenientWith(mesh);
      physics.addObject(mesh);
    },
    setMeshPosition(mesh, position, index = 0) {
      const body = bodyOf(mesh, index, 'ClatterPhysics.setMeshPosition');
      body.setPose(position);
      body.velocity = ZERO;
      body.angularVelocity = ZERO;
    },
    setMeshVelocity(mesh, velocity, index = 0) {
      bodyOf(mesh, index, 'ClatterPhysics.setMeshVelocity').velocity = velocity;
    },
    applyImpulse(mesh, impulse, index = 0) {
      bodyOf(mesh, index, 'ClatterPhysics.applyImpulse').applyImpulse(impulse);
    },
    addHeightfield(mesh, width, depth, heights, scale) {
      const call = 'ClatterPhysics.addHeightfield';
      const colliders = [terrainCollider(width, depth, heights, scale, call)];
      const body = new Body({ type: 'static', object: checkObject(mesh, call), colliders });
      removeMesh(mesh);
      mesh.userData.physics ??= {};
      publish(mesh, [{ body }]);
      return world.addBody(body);
    },
    dispose() {
      stop();
      world.dispose();
    },
  };
}

/**
 * A drop-in for three's `RapierPhysics` addon. It steps itself 60 times a second until `dispose()`.
 *
 * @example
 * const physics = await ClatterPhysics();
 * box.userData.physics = { mass: 1 };
 * physics.addScene(scene);
 */
export function ClatterPhysics(): Promise<ClatterPhysics> {
  return new Promise((resolve) => resolve(start()));
}
