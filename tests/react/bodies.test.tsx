import { BoxCollider, PhysicsError, PlaneCollider, type Body, type Collider, type SphereCollider } from 'clatter';
import { decompose } from 'clatter/concave';
import * as R from 'clatter/react';
import { BallCollider, CuboidCollider, MeshCollider, RigidBody } from 'clatter/react';
import { createRef, Suspense, useState } from 'react';
import * as THREE from 'three';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { random as randomSource } from '../../bench/scenes/math.js';
import { act, Boundary, Cube, Floor, G, makeLate, mount } from './support.js';

const near = (values: number[], digits = 4) => values.map((value) => expect.closeTo(value, digits));
const cornersOf = ({ min, max }: THREE.Box3) => [...min, ...max];

describe('RigidBody', () => {
  it('falls, rests on a floor and sleeps, and its children go with it', async () => {
    const ref = createRef<Body>();
    const view = await mount(
      <>
        <Floor />
        <RigidBody ref={ref} position={[1, 3, 2]}>
          <Cube name="cube" />
        </RigidBody>
      </>,
    );
    expect(view.world.bodies).toHaveLength(2);
    expect(ref.current!.mass).toBeCloseTo(1000, 2);
    await view.frames(30);
    expect(ref.current!.velocity.y).toBeCloseTo(-G / 2, 3);
    await view.frames(150);
    const drawn = view.scene.getObjectByName('cube')!.getWorldPosition(new THREE.Vector3());
    expect([...drawn]).toEqual(near([1, 0.5, 2], 2));
    expect(ref.current!.isSleeping).toBe(true);
  });

  it.each([
    ['cuboid', 'box'],
    ['ball', 'sphere'],
    ['hull', 'convex'],
    ['trimesh', 'mesh'],
    ['cylinder', 'cylinder'],
  ] as const)('fits a %s to each mesh', async (colliders, shape) => {
    const { world } = await mount(
      <RigidBody type="fixed">
        <Cube />
        <Cube position={[3, 0, 0]} />
      </RigidBody>,
      { colliders },
    );
    expect(world.bodies[0].colliders.map((collider) => collider.shape)).toEqual([shape, shape]);
  });

  it('collides where it is drawn, under any transforms', async () => {
    const random = randomSource(5);
    const triple = (make: () => number) => [make(), make(), make()];
    const pose = (scale: () => number) => ({
      position: triple(() => 4 * random() - 2) as [number, number, number],
      rotation: triple(() => 6 * random()) as [number, number, number],
      scale: triple(scale) as [number, number, number],
    });
    const stretch = () => (0.5 + random()) * (random() < 0.3 ? -1 : 1);
    const view = await mount(null);
    for (let trial = 0; trial < 40; trial++) {
      await view.update(
        <group {...pose(stretch)}>
          <RigidBody type="fixed" colliders="hull" name="body" {...pose(stretch)}>
            <group {...pose(stretch)}>
              <Cube {...pose(stretch)} />
            </group>
          </RigidBody>
        </group>,
      );
      await view.frames(1);
      view.scene.updateMatrixWorld();
      const drawn = new THREE.Box3().setFromObject(view.scene.getObjectByName('body')!, true);
      expect(cornersOf(view.world.bodies[0].getBounds())).toEqual(near(cornersOf(drawn), 3));
    }
  });

  it('is not moved or refitted by a render with equal props', async () => {
    const ref = createRef<Body>();
    const scene = () => (
      <RigidBody
        ref={ref}
        position={[0, 9, 0]}
        rotation={[0, 1, 0]}
        linearVelocity={new THREE.Vector3(1, 0, 0)}
        scale={2}
      >
        <Cube />
        <BallCollider args={[1]} position={[2, 0, 0]} />
      </RigidBody>
    );
    const [view, twin] = [await mount(scene()), await mount(scene())];
    const { colliders } = view.world.bodies[0];
    for (let round = 0; round < 5; round++) {
      await view.frames(6);
      await view.update(scene());
    }
    await twin.frames(30);
    expect(view.world.stateHash()).toBe(twin.world.stateHash());
    expect(view.world.bodies[0].colliders.map((it, index) => it === colliders[index])).toEqual([true, true]);
  });

  it('applies props in place, and goes back to the defaults without them', async () => {
    const scene = (props = {}) => (
      <RigidBody {...props}>
        <Cube />
      </RigidBody>
    );
    const view = await mount(scene());
    const [body] = view.world.bodies;
    const read = () => {
      const { type, mass, gravityScale, linearDamping, locks, enabled, colliders, userData, gravity } = body;
      const [{ friction, sensor, surfaceVelocity }] = colliders;
      const belt = surfaceVelocity.x;
      return { type, mass, gravityScale, linearDamping, enabled, friction, sensor, belt, userData, gravity, ...locks };
    };
    const defaults = read();
    const plain = { mass: 3, gravityScale: 2, linearDamping: 1, friction: 0.25, sensor: true, userData: { hp: 3 } };
    const others = { lockRotations: true, enabledTranslations: [true, false, true], surfaceVelocity: [2, 0, 0] };
    await view.update(scene({ ...plain, ...others, gravity: [0, 1, 0], enabled: false }));
    expect(read()).toMatchObject({ ...plain, belt: 2, angularX: true, linearX: false, linearY: true, enabled: false });
    await view.update(scene({ type: 'kinematicPosition' }));
    expect(body.type).toBe('kinematic');
    await view.update(scene());
    expect(read()).toEqual(defaults);
    expect(view.world.bodies).toEqual([body]);
  });

  it('teleports by the part of its pose that changes, and keeps the rest', async () => {
    const scene = (props) => (
      <RigidBody angularVelocity={[0, 1, 0]} linearVelocity={[1, 0, 0]} gravityScale={0} {...props}>
        <Cube />
      </RigidBody>
    );
    const view = await mount(scene({ position: [0, 0, 0] }));
    const [body] = view.world.bodies;
    await view.frames(60);
    await view.update(scene({ position: [0, 5, 0] }));
    expect([...body.position, body.quaternion.y]).toEqual(near([0, 5, 0, Math.sin(0.5)], 3));
    await view.frames(60);
    await view.update(scene({ position: [0, 5, 0], 'rotation-x': 1 }));
    expect([...body.position, body.quaternion.x, body.quaternion.y]).toEqual(near([1, 5, 0, Math.sin(0.5), 0], 3));
  });

  it('waits for a model that loads late, and follows a geometry that changes below it', async () => {
    const { Late, load } = makeLate();
    let resize: (size: number) => void;
    function Model() {
      const [size, setSize] = useState(1);
      resize = setSize;
      return <Cube size={size} />;
    }
    const view = await mount(
      <>
        <Floor />
        <RigidBody name="crate" position={[0, 2, 0]}>
          <Suspense>
            <Late>
              <Model />
            </Late>
          </Suspense>
        </RigidBody>
      </>,
    );
    const body = view.world.bodyOf(view.scene.getObjectByName('crate')!)!;
    await view.frames(60);
    expect(body.position.y).toBe(2);
    await load();
    await view.frames(120);
    expect(body.position.y).toBeCloseTo(0.5, 2);
    await act(async () => resize(0.5));
    await view.frames(120);
    expect([body.position.y, body.mass]).toEqual(near([0.25, 125], 2));
  });

  it('notices a change among a thousand bodies within four frames, and then follows it in each', async () => {
    const view = await mount(
      Array.from({ length: 1000 }, (_, key) => (
        <RigidBody key={key} type="fixed" position={[2 * key, 0, 0]}>
          <Cube name={`cube ${key}`} />
        </RigidBody>
      )),
    );
    await view.frames(2);
    const [mesh, body] = [view.scene.getObjectByName('cube 700')!, view.world.bodies[700]];
    for (let frame = 1; frame < 10; frame++) {
      mesh.position.y = frame;
      await view.frames(1);
      if (frame >= 4) expect(body.colliders[0].offset.y).toBe(frame);
    }
  });

  it('follows its parent if it is static, and stays in the world if it is dynamic', async () => {
    const view = await mount(
      <group name="parent">
        <RigidBody type="fixed" position={[1, 0, 0]}>
          <Cube />
        </RigidBody>
        <RigidBody gravityScale={0} position={[5, 0, 0]}>
          <Cube />
        </RigidBody>
      </group>,
    );
    view.scene.getObjectByName('parent')!.position.y = 3;
    await view.frames(1);
    expect(view.world.bodies.flatMap(({ position }) => [...position])).toEqual(near([1, 3, 0, 5, 0, 0]));
  });

  it('leaves the meshes of a body inside it to that body, and fits each instance of an InstancedMesh', async () => {
    const posts = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
    for (const index of [0, 1, 2]) posts.setMatrixAt(index, new THREE.Matrix4().makeTranslation(2 * index, 0, 0));
    const [outer, inner] = [createRef<Body>(), createRef<Body>()];
    await mount(
      <RigidBody ref={outer} type="fixed">
        <primitive object={posts} />
        <arrowHelper />
        <RigidBody ref={inner} position={[0, 5, 0]}>
          <Cube />
        </RigidBody>
      </RigidBody>,
    );
    expect(outer.current!.colliders.map(({ offset }) => offset.x)).toEqual(near([0, 2, 4]));
    expect(inner.current!.colliders).toHaveLength(1);
  });

  it('decomposes a geometry once, for every scale', async () => {
    const [geometry, counted] = [new THREE.TorusGeometry(1, 0.25, 8, 16), vi.fn(decompose)];
    const { world } = await mount(
      [1, 2].map((scale) => (
        <RigidBody key={scale} colliders={counted} scale={scale} position={[10 * scale, 0, 0]}>
          <mesh geometry={geometry} />
        </RigidBody>
      )),
    );
    expect(counted).toHaveBeenCalledTimes(1);
    expect(world.bodies[1].mass / world.bodies[0].mass).toBeCloseTo(8, 2);
    const along = new THREE.Vector3(0, 0, -1);
    expect(world.castRay({ x: 20, y: 0, z: 5 }, along)).toBeUndefined();
    expect(world.castRay({ x: 22, y: 0, z: 5 }, along)?.body).toBe(world.bodies[1]);
  });

  it("takes a program's own colliders as they are", async () => {
    const [plane, box] = [new PlaneCollider(), new BoxCollider({ size: { x: 1, y: 2, z: 1 } })];
    const view = await mount(
      <>
        <RigidBody type="static" colliders={[plane]} />
        <RigidBody colliders={[box]} density={10} position={[0, 2, 0]} />
      </>,
    );
    await view.frames(120);
    expect([view.world.bodies[1].position.y, view.world.bodies[1].mass]).toEqual(near([1, 20], 2));
  });
});

describe('collider components', () => {
  const corners = new THREE.BoxGeometry(2, 4, 6);
  const [vertices, indices] = [corners.attributes.position.array, corners.index!.array];

  it.each([
    ['CuboidCollider', [1, 2, 3], [2, 6, 6]],
    ['BallCollider', [1], [3, 3, 3]],
    ['CapsuleCollider', [1, 0.5], [1, 4, 1]],
    ['CylinderCollider', [1, 0.5], [1, 3, 1]],
    ['ConeCollider', [1, 0.5], [1, 3, 1]],
    ['ConvexHullCollider', [vertices], [2, 6, 6]],
    ['TrimeshCollider', [vertices, indices], [2, 6, 6]],
  ])('%s is static outside a body, and is scaled along its own axes', async (name, args, [x, y, z]) => {
    const Shape = R[name];
    const { world } = await mount(<Shape args={args} scale={[2, 3, 2]} position={[10, 0, 0]} />);
    expect(world.bodies.map(({ type }) => type)).toEqual(['static']);
    expect(cornersOf(world.bodies[0].getBounds())).toEqual(near([10 - x, -y, -z, 10 + x, y, z]));
  });

  it('make a compound, which is weighed again as they come, change and go', async () => {
    const [body, ball] = [createRef<Body>(), createRef<SphereCollider>()];
    const scene = (radius?: number, mass = 3) => (
      <RigidBody ref={body} friction={0.25} density={1}>
        <CuboidCollider args={[0.5, 0.5, 0.5]} friction={1} />
        <CuboidCollider args={[5, 5, 5]} sensor />
        {radius && <BallCollider ref={ball} args={[radius]} mass={mass} position={[4, 0, 0]} />}
      </RigidBody>
    );
    const view = await mount(scene());
    const weight = () => [body.current!.mass, body.current!.massProperties!.centerOfMass.x];
    expect(weight()).toEqual(near([1, 0]));
    await view.update(scene(1));
    expect(weight()).toEqual(near([4, 3]));
    expect(body.current!.colliders.map(({ friction }) => friction)).toEqual([1, 0.25, 0.25]);
    const first = ball.current;
    await view.update(scene(1, 1));
    expect([ball.current === first, weight()]).toEqual([true, near([2, 2])]);
    await view.update(scene(2));
    expect(ball.current!.radius).toBe(2);
    await view.update(scene());
    await view.frames(1);
    expect([ball.current, body.current!.colliders.length, weight()]).toEqual([null, 2, near([1, 0])]);
  });

  it('MeshCollider chooses the shape and the material of the meshes inside it', async () => {
    const { world } = await mount(
      <RigidBody>
        <Cube />
        <MeshCollider type="ball" restitution={1}>
          <Cube position={[0, 2, 0]} />
        </MeshCollider>
      </RigidBody>,
    );
    const describe = ({ shape, restitution, offset }: Collider) => [shape, restitution, offset.y];
    expect(world.bodies[0].colliders.map(describe)).toEqual([
      ['box', 0, 0],
      ['sphere', 1, 2],
    ]);
  });
});

describe('bad props', () => {
  it.each([
    [{ colliders: 'trimesh' }, /dynamic body cannot have a trimesh.*decompose/],
    [{ colliders: 'cube' }, /colliders is cube.*cuboid/],
    [{ type: 'rigid' }, /type/],
    [{ mass: -1 }, /mass/],
    [{ position: [0, NaN, 0] }, /position/],
    [{ friction: -1 }, /friction/],
    [{ children: <CuboidCollider args={[1]} /> }, /halfWidth, halfHeight, halfDepth/],
  ])('%o goes to the error boundary, and the world still steps', async (props, message) => {
    const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => quiet.mockRestore());
    const errors: Error[] = [];
    const view = await mount(
      <>
        <RigidBody position={[5, 0, 0]}>
          <Cube />
        </RigidBody>
        <Boundary errors={errors}>
          <RigidBody children={<Cube />} {...(props as object)} />
        </Boundary>
      </>,
    );
    await view.frames(30);
    expect(errors[0].message).toMatch(message);
    expect(errors[0] instanceof PhysicsError || errors[0] instanceof RangeError).toBe(true);
    expect(view.world.bodies.map(({ velocity }) => velocity.y)).toEqual(near([-G / 2], 3));
  });

  it('a misspelt one draws one warning, with the nearest name', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    await mount([1, 2].map((key) => <RigidBody key={key} {...{ restitusion: 1 }} visible onClick={() => {}} />));
    expect(warn.mock.calls.flat().filter((text) => String(text).startsWith('clatter'))).toEqual([
      'clatter: RigidBody: there is no prop "restitusion". Did you mean "restitution"?',
    ]);
  });
});
