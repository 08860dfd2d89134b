import type * as clatter from 'clatter';
import * as R from 'clatter/react';
import { DistanceJoint, FixedJoint, HingeJoint, RigidBody } from 'clatter/react';
import { createRef, Suspense, useEffect, useRef } from 'react';
import { expect, it, vi } from 'vitest';
import { Cube, G, makeLate, mount } from './support.js';

const Weight = (props) => (
  <RigidBody mass={1} canSleep={false} {...props}>
    <Cube size={0.2} />
  </RigidBody>
);

it('is there for effects even if it comes before its bodies, and edits itself in place', async () => {
  let seen: clatter.HingeJoint | null = null;
  function Fan(props) {
    const [blade, joint] = [useRef<clatter.Body>(null), useRef<clatter.HingeJoint>(null)];
    useEffect(() => void (seen = joint.current));
    return (
      <>
        <HingeJoint ref={joint} bodyA={blade} axis={[0, 1, 0]} {...props} />
        <Weight ref={blade} />
      </>
    );
  }
  const view = await mount(<Fan motor={{ targetVelocity: 2 }} friction={0.001} />);
  const [joint, [body]] = [seen!, view.world.bodies];
  await view.frames(30);
  expect([body.angularVelocity.y, body.position.y]).toEqual([expect.closeTo(2, 2), expect.closeTo(0, 2)]);
  const { angle } = joint;
  await view.update(<Fan motor={{ targetVelocity: -1 }} collideConnected={false} />);
  expect([view.world.joints.length, seen === joint, joint.angle, joint.friction]).toEqual([1, true, angle, 0]);
  await view.frames(30);
  expect(body.angularVelocity.y).toBeCloseTo(-1, 2);
  await view.update(<Fan axis={[1, 0, 0]} motor={{ targetVelocity: 3 }} />);
  await view.frames(30);
  expect([view.world.joints.length, joint.world, body.angularVelocity.x]).toEqual([1, undefined, expect.closeTo(3, 2)]);
});

it('waits for a body that loads late, and comes back when one is replaced', async () => {
  const { Late, load } = makeLate();
  const [hook, weight] = [createRef<clatter.Body>(), createRef<clatter.Body>()];
  const scene = (key: number, isJoined = true) => (
    <>
      <Weight ref={hook} type="fixed" />
      {isJoined && <DistanceJoint bodyA={hook} bodyB={weight} length={2} slack />}
      <Suspense>
        <Late>
          <Weight key={key} ref={weight} position={[0, -1, 0]} />
        </Late>
      </Suspense>
    </>
  );
  const view = await mount(scene(0));
  await view.frames(5);
  expect(view.world.joints).toEqual([]);
  await load();
  for (const key of [1, 2]) {
    await view.frames(90);
    expect([view.world.joints.length, weight.current!.position.y]).toEqual([1, expect.closeTo(-2, 2)]);
    await view.update(scene(key));
  }
  await view.update(scene(2, false));
  expect(view.world.joints).toEqual([]);
});

it('stays broken through renders', async () => {
  const [weight, onBreak] = [createRef<clatter.Body>(), vi.fn()];
  const scene = () => (
    <>
      <Weight ref={weight} />
      <FixedJoint bodyA={weight} breakForce={G / 2} onBreak={(event) => onBreak(event)} />
    </>
  );
  const view = await mount(scene());
  await view.frames(10);
  await view.update(scene());
  await view.frames(10);
  expect([view.world.joints, onBreak.mock.calls.length]).toEqual([[], 1]);
});

const [ORIGIN, UPRIGHT] = [
  [0, 0, 0],
  [0, 0, 0, 1],
];

it.each([
  ['useFixedJoint', [[1, 0, 0], UPRIGHT, [-1, 0, 0], UPRIGHT], [2, 0]],
  [
    'useSphericalJoint',
    [
      [1, 0, 0],
      [-1, 0, 0],
    ],
    [1, -1],
  ],
  [
    'useRevoluteJoint',
    [
      [1, 0, 0],
      [-1, 0, 0],
      [0, 0, 1],
      [-0.5, 0],
    ],
    [1 + Math.cos(0.5), -Math.sin(0.5)],
  ],
  ['usePrismaticJoint', [[2, 0, 0], ORIGIN, [0, 2, 0], [-0.75, 1]], [2, -0.75]],
  ['useRopeJoint', [[1, 0, 0], ORIGIN, 1.5], [1, -1.5]],
  ['useSpringJoint', [[1, 0, 0], ORIGIN, 1, 100, 5], [1, -1 - G / 100]],
])('%s holds a weight where its anchors say', async (name, params, [x, y]) => {
  let joint;
  function Rig() {
    const [base, weight] = [useRef<clatter.Body>(null), useRef<clatter.Body>(null)];
    joint = R[name](base, weight, params);
    return (
      <group position={[10, 0, 0]}>
        <Weight ref={base} type="fixed" />
        <Weight ref={weight} position={[2, 0, 0]} linearDamping={4} />
      </group>
    );
  }
  const view = await mount(<Rig />);
  await view.frames(400);
  expect(view.world.joints[0]).toBe(joint.current);
  expect([...joint.current.bodyB.position]).toEqual([10 + x, y, 0].map((value) => expect.closeTo(value, 2)));
});
