// A body that is bound to an object draws it, which would undo the animation that a follower is meant to follow.
// So a follower is left unbound, and this file gives it the rest of what binding does.
import { Quaternion, type Object3D } from 'three';
import { Body, type World } from '../index.js';
import { Transform } from './transform.js';

const _parent = new Transform();
const _local = new Transform();
const _turn = new Quaternion();

/** A body that names an object as its own, and moves it only while it is dynamic. */
export class Follower extends Body {
  readonly #object: Object3D;

  constructor(object: Object3D) {
    const { position, quaternion } = new Body({ type: 'static', object });
    super({ type: 'static', position, quaternion });
    this.#object = object;
  }

  override get object(): Object3D {
    return this.#object;
  }
}

/** Moves an object to a follower that has been made dynamic. `origin` is its transform in the body's frame. */
export function drawFollower({ object, position, quaternion }: Follower, origin: Transform): void {
  _parent.identity().descend(null, object.parent);
  _local.copy(_parent).descend(object.parent, object);
  // The turn that the object still has to make, as its parent sees it.
  _turn.copy(_parent.rotation).conjugate().multiply(quaternion).multiply(origin.rotation);
  _turn.multiply(_local.rotation.conjugate()).multiply(_parent.rotation);
  object.quaternion.premultiply(_turn).normalize();
  object.position.copy(position).applyMatrix4(_parent.matrix.invert());
  if (!object.matrixAutoUpdate) object.updateMatrix();
}

/** Lets `world.bodyOf` find followers too. Returns a function that undoes it. */
export function teachBodyOf(world: World, followerOf: (object: Object3D) => Body | undefined): () => void {
  const inherited = world.bodyOf.bind(world);
  const bodyOf: World['bodyOf'] = (object, instanceId) => {
    const bound = inherited(object, instanceId);
    if (bound?.instance) return bound;
    for (let at: Object3D | null = object; at && at !== bound?.object; at = at.parent) {
      const follower = followerOf(at);
      if (follower) return follower;
    }
    return bound;
  };
  world.bodyOf = bodyOf;
  return () => {
    if (world.bodyOf === bodyOf) world.bodyOf = inherited;
  };
}
