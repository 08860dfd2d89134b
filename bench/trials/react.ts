// Mounts a heap of cubes in React Three Fiber, with a renderer that draws nothing, and lets it fall.
import { advance, createRoot, extend, type Renderer } from '@react-three/fiber';
import { createElement as h, useEffect, type ElementType, type ReactNode } from 'react';
import * as THREE from 'three';
import { report } from '../isolate.js';
import { timeOf } from '../play.js';
import { times } from '../scenes/math.js';

/** Milliseconds until every body is in the world, the mean of a frame after that, and the cubes' mean height at the end. */
export type ReactResult = Record<'mount' | 'frame' | 'height', number>;

const [engine, way] = process.argv.slice(2);
const [COUNT, FRAMES] = process.argv.slice(4).map(Number);
const SIDE = 20;

type Binding = Record<'Physics' | 'RigidBody' | 'InstancedRigidBodies' | 'CuboidCollider', ElementType>;

/** Each binding, and a hook that gives a function which counts its world's colliders. */
async function load(): Promise<[Binding, () => () => number]> {
  if (engine === 'clatter') {
    const binding = await import('clatter/react');
    const useCounter = () => {
      const world = binding.useWorld();
      return () => world.stats.colliders;
    };
    return [binding, useCounter];
  }
  const binding = await import('@react-three/rapier');
  const useCounter = () => {
    const { world } = binding.useRapier();
    return () => world.colliders.len();
  };
  return [binding, useCounter];
}

const [{ Physics, RigidBody, InstancedRigidBodies, CuboidCollider }, useCounter] = await load();
const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshBasicMaterial()];

function cubes(count: number): ReactNode {
  const instances = times(count, (key) => {
    const [column, row, layer] = [key % SIDE, Math.floor(key / SIDE) % SIDE, Math.floor(key / SIDE ** 2)];
    return {
      key,
      position: [1.8 * column + 0.3 * (layer % 2), 1 + 1.8 * layer, 1.8 * row],
      rotation: [key, 0, 2 * key],
    };
  });
  if (way === 'instances')
    return h(InstancedRigidBodies, { instances }, h('instancedMesh', { args: [geometry, material, count] }));
  return instances.map((props) => h(RigidBody, props, h('mesh', { geometry, material })));
}

function meanHeight(scene: THREE.Scene): number {
  const [heights, matrix] = [[] as number[], new THREE.Matrix4()];
  scene.updateMatrixWorld();
  scene.traverse((object) => {
    const mesh = object as THREE.InstancedMesh;
    if (mesh.isInstancedMesh)
      times(mesh.count, (index) => (mesh.getMatrixAt(index, matrix), heights.push(matrix.elements[13])));
    else if (mesh.isMesh) heights.push(mesh.matrixWorld.elements[13]);
  });
  return heights.reduce((sum, height) => sum + height) / heights.length;
}

async function play(count: number): Promise<ReactResult> {
  const gl = { render() {}, setSize() {}, setPixelRatio() {} } as Renderer;
  const size = { width: 1, height: 1, top: 0, left: 0 };
  const root = await createRoot({} as HTMLCanvasElement).configure({ gl, size, frameloop: 'never' });
  let countColliders = () => 0;
  function Probe() {
    const counter = useCounter();
    useEffect(() => void (countColliders = counter));
    return null;
  }
  const start = performance.now();
  const floor = h(CuboidCollider, { args: [200, 0.5, 200], position: [0, -0.5, 0] });
  const store = root.render(h(Physics, null, floor, cubes(count), h(Probe)));
  while (countColliders() <= count) await new Promise(setImmediate);
  const mount = performance.now() - start;
  // A hundredth of a step more keeps rounding from leaving any frame without one.
  const frames = times(FRAMES, (frame) => timeOf(() => advance((frame + 1.01) / 60)));
  const height = meanHeight(store.getState().scene);
  root.render(null);
  return { mount, frame: frames.reduce((sum, time) => sum + time) / FRAMES, height };
}

extend(THREE as never);
// The first loads and compiles each engine's wasm, which is no part of mounting.
await play(10);
report(await play(COUNT));
