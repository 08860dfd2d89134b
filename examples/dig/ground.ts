import { Body, HeightfieldCollider } from 'clatter';
import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import { GroundMesh, type Patch } from './ground-mesh.js';
import { CEILING, CELL, coordinateOf, FLOOR, landAt, REACH, SAMPLES } from './land.js';

const { clamp, lerp, smoothstep } = THREE.MathUtils;

/** The radius of what one stroke moves, in metres. */
export const BRUSH = 2.7;
/** Where the middle of a pit would end if the ground did not open first. The lower it is, the wider the hole. */
const DEEPEST = FLOOR - 3;

/** The first and last samples that the brush reaches along one axis. The border stays, to meet the sides that are drawn. */
function spanAround(coordinate: number): [number, number] {
  const sampleAt = (at: number) => clamp(Math.round((at + REACH) / CELL), 1, SAMPLES - 2);
  return [sampleAt(coordinate - BRUSH), sampleAt(coordinate + BRUSH)];
}

/** A heightfield that can be dug and raised. Where it is dug down to `FLOOR`, it opens. */
export class Ground {
  readonly body: Body;
  private readonly collider: HeightfieldCollider;
  private readonly mesh: GroundMesh;

  constructor(stage: Stage) {
    const coordinates = Array.from({ length: SAMPLES }, (_, n) => coordinateOf(n));
    const heights = coordinates.map((z) => coordinates.map((x) => landAt(x, z)));
    this.collider = new HeightfieldCollider({ heights, cellSize: CELL, friction: 0.8 });
    this.body = stage.world.addBody(new Body({ type: 'static', colliders: [this.collider] }));
    this.mesh = new GroundMesh(stage, this.collider);
    // A pit and its spoil show what can be done.
    this.shift({ x: 4.4, z: 4.6 }, -1.9);
    this.shift({ x: -5.6, z: 5 }, 1.3);
  }

  /** The height at a point, or undefined over a hole or beyond the edge. */
  heightAt(x: number, z: number): number | undefined {
    return this.collider.surfaceHeight(x, z);
  }

  /** Raises the ground at a point by some metres, which may be negative, and its surroundings by less. */
  shift({ x, z }: { x: number; z: number }, rise: number): void {
    if (Math.max(Math.abs(x), Math.abs(z)) > REACH + BRUSH) return;
    const patch: Patch = { rows: spanAround(z), columns: spanAround(x) };
    const heights: (number | null)[][] = [];
    for (let row = patch.rows[0]; row <= patch.rows[1]; row++) {
      const line: (number | null)[] = [];
      for (let column = patch.columns[0]; column <= patch.columns[1]; column++) {
        const distance = Math.hypot(coordinateOf(column) - x, coordinateOf(row) - z);
        line.push(this.shifted(row, column, rise, 1 - smoothstep(distance, 0.2 * BRUSH, BRUSH)));
      }
      heights.push(line);
    }
    this.collider.setHeights(patch.rows[0], patch.columns[0], heights);
    this.mesh.update(patch);
  }

  /** A sample's new height, or null for a hole. `nearness` is 1 in the middle of the brush, and 0 at its rim. */
  private shifted(row: number, column: number, rise: number, nearness: number): number | null {
    const [x, z] = [coordinateOf(column), coordinateOf(row)];
    const share = nearness * smoothstep(REACH - Math.max(Math.abs(x), Math.abs(z)), 0, BRUSH);
    const stored = this.collider.heightAt(row, column);
    const old = Number.isNaN(stored) ? FLOOR : stored;
    // The limit follows the brush's slope, or a long stroke would leave sheer, jagged walls.
    const limit = lerp(landAt(x, z), rise > 0 ? CEILING : DEEPEST, share);
    const height = clamp(old + rise * share, Math.min(old, limit), Math.max(old, limit));
    return height > FLOOR ? height : null;
  }
}
