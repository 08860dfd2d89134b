// The character, the vehicle and the deformables.
import type { Body } from 'clatter';
import type { CharacterController, RaycastVehicle } from 'clatter/game';
import { Character, Cloth, CuboidCollider, RigidBody, Rope, SoftBody, Vehicle, Wheel } from 'clatter/react';
import type * as soft from 'clatter/soft';
import { createRef, Suspense } from 'react';
import * as THREE from 'three';
import { expect, it, vi } from 'vitest';
import { Cube, Floor, makeLate, mount } from './support.js';

it('a character walks its children into a sensor, and is rebuilt where it stands', async () => {
  const [ref, onIntersectionEnter] = [createRef<CharacterController>(), vi.fn()];
  const scene = (props = {}) => (
    <>
      <Floor />
      <CuboidCollider sensor args={[0.1, 1, 1]} position={[2, 1, 0]} />
      <Character ref={ref} name="player" position={[1, 0, 0]} onIntersectionEnter={onIntersectionEnter} {...props}>
        <Cube />
      </Character>
    </>
  );
  const view = await mount(scene(), { interpolate: false });
  const first = ref.current!;
  first.walk({ x: 2, y: 0, z: 0 });
  await view.frames(60);
  await view.update(scene());
  expect([ref.current === first, first.isGrounded, onIntersectionEnter.mock.calls.length]).toEqual([true, true, 1]);
  expect(view.scene.getObjectByName('player')!.position.x).toBeCloseTo(3, 1);
  await view.update(scene({ height: 1 }));
  expect([ref.current!.height, ref.current!.position.x]).toEqual([1, first.position.x]);
  await view.update(scene({ height: 1, position: [-5, 0, 0] }));
  expect([ref.current!.position.x, ref.current!.isGrounded, view.world.bodies.length]).toEqual([-5, true, 3]);
  await view.update(null);
  expect([ref.current, view.world.bodies, view.world.plugins]).toEqual([null, [], []]);
});

it('a vehicle waits for its wheels, drives, and keeps going when it is rebuilt', async () => {
  const { Late, load } = makeLate();
  const ref = createRef<RaycastVehicle>();
  const tyre = new THREE.CylinderGeometry(0.35, 0.35, 0.2).rotateZ(Math.PI / 2);
  const scene = (props = {}, mass = 1000) => (
    <>
      <Floor />
      <RigidBody mass={mass} position={[0, 0.7, 0]}>
        <Cube scale={[1.8, 0.6, 4]} />
        <Vehicle ref={ref} rollingResistance={0} {...props}>
          {[1.3, -1.3].flatMap((z) =>
            [0.8, -0.8].map((x) => (
              <Wheel key={`${x} ${z}`} position={[x, -0.35, z]}>
                <Suspense>
                  <Late>
                    <mesh geometry={tyre} />
                  </Late>
                </Suspense>
              </Wheel>
            )),
          )}
        </Vehicle>
      </RigidBody>
    </>
  );
  const view = await mount(scene());
  expect(ref.current).toBe(null);
  await load();
  await view.frames(60);
  const car = ref.current!;
  expect([car.chassis.colliders.length, car.chassis.position.y]).toEqual([1, expect.closeTo(0.7, 2)]);
  await view.update(scene({ engineForce: 2000 }));
  car.throttle = 1;
  await view.frames(60);
  expect([ref.current === car, car.speed]).toEqual([true, expect.closeTo(2, 1)]);
  await view.update(scene({ engineForce: 2000, grip: 2 }, 2000));
  await view.frames(60);
  expect([ref.current!.speed, car.chassis.position.y]).toEqual([expect.closeTo(3, 1), expect.closeTo(0.7, 2)]);
  expect(view.world.plugins).toHaveLength(1);
  await view.update(null);
  expect(view.world.plugins).toEqual([]);
});

it('a cloth hangs from its pins, takes wind in place, and is made again for a new geometry', async () => {
  const ref = createRef<soft.Cloth>();
  const scene = (segments: number, props = {}) => (
    <Cloth ref={ref} position={[0, 5, 0]} rotation-x={Math.PI / 2} pinned={({ z }) => z > 0.99} damping={3} {...props}>
      <mesh name="curtain">
        <planeGeometry args={[2, 2, segments, segments]} />
      </mesh>
    </Cloth>
  );
  const view = await mount(scene(8));
  const cloth = ref.current!;
  await view.frames(240);
  const drawn = new THREE.Box3().setFromObject(view.scene.getObjectByName('curtain')!, true);
  expect([drawn.min.y, drawn.max.y]).toEqual([expect.closeTo(3, 1), expect.closeTo(5, 3)]);
  await view.update(scene(8, { wind: [0, 0, 3], friction: 1 }));
  expect([ref.current === cloth, cloth.wind.z, cloth.collider.friction]).toEqual([true, 3, 1]);
  await view.update(scene(8));
  expect([ref.current === cloth, cloth.wind.z]).toEqual([true, 0]);
  await view.update(scene(4));
  await view.frames(1);
  expect([ref.current!.particleCount, ref.current!.pinned.length, view.world.plugins.length]).toEqual([25, 5, 1]);
  await view.update(null);
  expect([view.world.bodies, view.world.plugins]).toEqual([[], []]);
});

it('a rope carries a body that comes after it, and a ball is inflated in place', async () => {
  const [weight, ball] = [createRef<Body>(), createRef<soft.SoftBody>()];
  const scene = (inflation: number) => (
    <>
      <Rope from={[0, 5, 0]} to={{ body: weight, anchor: [0, 0.5, 0] }}>
        <mesh name="tube" />
      </Rope>
      <RigidBody ref={weight} mass={10} position={[0, 2, 0]}>
        <Cube />
      </RigidBody>
      <SoftBody ref={ball} position={[9, 0, 0]} inflation={inflation}>
        <mesh>
          <icosahedronGeometry args={[0.5, 2]} />
        </mesh>
      </SoftBody>
    </>
  );
  const view = await mount(scene(1));
  const first = ball.current!;
  await view.update(scene(1.2));
  await view.frames(60);
  expect(weight.current!.position.y).toBeCloseTo(2, 1);
  expect(new THREE.Box3().setFromObject(view.scene.getObjectByName('tube')!).max.y).toBeCloseTo(5, 1);
  expect([ball.current === first, first.volume / first.restVolume]).toEqual([true, expect.closeTo(1.2, 1)]);
});
