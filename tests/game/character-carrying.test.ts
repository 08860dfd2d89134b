import { DistanceJoint, FixedJoint } from 'clatter';
import { describe, expect, test } from 'vitest';
import { cube, expectNear, expectVector, run, turn, vec } from '../api/support.js';
import { addBox, onFloor } from './course.js';

describe.each(['hand', 'rope'])('a character with a light thing on a %s', (kind) => {
  function carrying() {
    const { world, player } = onFloor();
    const item = world.addBody(cube(0.1, { mass: 0.5, position: vec(0, kind === 'hand' ? 1 : 0.05, 0.7) }));
    const ends = { bodyA: player.body, bodyB: item };
    world.addJoint(
      kind === 'hand'
        ? new FixedJoint({ ...ends, anchor: item.position })
        : new DistanceJoint({ ...ends, slack: true }),
    );
    run(world, 10);
    return { world, player, item };
  }

  test.each([3, 30])('stays where it is teleported to, %i m away', (distance) => {
    const { world, player } = carrying();
    player.teleport(vec(distance));
    run(world, 60, () => expectVector(player.position, vec(distance), 0.01));
  });

  test('stays put when that is moved, or when it turns', () => {
    const { world, player, item } = carrying();
    item.position.x += 2;
    run(world, 60, () => expectVector(player.position, vec(), 0.01));
    player.body.quaternion.copy(turn(vec(0, 1), Math.PI / 2));
    run(world, 60, () => expectVector(player.position, vec(), 0.01));
  });

  test('is stopped when that catches on something', () => {
    const { world, player } = carrying();
    addBox(world, [
      [1, 0, 0.35],
      [1.5, 3, 9],
    ]);
    addBox(world, [
      [0, 0, 0.35],
      [1, 3, 0.4],
    ]);
    player.walk(vec(3));
    run(world, 180);
    expect(player.position.x).toBeLessThan(2);
  });
});

test('a character drags a heavier crate on a rope, as far as it is strong enough to', () => {
  const dragged = (mass: number) => {
    const { world, player } = onFloor();
    const crate = world.addBody(cube(0.5, { mass, position: vec(-2, 0.25) }));
    const rope = world.addJoint(new DistanceJoint({ bodyA: player.body, bodyB: crate, slack: true }));
    player.walk(vec(3));
    run(world, 300);
    return { speed: crate.velocity.x, tension: rope.tension };
  };
  expectNear(dragged(90).speed, 3, 0.2);
  expectNear(dragged(400).speed, 0, 0.01);
  expectNear(dragged(400).tension, 640, 10);
});
