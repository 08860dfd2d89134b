import type { Body } from 'clatter';
import { BallCollider, InstancedRigidBodies } from 'clatter/react';
import { createRef, Suspense } from 'react';
import * as THREE from 'three';
import { expect, it } from 'vitest';
import { random as randomSource } from '../../bench/scenes/math.js';
import { Floor, G, makeLate, mount } from './support.js';

const geometry = new THREE.BoxGeometry();
const row = (keys: number[]) => keys.map((key) => ({ key, position: [3 * key, 100, 0] }));
const Mesh = ({ capacity = 4, ...props }) => (
  <instancedMesh name="mesh" args={[geometry, undefined, capacity]} {...props} />
);

function matrixOf(scene: THREE.Object3D, index: number) {
  const [mesh, matrix] = [scene.getObjectByName('mesh') as THREE.InstancedMesh, new THREE.Matrix4()];
  mesh.getMatrixAt(index, matrix);
  mesh.updateWorldMatrix(true, false);
  return matrix.premultiply(mesh.matrixWorld);
}

it.each([
  ['a mesh that is too small', () => 2],
  ['a mesh that is made anew for each count', (count: number) => count],
])('keeps each body by its key as the list changes at random, in %s', async (_, capacityFor) => {
  const [ref, random] = [createRef<Body[]>(), randomSource(3)];
  const known = new Map<number, { body: Body; since: number }>();
  const view = await mount(null, { interpolate: false });
  for (let round = 0; round < 30; round++) {
    const drawn = Array.from({ length: 20 }, (_, key) => [key, random()]).filter(() => random() < 0.7 && round !== 9);
    const keys = drawn.sort((a, b) => a[1] - b[1]).map(([key]) => key);
    await view.update(
      <InstancedRigidBodies ref={ref} instances={row(keys)}>
        <Mesh capacity={capacityFor(keys.length)} />
      </InstancedRigidBodies>,
    );
    await view.frames(2);
    for (const key of known.keys()) if (!keys.includes(key)) known.delete(key);
    const mesh = view.scene.getObjectByName('mesh') as THREE.InstancedMesh;
    expect([mesh.count, view.world.bodies.length, ref.current!.length]).toEqual(Array(3).fill(keys.length));
    if (!mesh.boundingSphere) mesh.computeBoundingSphere();
    keys.forEach((key, index) => {
      if (!known.has(key)) known.set(key, { body: ref.current![index], since: round });
      const { body, since } = known.get(key)!;
      expect(ref.current![index] === body && view.world.bodyOf(mesh, index) === body).toBe(true);
      expect(body.velocity.y).toBeCloseTo((-G * (round + 1 - since)) / 30, 3);
      expect(body.position.x).toBe(3 * key);
      const drawnAt = new THREE.Vector3().setFromMatrixPosition(matrixOf(view.scene, index));
      expect(drawnAt.distanceTo(body.position)).toBeLessThan(1e-4);
      expect(mesh.boundingSphere!.containsPoint(drawnAt)).toBe(true);
    });
  }
});

it('gives each instance the defaults, its own props and its scale, and applies changes to them', async () => {
  const ref = createRef<Body[]>();
  const scene = (second: object) => (
    <group scale={2} position={[0, 1, 0]}>
      <InstancedRigidBodies ref={ref} density={1} friction={0.25} instances={[{}, { position: [5, 0, 0], ...second }]}>
        <Mesh />
      </InstancedRigidBodies>
    </group>
  );
  const view = await mount(scene({ scale: [1, 2, -1], friction: 1, type: 'fixed' }));
  const bodies = ref.current!;
  const read = () =>
    bodies.map(({ type, massProperties, colliders }) => [type, massProperties!.mass, colliders[0].friction]);
  expect(read()).toEqual([
    ['dynamic', expect.closeTo(8), 0.25],
    ['static', expect.closeTo(16), 1],
  ]);
  const expectAsDrawn = () => {
    const drawn = new THREE.Box3().setFromBufferAttribute(geometry.attributes.position as THREE.BufferAttribute);
    const { min, max } = drawn.applyMatrix4(matrixOf(view.scene, 1));
    const bounds = bodies[1].getBounds();
    expect(bounds.min.distanceTo(min) + bounds.max.distanceTo(max)).toBeLessThan(1e-4);
  };
  expectAsDrawn();
  await view.update(scene({ scale: 3, position: [9, 0, 0], rotation: [0, 1, 0] }));
  expect(read()[1]).toEqual(['dynamic', expect.closeTo(216), 0.25]);
  expect([ref.current === bodies, ...bodies[1].position]).toEqual([true, 18, 1, 0]);
  expectAsDrawn();
});

it('gives every instance the colliderNodes, and sends each its own events', async () => {
  const landed: unknown[] = [];
  const instances = [1, 2].map((scale) => ({
    position: [9 * scale, 2 * scale, 0],
    scale,
    userData: { scale },
    onCollisionEnter: ({ target, other }) => landed.push([target.rigidBody.userData.scale, other.rigidBodyObject.name]),
  }));
  const ref = createRef<Body[]>();
  const view = await mount(
    <>
      <Floor />
      <InstancedRigidBodies
        ref={ref}
        instances={instances}
        colliders={false}
        colliderNodes={[<BallCollider args={[1]} />]}
      >
        <Mesh />
      </InstancedRigidBodies>
    </>,
  );
  await view.frames(90);
  expect(ref.current!.map(({ position }) => position.y)).toEqual([expect.closeTo(1, 2), expect.closeTo(2, 2)]);
  expect(landed).toEqual([
    [1, 'floor'],
    [2, 'floor'],
  ]);
});

it('waits for a mesh that loads late, and leaves nothing when it is unmounted', async () => {
  const { Late, load } = makeLate();
  const ref = createRef<Body[]>();
  const view = await mount(
    <InstancedRigidBodies ref={ref} instances={row([0, 1, 2])}>
      <Suspense>
        <Late>
          <Mesh />
        </Late>
      </Suspense>
    </InstancedRigidBodies>,
  );
  await view.frames(5);
  expect(ref.current).toEqual([]);
  await load();
  await view.frames(6);
  expect(ref.current!.map(({ velocity }) => velocity.y)).toEqual(Array(3).fill(expect.closeTo(-G / 10, 3)));
  await view.update(null);
  expect([ref.current, view.world.bodies]).toEqual([null, []]);
});
