// What a body of many parts costs to step and to edit, and what ground costs to dig.
import { Body, BoxCollider, HeightfieldCollider, PlaneCollider, World } from 'clatter';
import { Vector3 } from 'three';
import { report } from '../isolate.js';
import { times } from '../scenes/math.js';

export interface EditingResult {
  /** Milliseconds for a step of one body of so many parts as it slides on a floor, and of as many bodies. */
  compound: number;
  separate: number;
  /** Microseconds to remove one of those parts and add it again, with a query after each. */
  partEdit: number;
  /** Microseconds to rewrite 16 × 16 samples of a field that has about 100 samples for each part. */
  dig: number;
}

const count = Number(process.argv[2]);
const side = Math.round(Math.sqrt(count));
const [size, above, down] = [new Vector3(0.2, 0.2, 0.2), new Vector3(0.1, 9, 0.1), new Vector3(0, -1, 0)];
const placeOf = (n: number, pitch: number) => new Vector3((n % side) * pitch, 0.1, Math.floor(n / side) * pitch);

/** The mean milliseconds of `work`, once it has run as often again. */
function time(repeats: number, work: (repeat: number) => void): number {
  times(repeats, work);
  const start = performance.now();
  times(repeats, work);
  return (performance.now() - start) / repeats;
}

function sliding(parts: BoxCollider[][]): World {
  const world = new World();
  world.addBody(new Body({ type: 'static', colliders: [new PlaneCollider({ friction: 0 })] }));
  for (const colliders of parts) world.addBody(new Body({ colliders, velocity: new Vector3(1, 0, 0) }));
  return world;
}

const parts = times(count, (n) => new BoxCollider({ size, offset: placeOf(n, 0.2) }));
const whole = sliding([parts]);
const apart = sliding(times(count, (n) => [new BoxCollider({ size, offset: placeOf(n, 0.4) })]));
const [compound, separate] = [whole, apart].map((world) => time(Math.ceil(1e6 / count), () => world.fixedStep()));

const slab = whole.bodies[1];
const partEdit = time(20_000, (repeat) => {
  const part = parts[(repeat * 7919) % count];
  slab.removeCollider(part);
  whole.castRay(above, down);
  slab.addCollider(part);
  whole.castRay(above, down);
});

const ground = new HeightfieldCollider({ heights: times(10 * side, () => new Float32Array(10 * side)), cellSize: 1 });
new World().addBody(new Body({ type: 'static', colliders: [ground] }));
const rectangles = times(2, (height) => times(16, () => new Float32Array(16).fill(-height)));
const dig = time(5000, (repeat) => ground.setHeights(40, 40, rectangles[repeat % 2]));

report<EditingResult>({ compound, separate, partEdit: 1000 * partEdit, dig: 1000 * dig });
