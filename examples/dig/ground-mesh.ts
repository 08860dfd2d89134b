import type { HeightfieldCollider } from 'clatter';
import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import { CELL, colorAt, coordinateOf, FLOOR, landAt, REACH, SAMPLES } from './land.js';

const { clamp, lerp } = THREE.MathUtils;

/** A rectangle of samples, by its first and last row and column. */
export interface Patch {
  rows: [number, number];
  columns: [number, number];
}

const LAST = SAMPLES - 1;
const color = new THREE.Color();
const normal = new THREE.Vector3();

/** One of the four cut faces, which show the strata. */
function createSide(quarterTurns: number): THREE.BufferGeometry {
  const geometry = new THREE.PlaneGeometry(2 * REACH, 1, LAST, 32)
    .translate(0, 0.5, REACH)
    .rotateY((quarterTurns * Math.PI) / 2);
  const { position } = geometry.attributes;
  const colors = new Float32Array(3 * position.count);
  for (let n = 0; n < position.count; n++) {
    const [x, z] = [position.getX(n), position.getZ(n)];
    position.setY(n, lerp(FLOOR, landAt(x, z), position.getY(n)));
    colorAt(x, position.getY(n), z, color).toArray(colors, 3 * n);
  }
  return geometry.setAttribute('color', new THREE.BufferAttribute(colors, 3));
}

/** Draws the heightfield. After an edit, only the part that changed is worked out and uploaded again. */
export class GroundMesh {
  private readonly positions: THREE.BufferAttribute;
  private readonly normals = new THREE.BufferAttribute(new Float32Array(3 * SAMPLES ** 2), 3);
  private readonly colors = this.normals.clone();
  private readonly index: THREE.BufferAttribute;

  constructor(
    stage: Stage,
    private readonly field: HeightfieldCollider,
  ) {
    // It has a vertex for each sample and two triangles for each cell, both in the order of the rows.
    const geometry = field.toGeometry().setAttribute('normal', this.normals).setAttribute('color', this.colors);
    this.positions = geometry.attributes.position as THREE.BufferAttribute;
    this.index = geometry.index!;
    this.update({ rows: [0, LAST], columns: [0, LAST] });

    const material = new THREE.MeshStandardMaterial({ vertexColors: true });
    const surface = stage.show(new THREE.Mesh(geometry, material));
    surface.name = 'ground';
    // Its bounds would go stale.
    surface.frustumCulled = false;
    for (let side = 0; side < 4; side++) stage.show(new THREE.Mesh(createSide(side), material));
  }

  update({ rows, columns }: Patch): void {
    // A sample also tilts the normals of its neighbours, and is a corner of the cells before it.
    const widen = ([first, last]: [number, number]) => [Math.max(first - 1, 0), Math.min(last + 1, LAST)];
    const [[top, bottom], [left, right]] = [widen(rows), widen(columns)];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) this.writeVertex(row, column);
      for (const attribute of [this.positions, this.normals, this.colors]) {
        attribute.addUpdateRange(3 * (row * SAMPLES + left), 3 * (right - left + 1));
      }
      if (row === bottom) break;
      for (let column = left; column < right; column++) this.writeCell(row, column);
      this.index.addUpdateRange(6 * (row * LAST + left), 6 * (right - left));
    }
    for (const attribute of [this.positions, this.normals, this.colors, this.index]) attribute.needsUpdate = true;
  }

  private levelAt(row: number, column: number): number {
    const height = this.field.heightAt(clamp(row, 0, LAST), clamp(column, 0, LAST));
    return Number.isNaN(height) ? FLOOR : height;
  }

  private writeVertex(row: number, column: number): void {
    const vertex = row * SAMPLES + column;
    const height = this.levelAt(row, column);
    this.positions.setY(vertex, height);
    normal
      .set(
        this.levelAt(row, column - 1) - this.levelAt(row, column + 1),
        2 * CELL,
        this.levelAt(row - 1, column) - this.levelAt(row + 1, column),
      )
      .normalize()
      .toArray(this.normals.array, 3 * vertex);
    colorAt(coordinateOf(column), height, coordinateOf(row), color).toArray(this.colors.array, 3 * vertex);
  }

  /** The collider drops every triangle that meets a hole. Those on its rim are still drawn, or it would have teeth. */
  private writeCell(row: number, column: number): void {
    const isHole = (vertex: number) =>
      Number.isNaN(this.field.heightAt(Math.floor(vertex / SAMPLES), vertex % SAMPLES));
    const first = row * SAMPLES + column;
    const below = first + SAMPLES;
    const triangle = (...corners: number[]) => (corners.every(isHole) ? [first, first, first] : corners);
    this.index.set(
      [...triangle(first, below, below + 1), ...triangle(first, below + 1, first + 1)],
      6 * (row * LAST + column),
    );
  }
}
