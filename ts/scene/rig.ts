import type { Object3D } from 'three';
import {
  Body,
  InvalidMassError,
  PhysicsError,
  World,
  type BodyOptions,
  type BodyType,
  type Collider,
} from '../index.js';
import { CompoundKeeper, weigh } from './compound.js';
import { Follow, type Carrier } from './follow.js';
import type { Edit, Inputs } from './inputs.js';
import { makePartsLeniently } from './leniency.js';
import type { Part } from './part.js';
import type { BodyDescriptor } from './descriptor.js';
import { instancesOf } from './instances.js';
import { Transform } from './transform.js';

/** What a rig needs from the plugin. */
export interface RigContext {
  /** The children of compounds that have been removed, though they keep their components. */
  readonly omitted: WeakSet<Object3D>;
  carrierOver(object: Object3D): Carrier | undefined;
}

/** What is behind each collider that a component made. A program may add others to the same bodies. */
const sources = new WeakMap<Collider, { readonly object: Object3D; readonly inputs: Inputs }>();

/**
 * One body, made from the components of an object or of one of its instances. What the body has is asked of the body
 * and not remembered here, so that a rewind leaves nothing stale.
 */
export class Rig implements Carrier {
  readonly object: Object3D;
  readonly body: Body;
  /** The transform of the object or the instance, in the body's frame. */
  origin = new Transform();
  isWatched = false;
  private readonly context: RigContext;
  private readonly canFollow: boolean;
  /** Stands in for its colliders' while it has none. */
  private latest: Inputs;
  /** The inputs as they were when an edit was refused, which is not tried again. */
  private refused: Inputs | undefined;

  /** Makes a static body without colliders, for `build` to finish. */
  constructor({ object, follows, inputs }: BodyDescriptor, index: number, context: RigContext) {
    this.object = object;
    this.context = context;
    this.canFollow = follows;
    this.latest = inputs;
    const mesh = instancesOf(object);
    const drawn = mesh ? { instance: { mesh, index } } : { object };
    this.body = new Body({ type: 'static', ...drawn, movesObject: !follows });
  }

  /** Gives the body the shapes and settings of a descriptor, in place of those that it had from another. */
  build(descriptor: BodyDescriptor, leaving?: ReadonlySet<Object3D>): void {
    const { damping = 0, gravityScale = 1 } = descriptor.rigidbody;
    const { linearDamping = damping, angularDamping = damping } = descriptor.rigidbody;
    if (descriptor.follows && !this.canFollow) {
      throw new PhysicsError(
        'a body cannot become kinematic or a trigger in place. Remove the object and add it again.',
      );
    }
    const settings = { linearDamping, angularDamping, gravityScale };
    this.reshape(descriptor, descriptor.type, settings, leaving);
    Object.assign(this.body, settings);
    this.follow(descriptor.follows);
    this.jump();
  }

  /** Gives it only the shapes and their mass, so that what the program has set on the body stays. */
  refit(descriptor: BodyDescriptor): void {
    const { rotation } = this.origin;
    this.reshape(descriptor, this.body.type);
    if (!descriptor.follows) this.jump();
    // A change of sign in a scale turns the object's axes by half a turn.
    else if (Math.abs(rotation.dot(this.origin.rotation)) < Math.SQRT1_2) this.follow(true);
  }

  findEdit(): Edit | undefined {
    const edit = this.inputs.findEdit();
    if (!edit) this.refused = undefined;
    return !this.refused || this.refused.findEdit() ? edit : undefined;
  }

  refuseEdit(): void {
    this.refused = this.inputs.renewed();
  }

  hasShapeOf(child: Object3D): boolean {
    return this.body.colliders.some((collider) => sources.get(collider)?.object === child);
  }

  private get inputs(): Inputs {
    const { colliders } = this.body;
    for (let index = 0; index < colliders.length; index++) {
      const source = sources.get(colliders[index]);
      if (source) return source.inputs;
    }
    return this.latest;
  }

  /** `leaving` are children of a compound that are about to be removed. */
  private reshape(
    descriptor: BodyDescriptor,
    type: BodyType,
    settings?: BodyOptions,
    leaving?: ReadonlySet<Object3D>,
  ): void {
    const { body } = this;
    const { mass, density } = descriptor.rigidbody;
    const origin = new Transform().descend(null, this.object).enter(body.instance).seenFrom(this.drawn().quaternion);
    // A rewind may have brought back a shape that was removed.
    const isGone = (child: Object3D): boolean => this.context.omitted.has(child) && !this.hasShapeOf(child);
    const parts = makePartsLeniently(descriptor, origin, (child) => leaving?.has(child) || isGone(child));
    const colliders = parts.map((part) => part.collider);
    const weight = weigh(colliders, density);
    if (type === 'dynamic' && !weight && !body.massProperties) {
      throw new InvalidMassError("collision.type is 'compound', but no child has a collision. Give one a shape.");
    }
    const isWeighed = weight && (type === 'dynamic' || mass || density);
    const massProperties = isWeighed ? (mass ? weight.withMass(mass) : weight) : undefined;
    if (body.world) this.rehearse({ ...settings, type, massProperties: massProperties ?? body.massProperties });

    const outdated = body.colliders.filter((collider) => sources.has(collider));
    if (type !== 'dynamic') body.setType(type);
    if (massProperties) body.setMassProperties(massProperties);
    const inputs = (this.latest = descriptor.inputs);
    for (const { collider, object } of parts) sources.set(body.addCollider(collider), { object, inputs });
    for (const collider of outdated) body.removeCollider(collider);
    body.setType(type);
    this.origin = origin;
    this.isWatched = descriptor.isWatched;
    this.keepCompound(descriptor, parts);
  }

  /** Has a stand-in refuse whatever the body would, while that is still as it was. */
  private rehearse(options: BodyOptions): void {
    const { object, instance, colliders, isDynamic } = this.body;
    const kept = colliders.filter((collider) => !sources.has(collider));
    const standIn = new Body({ ...options, object, instance, colliders: kept });
    if (isDynamic || !standIn.isDynamic) return;
    // Only a world asks whether the object's parent lets it turn.
    const world = new World();
    try {
      world.addBody(standIn);
    } finally {
      world.dispose();
    }
  }

  /** Has the pose that the object is drawn at, which may be behind the body's. */
  private drawn(): Body {
    const { object, body } = this;
    const { instance } = body;
    return body.world ? new Body(instance ? { type: 'static', instance } : { type: 'static', object }) : body;
  }

  private jump(): void {
    const { body } = this;
    if (!body.world || body.isDynamic) return;
    const { position, quaternion } = this.drawn();
    body.setPose(position, quaternion);
  }

  private keepCompound(descriptor: BodyDescriptor, parts: readonly Part[]): void {
    const { object, body, origin } = this;
    for (const behavior of body.behaviors) if (behavior instanceof CompoundKeeper) body.removeBehavior(behavior);
    if (descriptor.collision?.type !== 'compound') return;
    body.addBehavior(new CompoundKeeper(object, descriptor.compoundFrame(origin), parts));
  }

  private follow(follows: boolean): void {
    const { object, body, origin, context } = this;
    for (const behavior of body.behaviors) if (behavior instanceof Follow) body.removeBehavior(behavior);
    if (follows) body.addBehavior(new Follow(object, body.instance, origin, () => context.carrierOver(object)));
  }
}
