import { useThree } from '@react-three/fiber';
import { createElement, useEffect, useLayoutEffect, useMemo, useRef, type ReactElement, type ReactNode } from 'react';
import { PhysicsHelper, type PhysicsHelperOptions, type World, type WorldOptions } from '../../index.js';
import { AutomaticContext } from '../bodies/automatic.js';
import type { AutomaticColliders } from '../bodies/fit.js';
import { warnOfUnknown } from '../props/split.js';
import { Assigner, isSame, type WithArrays } from '../props/values.js';
import { useFrameLoop, type LoopProps } from './loop.js';
import { PhysicsRoot, RootContext, useRoot } from './root.js';

/** What {@link Physics} takes. A world's options are among them. */
export interface PhysicsProps extends WithArrays<Omit<WorldOptions, 'timestep'>>, LoopProps {
  /** The length of a step, in seconds. A change to it or to `solver` moves everything to a new world. @default 1 / 60 */
  timeStep?: number;
  /** What bodies fit to their meshes, unless they say otherwise. @default 'cuboid' */
  colliders?: AutomaticColliders;
  /** Draws the colliders, with a `PhysicsHelper` that has any options given here. @default false */
  debug?: boolean | PhysicsHelperOptions;
  /** All that is in the world. */
  children?: ReactNode;
}

const SETTINGS = /* @__PURE__ */ new Set([
  ...['gravity', 'substeps', 'maxSubsteps', 'restitutionThreshold', 'maxStepsPerFrame'],
  ...['sleepSpeed', 'sleepSpin', 'timeToSleep'],
]);
const OTHER_NAMES = ['timeStep', 'solver', 'colliders', 'debug', 'paused', 'interpolate', 'updatePriority', 'children'];

function DebugView({ options }: { options: PhysicsHelperOptions }): null {
  const { world } = useRoot('Physics');
  const [scene, invalidate] = [useThree((state) => state.scene), useThree((state) => state.invalidate)];
  const kept = useRef(options);
  if (!isSame(kept.current, options)) kept.current = options;
  useLayoutEffect(() => {
    const helper = new PhysicsHelper(world, kept.current);
    scene.add(helper);
    invalidate();
    return () => {
      helper.removeFromParent().dispose();
      invalidate();
    };
  }, [world, scene, invalidate, kept.current]);
  return null;
}

/**
 * Makes a world for its descendants, and steps it before each frame. It does not suspend.
 *
 * @example
 * <Canvas><Physics><RigidBody><mesh><boxGeometry /></mesh></RigidBody></Physics></Canvas>
 */
export function Physics(props: PhysicsProps): ReactElement {
  const { timeStep, solver, colliders = 'cuboid', debug, children } = props;
  for (const name in props) {
    if (!SETTINGS.has(name) && !OTHER_NAMES.includes(name))
      warnOfUnknown('Physics', name, [...SETTINGS, ...OTHER_NAMES]);
  }
  const [root, settings] = useMemo(() => {
    const root = new PhysicsRoot({ timestep: timeStep, solver });
    const settings = new Assigner(root.world, SETTINGS);
    // The children's effects run before this component's, and may read the settings.
    settings.assign(props);
    return [root, settings] as const;
  }, [timeStep, solver]);
  useLayoutEffect(() => {
    if (settings.assign(props).length > 0) root.changed();
  });
  // Suspense cleans up layout effects too, but leaves this one, so that a hidden world keeps what a program added to it.
  useEffect(() => () => root.world.dispose(), [root]);
  useFrameLoop(root, props);
  return createElement(
    RootContext.Provider,
    { value: root },
    createElement(AutomaticContext.Provider, { value: colliders }, children),
    debug && createElement(DebugView, { options: debug === true ? {} : debug }),
  );
}

/** The world of the nearest {@link Physics}. @throws PhysicsError if there is none. */
export function useWorld(): World {
  return useRoot('useWorld').world;
}

function useStepHook(hook: 'beforeStep' | 'afterStep', callback: (world: World) => void, caller: string): void {
  const { world } = useRoot(caller);
  const latest = useRef(callback);
  useLayoutEffect(() => void (latest.current = callback));
  useLayoutEffect(() => {
    const plugin = world.use({ name: caller, [hook]: () => latest.current(world) });
    return () => world.removePlugin(plugin);
  }, [world, hook, caller]);
}

/** Calls a function before every step, of which a frame may have several or none. Apply lasting forces here. */
export function useBeforePhysicsStep(callback: (world: World) => void): void {
  useStepHook('beforeStep', callback, 'useBeforePhysicsStep');
}

/** Calls a function after every step and its events. */
export function useAfterPhysicsStep(callback: (world: World) => void): void {
  useStepHook('afterStep', callback, 'useAfterPhysicsStep');
}
