// Vector maths on plain arrays, so that a scene depends on no engine.

export type Vector = [x: number, y: number, z: number];
export type Rotation = [x: number, y: number, z: number, w: number];

export const aboutX = (angle: number): Rotation => [Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)];
export const aboutZ = (angle: number): Rotation => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
export const inverse = ([x, y, z, w]: Rotation): Rotation => [-x, -y, -z, w];

export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const multiply = (a: Vector, b: Vector): Vector => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
export const scale = ([x, y, z]: Vector, factor: number): Vector => [x * factor, y * factor, z * factor];
export const length = (vector: Vector): number => Math.hypot(...vector);
export const distance = (a: Vector, b: Vector): number => length(subtract(a, b));

function cross([ax, ay, az]: Vector, [bx, by, bz]: Vector): Vector {
  return [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
}

export function rotate([x, y, z, w]: Rotation, vector: Vector): Vector {
  const twice = scale(cross([x, y, z], vector), 2);
  return add(add(vector, scale(twice, w)), cross([x, y, z], twice));
}

/** A seeded generator of numbers in [0, 1): the linear congruence of Numerical Recipes. */
export function random(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
