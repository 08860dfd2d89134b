// Reactive stores wrap what is put in them in a Proxy.
import { reactive, readonly, ref } from '@vue/reactivity';
import { HingeJoint, PhysicsError, PhysicsHelper, Voxels, type World } from 'clatter';
import { Buoyancy, CharacterController, Ragdoll, RaycastVehicle } from 'clatter/game';
import { boot, page } from 'clatter/rows';
import { ScenePhysics } from 'clatter/scene';
import { BoxGeometry } from 'three';
import { proxy, snapshot } from 'valtio/vanilla';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ball, DOWN, expectNear, makeWorld, run, vec } from './support.js';

describe.each<[string, <T extends object>(contents: T) => T]>([
  ["Vue's ref", (contents) => ref(contents).value as never],
  ["Vue's reactive", (contents) => reactive(contents) as never],
  ["Vue's readonly", (contents) => readonly(contents) as never],
  ["Valtio's proxy", (contents) => proxy(contents)],
])('in %s', (_name, store) => {
  test('the objects of the package stay themselves', () => {
    const world = makeWorld();
    const body = ball(1);
    const vehicle = new RaycastVehicle({ chassis: ball(1), wheels: [{ position: vec(), radius: 0.3 }] });
    const rows = boot({ actors: [] });
    onTestFinished(() => rows.dispose());
    const all = [
      ...[rows, page(rows)],
      ...[world, world.gravity, world.saveState(), new PhysicsHelper(world), Voxels.fromGeometry(new BoxGeometry())],
      ...[body, body.position, body.quaternion, body.force, body.colliders[0], new HingeJoint({ bodyA: body })],
      ...[new ScenePhysics(), new CharacterController(), new Ragdoll(), new Buoyancy(), vehicle, vehicle.wheels[0]],
    ];
    const stored = store({ all: [...all] }).all;
    expect(all.filter((each, index) => each !== stored[index]).map((each) => each.constructor.name)).toEqual([]);
  });

  test('a world steps, answers and removes', () => {
    const [world, body] = [makeWorld(), ball(1)];
    const state = store({ world, bodies: [body], joint: new HingeJoint({ bodyA: body, motor: { maxForce: 1 } }) });
    state.world.addBody(state.bodies[0]);
    state.world.addJoint(state.joint).motor!.targetVelocity = 1;
    run(state.world, 2);
    const { hit } = store({ hit: state.world.castRay(vec(0, 5, 0), DOWN)! });
    expectNear(hit.body.position.y, 0, 1e-3);
    state.world.removeBody(hit.body);
    expect([world.bodies.length, world.joints.length]).toEqual([0, 0]);
  });

  test('a save of rows is restored, and saved over', () => {
    const rows = boot({ prefabs: { coin: {} } });
    onTestFinished(() => rows.dispose());
    const state = store({ saved: rows.save() });
    rows.spawn('coin');
    rows.restore(state.saved);
    expect(rows.all('coin')).toEqual([]);
    expect(rows.save(state.saved)).toBe(state.saved);
  });

  test("a program's own plugin and behaviour are removed through it", () => {
    const world = makeWorld();
    const body = ball(1);
    const plugin = world.use({ name: 'own' });
    const behavior = body.addBehavior({ fixedUpdate() {} });
    const other = world.use({ name: 'other' });
    const state = store({ plugin, behavior });
    world.removePlugin(state.plugin);
    body.removeBehavior(state.behavior);
    expect([world.plugins, body.behaviors]).toEqual([[other], []]);
    expect(Reflect.ownKeys(plugin)).toEqual(['name']);
  });
});

test("a snapshot of Valtio's has the world itself", () => {
  const world = makeWorld();
  expect(snapshot(proxy({ world })).world).toBe(world);
});

test('a world or a body that is itself made a Proxy is refused with the fix', () => {
  const world = makeWorld();
  const body = world.addBody(ball(1));
  const joint = world.addJoint(new HingeJoint({ bodyA: body }));
  const calls: ((wrapped: World) => unknown)[] = [
    (wrapped) => wrapped.update(1),
    (wrapped) => wrapped.addBody(ball(1)),
    () => world.removeBody(proxy(body)),
    () => world.removeJoint(proxy(joint)),
    () => body.addCollider(new Proxy(body.colliders[0], {})),
  ];
  for (const call of calls) {
    expect(() => call(proxy(world))).toThrow(PhysicsError);
    expect(() => call(proxy(world))).toThrow(/is a Proxy.*as in proxy\(\{ \w+ \}\)/);
  }
  world.fixedStep();
});
