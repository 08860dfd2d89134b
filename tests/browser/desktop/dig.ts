import { Document, Logger, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import { meshopt } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer';
import { BoxGeometry } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { expectPicture, pixelOf, play, runFrame } from '../gallery.js';
import { openExample } from '../session.js';

// The tests follow each other on one page, as a visitor would.
let page;
beforeAll(async () => (page = await openExample('dig')) && (() => page.close()));

const cube = new BoxGeometry().toNonIndexed().attributes.position.array;

/** Three cubes with gaps between them, far from the origin, with a loose edge, as Windows would write them. */
function cubesObj() {
  const lines = ['mtllib missing.mtl'];
  for (const x of [0, 2, 4]) {
    lines.push(`o cube${x}`, `usemtl paint${x}`);
    for (let n = 0; n < cube.length; n += 3) {
      lines.push(`v ${1e8 + x + cube[n]} ${cube[n + 1]} ${cube[n + 2]}`);
      if (n % 9 === 6) lines.push('f -3 -2 -1');
    }
    lines.push('l 1 2');
  }
  return Buffer.from(`\ufeff${lines.join('\r\n')}`);
}

/** Two tiny cubes, one of them mirrored, quantised and compressed. */
async function cubesGlb() {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.ERROR));
  const positions = document.createAccessor().setType('VEC3').setArray(cube.slice()).setBuffer(document.createBuffer());
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  const scene = document.createScene();
  for (const x of [-0.001, 0.001]) {
    scene.addChild(document.createNode().setMesh(mesh).setTranslation([x, 5, 0]).setScale([x, 0.001, 0.001]));
  }
  await document.transform(meshopt({ encoder: MeshoptEncoder }));
  return new NodeIO()
    .registerExtensions([EXTMeshoptCompression, KHRMeshQuantization])
    .registerDependencies({ 'meshopt.encoder': MeshoptEncoder })
    .writeBinary(document);
}

/** One triangle, whose texture is outside the file, as its data is too if that has an address. */
function triangleGlb(uri = `data:;base64,${Buffer.from(cube.slice(0, 9).buffer).toString('base64')}`) {
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'outside.png' }],
    accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri, byteLength: 36 }],
  });
  const header = new Uint32Array([0x46546c67, 2, 20 + text.length, text.length, 0x4e4f534a]);
  return Buffer.concat([Buffer.from(header.buffer), Buffer.from(text)]);
}

async function settledReport() {
  await page.locator('#report', { hasNotText: 'finding hulls' }).waitFor();
  return page.textContent('#report');
}

async function drop(name, bytes) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...bytes]],
  );
  return settledReport();
}

const copies = () =>
  page.evaluate(() =>
    stage.world.bodies
      .filter((body) => body.isDynamic)
      .map((body) => ({ ...body.position, hulls: body.colliders.length })),
  );

/** Pours a little, and gives the numbers of hulls that the copies have. */
async function hullsPoured() {
  await play(page, 20);
  return [...new Set((await copies()).map(({ hulls }) => hulls))];
}

test('it starts with mugs, which have fewer hulls at a wider tolerance', async () => {
  expect(await settledReport()).toMatch(/^Mug: \d+ hulls, [\d.]+% error, [\d.]+ s$/);
  const [fine] = await hullsPoured();
  await page.locator('#tolerance').fill('8');
  await settledReport();
  expect((await hullsPoured())[0]).toBeLessThan(fine);
  await page.getByRole('button', { name: 'Hulls' }).click();
  await expectPicture(page, 'dig-hulls');
  await page.getByRole('button', { name: 'Hulls' }).click();
});

test('a dropped .obj replaces them, and its name is only text', async () => {
  expect(await drop('<b>cubes.OBJ', cubesObj())).toMatch(/^<b>cubes.OBJ: 3 hulls/);
  expect(await hullsPoured()).toEqual([3]);
});

test('a file never makes the page fetch what it names', async () => {
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  expect(await drop('sheet.glb', triangleGlb())).toMatch(/^sheet.glb: 1 hull,/);
  await drop('split.glb', triangleGlb('outside.bin'));
  expect(await page.textContent('#complaint')).toMatch(/in another file/);
  expect(urls.filter((url) => url.includes('outside'))).toEqual([]);
});

test('a compressed .glb can be picked, and leaves nothing of the model before it', async () => {
  const buffer = Buffer.from(await cubesGlb());
  async function pickAndCount() {
    const [picker] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('button', { name: 'Open' }).click(),
    ]);
    await picker.setFiles({ name: 'cubes.glb', mimeType: '', buffer });
    expect(await settledReport()).toMatch(/^cubes.glb: 2 hulls/);
    expect(await hullsPoured()).toEqual([2]);
    return page.evaluate(() => (drawFrame(0), { ...stage.renderer.info.memory }));
  }
  const first = await pickAndCount();
  await drop('sheet.glb', triangleGlb());
  await page.evaluate(() => drawFrame(0));
  expect(await pickAndCount()).toEqual(first);
});

test.each([
  ['<i>notes.txt', 'hello', 'Only .glb and .obj files can be read.'],
  ['cut.glb', 'glTF', 'It is damaged, or is not glTF 2.'],
  ['empty.obj', '', 'There are no triangles in it.'],
  ['short.obj', 'v 0 0 0\nv 1 0 0\nf 1 2 3', 'Some of its vertices are missing, or are not numbers.'],
  ['line.obj', 'v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3', 'None of its triangles has any area.'],
])('%s is refused, and the old model keeps running', async (name, text, reason) => {
  expect(await drop(name, Buffer.from(text))).toMatch(/^cubes.glb/);
  expect(await page.textContent('#complaint')).toBe(`Could not use ${name}. ${reason}`);
  expect(await hullsPoured()).toEqual([2]);
});

test('digging lowers the ground and what lies on it, and then opens a hole that can be filled', async () => {
  const spot = [2, 0, -1];
  const ground = () =>
    page.evaluate(([x, , z]) => {
      const drawn = stage.scene.getObjectByName('ground').geometry.attributes.position;
      const vertex = Array.from({ length: drawn.count }).findIndex(
        (_, n) => Math.hypot(drawn.getX(n) - x, drawn.getZ(n) - z) < 0.01,
      );
      return { solid: stage.world.bodies[0].colliders[0].surfaceHeight(x, z), drawn: drawn.getY(vertex) };
    }, spot);
  const lowest = async () =>
    Math.min(...(await copies()).filter(({ x, z }) => Math.hypot(x - spot[0], z - spot[2]) < 1.5).map(({ y }) => y));
  async function hold(frames) {
    await page.mouse.down();
    for (let frame = 0; frame < frames; frame++) await runFrame(page, 100);
    await page.mouse.up();
  }

  await play(page, 1000);
  const before = { ...(await ground()), lowest: await lowest(), count: (await copies()).length };
  const { x, y } = await pixelOf(page, [spot[0], before.solid, spot[2]]);
  await page.mouse.move(x, y);
  await hold(6);
  await play(page, 120);
  const after = await ground();
  expect(after.solid).toBeLessThan(before.solid - 1);
  expect(after.drawn).toBeCloseTo(after.solid, 3);
  expect(await lowest()).toBeLessThan(before.lowest - 0.5);

  await hold(30);
  expect((await ground()).solid).toBeUndefined();
  await play(page, 600);
  await expectPicture(page, 'dig');
  expect(await copies()).toHaveLength(before.count);
  expect((await copies()).filter(({ y }) => y < -100)).toEqual([]);

  await page.getByRole('button', { name: 'Raise' }).click();
  const hole = await pixelOf(page, [spot[0], 0, spot[2] + 2]);
  await page.mouse.move(hole.x, hole.y);
  await hold(5);
  expect((await ground()).solid).toBeDefined();
});
