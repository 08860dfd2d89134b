import { Body, type BodyOptions, type Collider } from '../../index.js';
import type { FullStaticBody } from '../format/body.js';
import { blame } from '../format/data.js';
import type { FullShape } from '../format/shape.js';
import type { Assets } from '../types.js';
import { rotation, vector } from '../vectors.js';
import { makeParts, type Part } from './colliders.js';

const shapes = new WeakMap<Collider, FullShape>();

/** A body of the engine, as rows know it. */
export class Solid {
  /** A row's, -(i + 1) for a static body, or 0 for the ground. */
  readonly id: number;
  readonly body: Body;
  readonly parts: readonly Part[];
  private readonly hasHitShape: boolean;

  constructor(id: number, parts: readonly Part[], options: BodyOptions, label: string) {
    this.id = id;
    this.parts = parts;
    this.hasHitShape = parts.some(({ shape }) => shape.enableHitEvents);
    const colliders = parts.flatMap((part) => part.colliders);
    this.body = blame(label, () => new Body({ ...options, colliders, userData: { solid: this } }));
    for (const part of parts) for (const collider of part.colliders) shapes.set(collider, part.shape);
  }

  /** Whether one of its colliders asks for hits, or whether any does. */
  wantsHits(collider?: Collider): boolean {
    return collider ? shapeOf(collider).enableHitEvents : this.hasHitShape;
  }
}

export function makeStatic(id: number, { pos, rot, shapes }: FullStaticBody, assets: Assets, path: string): Solid {
  const options = { type: 'static', position: vector(pos), quaternion: rotation(rot) } as const;
  return new Solid(id, makeParts(shapes, assets, path), options, path);
}

export function solidOf(body: Body): Solid {
  return body.userData.solid as Solid;
}

export function shapeOf(collider: Collider): FullShape {
  return shapes.get(collider) as FullShape;
}
