// Scenery for characters and vehicles.
import { Body, BoxCollider, MeshCollider, type BodyOptions, type ColliderOptions, type World } from 'clatter';
import { CharacterController, type CharacterControllerOptions } from 'clatter/game';
import { BoxGeometry, PlaneGeometry, type Vector3Tuple } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { addFloor, addStatic, makeWorld, run, vec } from '../api/support.js';

/** The lowest and highest corners of a box. */
export type Span = [low: Vector3Tuple, high: Vector3Tuple];

const sizeOf = ([low, high]: Span) => vec(...high).sub(vec(...low));
const middleOf = ([low, high]: Span) => vec(...high).lerp(vec(...low), 0.5);

export function addBox(world: World, span: Span, options: BodyOptions = {}, material: ColliderOptions = {}) {
  const colliders = [new BoxCollider({ size: sizeOf(span), ...material })];
  const type = options.mass ? 'dynamic' : 'static';
  return world.addBody(new Body({ type, position: middleOf(span), colliders, ...options }));
}

/** The two ways in which a level is built. */
export const BUILDERS = {
  boxes: (world: World, spans: Span[]) => spans.forEach((span) => addBox(world, span)),
  mesh(world: World, spans: Span[]) {
    const parts = spans.map((span) => new BoxGeometry(...sizeOf(span)).translate(...middleOf(span).toArray()));
    addStatic(world, new MeshCollider({ geometry: mergeGeometries(parts) }));
  },
};

/** Ten steps up along x, and a landing. */
export function stairs(start: number, rise: number, tread: number, width = 2): Span[] {
  return Array.from({ length: 10 }, (_, step) => [
    [start + step * tread, 0, -width],
    [start + (step < 9 ? step + 1 : 60) * tread, (step + 1) * rise, width],
  ]);
}

/** A mesh that rises along x from x = 1. */
export function addRamp(world: World, degrees: number) {
  const geometry = new PlaneGeometry(40, 40, 20, 20).rotateX(-Math.PI / 2).translate(20, 0, 0);
  addStatic(world, new MeshCollider({ geometry: geometry.rotateZ((degrees * Math.PI) / 180) }), vec(1, 0, 0));
}

/** A character that has found its feet. */
export function addCharacter(world: World, options: CharacterControllerOptions = {}) {
  const character = world.use(new CharacterController(options));
  run(world, 2);
  return character;
}

export function onFloor(options: CharacterControllerOptions = {}) {
  const world = makeWorld();
  addFloor(world);
  return { world, player: addCharacter(world, options) };
}

/** Numbers from 0 to 1, the same in every run. */
export function seeded(seed: number) {
  let state = 7919 * seed;
  return () => (state = (state * 16807) % 2147483647) / 2147483647;
}
