import { Body, BoxCollider, PhysicsHelper, Voxels, type World } from 'clatter';
import { Buoyancy, CharacterController, Ragdoll, RaycastVehicle } from 'clatter/game';
import { addComponent, ScenePhysics } from 'clatter/scene';
import { Box3, BoxGeometry, Group, InstancedMesh } from 'three';
import { describe, expect, it } from 'vitest';
import { addFloor, ball, boxMesh, cube, DOWN, expectNear, makeWorld, run, vec } from '../api/support.js';

const BEYOND_THE_FLOOR = vec(150);
const TOP_SPEED = 1e5;

/** Keeps a small world busy: a stack that never sleeps, and a ball that never stops bouncing. */
function addNeighbors(world: World) {
  addFloor(world);
  const stack = [0.5, 1.5, 2.5].map((y) => world.addBody(cube(1, { position: vec(0, y), canSleep: false })));
  return [...stack, world.addBody(ball(0.5, { position: vec(3, 2) }, { restitution: 1 }))];
}

const motionOf = (body: Body) => [...body.position, ...body.quaternion, ...body.velocity, ...body.angularVelocity];

describe.each(['soft-step', 'xpbd'] as const)('under %s, a body that falls for ever', (solver) => {
  /** At the top speed, and soon farther than a position may be set. */
  function addFaller(world: World, object = boxMesh()) {
    const motion = { position: vec(150, -0.9999e9), velocity: vec(0, -TOP_SPEED), angularVelocity: vec(1, 2, 3) };
    return world.addBody(object, { collider: 'box', ...motion });
  }

  it('keeps to the top speed for a day, and gains no spin', () => {
    const world = makeWorld({ solver, timestep: 1 });
    const body = world.addBody(ball(0.5, { angularVelocity: vec(0.1) }));
    run(world, 86_400);
    expectNear(body.velocity.y, -TOP_SPEED, 1);
    expectNear(body.position.y / (-TOP_SPEED * (86_400 - TOP_SPEED / 9.81 / 2)), 1, 1e-3);
    expectNear(body.angularVelocity.x, 0.1, 1e-3);
  });

  it('changes no bit of how its neighbours move, or of what a query finds', () => {
    const [alone, together] = [false, true].map((hasFaller) => {
      const world = makeWorld({ solver });
      const neighbors = addNeighbors(world);
      if (hasFaller) addFaller(world);
      run(world, 600);
      const hits = world.castRayAll(vec(0, 9), DOWN).map(({ distance }) => distance);
      const touched = world.overlap({ points: [vec()], radius: 50 }, vec()).length;
      return [neighbors.map(motionOf), hits, touched, world.closestPoint(vec(0, 9))?.distance, world.stats.pairs];
    });
    expect(together).toEqual(alone);
  });

  it('is still found, drawn, rewound and brought back', () => {
    const world = makeWorld({ solver });
    addNeighbors(world);
    const faller = addFaller(world);
    const crates = new InstancedMesh(new BoxGeometry(), undefined, 2);
    const [far, near] = world.addInstances(crates, { collider: 'box', velocity: vec(0, -TOP_SPEED) });
    far.setPose(vec(-150, -1e9));
    near.setPose(vec(-5, 0.5));
    near.velocity = vec();
    run(world, 120);
    expect(faller.position.y).toBeLessThan(-1e9);

    const below = new Box3(vec(0, -Infinity, -9), vec(Infinity, -1e6, 9));
    expect(world.overlapBounds(below).map(({ body }) => body)).toEqual([faller]);
    world.syncObjects();
    new PhysicsHelper(world, { bounds: true }).dispose();
    expect(faller.object?.position.y).toBe(faller.position.y);
    expect(crates.instanceMatrix.array.every(Number.isFinite)).toBe(true);
    expectNear(crates.instanceMatrix.array[16 + 13], 0.5, 0.01);

    const state = world.saveState();
    const replay = () => (world.restoreState(state), run(world, 30), world.stateHash());
    expect(replay()).toBe(replay());

    world.removeBody(faller);
    world.addBody(faller).setPose(vec(9, 2));
    faller.velocity = vec();
    run(world, 300);
    expectNear(faller.position.y, 0.5, 0.01);
  });
});

describe('the world still steps after a day of falling by', () => {
  const wheels = [-1, 1].flatMap((x) => [-1, 1].map((z) => ({ position: vec(x, -0.5, z), radius: 0.3 })));

  function carryTrigger(world: World) {
    const [crate, zone] = [new Group(), new Group()];
    for (const object of [crate.add(zone), zone]) addComponent(object, 'collision');
    addComponent(crate, 'rigidbody', { mass: 1 });
    return world.use(new ScenePhysics()).addScene(crate.translateX(150))[0];
  }

  function dry(world: World) {
    const voxels = Voxels.fromGeometry(new BoxGeometry(), { cellSize: 1 });
    const body = new Body({ voxels, position: BEYOND_THE_FLOOR, colliders: [new BoxCollider({ size: vec(1, 1, 1) })] });
    body.addBehavior(new Buoyancy({ waterHeight: -Infinity }));
    return world.addBody(body);
  }

  it.each<[string, (world: World) => Body]>([
    ['a character', (world) => world.use(new CharacterController({ position: BEYOND_THE_FLOOR })).body],
    [
      'a vehicle',
      (world) => world.use(new RaycastVehicle({ chassis: cube(1, { position: BEYOND_THE_FLOOR }), wheels })).chassis,
    ],
    ['a ragdoll', (world) => world.use(new Ragdoll({ position: BEYOND_THE_FLOOR })).bodies[0]],
    ['a body that carries a trigger', carryTrigger],
    ['a boat', dry],
  ])('%s', (_, add) => {
    const world = makeWorld({ timestep: 10 });
    addFloor(world);
    const body = add(world);
    run(world, 8640);
    expect(body.position.y).toBeLessThan(-1e9);
    expect(world.bodies.flatMap(motionOf).every(Number.isFinite)).toBe(true);
  });
});
