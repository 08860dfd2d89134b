import build from '../../bench/engines/clatter.js';
import type { AccuracyScene } from '../../bench/scenes/scene.js';
import { SOLVER } from '../api/support.js';

/** Plays a scene under this run's solver, and returns its error. */
export const errorOf = (scene: AccuracyScene) => scene.measure(build(scene, SOLVER));
