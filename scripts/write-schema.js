// Writes the JSON Schema of scene files into dist/, from the description that `boot` checks them with.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toJsonSchema } from '@valibot/to-json-schema';
import { root } from './lib/system.js';

const folder = join(root, 'dist/rows');
const modules = ['values', 'shape', 'body', 'joint', 'scene'].map((name) => join(folder, `format/${name}.js`));
const format = Object.assign({}, ...(await Promise.all(modules.map((path) => import(pathToFileURL(path).href)))));

// Nothing else imports some of these.
const { SCENE, BODY, STATIC_BODY, SHAPE, JOINT, DATA, FRAME, VECTOR, POINT, ROTATION, BITS } = format;

const schema = toJsonSchema(SCENE, {
  // Each pipe ends in the schema that describes its JSON. What comes before admits typed arrays and the like.
  typeMode: 'output',
  // JSON Schema cannot say these, and `boot` still checks them.
  ignoreActions: ['check', 'transform'],
  definitions: {
    body: BODY,
    staticBody: STATIC_BODY,
    shape: SHAPE,
    joint: JOINT,
    data: DATA,
    frame: FRAME,
    vector: VECTOR,
    point: POINT,
    rotation: ROTATION,
    bits: BITS,
  },
  // JSON has no infinity, and an endless bound is no bound.
  overrideAction({ valibotAction, jsonSchema }) {
    const { requirement } = /** @type {{ requirement?: unknown }} */ (valibotAction);
    return requirement === Infinity || requirement === -Infinity ? jsonSchema : undefined;
  },
  overrideSchema({ valibotSchema, referenceMap }) {
    if (valibotSchema.type !== 'map' || !('value' in valibotSchema)) return undefined;
    const entry = referenceMap.get(/** @type {import('valibot').GenericSchema} */ (valibotSchema.value));
    return { type: 'object', additionalProperties: { $ref: `#/$defs/${entry}` } };
  },
});

const text = JSON.stringify({ title: 'A scene for clatter/rows', ...schema }, null, 2);
writeFileSync(join(folder, 'scene.schema.json'), `${text}\n`);
