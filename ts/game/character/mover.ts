import { Box3, Vector3 } from 'three';
import type { Body, CastOptions, Collider, MoverHit, OverlapHit, QueryFilter, QueryHit, World } from '../../index.js';
import { isOneWay, isSolidToward, solidSide } from '../surface.js';
import type { Build } from './options.js';
import { REACH, type Stance } from './stance.js';

/** A surface at the capsule. Its `depth` is that of the capsule itself, so a gap is negative. */
export type Touch = MoverHit;

/** The least distance at which moving bodies are noticed, in metres. */
const LOOKOUT = 1;

/** Surfaces whose heights differ by less than this share of the skin count as one. */
const FLUSH = 0.05;

/** A ghost contact's normal is within this cosine (25°) of its surface's, as the capsule feels no farther ahead. */
const GHOST_ALIGNMENT = 0.9;

const _down = /* @__PURE__ */ new Vector3();
const _box = /* @__PURE__ */ new Box3();

/** Whether a touch is with the edge of a triangle or tile that lies flush in the plane of a deeper one. */
function isGhost(touch: Touch, deeper: Touch, flush: number): boolean {
  const { normal, point } = deeper;
  const height = normal.dot(touch.point) - normal.dot(point);
  const alignment = normal.dot(touch.normal);
  return deeper.depth > touch.depth && Math.abs(height) < flush && alignment > GHOST_ALIGNMENT && alignment < 1 - 1e-6;
}

/** A character's capsule while its next position is worked out, and the queries about it. The world stands still. */
export class Mover {
  /** Of the feet. */
  readonly position = new Vector3();
  readonly build: Build;
  stance!: Stance;
  /** Says which bodies to look through for now. */
  ignores: ((body: Body) => boolean) | undefined;
  /** What `touches` last found. */
  touched: Touch[] = [];
  /** What its body carries, which has its groups. */
  private readonly collider: Collider;
  private world!: World;
  /** The one-way colliders that the capsule is on its way through. */
  private readonly passing: OverlapHit[] = [];
  /** The direction of the cast that is being made, or zero. */
  private readonly heading = new Vector3();
  private readonly query: QueryFilter;
  /** The same for rays, which have a length too. */
  private readonly rayQuery: CastOptions;

  constructor(build: Build, body: Body, collider: Collider) {
    this.collider = collider;
    this.build = build;
    this.query = { exclude: body, filter: (other, collider) => this.meets(other, collider) };
    this.rayQuery = { ...this.query, maxDistance: Infinity };
  }

  begin(world: World, position: Vector3, stance: Stance): void {
    this.world = world;
    this.stance = stance;
    this.position.copy(position);
    this.ignores = undefined;
    this.query.collidesWith = this.rayQuery.collidesWith = this.collider.collidesWith;
  }

  /** What the capsule touches, deepest first. */
  touches(): Touch[] {
    const { skin } = this.build;
    this.heading.set(0, 0, 0);
    this.passing.length = 0;
    const solid = this.world.collideMover(this.stance.feeler, this.position, this.query).filter((touch) => {
      touch.depth -= REACH * skin;
      if (!isOneWay(touch.collider) || (touch.depth <= REACH * skin && isSolidToward(touch, touch.normal))) return true;
      this.passing.push(touch);
      return false;
    });
    this.touched = solid.filter((touch) => !solid.some((other) => isGhost(touch, other, FLUSH * skin)));
    return this.touched;
  }

  /** The share of a move that is clear. */
  clearance(translation: Vector3): number {
    this.heading.copy(translation);
    return this.world.castMover(this.stance.swept, this.position, translation, this.query);
  }

  /** Makes as much of a move as is clear, and returns that share. */
  sweep(translation: Vector3): number {
    const share = this.clearance(translation);
    this.position.addScaledVector(translation, share);
    return share;
  }

  /** Where a move from `start` would first meet one body. */
  castAt(body: Body, start: Vector3, translation: Vector3): QueryHit | undefined {
    this.heading.copy(translation);
    return this.world.castShape(this.stance.core, start, translation, {
      ...this.query,
      maxDistance: translation.length(),
      filter: (other, collider) => other === body && this.meets(other, collider),
    });
  }

  rayDown(origin: Vector3, maxDistance: number): QueryHit | undefined {
    this.heading.copy(_down.copy(this.build.up).negate());
    this.rayQuery.maxDistance = maxDistance;
    return this.world.castRay(origin, _down, this.rayQuery);
  }

  /** The kinematic bodies that are near enough to arrive within a step. */
  kinematicNeighbors(): Body[] {
    const { height, up } = this.build;
    this.heading.set(0, 0, 0);
    _box.min.copy(_box.max.copy(this.position).addScaledVector(up, height / 2));
    _box.expandByScalar(height / 2 + Math.max(height, LOOKOUT));
    const bodies: Body[] = [];
    for (const { body } of this.world.overlapBounds(_box, { exclude: this.query.exclude })) {
      if (body.type === 'kinematic' && !bodies.includes(body)) bodies.push(body);
    }
    return bodies;
  }

  private meets(body: Body, collider: Collider): boolean {
    const { collisionGroups, groupIndex } = this.collider;
    const isKin = groupIndex < 0 && groupIndex === collider.groupIndex;
    if ((collider.collidesWith & collisionGroups) === 0 || isKin || this.ignores?.(body)) return false;
    if (isOneWay(collider) && this.heading.lengthSq() > 0) {
      if (solidSide({ body, collider }).dot(this.heading) >= 0) return false;
      if (this.passing.some((hit) => hit.body === body && hit.collider === collider)) return false;
    }
    return this.build.filter?.(body, collider) ?? true;
  }
}
