import {
  BoxCollider,
  CapsuleCollider,
  ConvexCollider,
  CylinderCollider,
  HeightfieldCollider,
  MeshCollider,
  SphereCollider,
  type Collider,
} from 'clatter';
import { IcosahedronGeometry, TorusGeometry } from 'three';
import { expect, test } from 'vitest';
import { addStatic, makeWorld, run, turn, vec } from '../api/support.js';
import { addCharacter, seeded } from './course.js';

const ROUNDS = 30;

test.each([0.1, 1, 10])('wandering through rubble at scale %f, it never sinks in, leaps or gets stuck', (scale) => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seeded(seed);
    const size = (least: number, most: number) => scale * (least + (most - least) * random());
    const world = makeWorld({ gravity: vec(0, -9.81 * scale) });
    const heights = Array.from({ length: 41 }, () => Array.from({ length: 41 }, () => size(0, 0.25 * (seed % 4))));
    addStatic(world, new HeightfieldCollider({ heights, cellSize: scale, thickness: scale }));
    const shapes: (() => Collider)[] = [
      () => new BoxCollider({ size: vec(size(0.1, 3), size(0.1, 1), size(0.1, 3)) }),
      () => new SphereCollider({ radius: size(0.1, 1) }),
      () => new CylinderCollider({ radius: size(0.1, 0.6), height: size(0.2, 3) }),
      () => ConvexCollider.fromGeometry(new IcosahedronGeometry(size(0.2, 1))),
      () => new MeshCollider({ geometry: new TorusGeometry(size(0.5, 1.5), size(0.1, 0.3), 5, 9) }),
    ];
    for (let index = 0; index < 70; index++) {
      const rock = addStatic(world, shapes[index % 5](), vec(size(-7, 7), size(0, index % 7 ? 0.6 : 2.5), size(-7, 7)));
      rock.quaternion.copy(turn(vec(random(), random(), random()), 6 * random()));
    }
    const player = addCharacter(world, { height: 1.8 * scale, position: vec(0, 5 * scale) });
    const body = new CapsuleCollider({ radius: 0.29 * scale, length: 1.2 * scale, offset: vec(0, 0.9 * scale) });
    let travelled = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const way = vec(size(-6, 6), 0, size(-6, 6)).sub(player.position).setY(0).setLength(size(0.5, 7));
      player.walk(way);
      if (round % 4 === 3) player.jump(5 * scale);
      let hanging = 0;
      run(world, 40, () => {
        const place = `seed ${seed}, step ${world.stepCount}`;
        const { velocity, position, isGrounded } = player;
        expect(world.overlap(body, position, { exclude: player.body }).length, place).toBe(0);
        if (isGrounded) expect(velocity.clone().setY(0).length(), place).toBeLessThan(way.length() + 8 * scale);
        hanging = !isGrounded && velocity.length() < 0.02 * scale ? hanging + 1 : 0;
        expect(hanging, place).toBeLessThan(5);
        travelled += velocity.length() / 60;
      });
    }
    expect(travelled / scale).toBeGreaterThan(15);
  }
});
