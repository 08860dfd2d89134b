// Steps a world in fiber's frames, and asks for frames where they are drawn on demand.
import { useFrame, useThree } from '@react-three/fiber';
import { useEffect, useLayoutEffect, useRef } from 'react';
import type { PhysicsRoot } from './root.js';

/** How a world is stepped. */
export interface LoopProps {
  /** While true, no time passes. Props still apply. @default false */
  paused?: boolean;
  /** Whether objects are drawn between the last two steps, and not at the last. @default true */
  interpolate?: boolean;
  /** That of its `useFrame`. By default it runs before the others, which then see this frame's poses. @default -1 */
  updatePriority?: number;
}

export function useFrameLoop(root: PhysicsRoot, props: LoopProps): void {
  const { paused = false, interpolate = true, updatePriority = -1 } = props;
  const invalidate = useThree((state) => state.invalidate);
  const isOnDemand = useThree((state) => state.frameloop === 'demand');
  const wasResting = useRef(true);

  useFrame((_, delta) => {
    const { world } = root;
    // No more frames may follow one that ends a rest, so it must miss nothing. It is also told of all the time that the rest took.
    const endsRest = isOnDemand && wasResting.current;
    root.members.poll(endsRest);
    try {
      if (!paused) world.step(endsRest ? Math.min(delta, world.timestep) : delta);
    } finally {
      world.syncObjects(interpolate ? world.interpolationAlpha : 1);
    }
    // What follows a parent that has just been drawn is then drawn with it.
    root.members.pollUnsteady();
    if (isOnDemand && !endsRest && !root.isBusy) root.members.poll(true);
    wasResting.current = !isOnDemand || paused || !root.isBusy;
    if (!wasResting.current) invalidate();
  }, updatePriority);

  useLayoutEffect(() => {
    root.invalidate = isOnDemand ? invalidate : undefined;
    root.wake();
    return () => (root.invalidate = undefined);
  }, [root, isOnDemand, invalidate, paused]);

  // A program can wake a body through any of its methods, so a resting world is watched. That draws nothing.
  useEffect(() => {
    if (!isOnDemand || paused) return undefined;
    let request = requestAnimationFrame(function watch() {
      request = requestAnimationFrame(watch);
      if (root.isBusy) invalidate();
    });
    return () => cancelAnimationFrame(request);
  }, [root, isOnDemand, invalidate, paused]);
}
