// Cloths, ropes and soft bodies. Each has only a few particles, as a walk steps them and stores them many times.
import type { Deformable } from 'clatter/soft';
import { BoxGeometry, Line, LineSegments, Mesh, OctahedronGeometry, PlaneGeometry } from 'three';
import { COLUMN, rig } from '../../game/rigs.js';
import { setters, someOf, type Arguments, type Values } from './values.js';

const SETTINGS = {
  damping: (v: Values) => v.number(0, 5),
  internalDamping: (v: Values) => v.number(0, 20),
  wind: (v: Values) => v.vector(v.pick(0, 9)),
  gustiness: (v: Values) => v.number(0, 1),
};

const sheet = () => new PlaneGeometry(1, 1, 2, 2);
const closed = (v: Values) => (v.flip() ? new BoxGeometry() : new OctahedronGeometry(0.5));
const skin = (v: Values) => v.any('SkinnedMesh') ?? v.stock.add(rig(COLUMN).mesh);
const holder = (v: Values) => (v.chance(0.1) ? skin(v) : v.pick(v.body(), v.body(), v.any('Object3D')));
const wearer = (v: Values) => (v.chance(0.2) ? skin(v) : v.any('Object3D'));
const particle = (v: Values, { particleCount }: Deformable) => v.stock.random.below(particleCount);
const inflation = (v: Values) => v.number(0.5, 2);

/** Most are new, as few of those in stock have a fitting shape. */
function drawn(v: Values, geometry: Mesh['geometry']) {
  if (v.chance(0.2)) return v.any('Object3D');
  const mesh = new Mesh(geometry);
  mesh.position.copy(v.vector(2));
  mesh.quaternion.copy(v.rotation()).normalize();
  return v.stock.add(mesh);
}

const cord = (v: Values) => (v.chance(0.2) ? v.any('Object3D') : new (v.pick(Line, LineSegments, Mesh))());

function choice(v: Values) {
  // The first component of any attribute will do for paint.
  return v.pick<unknown>(
    v.list(v.pick(1, 3), () => v.pick(0, 1, 2)),
    v.filter(),
    v.pick('uv', 'Normal'),
  );
}

function common(v: Values) {
  const filter = { collisionGroups: v.bits(), collidesWith: v.bits() };
  const rest = { mass: v.number(0.1, 50), friction: v.number(0, 2), canSleep: v.flip(), userData: {}, ...filter };
  return { ...someOf(v, SETTINGS), ...v.some(rest), ...v.some({ softContacts: true }, 0.4) };
}

function fromMesh(v: Values, geometry: Mesh['geometry']) {
  const held = someOf(v, { pinned: choice, pinnedTo: holder }, 0.4);
  const rest = someOf(v, { thickness: () => v.number(0.001, 0.2), wearer }, 0.2);
  return { object: drawn(v, geometry), ...common(v), ...held, ...rest };
}

const stiffness = (v: Values) => v.some({ stretchStiffness: v.number(1, 1e4), bendStiffness: v.number(0, 1) }, 0.4);
const end = (v: Values) =>
  v.pick(v.vector(), v.vector(), v.body(), v.any('Object3D'), { body: v.body(), anchor: v.maybe(v.vector(1)) });

export const SOFT_CALLS: Record<string, Arguments> = {
  'new Cloth': (v) => [{ ...fromMesh(v, sheet()), ...stiffness(v) }],
  'Cloth.bind': (v) => [drawn(v, sheet()), v.maybe(wearer(v))],

  'new Rope': (v) => {
    const path = { looseEnd: true, via: v.list(v.pick(1, 2), () => v.vector()), length: v.number(4, 15) };
    const rest = v.some({ ...path, radius: v.number(0.005, 0.2), object: cord(v) }, 0.3);
    return [{ from: end(v), to: end(v), segments: v.pick(2, 3, 6), ...common(v), ...stiffness(v), ...rest }];
  },
  'Rope.bind': (v) => [cord(v)],

  'new SoftBody': (v) => {
    const solid = v.some({
      density: v.number(10, 2000),
      youngsModulus: v.number(1e3, 1e6),
      poissonRatio: v.number(0, 0.49),
    });
    const own = v.flip() ? { inflation: inflation(v), ...stiffness(v) } : { resolution: v.pick(1, 1, 2), ...solid };
    return [{ ...fromMesh(v, closed(v)), ...own }];
  },
  'SoftBody.inflation=': (v) => [inflation(v)],
  'SoftBody.bind': (v) => [drawn(v, closed(v)), v.maybe(wearer(v))],

  ...setters('Deformable', SETTINGS),
  'Deformable.of': (v) => [v.body()],
  'Deformable.getParticlePosition': (v, soft) => [particle(v, soft), v.maybe(v.vector())],
  'Deformable.setParticlePosition': (v, soft) => [particle(v, soft), v.vector()],
  'Deformable.getParticleVelocity': (v, soft) => [particle(v, soft), v.maybe(v.vector())],
  'Deformable.setParticleVelocity': (v, soft) => [particle(v, soft), v.vector(9)],
  'Deformable.nearestParticle': (v) => [v.vector()],
  'Deformable.getVelocity': (v) => [v.maybe(v.vector())],
  'Deformable.applyImpulse': (v) => [v.vector(20)],
  'Deformable.pin': (v) => [choice(v), v.maybe(holder(v))],
  'Deformable.unpin': (v) => [v.maybe(choice(v))],
  'Deformable.grab': (v) => [v.vector(), v.maybe(v.number(0, 1e3))],
  'Deformable.wakeUp': () => [],
  'Grab.target=': (v) => [v.vector()],
  'Grab.release': () => [],
};
