// Writes the glTF file of the level example: `node scripts/export-level.js`.
import { NodeIO } from '@gltf-transform/core';
import { dedup, weld } from '@gltf-transform/functions';
import { join } from 'node:path';
import { addCourse } from './level/course.js';
import { model } from './level/model.js';
import { root } from './lib/system.js';

addCourse();
await model.transform(weld(), dedup());
await new NodeIO().write(join(root, 'examples/level/level.glb'), model);
