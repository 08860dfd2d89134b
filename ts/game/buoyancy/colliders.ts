// The volume of a body that has no voxels.
import { Vector3 } from 'three';
import type { Body, CapsuleCollider, Collider } from '../../index.js';
import type { Hull } from './lumps.js';
import { cut } from './solids.js';
import { swimmers } from './swimmers.js';

/** A collider's hull in its bodies' frame, and the settings that it was made for. */
interface Placed {
  readonly settings: readonly number[];
  /** In the collider's own frame. */
  readonly own: Hull;
  readonly hull: Hull;
}

const placed = /* @__PURE__ */ new WeakMap<Collider, Placed>();

export function displacesWater({ sensor, shape }: Collider): boolean {
  return !sensor && shape !== 'plane' && shape !== 'heightfield' && shape !== 'mesh';
}

function hullOfCollider(collider: Collider): Hull {
  const { offset, rotation } = collider;
  const length = collider.shape === 'capsule' ? (collider as CapsuleCollider).length : 0;
  const settings = [length, offset.x, offset.y, offset.z, rotation.x, rotation.y, rotation.z, rotation.w];
  const known = placed.get(collider);
  if (known?.settings.every((value, index) => value === settings[index])) return known.hull;

  const { mass, centerOfMass } = collider.massProperties({ density: 1 })!;
  const own = known?.settings[0] === length ? known.own : cut(collider, mass * (swimmers.get(collider) ?? 1));
  // The samples miss the true centre a little, which would turn a body that is wholly under water.
  const middle = new Vector3();
  for (const { center, volume } of own.lumps) middle.addScaledVector(center, volume / own.volume);
  const toLump = rotation.clone().conjugate();
  const lumps = own.lumps.map(({ center, size, volume }) => {
    return { center: center.clone().sub(middle).applyQuaternion(rotation).add(centerOfMass), size, volume, toLump };
  });
  const hull = { ...own, lumps };
  placed.set(collider, { settings, own, hull });
  return hull;
}

/** Where colliders overlap they count twice, as they do in the body's mass. Nothing if none is solid. */
export function hullOfColliders({ colliders }: Body): Hull | undefined {
  const hulls = colliders.filter(displacesWater).map(hullOfCollider);
  if (hulls.length <= 1) return hulls[0];
  return {
    lumps: hulls.flatMap(({ lumps }) => lumps),
    size: hulls.reduce((largest, hull) => (hull.volume > largest.volume ? hull : largest)).size,
    volume: hulls.reduce((sum, { volume }) => sum + volume, 0),
  };
}
