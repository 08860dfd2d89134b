// What it costs to make and add a body once the code is warm, in one of the ways that programs do it.
import { Body, BoxCollider, World } from 'clatter';
import { BoxGeometry, Euler, InstancedMesh, Matrix4, Mesh, Scene, Vector3 } from 'three';
import { report } from '../isolate.js';
import { timeOf } from '../play.js';
import { times } from '../scenes/math.js';

export interface MakingResult {
  /** The median of the rounds. */
  microseconds: number;
  /** Of the JavaScript heap, without the meshes that were there before. */
  bytes: number;
}

const BODIES = 10_000;
const WARM_UP_ROUNDS = 5;
const ROUNDS = 11;

const placeOf = (index: number) => new Vector3(2 * (index % 100), 1, 2 * Math.floor(index / 100));
const turnOf = (index: number) => new Euler(index, 2 * index, 0);

/** Each prepares what a program would have already, and returns the work that is timed. */
const WAYS: Record<string, () => (world: World) => unknown> = {
  'new Body'() {
    const places = times(BODIES, placeOf);
    return (world) =>
      places.forEach((position, index) => {
        const size = new Vector3(1, 1 + index / BODIES, 0.5);
        world.addBody(new Body({ position, colliders: [new BoxCollider({ size })] }));
      });
  },

  'addBody(mesh)'() {
    const [scene, geometry] = [new Scene(), new BoxGeometry()];
    for (let index = 0; index < BODIES; index++) {
      const mesh = new Mesh(geometry);
      mesh.position.copy(placeOf(index));
      mesh.rotation.copy(turnOf(index));
      scene.add(mesh);
    }
    scene.updateMatrixWorld();
    return (world) => scene.children.forEach((mesh) => world.addBody(mesh, { collider: 'box' }));
  },

  addInstances() {
    const [mesh, matrix] = [new InstancedMesh(new BoxGeometry(), undefined, BODIES), new Matrix4()];
    for (let index = 0; index < BODIES; index++) {
      mesh.setMatrixAt(index, matrix.makeRotationFromEuler(turnOf(index)).setPosition(placeOf(index)));
    }
    return (world) => world.addInstances(mesh, { collider: 'box' });
  },
};

function heapInUse(): number {
  gc!();
  return process.memoryUsage().heapUsed;
}

/** Fills a new world, and measures that. */
function round(measure: (fill: () => unknown) => number): number {
  const world = new World();
  const result = measure(() => fill(world));
  if (world.stats.bodies !== BODIES) throw new Error('bodies are missing');
  world.dispose();
  return result / BODIES;
}

function bytesTakenBy(work: () => unknown): number {
  const before = heapInUse();
  work();
  return heapInUse() - before;
}

const fill = WAYS[process.argv[2]]();
// A forced collection throws optimised code away, so the memory is measured last.
const durations = times(WARM_UP_ROUNDS + ROUNDS, () => round(timeOf)).slice(WARM_UP_ROUNDS);
report<MakingResult>({ microseconds: 1000 * durations.sort((a, b) => a - b)[ROUNDS >> 1], bytes: round(bytesTakenBy) });
