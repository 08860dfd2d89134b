// Each case runs in a Node whose WebAssembly memory is capped at 64 MB.
import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { root } from '../../scripts/lib/system.js';

const PREAMBLE = `
  import { Body, BoxCollider, MeshCollider, PhysicsError, SphereCollider, World } from 'clatter';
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
  const flags = ['--wasm-max-mem-pages=1024', '--input-type=module', '-e'];
  const source = `${PREAMBLE} console.log(JSON.stringify((() => { ${program} })()));`;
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

it('a step that runs out says so, as does the world that it loses, whose memory comes back', () => {
  const messages = outcomeOf(`
    const refill = () => new World().addBody(new Body({ type: 'static', colliders: [new MeshCollider({ geometry: new PlaneGeometry(9, 9, 200, 200) })] }));
    const rod = new BoxCollider({ size: { x: 100, y: 0.01, z: 0.01 } });
    for (let n = 0; n < 1500; n++) world.addBody(new Body({ position: { x: n / 50, y: 0, z: 0 }, colliders: [rod] }));
    return [() => world.fixedStep(), () => world.fixedStep(), () => world.dispose(), refill].map(failureOf);`);
  expect(messages).toEqual([
    expect.stringMatching(/memory is full/),
    expect.stringMatching(/^This world was lost/),
    null,
    null,
  ]);
});
