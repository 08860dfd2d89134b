import { World } from 'clatter';
import { BoxGeometry, Mesh } from 'three';

/** Drops enough crates to keep several threads busy, and returns where they lie after a second. */
export default function dropCrates() {
  const world = new World();
  world.addBody(new Mesh(new BoxGeometry(100, 1, 100)), { type: 'static', collider: 'box' });
  const cube = new BoxGeometry();
  const crates = Array.from({ length: 1000 }, (_, index) => {
    const crate = new Mesh(cube);
    crate.position.set((index % 16) * 1.1 + index / 500, 1.1 + index / 230, (Math.floor(index / 16) % 16) * 1.1);
    return world.addBody(crate, { collider: 'box' });
  });
  for (let step = 0; step < 60; step++) world.fixedStep();
  const positions = crates.map(({ position }) => position.toArray().join());
  world.dispose();
  return positions;
}
