import { addComponent } from 'clatter/scene';
import { Group } from 'three';
import { expect, test } from 'vitest';
import { expectVector, run, vec } from '../api/support.js';
import { entity, ground, setUp } from './support.js';

test('a level replays to the bit, across removals, additions and edits', () => {
  const { world, physics } = setUp();
  const lift = entity(vec(), { halfExtents: [2, 0.1, 2] }, { type: 'kinematic' });
  const arm = entity(vec(0, 0.5, 0), {});
  const robot = entity(vec(0, 1, 0), { type: 'compound' }, { mass: 5 }).add(entity(vec(), {}), arm);
  const zone = entity(vec(0, 3, 0), {});
  const door = entity(vec(9, 2, 0), {}, { mass: 1 });
  addComponent(door, 'joint', { anchor: [1, 0, 0], axis: 'z' });
  const spark = entity(vec(-9, 2, 0), {}, { mass: 1 });
  const scene = new Group().add(ground(), lift, robot, zone, door);
  physics.addScene(scene);
  let heard: string[] = [];
  physics.onTrigger(zone, {
    enter: () => heard.push(`enter ${world.stepCount}`),
    exit: () => heard.push(`exit ${world.stepCount}`),
  });

  function playTo(end: number) {
    heard = [];
    while (world.stepCount < end) {
      const step = world.stepCount;
      lift.position.y = step / 30;
      arm.position.x = step < 40 ? 0 : 0.3;
      if (step === 30) physics.addObject(spark);
      if (step === 50) physics.removeObject(door);
      if (step === 130) physics.removeObject(lift);
      world.fixedStep();
    }
    return { heard, hash: world.stateHash() };
  }

  playTo(20);
  const made = () => [physics.bodyOf(lift), physics.bodyOf(door), physics.jointOf(door), physics.bodyOf(spark)];
  const before = made();
  const state = world.saveState();
  const first = playTo(150);
  expect(first.heard).toHaveLength(4);
  physics.addObject(lift);
  physics.addObject(door);

  world.restoreState(state);
  made().forEach((each, index) => expect(each).toBe(before[index]));
  expect(physics.addScene(scene)).toEqual([]);
  expect(world.joints).toHaveLength(1);
  expect(playTo(150)).toEqual(first);
});

test('shapes that a rewind brings back go on following their objects', () => {
  const { world, physics } = setUp({ gravity: vec() });
  const [left, right] = [-1, 1].map((x) => entity(vec(x, 0, 0), {}));
  const root = entity(vec(), { type: 'compound' }, { mass: 1 }).add(left, right);
  const body = physics.addObject(root)!;
  const state = world.saveState();
  run(world, 1);
  physics.removeObject(right);
  run(world, 1);
  world.restoreState(state);
  left.position.x = -3;
  run(world, 1);
  expect(body.colliders).toHaveLength(2);
  expectVector(body.massProperties!.centerOfMass, vec(-1, 0, 0));
  physics.addScene(root);
  physics.updateObject(root);
  expect(body.colliders).toHaveLength(2);
});
