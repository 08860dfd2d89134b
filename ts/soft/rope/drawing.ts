// Shows a rope as a line, or as a tube.
import { BufferAttribute, BufferGeometry, Vector3, type Line, type Mesh } from 'three';
import { PhysicsError } from '../../index.js';
import { isSolid, mustBe, worldMatrixOf } from '../../internal.js';
import { VertexSpace, type Drawing } from '../drawing.js';
import { dynamicAttribute } from '../mesh/geometries.js';
import { Normals } from '../mesh/normals.js';
import type { Model } from '../model/model.js';

const SIDES = 8;
/** A ring has its first vertex twice, for the seam of the texture. */
const RING = SIDES + 1;
const CIRCLE = /* @__PURE__ */ Array.from({ length: SIDES }, (_, side) =>
  [Math.cos, Math.sin].map((of) => of((2 * Math.PI * side) / SIDES)),
);

const [_along, _across, _third, _point] = /* @__PURE__ */ Array.from({ length: 4 }, () => new Vector3());

export function checkRopeObject(object: Line | Mesh, label: string): Line | Mesh {
  const isPlain =
    object?.isObject3D &&
    ('isLine' in object || isSolid(object)) &&
    !('isInstancedMesh' in object || 'isSkinnedMesh' in object);
  if (isPlain) return object;
  throw new PhysicsError(mustBe(label, 'a three.js Line or Mesh', object));
}

export class RopeDrawing implements Drawing {
  private readonly object: Line | Mesh;
  private readonly radius: number;
  private readonly space = new VertexSpace();
  /** The point of each vertex. A tube has a ring of points at each particle, and one of no size beyond each end. */
  private readonly points: Int32Array;
  private readonly rings: Float32Array | undefined;
  private readonly normals: Normals | undefined;
  /** The direction of the first ring's first point. It is kept, so that the tube does not spin. */
  private readonly across = new Vector3(0.6, 0, 0.8);

  /** The object is given a new geometry. */
  constructor(object: Line | Mesh, { count, recipe }: Model) {
    const [geometry, rows] = [new BufferGeometry(), count + 2];
    this.object = object;
    this.radius = recipe.material.thickness;
    if ('isLine' in object) {
      const isSegments = 'isLineSegments' in object;
      this.points = Int32Array.from({ length: isSegments ? 2 * count - 2 : count }, (_, at) =>
        isSegments ? (at + 1) >> 1 : at,
      );
    } else {
      const points = Int32Array.from(
        { length: rows * RING },
        (_, at) => Math.floor(at / RING) * SIDES + ((at % RING) % SIDES),
      );
      const quads = [...points.keys()].filter((at) => at % RING < SIDES && at < points.length - RING);
      const corners = Uint32Array.from(
        quads.flatMap((at) => [at, at + 1, at + RING + 1, at, at + RING + 1, at + RING]),
      );
      const along = (at: number): number => Math.min(Math.max((Math.floor(at / RING) - 1) / (count - 1), 0), 1);
      const uv = Float32Array.from([...points.keys()].flatMap((at) => [along(at), (at % RING) / SIDES]));
      geometry.setIndex(new BufferAttribute(corners, 1)).setAttribute('uv', new BufferAttribute(uv, 2));
      geometry.setAttribute('normal', dynamicAttribute(points.length)).attributes.normal.array.fill(1);
      [this.points, this.rings] = [points, new Float32Array(3 * rows * SIDES)];
      this.normals = new Normals({ original: geometry, points, corners });
    }
    object.geometry = geometry.setAttribute('position', dynamicAttribute(this.points.length));
  }

  draw(particles: Float32Array, origin: Vector3, hasChanged: boolean): void {
    const { object, rings } = this;
    if (!(this.space.update(worldMatrixOf(object), origin) || hasChanged)) return;
    if (rings) this.placeRings(particles, rings);
    this.space.write(object, rings ?? particles, this.points);
    this.normals?.write(object.geometry);
  }

  /** Each ring is turned as little as may be from the one before. */
  private placeRings(particles: Float32Array, rings: Float32Array): void {
    const last = particles.length / 3 - 1;
    _across.copy(this.across);
    for (let row = -1; row <= last + 1; row++) {
      const index = Math.min(Math.max(row, 0), last);
      _along
        .fromArray(particles, 3 * Math.min(index + 1, last))
        .sub(_point.fromArray(particles, 3 * Math.max(index - 1, 0)));
      _third.crossVectors(_along.normalize(), _across);
      if (_third.lengthSq() < 1e-6) _third.crossVectors(_along, _point.set(_across.y, _across.z, -_across.x));
      if (_third.lengthSq() > 0) _across.crossVectors(_third.normalize(), _along);
      if (row === 0) this.across.copy(_across);
      const radius = row === index ? this.radius : 0;
      for (let side = 0; side < SIDES; side++) {
        _point.fromArray(particles, 3 * index).addScaledVector(_along, ((row - index) * this.radius) / 2);
        _point.addScaledVector(_across, radius * CIRCLE[side][0]).addScaledVector(_third, radius * CIRCLE[side][1]);
        _point.toArray(rings, 3 * ((row + 1) * SIDES + side));
      }
    }
  }
}
