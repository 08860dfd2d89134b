import { Group, type Color, type Material, type Matrix4 } from 'three';
import type { Figure, Sketch } from '../outline/figures.js';
import { Batch } from './batch.js';
import { Sheet } from './sheet.js';
import { solidFigureOf } from './solids.js';

/** The copies of a figure go on the sheet until they have this many vertices together: about a draw call's cost. */
const VERTICES_WORTH_A_CALL = 1024;
/** A batch that has been empty for so many passes is freed. */
const IDLE_PASSES = 120;

interface Model {
  readonly figure: Figure;
  batch: Batch | undefined;
  pass: number;
  verticesInPass: number;
  lastBatchedPass: number;
}

/** All that is drawn with one material. Each pass lists it afresh, and only what differs is sent to the GPU. */
export class Layer {
  readonly group = new Group();
  readonly material: Material;
  private readonly style: 'outline' | 'solid';
  private models = new WeakMap<Sketch, Model>();
  private readonly batched: Model[] = [];
  private sheet: Sheet | undefined;
  private pass = 0;

  constructor(style: Layer['style'], material: Material) {
    this.style = style;
    this.material = material;
  }

  draw(sketch: Sketch, matrix: Matrix4, color: Color): void {
    const model = this.models.get(sketch) ?? this.addModel(sketch);
    if (model.pass !== this.pass) model.verticesInPass = 0;
    model.pass = this.pass;
    model.verticesInPass += model.figure.indices.length;
    const isBatched = model.verticesInPass > VERTICES_WORTH_A_CALL && !sketch.isTransient;
    if (isBatched) (model.batch ?? this.addBatch(model)).add(matrix, color);
    else
      (this.sheet ??= new Sheet(this.material, this.style === 'outline', this.group)).add(model.figure, matrix, color);
  }

  finish(): void {
    const { batched } = this;
    this.sheet?.finish();
    for (let index = batched.length - 1; index >= 0; index--) {
      const model = batched[index];
      if (model.batch?.finish()) model.lastBatchedPass = this.pass;
      if (this.pass - model.lastBatchedPass < IDLE_PASSES) continue;
      model.batch?.dispose();
      model.batch = undefined;
      batched.splice(index, 1);
    }
    this.pass++;
  }

  dispose(): void {
    for (const { batch } of this.batched.splice(0)) batch?.dispose();
    this.sheet?.dispose();
    this.sheet = undefined;
    this.models = new WeakMap();
    this.material.dispose();
  }

  private addModel(sketch: Sketch): Model {
    const figure = (this.style === 'solid' ? solidFigureOf(sketch) : undefined) ?? sketch.outline();
    const model = { figure, batch: undefined, pass: this.pass, verticesInPass: 0, lastBatchedPass: this.pass };
    this.models.set(sketch, model);
    return model;
  }

  private addBatch(model: Model): Batch {
    this.batched.push(model);
    return (model.batch = new Batch(model.figure, this.material, this.group));
  }
}
