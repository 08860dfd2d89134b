import { PhysicsError } from 'clatter';
import { Ragdoll } from 'clatter/game';
import { AnimationClip, AnimationMixer, QuaternionKeyframeTrack, type Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  addFloor,
  expectNear,
  expectRotation,
  expectVector,
  makeWorld,
  run,
  turn,
  vec,
  weightless,
} from '../api/support.js';
import { person, STYLES } from './people.js';
import { FIGURE, rig } from './rigs.js';

const DT = 1 / 60;
const STILL = { update() {} };

const farthest = (a: Vector3[], b: Vector3[]) => Math.max(...a.map((point, index) => point.distanceTo(b[index])));

test.each([1, -1])('bodies carry on as their bones moved, at a scale of %i along x', (mirror) => {
  const { armature } = rig(FIGURE);
  armature.scale.x *= mirror;
  const ragdoll = Ragdoll.fromSkinnedMesh(armature);
  for (let frame = 0; frame < 3; frame++) {
    armature.position.x += 3 * 0.001;
    armature.rotation.y += 2 * 0.001;
    ragdoll.animate(STILL, 0.001);
  }
  ragdoll.animate(STILL, 0);
  weightless().use(ragdoll);
  for (const body of ragdoll.bodies) {
    expectVector(body.angularVelocity, vec(0, 2), 1e-3);
    expectVector(body.velocity, vec(0, 2).cross(body.worldCenterOfMass.sub(armature.position)).add(vec(3)), 0.01);
  }
});

test('the weight mixes the two poses, and a driven ragdoll follows the mixer', () => {
  const ragdoll = new Ragdoll();
  const arm = ragdoll.part('leftUpperArm').object;
  const raised = turn(vec(0, 0, 1), 1.2);
  const mixer = new AnimationMixer(ragdoll.object);
  const track = new QuaternionKeyframeTrack('leftUpperArm.quaternion', [0], [...raised]);
  const world = weightless();
  world.use(ragdoll);
  mixer.clipAction(new AnimationClip('hold', 1, [track])).play();
  for (const weight of [1, 0.25, 0, 0.5, 0, 1]) {
    ragdoll.weight = weight;
    for (let frame = 0; frame < 3; frame++) {
      world.update(DT);
      ragdoll.animate(mixer, DT);
      expectRotation(arm.quaternion, turn(vec(0, 0, 1), 1.2 * (1 - weight)), 1e-3);
    }
  }
  ragdoll.drive();
  run(world, 90, () => ragdoll.animate(mixer, DT));
  expectRotation(arm.quaternion, raised, 0.02);
});

test.each(
  ['Mixamo', 'Rigify', 'Quaternius', 'Khronos'].flatMap((style) => [[style, 1] as const, [style, -1] as const]),
)('a %s model that is pushed along z by %i says how it lies, and gets up with no pop', (style, push) => {
  const { model, vertices } = person(STYLES[style], 6 + push);
  const world = makeWorld();
  addFloor(world);
  const ragdoll = Ragdoll.fromSkinnedMesh(model);
  const frame = () => (world.update(DT), ragdoll.animate(STILL, DT));
  const standing = vertices();
  frame();
  model.position.y = 0.4;
  model.rotation.x = 1.45 * push;
  ragdoll.animate(STILL, 0);
  world.use(ragdoll);
  for (let count = 0; count < 180; count++) frame();
  const { isFaceUp, position, heading } = ragdoll.getPosture();
  expect(isFaceUp).toBe(push < 0);
  expectNear(heading, 0, 0.4);
  expectVector(position, model.getObjectByName('Hips').getWorldPosition(vec()), 1e-3);

  let last = vertices();
  world.removePlugin(ragdoll);
  model.position.set(position.x, 0, position.z);
  model.rotation.set(0, heading, 0);
  ragdoll.fadeTo(0, 1);
  for (let count = 0; count < 62; count++) {
    frame();
    expect(farthest(vertices(), last)).toBeLessThan(count === 0 ? 0.005 : 0.1);
    last = vertices();
  }
  expect(ragdoll.weight).toBe(0);
  model.position.set(0, 0, 0);
  model.rotation.set(0, 0, 0);
  expect(farthest(vertices(), standing)).toBeLessThan(1e-6);
});

test('one that stands has the heading that it faces', () => {
  expectNear(new Ragdoll({ quaternion: turn(vec(0, 1), 2) }).getPosture().heading, 2, 1e-5);
});

test('a ragdoll that is removed is not driven, and is limp when it is used again', () => {
  const world = makeWorld();
  addFloor(world);
  const ragdoll = world.use(new Ragdoll({ quaternion: turn(vec(1), 0.1), position: vec(0, 0.1) }));
  ragdoll.drive();
  run(world, 5);
  world.removePlugin(ragdoll);
  expect(ragdoll.isDriven).toBe(false);
  world.use(ragdoll);
  run(world, 240);
  expect([ragdoll.isDriven, world.joints.length]).toEqual([false, 10]);
  expect(ragdoll.part('head').position.y).toBeLessThan(0.8);
});

test('bad input is refused by name', () => {
  const ragdoll = new Ragdoll();
  expect(() => ragdoll.animate(DT as never, DT)).toThrow(PhysicsError);
  expect(() => ragdoll.animate(STILL, NaN)).toThrow(/Ragdoll.animate: dt/);
  expect(() => (ragdoll.weight = 2)).toThrow(RangeError);
  expect(() => ragdoll.fadeTo(0, -1)).toThrow(/Ragdoll.fadeTo: duration/);
});
