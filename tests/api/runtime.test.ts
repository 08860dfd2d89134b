import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, vi } from 'vitest';

const binary = readFileSync(new URL('../../dist/clatter.wasm', import.meta.url));
const CUBE = { size: { x: 1, y: 1, z: 1 } };

/** A copy of the package that has not started its wasm yet. */
async function freshImport() {
  vi.resetModules();
  return import('clatter');
}

/** Each memory that wasm is started with from now on. */
function watchMemories() {
  const memories: WebAssembly.Memory[] = [];
  const { Instance } = WebAssembly;
  vi.spyOn(WebAssembly, 'Instance').mockImplementation(function (module, imports) {
    const instance = new Instance(module, imports);
    memories.push(instance.exports.memory as WebAssembly.Memory);
    return instance;
  });
  return memories;
}

afterEach(() => vi.restoreAllMocks());

describe('starting', () => {
  it('compiles the very bytes of clatter.wasm', async () => {
    const { Module } = WebAssembly;
    const compile = vi.spyOn(WebAssembly, 'Module');
    compile.mockImplementationOnce(function (bytes) {
      compile.mockRestore();
      expect(binary.equals(bytes as Uint8Array)).toBe(true);
      return new Module(bytes);
    });
    const { World } = await freshImport();
    new World().dispose();
    expect.assertions(1);
  });

  it('embeds them as printable ASCII that gzips to within 2% of their size', () => {
    const source = readFileSync(new URL('../../dist/wasm/generated/binary.js', import.meta.url));
    expect(/[^ -~\n]|[<\\`$]/.exec(source.toString())?.[0]).toBeUndefined();
    expect(gzipSync(source).length).toBeLessThan(1.02 * gzipSync(binary).length);
  });

  it('names the requirement on a host without SIMD', async () => {
    vi.spyOn(WebAssembly, 'validate').mockReturnValue(false);
    const { World, PhysicsError } = await freshImport();
    expect(() => new World()).toThrow(PhysicsError);
    expect(() => new World()).toThrow(/WebAssembly SIMD/);
  });

  it('points to useWasm on a host that forbids compiling, and then runs on the module it is given', async () => {
    const module = new WebAssembly.Module(binary);
    const { Body, BoxCollider, useWasm, World } = await freshImport();
    const forbidden = vi.spyOn(WebAssembly, 'Module').mockImplementation(function () {
      throw new WebAssembly.CompileError('disallowed');
    });
    expect(() => new World()).toThrow(/useWasm/);
    forbidden.mockRestore();
    useWasm(module);
    const world = new World();
    const body = world.addBody(new Body({ colliders: [new BoxCollider(CUBE)] }));
    world.fixedStep();
    expect(body.velocity.y).toBeCloseTo(-9.81 / 60);
  });

  it('swaps the module only while no world is alive, and keeps bodies across the swap', async () => {
    const memories = watchMemories();
    const { Body, BoxCollider, useWasm, World } = await freshImport();
    const module = new WebAssembly.Module(binary);
    const first = new World();
    const body = first.addBody(new Body({ colliders: [new BoxCollider(CUBE)] }));
    first.fixedStep();
    expect(() => useWasm(module)).toThrow(/dispose of them/);
    first.dispose();
    expect(() => useWasm(binary as never)).toThrow(/WebAssembly.Module/);
    useWasm(module);
    const second = new World();
    second.addBody(body);
    second.fixedStep();
    expect(memories).toHaveLength(2);
    expect(body.velocity.y).toBeCloseTo(-9.81 / 30);
  });
});

describe('memory', () => {
  it('stays flat over a hundred worlds, and holds twenty at once', async () => {
    const memories = watchMemories();
    const { Body, BoxCollider, PlaneCollider, World } = await freshImport();
    function fill(count: number) {
      const world = new World();
      world.addBody(new Body({ type: 'static', colliders: [new PlaneCollider()] }));
      for (let index = 0; index < count; index++) {
        const position = { x: 1.5 * (index % 50), y: 1 + Math.floor(index / 50), z: 0 };
        world.addBody(new Body({ position, colliders: [new BoxCollider(CUBE)] }));
      }
      for (let step = 0; step < 60; step++) world.fixedStep();
      return world;
    }
    const sizes = Array.from({ length: 100 }, () => {
      const world = fill(200);
      for (let ray = 0; ray < 1000; ray++) world.castRay({ x: ray / 10, y: 9, z: 0 }, { x: 0, y: -1, z: 0 });
      world.dispose();
      return memories[0].buffer.byteLength;
    });
    expect(sizes[99]).toBeLessThanOrEqual(1.05 * sizes[4]);
    const worlds = Array.from({ length: 20 }, () => fill(1));
    for (const world of worlds) expect(world.bodies[1].position.y).toBeCloseTo(0.5, 2);
  });
});
