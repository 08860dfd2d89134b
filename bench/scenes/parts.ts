// Building blocks for scenes.
import { aboutX, add, distance, inverse, rotate, subtract, times, type Vector } from './math.js';
import type {
  ConvexShape,
  Part,
  Scene,
  SceneBody,
  SceneJoint,
  Shape,
  SimpleShape,
  Simulation,
  TriangleMesh,
} from './scene.js';

export const GRAVITY = 9.81;

/** Of the sphere that `castSphere` sweeps. */
export const CAST_RADIUS = 0.3;

const GOLDEN_ANGLE = 2.399963;

export const box = (x: number, y = x, z = x): ConvexShape => ({ kind: 'box', size: [x, y, z] });
export const sphere = (radius: number): ConvexShape => ({ kind: 'sphere', radius });
export const capsule = (radius: number, length: number): ConvexShape => ({ kind: 'capsule', radius, length });
export const cylinder = (radius: number, height: number): ConvexShape => ({ kind: 'cylinder', radius, height });

export function partsOf(shape: Shape): Part<SimpleShape>[] {
  return shape.kind === 'compound' ? shape.parts : [{ shape, offset: [0, 0, 0] }];
}

/** A hull of `count` points spread over a squashed, slightly lumpy ball. */
export function rock(radius: number, count: number, next: () => number): ConvexShape {
  const points = times(count, (n): Vector => {
    const y = 1 - (2 * n + 1) / count;
    const ring = Math.sqrt(1 - y * y);
    const turn = n * GOLDEN_ANGLE;
    const reach = radius * (0.9 + 0.1 * next());
    return [reach * ring * Math.cos(turn), 0.75 * reach * y, reach * ring * Math.sin(turn)];
  });
  return { kind: 'hull', points };
}

/** A square of `cells` by `cells` quads, facing up and centred on the origin. */
export function grid(cells: number, cellSize: number, height: (x: number, z: number) => number): TriangleMesh {
  const positions: number[] = [];
  const indices: number[] = [];
  const stride = cells + 1;
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const x = (column - cells / 2) * cellSize;
      const z = (row - cells / 2) * cellSize;
      const at = row * stride + column;
      positions.push(x, height(x, z), z);
      if (row < cells && column < cells) indices.push(at, at + stride, at + 1, at + 1, at + stride, at + stride + 1);
    }
  }
  return { kind: 'mesh', positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

/** Rolling ground in a shallow bowl. */
export const hills = (x: number, z: number): number => 1.5 * Math.sin(x / 5) * Math.cos(z / 6) + (x * x + z * z) / 400;

export function moving(shape: Shape, position: Vector, more?: Partial<SceneBody>): SceneBody {
  return {
    dynamic: true,
    shape,
    position,
    rotation: [0, 0, 0, 1],
    velocity: [0, 0, 0],
    spin: [0, 0, 0],
    density: 1000,
    friction: 0.6,
    restitution: 0,
    skates: false,
    kinematic: false,
    sensor: false,
    ...more,
  };
}

export function fixed(shape: Shape, position: Vector, more?: Partial<SceneBody>): SceneBody {
  return moving(shape, position, { ...more, dynamic: false });
}

/** A square floor whose top is at y = 0. */
export function floor(width: number, more?: Partial<SceneBody>): SceneBody {
  return fixed(box(width, 2, width), [0, -1, 0], more);
}

/** A floor and four walls around a square of the given inner width. */
export function pit(width: number): SceneBody[] {
  const height = 60;
  const walls = [-width / 2 - 1, width / 2 + 1].flatMap((at) => [
    fixed(box(2, height, width + 4), [at, height / 2, 0]),
    fixed(box(width + 4, height, 2), [0, height / 2, at]),
  ]);
  return [floor(width + 8), ...walls];
}

/** A wall of cubes that stands on y = 0, each row one shorter than the row below. The top cube comes last. */
export function pyramid(base: number, x: number, z: number, size = 1): SceneBody[] {
  const cube = box(size);
  const place = (row: number, n: number): Vector => [x + (n + (row - base) / 2) * size, (row + 0.5) * size, z];
  return times(base, (row) => times(base - row, (n) => moving(cube, place(row, n)))).flat();
}

interface Layers {
  count: number;
  /** Bodies along each edge of a layer. */
  side: number;
  /** The distance between neighbours. */
  pitch: number;
  /** The height of the lowest layer. */
  bottom: number;
}

/** Bodies in jittered square layers, taking the shapes in turn. */
export function layers({ count, side, pitch, bottom }: Layers, shapes: Shape[], next: () => number): SceneBody[] {
  const place = (slot: number) => ((slot % side) - (side - 1) / 2) * pitch + (next() - 0.5) * 0.15;
  return times(count, (n) => {
    const position: Vector = [place(n), bottom + Math.floor(n / side ** 2) * pitch, place(Math.floor(n / side))];
    return moving(shapes[n % shapes.length], position, { rotation: aboutX(next() * 6) });
  });
}

export function sceneOf(bodies: SceneBody[], more?: Partial<Scene>): Scene {
  return { bodies, joints: [], gravity: GRAVITY, sleep: false, drawn: false, ...more };
}

/** A joint's anchor in the frame of one of its bodies. */
export function localAnchor(scene: Scene, joint: SceneJoint, body: number): Vector {
  const { position, rotation } = scene.bodies[body];
  return rotate(inverse(rotation), subtract(joint.anchor, position));
}

/** The widest gap between the two halves of any joint. */
export function widestJoint(world: Pick<Simulation, 'position' | 'rotation'>, scene: Scene): number {
  const anchor = (joint: SceneJoint, body: number) =>
    add(world.position(body), rotate(world.rotation(body), localAnchor(scene, joint, body)));
  return Math.max(0, ...scene.joints.map((joint) => distance(anchor(joint, joint.a), anchor(joint, joint.b))));
}
