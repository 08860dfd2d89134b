// Each case runs in a Node whose WebAssembly memory is capped at 64 MB.
import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { root } from '../../scripts/lib/system.js';

const PREAMBLE = `
  import { Body, BoxCollider, HingeJoint, MeshCollider, PhysicsError, SphereCollider, World } from 'clatter';
  import { PlaneGeometry } from 'three';
  const world = new World();
  const collider = new SphereCollider({ radius: 0.5 });
  const add = (x, z) => world.addBody(new Body({ position: { x, y: 0, z }, colliders: [collider] }));
  const ball = add(-9, 0);
  const failureOf = (call) => {
    try {
      call();
    } catch (error) {
      return error instanceof PhysicsError ? error.message : String(error.stack);
    }
  };`;

function outcomeOf(program) {
  const flags = ['--wasm-max-mem-pages=1024', '--expose-gc', '--input-type=module', '-e'];
  const source = `${PREAMBLE} console.log(JSON.stringify(await (async () => { ${program} })()));`;
  return JSON.parse(execFileSync(process.execPath, [...flags, source], { cwd: root, encoding: 'utf8' }));
}

it.each([
  ['bodies', 'for (let n = 0; ; n++) add(2 * (n % 1000), 2 * Math.floor(n / 1000));'],
  [
    'triangles',
    "world.addBody(new Body({ type: 'static', colliders: [new MeshCollider({ geometry: new PlaneGeometry(9, 9, 500, 500) })] }));",
  ],
])('too many %s are refused, and the world still steps', (_, overreach) => {
  const [message, height] = outcomeOf(`
    const message = failureOf(() => { ${overreach} });
    world.fixedStep();
    return [message, ball.position.y];`);
  expect(message).toMatch(/^World.addBody: .*memory is full.* Dispose of worlds/);
  expect(height).toBeLessThan(0);
});

/** Rods that all overlap have more contacts than there is memory for. */
const OVERFILL = `
  const overfill = (world) => {
    const rod = new BoxCollider({ size: { x: 100, y: 0.01, z: 0.01 } });
    for (let n = 0; n < 1500; n++) world.addBody(new Body({ position: { x: n / 50, y: 0, z: 0 }, colliders: [rod] }));
  };`;

it('a step that runs out says so, as does the world that it loses, whose memory comes back', () => {
  const messages = outcomeOf(`
    const refill = () => new World().addBody(new Body({ type: 'static', colliders: [new MeshCollider({ geometry: new PlaneGeometry(9, 9, 200, 200) })] }));
    ${OVERFILL}
    overfill(world);
    return [() => world.fixedStep(), () => world.fixedStep(), () => world.dispose(), refill].map(failureOf);`);
  expect(messages).toEqual([
    expect.stringMatching(/memory is full/),
    expect.stringMatching(/^This world was lost/),
    null,
    null,
  ]);
});

it('collecting a lost world leaves alone the world that was made in its place', () => {
  const height = outcomeOf(`
    ${OVERFILL}
    const lose = (doomed) => {
      overfill(doomed);
      failureOf(() => doomed.fixedStep());
      doomed.dispose();
    };
    // Each loss starts a fresh instance, whose first world has the same address as the one before.
    lose(world);
    lose(new World());
    const next = new World();
    const dropped = next.addBody(new Body({ colliders: [new SphereCollider({ radius: 0.5 })] }));
    for (let step = 0; step < 6; step++) {
      gc();
      await new Promise((resolve) => setTimeout(resolve));
      next.fixedStep();
    }
    const { y } = dropped.position;
    next.dispose();
    return y;`);
  expect(height).toBeCloseTo(-0.5 * 9.81 * 0.1 ** 2, 2);
});

it('a lost world still lists what it held', () => {
  const counts = outcomeOf(`
    ${OVERFILL}
    overfill(world);
    world.addJoint(new HingeJoint({ bodyA: ball }));
    failureOf(() => world.fixedStep());
    return [world.bodies.length, world.joints.length];`);
  expect(counts).toEqual([1501, 1]);
});

it('a world lets go of a removed joint that it has listed', () => {
  const isHeld = outcomeOf(`
    const joint = new WeakRef(world.addJoint(new HingeJoint({ bodyA: ball })));
    world.removeJoint(world.joints[0]);
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    return joint.deref() !== undefined;`);
  expect(isHeld).toBe(false);
});
