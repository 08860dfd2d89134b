import { Body, BoxCollider, SphereCollider, World, type BodyOptions, type ColliderOptions, type Solver } from 'clatter';
import { BoxGeometry, BufferAttribute, BufferGeometry, Mesh, Quaternion, Vector3, type Vector3Like } from 'three';
import { expect, inject, onTestFinished } from 'vitest';

declare module 'vitest' {
  interface ProvidedContext {
    solver: Solver;
  }
}

/** The solver of this run: vitest.config.ts has a project for each. */
export const SOLVER = inject('solver');

/** For where XPBD is less exact. Say why beside each use. */
export const bySolver = <T>(softStep: T, xpbd: T) => (SOLVER === 'xpbd' ? xpbd : softStep);

export const GRAVITY = 9.81;
export const vec = (x = 0, y = 0, z = 0) => new Vector3(x, y, z);
export const turn = (axis: Vector3, angle: number) => new Quaternion().setFromAxisAngle(axis.normalize(), angle);
export const DOWN = vec(0, -1, 0);

/** A world that is disposed of when the test ends. */
export function makeWorld(options?: ConstructorParameters<typeof World>[0]) {
  const world = new World({ solver: SOLVER, ...options });
  onTestFinished(() => world.dispose());
  return world;
}

/** A world that is loaded from another's bytes, and disposed of when the test ends. */
export function copyOf(world: World, options?: Parameters<World['toBytes']>[0]) {
  const loaded = World.fromBytes(world.toBytes(options));
  onTestFinished(() => loaded.dispose());
  return loaded;
}

export const weightless = () => makeWorld({ gravity: vec() });

export function run(world: World, steps: number, afterEach?: () => void) {
  for (let step = 0; step < steps; step++) {
    world.fixedStep();
    afterEach?.();
  }
}

export function addStatic(world: World, collider: Body['colliders'][number], position = vec()) {
  return world.addBody(new Body({ type: 'static', position, colliders: [collider] }));
}

/** A slab whose top is at y = 0. */
export function addFloor(world: World, material: ColliderOptions = {}) {
  return addStatic(world, new BoxCollider({ size: vec(200, 0.2, 200), ...material }), vec(0, -0.1, 0));
}

export function ball(radius: number, options: BodyOptions = {}, material: ColliderOptions = {}) {
  return new Body({ colliders: [new SphereCollider({ radius, ...material })], ...options });
}

export function cube(edge: number, options: BodyOptions = {}, material: ColliderOptions = {}) {
  return new Body({ colliders: [new BoxCollider({ size: vec(edge, edge, edge), ...material })], ...options });
}

export function boxMesh(size = vec(1, 1, 1), position = vec()) {
  const mesh = new Mesh(new BoxGeometry(size.x, size.y, size.z));
  mesh.position.copy(position);
  return mesh;
}

export function geometryOf(positions: number[], indices?: number[]) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(positions), 3));
  return indices ? geometry.setIndex(indices) : geometry;
}

/** A unit cube without its top. */
export function openBox() {
  const geometry = new BoxGeometry();
  const indices = [...geometry.index!.array];
  indices.splice(12, 6);
  return geometry.setIndex(indices);
}

export function expectNear(actual: number | undefined, expected: number, tolerance: number) {
  expect(Math.abs(actual! - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance);
}

export function expectVector(actual: Vector3Like | undefined, expected: Vector3Like, tolerance = 1e-6) {
  const message = `${JSON.stringify(actual)} against ${JSON.stringify(expected)}`;
  expect(vec().copy(actual!).distanceTo(expected), message).toBeLessThanOrEqual(tolerance);
}

export function expectRotation(actual: Quaternion, expected: Quaternion, tolerance = 1e-6) {
  const { x, y, z } = actual.clone().multiply(expected.clone().conjugate());
  expect(2 * vec(x, y, z).length()).toBeLessThanOrEqual(tolerance);
}

export function expectAll(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  expect(actual.length).toBe(expected.length);
  for (let index = 0; index < expected.length; index++) expectNear(actual[index], expected[index], tolerance);
}
