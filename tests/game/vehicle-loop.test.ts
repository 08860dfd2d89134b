import { Body, MeshCollider, PlaneCollider, type World } from 'clatter';
import { RaycastVehicle } from 'clatter/game';
import { CylinderGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { add, box } from '../api/props.js';
import { addStatic, makeWorld, run, turn, vec } from '../api/support.js';

const RADIUS = 10;

/** Three quarters of a loop, which rises from the origin along z. */
const LOOPS = {
  triangles(world: World) {
    const ring = new CylinderGeometry(RADIUS, RADIUS, 10, 100, 1, true, 0, 1.55 * Math.PI);
    const geometry = ring
      .rotateZ(-Math.PI / 2)
      .rotateX(Math.PI / 2)
      .scale(1, 1, -1)
      .translate(0, RADIUS, 0);
    addStatic(world, new MeshCollider({ geometry }));
  },
  boxes(world: World) {
    for (let n = 1; n < 100; n++) {
      const angle = (n / 64) * Math.PI;
      const position = vec(0, RADIUS - (RADIUS + 0.5) * Math.cos(angle), (RADIUS + 0.5) * Math.sin(angle));
      add(world, [box(10, 1, 0.515)], { type: 'static', position, quaternion: turn(vec(1), -angle) });
    }
  },
};

describe.each(Object.entries(LOOPS))('in a loop of %s', (_, build) => {
  test.each([25, 30])('a car at %i m/s loses under 4 m/s in any step', (speed) => {
    const world = makeWorld();
    addStatic(world, new PlaneCollider());
    build(world);
    const chassis = new Body({ mass: 1200, position: vec(0, 0.7, -8), colliders: [box(1.8, 0.6, 4)] });
    const wheels = [1.3, -1.3].flatMap((z) => [0.8, -0.8].map((x) => ({ position: vec(x, -0.35, z) })));
    world.use(new RaycastVehicle({ chassis, wheels, wheelRadius: 0.35, maxSpeed: 90 }));
    run(world, 5);
    chassis.velocity.z = speed;
    let last = speed;
    run(world, 80, () => {
      expect(last - chassis.velocity.length()).toBeLessThan(4);
      last = chassis.velocity.length();
    });
  });
});
