import { Matrix4, type Object3D } from 'three';
import { Body, InvalidMassError, PhysicsError, type Behavior, type Collider } from '../index.js';
import { CompoundKeeper, weigh } from './compound.js';
import { Follow, type Carrier } from './follow.js';
import type { Part } from './part.js';
import type { Recipe } from './recipe.js';
import { Transform } from './transform.js';
import { isInstancedMesh } from './triangles.js';

/** What a rig needs from the plugin. */
export interface RigContext {
  /** The children of compounds that have been removed, though they keep their components. */
  readonly omitted: WeakSet<Object3D>;
  carrierOver(object: Object3D): Carrier | undefined;
}

/** The object behind each collider that a component made. A program may add others to the same bodies. */
const sources = new WeakMap<Collider, Object3D>();

/**
 * One body, made from the components of an object or of one of its instances. What the body has is asked of the body
 * and not remembered here, so that a rewind leaves nothing stale.
 */
export class Rig implements Carrier {
  readonly object: Object3D;
  readonly body: Body;
  /** The transform of the object or the instance, in the body's frame. */
  origin = new Transform();
  private readonly context: RigContext;
  private readonly canFollow: boolean;

  /** Makes a static body without colliders, for `dress` to finish. */
  constructor({ object, follows }: Recipe, index: number, context: RigContext) {
    this.object = object;
    this.context = context;
    this.canFollow = follows;
    if (isInstancedMesh(object)) this.body = new Body({ type: 'static', instance: { mesh: object, index } });
    else this.body = new Body({ type: 'static', object, movesObject: !follows });
  }

  /** Gives the body the shapes and settings of a recipe, in place of those that it had from another. */
  dress(recipe: Recipe): void {
    const { body } = this;
    const { mass, density, damping = 0, gravityScale = 1 } = recipe.rigidbody;
    const { linearDamping = damping, angularDamping = damping } = recipe.rigidbody;
    if (recipe.follows && !this.canFollow) {
      throw new PhysicsError(
        'a body cannot become kinematic or a trigger in place. Remove the object and add it again.',
      );
    }
    const { origin, position, quaternion } = this.measure();
    // A rewind may have brought back a shape that was removed.
    const parts = recipe.makeParts(origin, (child) => this.context.omitted.has(child) && !this.hasShapeOf(child));
    const colliders = parts.map((part) => part.collider);
    const weight = weigh(colliders, density);
    if (recipe.type === 'dynamic' && !weight && !body.massProperties) {
      throw new InvalidMassError("collision.type is 'compound', but no child has a collision. Give one a shape.");
    }

    const outdated = body.colliders.filter((collider) => sources.has(collider));
    if (recipe.type !== 'dynamic') body.setType(recipe.type);
    for (const { collider, object } of parts) sources.set(body.addCollider(collider), object);
    for (const collider of outdated) body.removeCollider(collider);
    if (weight && (recipe.type === 'dynamic' || mass || density)) {
      body.setMassProperties(mass ? weight.withMass(mass) : weight);
    }
    if (body.world && !body.isDynamic) body.setPose(position, quaternion);
    body.setType(recipe.type);
    Object.assign(body, { linearDamping, angularDamping, gravityScale });
    this.origin = origin;

    for (const behavior of body.behaviors) {
      if (behavior instanceof CompoundKeeper || behavior instanceof Follow) body.removeBehavior(behavior);
    }
    for (const behavior of this.makeBehaviors(recipe, parts)) body.addBehavior(behavior);
  }

  /** Takes off the shapes of some of a compound's children. Its mass is left for `dress` to put right. */
  shed(children: ReadonlySet<Object3D | undefined>): void {
    for (const collider of this.body.colliders)
      if (children.has(sources.get(collider))) this.body.removeCollider(collider);
  }

  hasShapeOf(child: Object3D): boolean {
    return this.body.colliders.some((collider) => sources.get(collider) === child);
  }

  /** Finds the pose that the object is drawn at, which may be behind the body's, and its transform in that frame. */
  private measure(): Pick<Body, 'position' | 'quaternion'> & { origin: Transform } {
    const { object, body } = this;
    const { instance } = body;
    const { position, quaternion } = body.world
      ? new Body(instance ? { type: 'static', instance } : { type: 'static', object })
      : body;
    const origin = new Transform().descend(null, object);
    if (instance) origin.appendMatrix(new Matrix4().fromArray(instance.mesh.instanceMatrix.array, 16 * instance.index));
    return { origin: origin.seenFrom(quaternion), position, quaternion };
  }

  private makeBehaviors(recipe: Recipe, parts: readonly Part[]): Behavior[] {
    const { object, origin, context } = this;
    const behaviors: Behavior[] = [];
    if (recipe.collision?.type === 'compound') {
      behaviors.push(new CompoundKeeper(object, recipe.compoundFrame(origin), parts));
    }
    if (recipe.follows) behaviors.push(new Follow(object, origin, () => context.carrierOver(object)));
    return behaviors;
  }
}
