import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { PhysicsError } from 'clatter';
import { boot, massOf } from 'clatter/rows';
import { describe, expect, test } from 'vitest';
import { CUBE, fixture, near, open, run } from './support.js';

const TEXT = fixture('crate.json');
const VERSION_1 = fixture('version-1.json');
const withWorld = (box3d, rest = {}) => ({ world: { box3d }, ...rest });
const withShape = (shape) => withWorld({ kinds: { crate: { shapes: [shape] } } });
const withActor = (actor) => withWorld({ kinds: { crate: { shapes: [CUBE] } } }, { actors: [{ is: 'box3d' }, actor] });

test('a scene that names a mod it never needs drops its crate onto the floor', () => {
  const w = open(TEXT);
  expect(w.rows).toEqual([{ id: 1, kind: 'box3d', data: {} }]);
  const crate = w.spawn('crate');
  run(w, 240);
  expect(crate.data).toMatchObject({ pos: near([0, 0.5, 0], 0.005), awake: false, touching: [-1] });
});

describe('version 1', () => {
  test('keeps its meaning', () => {
    const w = run(open(VERSION_1), 120);
    const masses = ['box', 'sphere', 'capsule', 'hull', 'cylinder', 'cone', 'compound', 'link'].map(
      (kind) => massOf(w, w.all(kind)[0]).mass,
    );
    expect(masses).toEqual(near([500, 523.599, 261.799, 166.667, 500, 166.667, 333.333, 2], 0.01));
    expect(w.rows.filter((row) => row.data.measured)).toHaveLength(9);
    expect(w.rows.map((row) => row.id).slice(8, 12)).toEqual([9, 10, 20, 21]);
    expect(w.spawn('box').id).toBe(50);
  });

  test('is what is written', () => {
    expect(open(TEXT).toJSON()).toEqual({
      ...JSON.parse(TEXT),
      version: 1,
      actors: [{ is: 'box3d', id: 1 }],
      nextId: 2,
    });
  });

  test('a later one is refused before its new keys are', () => {
    expect(() => boot({ version: 2, portals: [] })).toThrow(/version is 2.*up to version 1\. Update clatter/);
  });
});

describe('a file as people save or type it', () => {
  const clean = JSON.stringify(boot(TEXT));
  const utf16 = Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

  test.each([
    ['a byte-order mark and CRLF', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
    ['bytes', Buffer.from(`\uFEFF${TEXT}`)],
    ['UTF-16', utf16],
    ['big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['comments', `// A crate\n${TEXT.replace('"prefabs"', '/* rows */ "prefabs"')}`],
    ['trailing commas', TEXT.replace('"awake": true', '"awake": true,')],
    ['single quotes and bare keys', TEXT.replace(/"(\w+)":/g, '$1:').replaceAll('"', "'")],
    ['numbers spelt loosely', TEXT.replaceAll('0.5', '.5').replace(': 33', ': 0x21')],
    ['a Markdown fence', `\`\`\`json\n${TEXT}\`\`\`\n`],
    ['no outer braces', TEXT.trim().slice(1, -1)],
    ['non-breaking spaces', TEXT.replaceAll('  ', '\u00a0\u00a0')],
  ])('loads with %s', (_, source) => {
    expect(JSON.stringify(open(source))).toBe(clean);
  });

  test.each([
    ['nothing', ' \n', /is empty/],
    ['a missing comma', '{\n"world": {}\n"prefabs": {}\n}', /line 3, column 1.*missing comma/],
    ['curly quotes', '{ “world”: {} }', /line 1, column 3.*straight quotes/],
    ['its end cut off', TEXT.slice(0, -4), /is complete/],
    ['UTF-16 read as UTF-8', utf16.toString(), /UTF-16/],
    ['Windows-1252', Buffer.from('{"prefabs":{"é":{}}}', 'latin1'), /Save it as UTF-8/],
    ['its name', 'scenes/level.json', /contents, not its name/],
    ['a repeated key', '{"prefabs": {"a": {},\n"a": {}}}', /prefabs\.a is given twice, again on line 2/],
    ['a list', '[]', /scene must be an object/],
    ['deep nesting', `{"prefabs":{"a":{"b":${'['.repeat(70)}${']'.repeat(70)}}}}`, /beyond 64 levels/],
    ['bottomless nesting', '['.repeat(100_000) + ']'.repeat(100_000), /beyond 64 levels/],
  ])('with %s is refused, by its cause', (_, source, message) => {
    expect(() => boot(source)).toThrow(message);
  });
});

const SEEN_BY_THE_SCHEMA = [
  [{ prefab: {} }, 'scene.prefab is not a known key. Did you mean "prefabs"?'],
  [{ version: '1' }, 'scene.version must be the number 1, but is "1".'],
  [withWorld({ substepCount: 4 }), 'world.box3d.substepCount is not a known key. Did you mean "subStepCount"?'],
  [withWorld({ gravity: [0, -10] }), 'world.box3d.gravity must be [x, y, z], but is an array of 2.'],
  [withWorld({ gravity: [0, '-10', 0] }), 'world.box3d.gravity[1] must be a number'],
  [withWorld({ subStepCount: 257 }), 'subStepCount must be a whole number from 1 to 256, but is 257.'],
  [withWorld({ kinds: [] }), 'world.box3d.kinds must be an object'],
  [withWorld({ kinds: { 'a b': { type: 'Dynamic' } } }), 'kinds["a b"].type must be one of'],
  [withWorld({ joints: { j: { type: 'hinge' } } }), 'joints.j.type must be one of distance, revolute'],
  [withWorld({ joints: { j: { type: 'revolute', lowerAngel: 1 } } }), 'Did you mean "lowerAngle"?'],
  [withShape({ sphere: { raduis: 1 } }), 'shapes[0].sphere.raduis is not a known key. Did you mean "radius"?'],
  [withShape({ sphere: {} }), 'kinds.crate.shapes[0].sphere.radius is missing.'],
  [withShape({ density: 1 }), 'but has none.'],
  [withShape({ ...CUBE, rock: { radius: 1 } }), 'but has box and rock.'],
  [withShape({ ...CUBE, baseMaterial: [] }), 'baseMaterial must be an object'],
  [withShape({ ...CUBE, filter: { maskBits: 2 ** 32 } }), 'filter.maskBits must be a whole number that uses only'],
  [withActor({ pos: [0, 0, 0] }), 'actors[1].is is missing.'],
];

test.each([
  ...SEEN_BY_THE_SCHEMA,
  [{ world: { box3D: {} } }, 'world.box3D is not read.'],
  [withShape({ sphere: { radius: 1 }, pos: [1, 0, 0] }), 'shapes[0] has pos, rot or scale'],
  [withShape({ hull: { points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0] } }), 'kinds.crate.shapes[0]: ConvexCollider'],
  [withShape({ mesh: { asset: 'cave' } }), 'shapes[0].mesh.asset is "cave", which options.assets lacks.'],
  [withShape({ mesh: { positions: [0, 0, 0], indices: [0, 1, 2] } }), 'mesh.indices must be three'],
  [withShape({ heightField: { heights: [0], countX: 2, countZ: 2 } }), 'countX × countZ = 4 numbers, but has 1.'],
  [withWorld({ joints: { j: { type: 'revolute', enableLimit: true, lowerAngle: 1 } } }), 'lowerAngle above its upper'],
  [withWorld({ kinds: { j: {} }, joints: { j: { type: 'weld' } } }), 'in both kinds and joints'],
  [withWorld({}, { prefabs: { box3d: { static: [] } } }), 'prefabs.box3d.static cannot be on the world row'],
  [withActor({ is: 'crat' }), 'actors[1].is is "crat", which has no prefab, entry or rules. Did you mean "crate"?'],
  [withActor({ is: 'crate', rot: [0, 0, 0, 0] }), 'actors[1].rot must be a rotation'],
  [withActor({ is: 'crate', pos: { x: 0, y: 1, z: 0 } }), 'actors[1].pos must be [x, y, z]'],
  [withActor({ is: 'crate', seen: new Set() }), 'actors[1].seen is an object (Set), which JSON cannot hold.'],
  [withActor({ is: 'crate', gravityscale: 0 }), 'actors[1].gravityscale is not read. Did you mean "gravityScale"?'],
  [withActor({ is: 'box3d' }), 'only one world row'],
  [{ ...withActor({}), actors: [{ is: 'crate' }] }, 'has no world row'],
  [
    {
      actors: [
        { is: 'box3d', id: 2 },
        { is: 'box3d', id: 2 },
      ],
    },
    'actors[1].id is 2, as that of actor 0 is.',
  ],
  [{ actors: [{ is: 'box3d', id: 2 }], nextId: 2 }, 'nextId is 2, but must be above'],
])('mistake %# is refused at its path', (scene, message) => {
  expect(() => boot(scene)).toThrow(message);
});

test('a value out of range is a RangeError, and any other mistake a PhysicsError', () => {
  expect(() => boot(withShape({ sphere: { radius: -1 } }))).toThrow(RangeError);
  expect(() => boot(withShape({ sphere: { radius: '1' } }))).toThrow(PhysicsError);
});

test.each(['__proto__', 'constructor', 'toString'])('%s is a name like any other', (name) => {
  const text = (shape) => `{
    "world": { "box3d": { "kinds": { "${name}": { "shapes": [${shape}] } } } },
    "prefabs": { "${name}": { "${name}": { "polluted": true } } },
    "actors": [{ "is": "box3d" }, { "is": "${name}" }]
  }`;
  const w = run(open(text('{ "box": [1, 1, 1] }')), 30);
  w.restore(w.save());
  const { data } = open(JSON.stringify(w)).get(2);
  expect(data.pos[1]).toBeLessThan(-1);
  expect(Object.getOwnPropertyDescriptor(data, name).value).toEqual({ polluted: true });
  expect([data.polluted, {}.polluted]).toEqual([undefined, undefined]);
  expect(() => boot(text('{ "box": 1 }'))).toThrow(`kinds.${name}.shapes[0].box`);
  expect(() => open(TEXT).spawn(name)).toThrow('has no prefab');
});

describe('the JSON Schema in the package', () => {
  const schema = JSON.parse(readFileSync(new URL('../../dist/rows/scene.schema.json', import.meta.url), 'utf8'));
  const accepts = new Ajv({ strictRequired: false, strictTypes: false }).compile(schema);

  test('accepts the fixtures, and what toJSON writes', () => {
    const written = JSON.stringify(run(open(VERSION_1), 40));
    for (const text of [TEXT, VERSION_1, written]) expect(accepts(JSON.parse(text)) || accepts.errors).toBe(true);
  });

  test.each(SEEN_BY_THE_SCHEMA)('refuses mistake %#', (scene) => {
    expect(accepts(scene)).toBe(false);
  });
});
