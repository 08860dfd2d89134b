// Unusual props, and bad ones.
import { createPortal } from '@react-three/fiber';
import { ConvexCollider, PhysicsError } from 'clatter';
import { BallCollider, ConvexHullCollider, CuboidCollider, HingeJoint, MeshCollider, RigidBody } from 'clatter/react';
import { BoxGeometry, Group, Mesh } from 'three';
import { describe, expect, it, vi } from 'vitest';
import { Box, errorOf, Instances, ref } from './scenes.js';
import { Cube, Floor, mount } from './support.js';

describe('what programs for @react-three/rapier do', () => {
  it('the position of InstancedRigidBodies offsets its instances', async () => {
    const bodies = ref();
    await mount(<Instances ref={bodies} position={[0, 10, 0]} instances={[{ key: 0, position: [1, 0, 0] }]} />);
    expect(bodies.current[0].position.toArray()).toEqual([1, 10, 0]);
  });
  it.each([
    ['mass 0 on a fixed body', <Box type="fixed" mass={0} />],
    [
      'a weightless part',
      <RigidBody>
        <Cube />
        <BallCollider args={[1]} density={0} />
      </RigidBody>,
    ],
    ['a flat cuboid', <CuboidCollider args={[5, 0, 5]} />],
  ])('%s is accepted', async (_, scene) => expect(await errorOf(scene)).toBeUndefined());
});

it('a function in userData is the latest', async () => {
  const body = ref();
  const stage = await mount(<Box ref={body} userData={{ health: () => 1 }} />);
  await stage.update(<Box ref={body} userData={{ health: () => 2 }} />);
  expect(body.current.userData.health()).toBe(2);
});

describe('scales near zero', () => {
  it.each(['fixed', 'dynamic'])('a %s body may shrink away', async (type) => {
    expect(await errorOf(<Box type={type} scale={5e-6} />)).toBeUndefined();
  });
  it('a body in a group that starts at scale 0 starts at its position', async () => {
    const body = ref();
    const scene = (scale) => (
      <group scale={scale}>
        <Box ref={body} position={[1, 2, 0]} />
      </group>
    );
    const stage = await mount(scene(0));
    await stage.update(scene(1));
    await stage.frames(1);
    expect(body.current.position.y).toBeCloseTo(2, 1);
  });
});

describe('bad props', () => {
  it.each([
    ['rotation 1.5', <Box rotation={1.5} />, /rotation/],
    ['restitution 2', <Box restitution={2} />, /restitution/],
    ['a null instance', <Instances instances={[null]} />, /instances/],
    ['hull vertices that have not loaded', <ConvexHullCollider args={[undefined]} />, /args|vertices/],
    ['a short scale', <Box scale={[1, 2]} />, /scale/],
    ["a collider's short position", <CuboidCollider args={[1, 1, 1]} position={[0, 0]} />, /position/],
    ["a mesh's ref as a joint's body", <HingeJoint bodyA={{ current: new Mesh() }} />, /bodyA/],
  ])('%s gives a typed error that names it', async (_, scene, name) => {
    const error = await errorOf(scene);
    expect(error instanceof PhysicsError || error instanceof RangeError, String(error)).toBe(true);
    expect(error.message).toMatch(name);
  });
});

describe('odd props', () => {
  it('a rotation may be an { x, y, z }', async () =>
    expect(await errorOf(<Box rotation={{ x: 0, y: 1, z: 0 }} />)).toBeUndefined());
  it('a pose that is taken away moves nothing', async () => {
    const body = ref();
    const stage = await mount(<Box type="fixed" ref={body} rotation={[0, 1, 0]} />);
    await stage.update(<Box type="fixed" ref={body} position={null} />);
    expect(body.current.quaternion.y).toBeCloseTo(Math.sin(0.5));
  });
  it("a MeshCollider's mass is for each mesh", async () => {
    const body = ref();
    await mount(
      <RigidBody ref={body}>
        <MeshCollider type="hull" mass={10}>
          <Cube />
          <Cube position={[2, 0, 0]} />
        </MeshCollider>
      </RigidBody>,
    );
    expect(body.current.mass).toBeCloseTo(20);
  });
  it('a geometry is decomposed once for each function', async () => {
    const [geometry, decompose] = [new BoxGeometry(), vi.fn((given) => [ConvexCollider.fromGeometry(given)])];
    await mount(
      [decompose, 'hull', decompose].map((shape, key) => (
        <RigidBody key={key} colliders={shape}>
          <mesh geometry={geometry} />
        </RigidBody>
      )),
    );
    expect(decompose).toHaveBeenCalledTimes(1);
  });
  it('a handler that is false does not silence its partner', async () => {
    const onExit = vi.fn();
    const stage = await mount(
      <>
        <Floor />
        <Box position={[0, 0.6, 0]} restitution={1} onCollisionEnter={false} onCollisionExit={onExit} />
      </>,
    );
    await stage.frames(60);
    expect(onExit).toHaveBeenCalled();
  });
  it('a collider in a portal out of its body is where it is drawn', async () => {
    const [target, body, collider] = [new Group(), ref(), ref()];
    const stage = await mount(
      <>
        <primitive object={target} />
        <RigidBody ref={body} type="fixed" position={[5, 0, 0]}>
          {createPortal(<CuboidCollider ref={collider} args={[1, 1, 1]} />, target)}
        </RigidBody>
      </>,
    );
    await stage.frames(2);
    const owner = stage.world.bodies.find(({ colliders }) => colliders.includes(collider.current))!;
    expect(owner.pointToWorld(collider.current.offset).x).toBeCloseTo(0);
  });
  it('a fixed body keeps a move through its ref, in a frame in which its parent moves', async () => {
    const [body, group] = [ref(), ref()];
    const stage = await mount(
      <group ref={group}>
        <Box ref={body} type="fixed" />
      </group>,
    );
    body.current.position.y = 4;
    group.current.position.x = 1;
    await stage.frames(1);
    expect(body.current.position.y).toBe(4);
  });
});
