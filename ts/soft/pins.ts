// Which particles are pinned, and to what.
import { Vector3, type SkinnedMesh } from 'three';
import { Body, PhysicsError } from '../index.js';
import { mustBe, solidOf, worldMatrixOf } from '../internal.js';
import { Frames, isSkinned, type Frame } from './frames.js';
import { originalOf } from './mesh/geometries.js';
import { forEachVertex } from './mesh/read.js';
import type { PinTarget } from './options.js';

/** A point of a frame, and how much it counts. */
interface Influence {
  readonly frame: Frame;
  readonly point: Vector3;
  readonly weight: number;
}

/** It never changes, so saved states can share it. */
export interface Pin {
  readonly particle: number;
  /** In its body's frame, or else the world's. One that follows an object has where it was when it was made. */
  readonly anchor: Vector3;
  readonly body?: Body;
  /** If it follows an object. One that was loaded from bytes has none, and stays at its anchor. */
  readonly influences?: readonly Influence[];
}

const _point = /* @__PURE__ */ new Vector3();

export function checkPinTarget(target: PinTarget | undefined, label: string): PinTarget | undefined {
  if (target == null || target instanceof Body || target.isObject3D) return target ?? undefined;
  throw new PhysicsError(mustBe(label, 'a Body or a three.js Object3D', target));
}

/** Gives the frames of the vertex that is nearest to a point. */
function skinWeights(skin: SkinnedMesh, frames: Frames): (point: Vector3) => [Frame, number][] {
  const [original, posed, world] = [originalOf(skin.geometry), [] as Vector3[], worldMatrixOf(skin).clone()];
  const vertices = Array<number>(original.attributes.position.count).keys();
  forEachVertex(skin, vertices, solidOf(skin, world).transform, (position) => posed.push(position.clone()));
  return (point) => {
    let [nearest, least] = [0, Infinity];
    for (let vertex = 0; vertex < posed.length; vertex++) {
      const distance = posed[vertex].distanceToSquared(point);
      if (distance < least) [nearest, least] = [vertex, distance];
    }
    return frames.ofVertex(skin, original, nearest);
  };
}

/** Pins that hold some particles at their present `positions` in the world. */
export function makePins(positions: ReadonlyMap<number, Vector3>, target: PinTarget | undefined): Pin[] {
  const pins = Array.from(positions, ([particle, anchor]) => ({ particle, anchor }));
  if (!target) return pins;
  if (target instanceof Body)
    return pins.map((pin) => ({ ...pin, body: target, anchor: target.worldToLocal(pin.anchor) }));
  const frames = new Frames();
  const weightsAt = isSkinned(target) ? skinWeights(target, frames) : (): [Frame, number][] => [[frames.of(target), 1]];
  return pins.map((pin) => ({
    ...pin,
    influences: weightsAt(pin.anchor).map(([frame, weight]) => ({
      frame,
      weight,
      point: pin.anchor.clone().applyMatrix4(frame.matrix.clone().invert()),
    })),
  }));
}

/** Where a pin is in the world, as its frames were last asked for. */
export function placeOf({ anchor, body, influences }: Pin, target: Vector3): Vector3 {
  if (!influences?.length) return body ? body.localToWorld(target.copy(anchor)) : target.copy(anchor);
  target.set(0, 0, 0);
  for (const { frame, point, weight } of influences)
    target.addScaledVector(_point.copy(point).applyMatrix4(frame.matrix), weight);
  return target;
}

/** Every frame that some pins follow. */
export function framesOf(pins: readonly Pin[]): Frame[] {
  return [...new Set(pins.flatMap(({ influences = [] }) => influences.map(({ frame }) => frame)))];
}
