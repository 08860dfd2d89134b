// Small cases of each kind of fault that the random walk has found.
import { clipVelocity, DistanceJoint, HingeJoint, PhysicsError } from 'clatter';
import { CharacterController, Ragdoll } from 'clatter/game';
import { addComponent, ScenePhysics } from 'clatter/scene';
import { BoxGeometry, Group, InstancedMesh } from 'three';
import { describe, expect, it } from 'vitest';
import { ball, boxMesh, DOWN, makeWorld, vec } from '../api/support.js';
import { COLUMN, rig } from '../game/rigs.js';

const PLAIN = { x: 1, y: 2, z: 3 } as never;

describe('a PhysicsError, and no TypeError, refuses', () => {
  it.each([
    [/pointToWorld: target/, () => ball(1).pointToWorld(vec(), PLAIN)],
    [/pointVelocity: target/, () => ball(1).pointVelocity(vec(), PLAIN)],
    [/localToWorld: point/, () => ball(1).localToWorld(PLAIN)],
    [/worldToLocal: point/, () => ball(1).worldToLocal(PLAIN)],
    [/directionToWorld: direction/, () => ball(1).directionToWorld(PLAIN)],
    [/clipVelocity: target/, () => clipVelocity(vec(), [], PLAIN)],
    [/measure: target.linear/, () => new HingeJoint({ bodyA: ball(1) }).measure(PLAIN)],
    [/currentAnchors: target.pointA/, () => new DistanceJoint({ bodyA: ball(1) }).currentAnchors(PLAIN)],
  ])('a result that has nowhere to go: %s', expectRefusal);

  it.each([
    [/plugin.afterStep/, () => makeWorld().use({ name: 'odd', afterStep: PLAIN })],
    [/behavior.detach/, () => ball(1).addBehavior({ fixedUpdate() {}, detach: PLAIN })],
    [/listeners/, () => new ScenePhysics().onTrigger(new Group(), { enter() {}, exit: PLAIN })],
    [/options/, () => makeWorld().castRay(vec(), DOWN, new Float32Array(3) as never)],
  ])('at once what would fail when it is called: %s', expectRefusal);

  it.each([
    [/Symbol\(x\)/, () => new CharacterController().walk({ x: Symbol('x') } as never)],
    [/bones must be/, () => Ragdoll.fromSkinnedMesh(rig(COLUMN).mesh, { bones: [Symbol('x')] as never })],
    [/boneName/, () => new Ragdoll().part(Object.create(null))],
  ])('a value that cannot be turned into text: %s', expectRefusal);

  function expectRefusal(message: RegExp, call: () => unknown) {
    expect(call).toThrow(PhysicsError);
    expect(call).toThrow(message);
  }
});

it.each([
  [{ mass: 1e30 }, 1],
  [{ damping: 1e30 }, 1],
  [{ mass: 1 }, 2],
])('an update to %o, under a parent stretched by %d, is refused whole', (rigidbody, stretch) => {
  const physics = makeWorld().use(new ScenePhysics());
  const crate = boxMesh();
  new Group().add(crate).scale.setX(stretch);
  addComponent(crate, 'collision');
  addComponent(crate, 'rigidbody');
  const body = physics.addObject(crate)!;
  const { colliders } = body;
  addComponent(crate, 'rigidbody', rigidbody);
  expect(() => physics.updateObject(crate)).toThrow(/updateObject/);
  expect(body.colliders).toBe(colliders);
  expect([body.type, body.massProperties]).toEqual(['static', undefined]);
});

it('removes nothing of a scene if the compound that it leaves is refused', () => {
  const world = makeWorld();
  const physics = world.use(new ScenePhysics());
  const [stool, seat, leg] = [new Group(), new Group(), new Group()];
  addComponent(stool.add(seat, leg), 'collision', { type: 'compound' });
  for (const part of [seat, leg]) addComponent(part, 'collision');
  const [body] = physics.addScene(stool);
  seat.userData.collision.radius = -1;
  expect(() => physics.removeScene(leg)).toThrow(/collision.radius/);
  expect(body.colliders).toHaveLength(2);
});

it('wakes nothing for instances that are refused', () => {
  const world = makeWorld();
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 2);
  const sleeper = world.addBody(ball(1, { instance: { mesh, index: 1 } }));
  sleeper.sleep();
  expect(() => world.addInstances(mesh, { type: 'kinematic', collider: 'box' })).toThrow(/instance 1 already/);
  expect(sleeper.isSleeping).toBe(true);
});

it('leaves alone the part that a world has of a ragdoll that it refuses', () => {
  const world = makeWorld();
  const { armature } = rig(COLUMN);
  const ragdoll = Ragdoll.fromSkinnedMesh(armature);
  const part = world.addBody(ragdoll.part('upper'));
  const position = part.position.toArray();
  armature.scale.y *= 2;
  expect(() => world.use(ragdoll)).toThrow(/non-uniform/);
  expect(part.world).toBe(world);
  expect(part.position.toArray()).toEqual(position);
});
