// The world's life, its loop and its events.
import { useFrame } from '@react-three/fiber';
import renderer from '@react-three/test-renderer';
import { PhysicsError, PhysicsHelper, useWasm, type Body, type World } from 'clatter';
import { CuboidCollider, Physics, RigidBody, useAfterPhysicsStep, useBeforePhysicsStep, useWorld } from 'clatter/react';
import { readFileSync } from 'node:fs';
import { createRef, StrictMode, Suspense, useEffect, useState } from 'react';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { act, Cube, Floor, G, makeLate, mount } from './support.js';

const Crate = (props) => (
  <RigidBody name="crate" position={[0, 1, 0]} {...props}>
    <Cube name="cube" />
  </RigidBody>
);

describe('Physics', () => {
  it('leaves no world alive after routes come and go under StrictMode, and a stale ref is harmless', async () => {
    const bodies: Body[] = [];
    const route = (key: number) => (
      <StrictMode>
        <Physics key={key} debug>
          <Floor />
          <Crate ref={(body) => void (body && bodies.push(body))} onCollisionEnter={() => {}} onSleep={() => {}} />
        </Physics>
      </StrictMode>
    );
    const root = await renderer.create(route(0));
    for (let key = 1; key < 6; key++) {
      await root.advanceFrames(5, 1 / 60);
      await root.update(route(key));
      bodies[0].applyImpulse({ x: 1, y: 0, z: 0 });
    }
    const module = new WebAssembly.Module(readFileSync(new URL('../../dist/clatter.wasm', import.meta.url)));
    expect(() => useWasm(module)).toThrow(PhysicsError);
    await root.update(null);
    expect(bodies.filter(({ world }) => world)).toEqual([]);
    expect(root.scene.instance.children).toEqual([]);
    // It refuses while any world holds memory.
    expect(() => useWasm(module)).not.toThrow();
  });

  it('applies its settings live, and moves its bodies to a new world for a new timeStep', async () => {
    const view = await mount(<Crate />, { gravity: [0, -1, 0], substeps: 2 });
    const [first, [body]] = [view.world, view.world.bodies];
    await view.frames(60);
    await view.update(<Crate />, { paused: true });
    await view.frames(60);
    expect([view.world === first, first.gravity.y, first.substeps]).toEqual([true, -G, 4]);
    await view.update(<Crate />, { timeStep: 1 / 30, gravity: [0, -2, 0] });
    await view.frames(60);
    expect([first.bodies, view.world.bodies[0] === body, view.world.stepCount]).toEqual([[], true, 30]);
    expect(body.velocity.y).toBeCloseTo(-3, 3);
  });

  it.each([
    [true, 1.5],
    [false, 2],
  ])('with interpolate %s, draws the pose before other frame callbacks read it', async (interpolate, steps) => {
    let seen = 0;
    const Camera = () => useFrame(({ scene }) => (seen = scene.getObjectByName('crate')!.position.x));
    const view = await mount(
      <>
        <Camera />
        <Crate linearVelocity={[60, 0, 0]} />
      </>,
      { interpolate },
    );
    await view.frames(1, 2.5 / 60);
    expect(seen).toBeCloseTo(steps, 4);
  });

  it("keeps its bodies' motion and a program's plugins while Suspense hides it", async () => {
    const { Late, load } = makeLate();
    let [world, show]: [World?, ((isShown: boolean) => void)?] = [];
    function Game() {
      const [isShown, setShown] = useState(false);
      [world, show] = [useWorld(), setShown];
      useEffect(() => void world!.use({ name: 'mine' }), []);
      return isShown && <Late />;
    }
    const root = await renderer.create(
      <Suspense>
        <Physics>
          <Crate />
          <Game />
        </Physics>
      </Suspense>,
    );
    onTestFinished(() => root.unmount());
    const [body] = world!.bodies;
    await root.advanceFrames(30, 1 / 60);
    await act(async () => show!(true));
    await root.advanceFrames(30, 1 / 60);
    await load();
    await root.advanceFrames(30, 1 / 60);
    expect([world!.bodies[0] === body, world!.plugins.map(({ name }) => name)]).toEqual([true, ['mine']]);
    expect(body.velocity.y).toBeCloseTo(-G, 3);
  });

  it('calls the latest step hooks once a step', async () => {
    const ref = createRef<Body>();
    const counts: number[] = [];
    function Thruster({ force }) {
      useBeforePhysicsStep(() => ref.current!.applyForce({ x: force, y: 0, z: 0 }));
      useAfterPhysicsStep((world) => counts.push(world.stepCount));
      return <Crate ref={ref} mass={1} />;
    }
    const view = await mount(<Thruster force={60} />);
    await view.frames(1, 3 / 60);
    await view.update(<Thruster force={600} />);
    await view.frames(2, 1 / 120);
    expect([counts, ref.current!.velocity.x]).toEqual([[1, 2, 3, 4], expect.closeTo(13, 4)]);
    await view.update(null);
    expect(view.world.plugins).toEqual([]);
  });

  it('draws the colliders while debug is on', async () => {
    const view = await mount(<Crate />, { debug: { contacts: true } });
    const helpers = () => view.scene.children.filter((child) => child instanceof PhysicsHelper);
    expect(helpers().map(({ world, contacts }) => [world === view.world, contacts])).toEqual([[true, true]]);
    await view.update(<Crate />, {});
    expect(helpers()).toEqual([]);
  });

  it('is asked for by what is rendered without it', async () => {
    const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => quiet.mockRestore());
    await expect(renderer.create(<Crate />)).rejects.toThrow(/RigidBody: there is no <Physics> above it/);
  });
});

describe('events', () => {
  it('tell each side of a collision of the other, through the latest handler', async () => {
    const log: string[] = [];
    const note =
      (word: string) =>
      ({ target, other }) =>
        log.push(`${target.rigidBodyObject.name} ${word} ${other.rigidBodyObject.name}`);
    let impact;
    const scene = (word: string, hasCrate = true) => (
      <>
        <Floor onCollisionEnter={note(word)} onCollisionExit={note('lost')} />
        {hasCrate && <Crate onCollisionEnter={(event) => (impact = event)} onCollisionExit={note('lost')} />}
      </>
    );
    const view = await mount(scene('stale'));
    await view.update(scene('met'));
    await view.frames(60);
    expect(impact.target.colliderObject.name).toBe('cube');
    expect(impact.contacts[0].normal.y * (impact.flipped ? -1 : 1)).toBeCloseTo(1, 4);
    expect(Math.abs(impact.speed - Math.sqrt(G))).toBeLessThan(G / 60);
    await view.update(scene('met', false));
    expect(log.sort()).toEqual(['crate lost floor', 'floor lost crate', 'floor met crate']);
  });

  it('tell a sensor and what passes through it', async () => {
    const log: string[] = [];
    const scene = (word: string) => (
      <>
        <CuboidCollider
          sensor
          name="gate"
          args={[1, 0.1, 1]}
          onIntersectionEnter={({ other }) => log.push(`${other.rigidBodyObject!.name} ${word}`)}
          onIntersectionExit={() => log.push('left')}
        />
        <Crate onIntersectionEnter={({ other }) => log.push(`at ${other.colliderObject!.name}`)} />
      </>
    );
    const view = await mount(scene('stale'));
    await view.update(scene('came'));
    await view.frames(60);
    expect(log).toEqual(['crate came', 'at gate', 'left']);
  });

  it("give a resting body's weight as its contact force, and say when it sleeps and wakes", async () => {
    const [ref, log] = [createRef<Body>(), [] as string[]];
    let force;
    const handlers = {
      onContactForce: (payload) => (force = payload),
      onSleep: () => log.push('sleep'),
      onWake: () => log.push('wake'),
    };
    const view = await mount(
      <>
        <Floor />
        <Crate ref={ref} mass={2} {...handlers} />
      </>,
    );
    await view.frames(120);
    expect([force.totalForce.y, force.totalForceMagnitude]).toEqual(Array(2).fill(expect.closeTo(2 * G, 1)));
    expect([force.maxForceDirection.y, force.other.rigidBodyObject.name]).toEqual([expect.closeTo(1, 3), 'floor']);
    ref.current!.applyImpulse({ x: 0, y: 5, z: 0 });
    await view.frames(2);
    expect(log).toEqual(['sleep', 'wake']);
  });

  it('end once for each side as the whole world is unmounted', async () => {
    const onCollisionExit = vi.fn();
    const view = await mount(
      <>
        <Crate onCollisionExit={onCollisionExit} />
        <Floor onCollisionExit={onCollisionExit} />
      </>,
    );
    await view.frames(60);
    await view.root.update(null);
    expect(onCollisionExit).toHaveBeenCalledTimes(2);
  });
});
