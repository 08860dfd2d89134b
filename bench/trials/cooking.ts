// From a BufferGeometry of about so many triangles to the first ray that hits it.
import { Body, MeshCollider, World } from 'clatter';
import { Vector3 } from 'three';
import { heap } from '../../dist/wasm/runtime.js';
import { geometryOf } from '../engines/three.js';
import { report } from '../isolate.js';
import { grid, hills } from '../scenes/parts.js';

export interface CookingResult {
  triangles: number;
  milliseconds: number;
  /** How much the wasm memory grew. It never shrinks, so this is the peak. */
  bytes: number;
}

const cells = Math.round(Math.sqrt(Number(process.argv[2]) / 2));
const geometry = geometryOf(grid(cells, 128 / cells, hills));
const world = new World();

const bytesBefore = heap().byteLength;
const start = performance.now();
const collider = new MeshCollider({ geometry });
world.addBody(new Body({ type: 'static', colliders: [collider] }));
const hit = world.castRay(new Vector3(3, 100, 4), new Vector3(0, -1, 0));
const milliseconds = performance.now() - start;
const bytes = heap().byteLength - bytesBefore;

if (!hit || Math.abs(hit.point.y - hills(3, 4)) > 0.05) throw new Error('the ray missed the surface');
report<CookingResult>({ triangles: collider.triangleCount, milliseconds, bytes });
