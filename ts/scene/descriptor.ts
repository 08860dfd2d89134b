// From an object's components to all that its body is made of.
import type { Object3D } from 'three';
import { PhysicsError, type BodyType, type Collider, type ColliderOptions } from '../index.js';
import { blame } from './blame.js';
import type { Decompositions } from './concave.js';
import { geometryMaker } from './geometry-shapes.js';
import { Inputs } from './inputs.js';
import { childrenOf, isSeparate, read, type Markup } from './markup.js';
import { Seat, type Part } from './part.js';
import { instancesOf } from './instances.js';
import { isObject3D } from './references.js';
import { assetOf, meshColliders, primitiveCollider, seatOf } from './shapes.js';
import type { Transform } from './transform.js';

export function typeOf({ type, mass, density }: Markup<'rigidbody'>): BodyType {
  return type ?? (mass || density ? 'dynamic' : 'static');
}

/** What an object's components ask for. */
export class BodyDescriptor {
  readonly object: Object3D;
  readonly type: BodyType;
  readonly rigidbody: Markup<'rigidbody'>;
  /** Absent where the shape is chosen from the geometry. */
  readonly collision: Markup<'collision'> | undefined;
  readonly isTrigger: boolean;
  /** three's addons read `userData.physics` once, so an object with no other component is not looked at again. */
  readonly isWatched: boolean;
  /** What its parts were made from. */
  readonly inputs = new Inputs();
  private readonly noted = new Set<Object3D>();
  private readonly call: string;
  private readonly decompositions: Decompositions | undefined;
  /** Reading triangles is slow, so the instances of one scale share what was made from them. */
  private readonly makers = new Map<string, () => Collider[]>();

  constructor(object: Object3D, call: string, decompositions: Decompositions | undefined) {
    const rigidbody = read(object, 'rigidbody');
    const physics = read(object, 'physics');
    this.object = object;
    this.call = call;
    this.decompositions = decompositions;
    this.collision = read(object, 'collision');
    this.isTrigger = !rigidbody && !physics;
    this.isWatched = !!(rigidbody ?? this.collision);
    this.rigidbody = { ...physics, ...rigidbody };
    this.type = typeOf(this.rigidbody);
    if (!this.collision && !physics) {
      throw new PhysicsError('there is a rigidbody, but no collision to give it a shape. Add one to the same object.');
    }
    if (this.type === 'dynamic' && this.rigidbody.mass === 0) {
      throw new RangeError("rigidbody.mass must be above 0 for a dynamic body. Raise it, or make the type 'static'.");
    }
    this.inputs.noteComponent(object, 'rigidbody');
    this.note(object, this.collision);
  }

  /** Whether the object leads and the body follows. */
  get follows(): boolean {
    return this.isTrigger || this.type === 'kinematic';
  }

  /** `origin` is the transform of the object, or of its instance, in the body's frame. */
  makeParts(origin: Transform, isOmitted: (child: Object3D) => boolean): Part[] {
    const { object, collision, isTrigger: sensor } = this;
    const { friction, restitution, rollingResistance } = this.rigidbody;
    const { collisionGroups, collidesWith } = collision ?? {};
    const options = { friction, restitution, rollingResistance, sensor, collisionGroups, collidesWith };
    if (collision?.type !== 'compound') return this.partsOf(object, collision, origin, options);
    const parts: Part[] = [];
    const frame = this.compoundFrame(origin);
    const visit = (child: Object3D): void => {
      if (isSeparate(child)) return;
      blame(this.call, child, () => {
        const own = read(child, 'collision');
        if (!own || own.type === 'compound' || isOmitted(child)) return;
        this.note(child, own);
        parts.push(...this.partsOf(child, own, frame.clone().descend(object, child), options));
      });
      childrenOf(child).forEach(visit);
    };
    childrenOf(object).forEach(visit);
    return parts;
  }

  /** The space of a compound's children, which its offsets move. */
  compoundFrame(origin: Transform): Transform {
    const { offset, rotation } = seatOf(this.collision ?? {});
    const turn = origin.rotation.clone().multiply(rotation).multiply(origin.rotation.clone().conjugate());
    return origin.clone().placeAt(origin.orient(offset), turn);
  }

  private note(object: Object3D, collision: Markup<'collision'> | undefined): void {
    if (this.noted.has(object)) return;
    this.noted.add(object);
    this.inputs.noteComponent(object, 'collision');
    // Instances are drawn at the size that their bodies were made with, whatever becomes of their mesh's scale.
    if (collision?.type !== 'mesh' || (instancesOf(this.object) && !this.follows)) return;
    const asset = assetOf(object, collision);
    this.inputs.noteScale(object);
    if (isObject3D(asset)) this.inputs.noteScale(asset);
  }

  private partsOf(
    object: Object3D,
    collision: Markup<'collision'> | undefined,
    transform: Transform,
    shared: ColliderOptions,
  ): Part[] {
    const { collisionGroups = shared.collisionGroups, collidesWith = shared.collidesWith } = collision ?? {};
    const options = { ...shared, collisionGroups, collidesWith };
    const colliders =
      collision && collision.type !== 'mesh'
        ? [primitiveCollider(collision, options)]
        : this.fromTriangles(object, collision, transform, options);
    const seat = seatOf(collision ?? {});
    for (const collider of colliders) seat.place(collider, transform);
    return colliders.map((collider) => ({ collider, object, seat }));
  }

  private fromTriangles(
    object: Object3D,
    collision: Markup<'collision'> | undefined,
    transform: Transform,
    options: ColliderOptions,
  ): Collider[] {
    const site = {
      stretch: Seat.stretchOf(transform),
      isDynamic: this.type === 'dynamic',
      isRoot: object === this.object,
      decompositions: this.decompositions,
    };
    if (!site.isRoot && collision) return meshColliders(object, collision, site, options);
    const key = transform.scaleKey();
    let make = this.makers.get(key);
    if (!make) {
      const shared = collision && meshColliders(object, collision, site, options);
      make = shared ? () => shared : geometryMaker(object, site, options);
      this.makers.set(key, make);
    }
    return make();
  }
}
