// What must hold of a world, whatever was done to it.
import { World, type Body, type HeightfieldCollider } from 'clatter';
import { Quaternion, Vector3 } from 'three';
import { particlesOf, portraitOfSoft, softsOf } from './soft-checks.js';

function motionOf({ position: p, quaternion: q, velocity: v, angularVelocity: w }: Body) {
  return [p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z];
}

/** What a refused call must leave alone. Asking wasm has it take up pending edits, so not every walk does. */
export function portrait(worlds: World[], asksWasm: boolean): unknown[] {
  const parts = [];
  for (const world of worlds) {
    parts.push(world.stepCount, ...world.gravity, world.substeps, ...world.plugins, ...world.joints);
    for (const body of world.bodies) {
      parts.push(body, body.type, body.mass, ...body.colliders, ...body.behaviors, ...motionOf(body));
      if (asksWasm) parts.push(body.isSleeping);
    }
  }
  return parts.concat(...softsOf(worlds).map(portraitOfSoft));
}

export function findFlaw(world: World, asksWasm: boolean): string | undefined {
  const { bodies, joints } = world;
  if (!bodies.every((body) => motionOf(body).every(Number.isFinite))) return 'a body is not finite';
  if (!softsOf([world]).every((soft) => particlesOf(soft).every(Number.isFinite))) return 'a particle is not finite';
  if ([...bodies, ...joints].some((each) => each.world !== world)) return 'the world lists a stranger';
  if (joints.some(({ bodyA, bodyB = bodyA }) => bodyA.world !== world || bodyB.world !== world)) {
    return 'a joint has lost its body';
  }
  if (!asksWasm) return undefined;
  const { stats } = world;
  const colliders = bodies.reduce((sum, body) => sum + body.colliders.length, 0);
  const agrees = stats.bodies === bodies.length && stats.joints === joints.length && stats.colliders === colliders;
  return agrees ? undefined : 'wasm and JavaScript count differently';
}

/** A world must load from its own bytes, with its cache, and then give the same ones. */
export function findStorageFlaw(world: World): string | undefined {
  let bytes: Uint8Array;
  try {
    bytes = world.toBytes();
  } catch (error) {
    return /userData/.test(error.message) ? undefined : `toBytes threw ${error}`;
  }
  if (bytes.length === world.toBytes({ exact: false }).length) return 'its bytes have no cache';
  try {
    const loaded = World.fromBytes(bytes);
    const isSame = Buffer.compare(loaded.toBytes(), bytes) === 0;
    loaded.dispose();
    return isSame ? undefined : 'it loads as another world';
  } catch (error) {
    return `its bytes are refused: ${error.cause ?? error}`;
  }
}

/** Looks through numbers, vectors, arrays and plain objects. */
export function holdsNaN(value: unknown): boolean {
  if (value instanceof Vector3 || value instanceof Quaternion) return [...value].some(Number.isNaN);
  if (Array.isArray(value) || value?.constructor === Object) return Object.values(value).some(holdsNaN);
  return Number.isNaN(value);
}

/** Whether a heightfield has no surface at a sample. That is the one place where NaN is the right answer. */
export function isHole(field: HeightfieldCollider, [row, column]: number[]) {
  const { cellSize, width, depth } = field;
  return field.surfaceHeight(column * cellSize - width / 2, row * cellSize - depth / 2) === undefined;
}

/** Counts what has begun and not ended. */
export function countOpenEvents(world: World) {
  const open = { contacts: 0, visits: 0 };
  world.on('contactBegin', () => open.contacts++);
  world.on('contactEnd', () => open.contacts--);
  world.on('sensorEnter', () => open.visits++);
  world.on('sensorExit', () => open.visits--);
  return open;
}
