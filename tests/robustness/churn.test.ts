import { Body, FixedJoint, HeightfieldCollider, MeshCollider, type WorldState } from 'clatter';
import { addComponent, ScenePhysics } from 'clatter/scene';
import { queryObjects } from 'node:v8';
import { BoxGeometry, Group, InstancedMesh, TorusGeometry } from 'three';
import { expect, it } from 'vitest';
import { Random } from '../api/random-shapes.js';
import { addFloor, DOWN, makeWorld, vec } from '../api/support.js';
import { collectGarbage, measureMemory } from './memory.js';

const TIMESTEP = 0.1;
const STEPS_A_ROUND = 10;
const ROUNDS_A_MINUTE = 60;
/** How many rounds anything lives for. */
const LIFE = 2;

/** A world in which nothing lasts, and no two hulls, meshes or heightfields are alike. */
function churningWorld() {
  const random = new Random(1);
  const world = makeWorld({ timestep: TIMESTEP, substeps: 2 });
  const physics = world.use(new ScenePhysics());
  const scene = new Group();
  const respawning = new Group();
  addComponent(respawning, 'collision');
  addComponent(respawning, 'rigidbody', { mass: 1 });
  addFloor(world);
  const tally = { rounds: 0, breaks: 0, contacts: 0 };
  world.on('jointBreak', () => tally.breaks++);
  const undoings: (() => void)[] = [];
  const states: WorldState[] = [];

  function scenery() {
    if (tally.rounds % 2) return new MeshCollider({ geometry: new TorusGeometry(random.between(1, 2), 0.3, 3, 5) });
    return new HeightfieldCollider({ heights: [0, 1, 2].map(() => [...random.vector(0.5)]), cellSize: 1 });
  }

  function spawn() {
    const object = new Group();
    scene.add(new Group().add(object));
    const position = random.vector(3).setY(1.5);
    const bodies = [
      world.addBody(
        new Body({ object, position, colliders: [random.collider(0.5), random.collider(1, { sensor: true })] }),
      ),
      world.addBody(new Body({ type: 'static', position: random.vector(4).setY(0), colliders: [scenery()] })),
      ...world.addInstances(new InstancedMesh(new BoxGeometry(), undefined, 1).translateX(9).translateY(1), {
        collider: 'convex',
      }),
    ];
    world.addJoint(new FixedJoint({ bodyA: bodies[0], breakForce: 0.01 }));
    world.setCollisionsBetween(bodies[0], bodies[2], false);
    bodies[0].addBehavior({ fixedUpdate() {} });
    const plugin = world.use({ name: 'passing' });
    const stop = world.on('contactBegin', () => tally.contacts++);
    return () => {
      stop();
      world.removePlugin(plugin);
      for (const body of bodies) world.removeBody(body);
      object.parent?.removeFromParent();
    };
  }

  function round() {
    undoings.push(spawn());
    if (undoings.length > LIFE) undoings.shift()?.();
    physics.removeObject(respawning);
    respawning.position.set(-9, 1, 0);
    physics.addObject(respawning);
    for (let step = 0; step < STEPS_A_ROUND; step++) world.update(TIMESTEP);
    world.castRayAll(vec(0, 9), DOWN);
    const state = (states[tally.rounds % LIFE] = world.saveState(
      tally.rounds % 3 ? states[tally.rounds % LIFE] : undefined,
    ));
    // A future that does not happen.
    const undo = spawn();
    world.fixedStep();
    world.restoreState(state);
    undo();
    tally.rounds++;
  }

  async function play(minutes: number) {
    for (let minute = 0; minute < minutes; minute++) {
      for (let count = 0; count < ROUNDS_A_MINUTE; count++) round();
      // Tables of weak references shrink only after a collection.
      if (minute % 2) await collectGarbage(1);
    }
    return { ...(await measureMemory()), objects: queryObjects(Object, { format: 'count' }) };
  }
  return { world, tally, play };
}

it('keeps memory flat through an hour of churn', { timeout: 600_000 }, async () => {
  const { world, tally, play } = churningWorld();
  // The compiler takes about a megabyte as it warms up.
  const early = await play(20);
  const late = await play(40);
  expect(world.time).toBeCloseTo(3600);
  expect(Math.min(tally.breaks, tally.contacts)).toBeGreaterThan(tally.rounds);
  expect(late.wasm - early.wasm).toBeLessThanOrEqual(2 ** 16);
  expect(late.script - early.script).toBeLessThanOrEqual(2 ** 20);
  // One object left behind in each round would make 2,400.
  expect(late.objects - early.objects).toBeLessThanOrEqual(1000);
});
