// clatter with its second solver, and otherwise at its default settings.
import type { Engine } from '../scenes/scene.js';
import build from './clatter.js';

export default ((scene) => build(scene, 'xpbd')) satisfies Engine;
