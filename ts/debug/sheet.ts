import {
  BufferAttribute,
  BufferGeometry,
  LineSegments,
  Mesh,
  Sphere,
  StreamDrawUsage,
  type Color,
  type Material,
  type Matrix4,
  type Object3D,
} from 'three';
import type { Figure } from '../outline/figures.js';
import { prepare } from './batch.js';

/** The numbers that are remembered of each entry: its matrix, its colour, and its first vertex. */
const STAMP_LENGTH = 20;

/**
 * Unlike figures in one draw call, with their vertices placed by the CPU. Ten thousand different rocks would otherwise
 * be as many calls. An entry is placed again only when it has changed.
 */
export class Sheet {
  private readonly part: LineSegments | Mesh;
  private readonly figures: Figure[] = [];
  private readonly stamps: number[] = [];
  private positions = new Float32Array();
  private colors = new Float32Array();
  private entries = 0;
  private vertices = 0;
  private changed = false;

  constructor(material: Material, isLines: boolean, parent: Object3D) {
    this.part = prepare(isLines ? new LineSegments(undefined, material) : new Mesh(undefined, material), parent);
    this.part.visible = false;
  }

  add(figure: Figure, matrix: Matrix4, color: Color): void {
    const first = this.vertices;
    this.vertices += figure.indices.length;
    if (3 * this.vertices > this.positions.length) this.grow();
    if (!this.restamp(figure, matrix, color, first)) return;
    this.changed = true;
    const { positions, colors } = this;
    const { indices, positions: source, shades } = figure;
    const m = matrix.elements;
    for (let corner = 0, at = 3 * first; corner < indices.length; corner++, at += 3) {
      const vertex = indices[corner];
      const x = source[3 * vertex];
      const y = source[3 * vertex + 1];
      const z = source[3 * vertex + 2];
      positions[at] = m[0] * x + m[4] * y + m[8] * z + m[12];
      positions[at + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
      positions[at + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
      const shade = shades ? shades[vertex] : 1;
      colors[at] = color.r * shade;
      colors[at + 1] = color.g * shade;
      colors[at + 2] = color.b * shade;
    }
  }

  /** Shows what was added since the last call. */
  finish(): void {
    const { geometry } = this.part;
    geometry.setDrawRange(0, this.vertices);
    this.part.visible = this.vertices > 0;
    if (this.changed) {
      geometry.attributes.position.needsUpdate = geometry.attributes.color.needsUpdate = true;
      geometry.boundingBox = null;
    }
    if (this.figures.length > this.entries) this.figures.length = this.entries;
    this.entries = this.vertices = 0;
    this.changed = false;
  }

  dispose(): void {
    this.part.removeFromParent().geometry.dispose();
  }

  /** Notes the next entry. Returns whether it differs from the one that was there. */
  private restamp(figure: Figure, { elements }: Matrix4, { r, g, b }: Color, first: number): boolean {
    const { stamps, figures } = this;
    const entry = this.entries++;
    const at = STAMP_LENGTH * entry;
    let same = entry < figures.length && figures[entry] === figure && stamps[at + 19] === first;
    same &&= stamps[at + 16] === r && stamps[at + 17] === g && stamps[at + 18] === b;
    for (let index = 0; same && index < 16; index++) same = stamps[at + index] === elements[index];
    if (same) return false;
    figures[entry] = figure;
    for (let index = 0; index < 16; index++) stamps[at + index] = elements[index];
    stamps[at + 16] = r;
    stamps[at + 17] = g;
    stamps[at + 18] = b;
    stamps[at + 19] = first;
    return true;
  }

  private grow(): void {
    const enlarged = (old: Float32Array): Float32Array<ArrayBuffer> => {
      const array = new Float32Array(3 * Math.ceil(1.5 * this.vertices));
      array.set(old);
      return array;
    };
    this.positions = enlarged(this.positions);
    this.colors = enlarged(this.colors);
    this.part.geometry.dispose();
    this.part.geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(this.positions, 3).setUsage(StreamDrawUsage))
      .setAttribute('color', new BufferAttribute(this.colors, 3).setUsage(StreamDrawUsage));
    this.part.geometry.boundingSphere = new Sphere();
  }
}
