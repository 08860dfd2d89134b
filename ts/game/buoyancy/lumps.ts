import { Box3, Vector3, type Quaternion } from 'three';
import type { Voxels } from '../../index.js';

/** Neighbouring cells, which are sunk as one box. */
export interface Lump {
  readonly center: Vector3;
  readonly size: Vector3;
  readonly volume: number;
  /** From the body's axes to those of `size`, if they differ. */
  readonly toLump?: Quaternion;
}

/** A volume, in the body's frame. */
export interface Hull {
  readonly lumps: readonly Lump[];
  readonly size: Vector3;
  readonly volume: number;
}

/** So that a fine grid costs no more in a step than a coarse one. */
const LUMPS_ALONG = 8;

const hulls = /* @__PURE__ */ new WeakMap<Voxels, Hull>();

function gather({ cells, cellSize, cellVolume, volume }: Voxels): Hull {
  const bounds = new Box3();
  for (const cell of cells) bounds.expandByPoint(cell);
  const size = bounds.expandByScalar(cellSize / 2).getSize(new Vector3());
  const groups = new Map<number, { sum: Vector3; box: Box3; count: number }>();
  const place = new Vector3();
  for (const cell of cells) {
    const { x, y, z } = place.subVectors(cell, bounds.min).divide(size).multiplyScalar(LUMPS_ALONG).floor();
    const key = (x * LUMPS_ALONG + y) * LUMPS_ALONG + z;
    const group = groups.get(key) ?? { sum: new Vector3(), box: new Box3(), count: 0 };
    groups.set(key, group);
    group.sum.add(cell);
    group.box.expandByPoint(cell);
    group.count++;
  }
  const lumps = [...groups.values()].map(({ sum, box, count }) => ({
    center: sum.divideScalar(count),
    size: box.getSize(new Vector3()).addScalar(cellSize),
    volume: count * cellVolume,
  }));
  return { lumps, size, volume };
}

export function hullOf(voxels: Voxels): Hull {
  const hull = hulls.get(voxels) ?? gather(voxels);
  hulls.set(voxels, hull);
  return hull;
}
