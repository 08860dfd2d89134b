import { Matrix4, type Object3D } from 'three';
import { Body, InvalidMassError, type Behavior, type Collider } from '../index.js';
import { CompoundKeeper, weigh } from './compound.js';
import { Follow, type Carrier } from './follow.js';
import { drawFollower, Follower } from './follower.js';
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

/** The colliders that components made, as against those that a program added to the same bodies. */
const made = new WeakSet<Collider>();

/** One body, made from the components of an object or of one of its instances. */
export class Rig implements Carrier {
  readonly object: Object3D;
  readonly body: Body;
  /** The transform of the object or the instance, in the body's frame. */
  origin = new Transform();
  private readonly context: RigContext;
  private behaviors: Behavior[] = [];
  private parts: readonly Part[] = [];

  /** Makes a static body without colliders, for `dress` to finish. */
  constructor({ object, follows }: Recipe, index: number, context: RigContext) {
    this.object = object;
    this.context = context;
    if (isInstancedMesh(object)) this.body = new Body({ type: 'static', instance: { mesh: object, index } });
    else this.body = follows ? new Follower(object) : new Body({ type: 'static', object });
  }

  /** Gives the body the shapes and settings of a recipe, in place of those that it had from another. */
  dress(recipe: Recipe): void {
    const { body } = this;
    const { mass, density, damping = 0, gravityScale = 1 } = recipe.rigidbody;
    const { linearDamping = damping, angularDamping = damping } = recipe.rigidbody;
    const { origin, position, quaternion } = this.measure();
    const parts = recipe.makeParts(origin, this.context.omitted);
    const colliders = parts.map((part) => part.collider);
    const weight = weigh(colliders, density);
    if (recipe.type === 'dynamic' && !weight && !body.massProperties) {
      throw new InvalidMassError("collision.type is 'compound', but no child has a collision. Give one a shape.");
    }

    const outdated = body.colliders.filter((collider) => made.has(collider));
    if (recipe.type !== 'dynamic') body.setType(recipe.type);
    for (const collider of colliders) made.add(body.addCollider(collider));
    for (const collider of outdated) body.removeCollider(collider);
    if (weight && (recipe.type === 'dynamic' || mass || density)) {
      body.setMassProperties(mass ? weight.withMass(mass) : weight);
    }
    if (body.world && !body.isDynamic) body.setPose(position, quaternion);
    body.setType(recipe.type);
    Object.assign(body, { linearDamping, angularDamping, gravityScale });
    this.origin = origin;
    this.parts = parts;

    for (const behavior of this.behaviors) body.removeBehavior(behavior);
    this.behaviors = this.makeBehaviors(recipe, parts);
    for (const behavior of this.behaviors) body.addBehavior(behavior);
  }

  hasShapeOf(child: Object3D): boolean {
    return this.parts.some((part) => part.object === child);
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
    const { object, origin, context, body } = this;
    const behaviors: Behavior[] = [];
    if (recipe.collision?.type === 'compound') {
      behaviors.push(new CompoundKeeper(object, recipe.compoundFrame(origin), parts));
    }
    if (body instanceof Follower) {
      behaviors.push(new Follow(object, origin, () => context.carrierOver(object)));
      behaviors.push({ fixedUpdate: () => body.isDynamic && drawFollower(body, origin) });
    }
    return behaviors;
  }
}
