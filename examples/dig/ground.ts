import { Body, HeightfieldCollider } from 'clatter';
import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import { GroundMesh, type Patch } from './ground-mesh.js';
import { CEILING, CELL, coordinateOf, FLOOR, landAt, REACH, SAMPLES } from './land.js';

const { clamp, smoothstep } = THREE.MathUtils;

/** The radius of what one stroke moves, in metres. */
export const BRUSH = 2.2;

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
    this.shift({ x: 4.6, z: 4.4 }, -1.7);
    this.shift({ x: 3.2, z: 5.2 }, -1.1);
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
        const [across, along] = [coordinateOf(column), coordinateOf(row)];
        const nearness = 1 - smoothstep(Math.hypot(across - x, along - z), 0.2 * BRUSH, BRUSH);
        const inland = smoothstep(REACH - Math.max(Math.abs(across), Math.abs(along)), 0, 1.5);
        const old = this.collider.heightAt(row, column);
        const height = (Number.isNaN(old) ? FLOOR : old) + rise * nearness * inland;
        line.push(height > FLOOR ? Math.min(height, CEILING) : null);
      }
      heights.push(line);
    }
    this.collider.setHeights(patch.rows[0], patch.columns[0], heights);
    this.mesh.update(patch);
  }
}
