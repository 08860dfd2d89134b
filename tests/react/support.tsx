// Mounts scenes with fiber's test renderer, which needs no DOM and no GPU.
import renderer from '@react-three/test-renderer';
import type { World } from 'clatter';
import { Physics, RigidBody, useWorld, type PhysicsProps } from 'clatter/react';
import { Component, StrictMode, use, type ReactNode } from 'react';
import { onTestFinished } from 'vitest';

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });

export const { act } = renderer;
export const G = 9.81;

/** Renders its children until one of them throws. */
export class Boundary extends Component<{ errors: Error[]; children: ReactNode }, { hasFailed: boolean }> {
  state = { hasFailed: false };
  static getDerivedStateFromError = () => ({ hasFailed: true });
  componentDidCatch = (error: Error) => void this.props.errors.push(error);
  render = () => (this.state.hasFailed ? null : this.props.children);
}

export const Cube = ({ size = 1, ...props }) => (
  <mesh {...props}>
    <boxGeometry args={[size, size, size]} />
  </mesh>
);

/** Its top is at y = 0. */
export const Floor = (props) => (
  <RigidBody type="fixed" name="floor" position={[0, -0.5, 0]} {...props}>
    <Cube scale={[200, 1, 200]} />
  </RigidBody>
);

/** A component that suspends until `load` is called, as one with a model does. */
export function makeLate() {
  let resolve: () => void;
  const promise = new Promise<void>((given) => (resolve = given));
  const Late = ({ children }: { children?: ReactNode }) => (use(promise), children);
  return { Late, load: () => act(async () => resolve()) };
}

/** Everything is mounted under StrictMode, which renders twice and runs effects twice. */
export async function mount(children: ReactNode, props: PhysicsProps = {}, options = {}) {
  const worlds: World[] = [];
  const Probe = () => void worlds.push(useWorld());
  const wrap = (children: ReactNode, props: PhysicsProps) => (
    <StrictMode>
      <Physics {...props}>
        <Probe />
        {children}
      </Physics>
    </StrictMode>
  );
  const root = await renderer.create(wrap(children, props), options);
  onTestFinished(() => root.unmount());
  return {
    root,
    get world() {
      return worlds.at(-1)!;
    },
    get scene() {
      return root.scene.instance;
    },
    update: (children: ReactNode, next = props) => root.update(wrap(children, next)),
    async frames(count: number, delta = 1 / 60) {
      // The test renderer would give all of the frames to one subscriber before the next.
      await act(async () => {
        for (let frame = 0; frame < count; frame++) await root.advanceFrames(1, delta);
      });
    },
  };
}
