// An accuracy scene at another size or density, under the same gravity.
import { scale } from './math.js';
import type { AccuracyScene, ConvexShape, Shape, Simulation } from './scene.js';

export interface Proportions {
  /** Multiplies every length and every starting speed. */
  size?: number;
  /** Multiplies every density. */
  density?: number;
}

function resizedConvex(shape: ConvexShape, size: number): ConvexShape {
  switch (shape.kind) {
    case 'box':
      return { ...shape, size: scale(shape.size, size) };
    case 'sphere':
      return { ...shape, radius: shape.radius * size };
    case 'capsule':
      return { ...shape, radius: shape.radius * size, length: shape.length * size };
    case 'cylinder':
      return { ...shape, radius: shape.radius * size, height: shape.height * size };
    case 'hull':
      return { ...shape, points: shape.points.map((point) => scale(point, size)) };
  }
}

function resizedShape(shape: Shape, size: number): Shape {
  if (shape.kind === 'mesh') return { ...shape, positions: shape.positions.map((value) => value * size) };
  if (shape.kind !== 'compound') return resizedConvex(shape, size);
  const parts = shape.parts.map((part) => ({
    shape: resizedConvex(part.shape, size),
    offset: scale(part.offset, size),
  }));
  return { ...shape, parts };
}

/**
 * Builds a scene in other proportions. It is measured as if shrunk back, so its error is relative to its size and the
 * same target applies. `build` is told the size, as gravity then seems that many times weaker.
 */
export function resized(build: (size: number) => AccuracyScene, { size = 1, density = 1 }: Proportions): AccuracyScene {
  const scene = build(size);
  const shrunk = (world: Simulation): Simulation => ({
    ...world,
    position: (body) => scale(world.position(body), 1 / size),
    velocity: (body) => scale(world.velocity(body), 1 / size),
  });
  return {
    ...scene,
    bodies: scene.bodies.map((body) => ({
      ...body,
      shape: resizedShape(body.shape, size),
      position: scale(body.position, size),
      velocity: scale(body.velocity, size),
      density: body.density * density,
    })),
    joints: scene.joints.map((joint) => ({ ...joint, anchor: scale(joint.anchor, size) })),
    measure: (world) => scene.measure(shrunk(world)),
  };
}
