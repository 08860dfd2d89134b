// Every collider's outline in two arrays, as Rapier gives them.
import { Vector3 } from 'three';
import type { BodyState } from '../body/state.js';
import { drawColliders, type Canvas } from './colliders.js';
import { defaultColors } from './colors.js';
import type { Figure, Sketch } from './figures.js';

const outlines = /* @__PURE__ */ new WeakMap<Sketch, Figure>();
const _vertex = /* @__PURE__ */ new Vector3();

function outlineOf(sketch: Sketch): Figure {
  let figure = outlines.get(sketch);
  if (!figure) outlines.set(sketch, (figure = sketch.outline()));
  return figure;
}

export function linesOf(bodies: readonly BodyState[]): { vertices: Float32Array; colors: Float32Array } {
  const palette = defaultColors();
  const drawAll = (draw: Canvas['draw']): void => bodies.forEach((body) => drawColliders(body, palette, { draw }));
  let count = 0;
  drawAll((sketch) => (count += outlineOf(sketch).indices.length));
  const vertices = new Float32Array(3 * count);
  const colors = new Float32Array(4 * count).fill(1);
  let at = 0;
  drawAll((sketch, matrix, color) => {
    const { positions, indices } = outlineOf(sketch);
    for (let end = 0; end < indices.length; end++, at++) {
      _vertex.fromArray(positions, 3 * indices[end]).applyMatrix4(matrix);
      _vertex.toArray(vertices, 3 * at);
      color.toArray(colors, 4 * at);
    }
  });
  return { vertices, colors };
}
