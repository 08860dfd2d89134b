// Scenery that is only a skin.
import { type Body, type Collider, HeightfieldCollider, MeshCollider } from 'clatter';
import { BoxGeometry, type BufferGeometry, CylinderGeometry, type Vector3 } from 'three';
import { geometryOf } from '../../engines/three.js';
import { times } from '../../scenes/math.js';
import { grid } from '../../scenes/parts.js';
import type { Dice } from '../../scenes/random/dice.js';
import { extruded, type Ground, type Profile } from '../../scenes/random/grounds.js';
import { type Drift, STILL } from '../energy.js';
import { addBody, addStatic, figure, vec } from '../lab.js';
import { bake } from '../triangles.js';
import { addWalls, HALF_WIDTH, type Scenery, type SceneryBuilder, type Site } from './site.js';

/** Whether a ray from the sky meets the ground before the point, or not at all. */
function isUnder(ground: Body, point: Vector3, rise: number): boolean {
  const hit = ground.world!.castRay(vec(0, rise).add(point), vec(0, -1), { filter: (body) => body === ground });
  return !hit || hit.distance < rise;
}

/** Ground with nothing beneath it. */
export function surface(site: Site, collider: Collider, top: number): Scenery {
  addWalls(site);
  const ground = addStatic(site.world, collider);
  return { top: top * site.scale, buries: (point) => isUnder(ground, point, 10 * site.scale) };
}

function meshOf({ dice, lab, scale }: Site, ...geometries: BufferGeometry[]): MeshCollider {
  return new MeshCollider({ geometry: bake(dice, lab, ...geometries).scale(scale, scale, scale) });
}

export function sheet(draw: (dice: Dice) => Ground): SceneryBuilder {
  return (site) => {
    const { mesh, top } = draw(site.dice);
    site.lab.note(`${figure(top * site.scale)} m high`);
    return surface(site, meshOf(site, geometryOf(mesh)), top);
  };
}

export function bowl(dice: Dice): Ground {
  const top = dice.between(1, 6);
  const cells = dice.pick([6, 12, 24]);
  return { mesh: grid(cells, 12 / cells, (x, z) => (top * (x * x + z * z)) / 72), top };
}

export function grooves(dice: Dice): Ground {
  const count = dice.pick([2, 4, 10]);
  const top = Math.min(6, (12 / count) * dice.scale(0.2, 2));
  const profile: Profile = times(count + 1, (n) => [(12 * n) / count - 6, n % 2 ? 0 : top]);
  return { mesh: extruded(profile, 12), top };
}

/** A V whose sides are 20 to 60° apart. */
export function trench(dice: Dice): Ground {
  const [half, top] = [1.5, 1.5 / Math.tan(dice.between(0.17, 0.52))];
  return {
    mesh: extruded(
      [
        [-6, top],
        [-half, top],
        [0, 0],
        [half, top],
        [6, top],
      ],
      12,
    ),
    top,
  };
}

export function heightfield(site: Site): Scenery {
  const { dice, lab, scale } = site;
  const [cell, swell, noise] = [dice.scale(0.25, 1), dice.between(0, 1), dice.scale(0.005, 0.25)];
  lab.note(
    `cells of ${figure(cell * scale)} m, hills of ${figure(swell * scale)} m, bumps of ${figure(noise * scale)} m`,
  );
  const count = Math.ceil(12 / cell) + 1;
  const heightAt = (x: number, z: number) =>
    (swell * (1 + Math.sin(0.8 * x) * Math.cos(0.6 * z))) / 2 + noise * dice.next();
  const heights = times(count, (row) => times(count, (column) => scale * heightAt(column * cell, row * cell)));
  return surface(site, new HeightfieldCollider({ heights, cellSize: cell * scale }), swell + noise);
}

/** The inside of one closed box. */
export function room(site: Site): Scenery {
  const cells = site.dice.pick([1, 3, 8]);
  const [width, height] = [2 * HALF_WIDTH, 40];
  addStatic(
    site.world,
    meshOf(site, new BoxGeometry(width, height, width, cells, cells, cells).translate(0, height / 2, 0)),
  );
  return { top: 0, buries: ({ x, y, z }) => y < 0 || Math.max(Math.abs(x), Math.abs(z)) > HALF_WIDTH * site.scale };
}

/** A kinematic mesh of bumps with high walls, in steady motion. */
export function tray(drawDrift: (dice: Dice) => Partial<Drift>): SceneryBuilder {
  return (site) => {
    const { dice, lab, world, scale } = site;
    const drift = { ...STILL, ...drawDrift(dice) };
    lab.note(`at ${figure(drift.velocity.length())} m/s and ${figure(drift.spin.y)} rad/s`);
    const top = dice.scale(0.005, 0.3);
    const walls = new CylinderGeometry(HALF_WIDTH, HALF_WIDTH, 40, 8, 1, true);
    const mesh = meshOf(site, geometryOf(grid(16, 0.75, () => top * dice.next())), walls);
    const body = addBody(world, mesh, { type: 'kinematic', velocity: drift.velocity, angularVelocity: drift.spin });
    return { top: top * scale, drift, buries: (point) => isUnder(body, point, 10 * scale) };
  };
}
