import { World } from 'clatter';
import { BoxGeometry, Mesh, SphereGeometry } from 'three';

/** Drops a ball of radius 0.5 from a height of 2, and returns its height after each of 180 steps. */
export default function dropBall() {
  const floor = new Mesh(new BoxGeometry(20, 1, 20));
  floor.position.y = -0.5;
  const ball = new Mesh(new SphereGeometry(0.5));
  ball.position.y = 2;

  const world = new World();
  world.addBody(floor, { type: 'static', collider: 'box' });
  world.addBody(ball, { collider: 'sphere' });
  const heights = Array.from({ length: 180 }, () => {
    world.fixedStep();
    world.syncObjects();
    return ball.position.y;
  });
  world.dispose();
  return heights;
}
