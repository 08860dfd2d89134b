// Scenery of convex solids on a floor, baked into one mesh or each on a body of its own.
import { BoxCollider, type Collider, ConvexCollider, MeshCollider } from 'clatter';
import { BoxGeometry, type BufferGeometry, CylinderGeometry, IcosahedronGeometry } from 'three';
import { times } from '../../scenes/math.js';
import type { Dice } from '../../scenes/random/dice.js';
import { addStatic, anyTurn, anyYaw, vec } from '../lab.js';
import { bake } from '../triangles.js';
import { addWalls, type SceneryBuilder } from './site.js';

const spot = (dice: Dice, y: number) => vec(dice.between(-3, 3), y, dice.between(-3, 3));

/** Convex solids that overlap the floor and each other. */
const SOLIDS = {
  rocks: (dice: Dice) =>
    times(14, () =>
      new IcosahedronGeometry(dice.between(0.25, 0.8), dice.pick([0, 1]))
        .scale(1, dice.between(0.6, 1), 1)
        .applyQuaternion(anyTurn(dice))
        .translate(...spot(dice, 0.1).toArray()),
    ),
  logs: (dice: Dice) =>
    times(6, () => {
      const radius = dice.between(0.15, 0.4);
      const log = new CylinderGeometry(radius, radius, 4, dice.pick([6, 12, 20])).rotateX(Math.PI / 2);
      return log.applyQuaternion(anyYaw(dice)).translate(...spot(dice, 0.8 * radius).toArray());
    }),
  blocks: (dice: Dice) =>
    times(12, () =>
      new BoxGeometry(dice.between(0.4, 3), dice.between(0.2, 1.6), dice.between(0.4, 3))
        .applyQuaternion(anyYaw(dice))
        .translate(...spot(dice, 0).toArray()),
    ),
  steps(dice: Dice) {
    const [rise, tread] = [dice.between(0.1, 0.2), dice.between(0.3, 0.6)];
    return times(10, (n) => new BoxGeometry(tread, 2 * rise * (n + 1), 12).translate((n - 5) * tread, 0, 0));
  },
};

/** A box collider for a geometry that is an unturned box, and otherwise its hull. */
function solidOf(hull: ConvexCollider, geometry: BufferGeometry): Collider {
  if (!hull.faces.every(({ normal }) => normal.manhattanLength() < 1 + 1e-6)) return hull;
  const bounds = geometry.boundingBox!;
  return new BoxCollider({ size: bounds.getSize(vec()), offset: bounds.getCenter(vec()) });
}

export function solids(draw: (dice: Dice) => BufferGeometry[], form: 'baked' | 'separate'): SceneryBuilder {
  return (site) => {
    const { dice, lab, world, scale } = site;
    const floor = new BoxGeometry(12, 2, 12).translate(0, -1, 0);
    const geometries = [floor, ...draw(dice)].map((geometry) => geometry.scale(scale, scale, scale));
    for (const geometry of geometries) geometry.computeBoundingBox();
    const hulls = geometries.map((geometry) => ConvexCollider.fromGeometry(geometry));
    addWalls(site);
    if (form === 'baked') addStatic(world, new MeshCollider({ geometry: bake(dice, lab, ...geometries) }));
    else hulls.forEach((hull, n) => addStatic(world, solidOf(hull, geometries[n])));
    return {
      top: Math.max(...geometries.map(({ boundingBox }) => boundingBox!.max.y)),
      buries: (point) =>
        point.y < 0 || hulls.some(({ faces }) => faces.every(({ normal, distance }) => normal.dot(point) < distance)),
    };
  };
}

export const solidsAs = (form: 'baked' | 'separate') =>
  Object.fromEntries(Object.entries(SOLIDS).map(([name, draw]) => [`${form} ${name}`, solids(draw, form)]));

export const tiles = () =>
  times(36, (n) => new BoxGeometry(2, 2, 2).translate(2 * (n % 6) - 5, -0.8, 2 * Math.floor(n / 6) - 5));
