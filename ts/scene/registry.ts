import type { Object3D } from 'three';
import type { Body, Joint, World } from '../index.js';
import { addRider } from '../internal.js';
import { blame, isTooSmall } from './blame.js';
import type { Decompositions } from './concave.js';
import type { Edit } from './inputs.js';
import { makeJoint } from './joints.js';
import { findRepeats, subtree } from './levels.js';
import { ObjectMap } from './object-map.js';
import { compoundOver, has, isSeparate, read } from './markup.js';
import { Poller } from './poller.js';
import { instancesOf } from './instances.js';
import { publish } from './publish.js';
import { BodyDescriptor } from './descriptor.js';
import { Rig, type RigContext } from './rig.js';

/** The bodies and joints that objects have been given in one world. */
export class Registry {
  readonly world: World;
  /** An object has one rig, or one for each of its instances. */
  readonly rigs = new ObjectMap<readonly Rig[]>((rigs) => this.firstHeld(rigs) !== undefined);
  readonly joints = new ObjectMap<Joint>((joint) => this.holds(joint.broken ? (joint.bodyB ?? joint.bodyA) : joint));
  private readonly rigOfBody = new WeakMap<Body, Rig>();
  private readonly poller = new Poller((object) => this.heedEdits(object));
  private readonly context: RigContext = { omitted: new WeakSet(), carrierOver: (object) => this.carrierOver(object) };
  private readonly decompositions: Decompositions | undefined;

  constructor(world: World, decompositions: Decompositions | undefined) {
    this.world = world;
    this.decompositions = decompositions;
  }

  /** Adds an object and all that is under it, but for what the farther levels of a LOD repeat. */
  addTree(root: Object3D, call: string): Body[] {
    const objects = subtree(root);
    const repeats = findRepeats(objects, call);
    const bodies = this.add(
      objects.filter((object) => !repeats.has(object)),
      call,
    );
    for (const repeat of objects.filter((object) => repeats.has(object))) {
      let original = repeat;
      while (repeats.has(original)) original = repeats.get(original) as Object3D;
      const rigs = this.rigs.current(original);
      if (!rigs || this.rigs.current(repeat)) continue;
      if (rigs[0].body.object) addRider(rigs[0].body, original, repeat);
      publish(repeat, rigs);
    }
    return bodies;
  }

  add(objects: readonly Object3D[], call: string): Body[] {
    const { world } = this;
    const bodies: Body[] = [];
    const joints: Joint[] = [];
    try {
      const grown = new Set<Object3D>();
      const fresh = new Set<Object3D>();
      for (const object of objects) this.context.omitted.delete(object);
      for (const object of objects) {
        blame(call, object, () => {
          if (!isSeparate(object) && !has(object, 'collision')) return;
          const compound = compoundOver(object);
          if (compound && !fresh.has(compound) && this.lacks(compound, object)) grown.add(compound);
          if (compound || world.bodyOf(object)?.object === object) return;
          fresh.add(object);
          this.addBodies(new BodyDescriptor(object, call, this.decompositions), bodies);
        });
      }
      for (const object of objects) blame(call, object, () => this.addJoint(object, joints));
      for (const compound of grown) this.rebuild(compound, call);
      for (const object of fresh) publish(object, this.rigs.current(object) ?? []);
    } catch (error) {
      for (const joint of joints) world.removeJoint(joint);
      for (const body of bodies) world.removeBody(body);
      throw error;
    }
    return bodies;
  }

  rebuild(object: Object3D, call: string, edit: Edit = 'rigidbody', leaving?: ReadonlySet<Object3D>): void {
    const rigs = this.rigs.current(object);
    if (!rigs) return;
    blame(call, object, () => {
      const descriptor = new BodyDescriptor(object, call, this.decompositions);
      for (const rig of rigs.filter(({ body }) => this.holds(body))) {
        if (edit === 'rigidbody') rig.build(descriptor, leaving);
        else rig.refit(descriptor);
      }
      if (descriptor.isWatched) this.poller.add(object);
    });
    publish(object, rigs);
  }

  remove(objects: readonly Object3D[], call: string): void {
    const leaving = new Set(objects);
    const shrunk = new Set<Object3D>();
    const shed = objects.filter((object) => {
      const compound = has(object, 'collision') ? blame(call, object, () => compoundOver(object)) : undefined;
      return compound && !leaving.has(compound) && this.rigs.current(compound) && shrunk.add(compound);
    });
    // This may be refused, so it comes first.
    for (const compound of shrunk) this.rebuild(compound, call, 'rigidbody', leaving);
    for (const object of shed) this.context.omitted.add(object);
    for (const object of objects) {
      const joint = this.joints.current(object);
      if (joint) this.world.removeJoint(joint);
      for (const { body } of this.rigs.current(object) ?? []) this.world.removeBody(body);
    }
  }

  removeAll(): void {
    for (const body of this.world.bodies) if (this.rigOfBody.has(body)) this.world.removeBody(body);
  }

  lookForEdits(): void {
    const { world, poller } = this;
    if (poller.mayLackSome(world.stepCount)) {
      for (const body of world.bodies) {
        const rig = this.rigOfBody.get(body);
        if (rig?.isWatched) poller.add(rig.object);
      }
    }
    poller.poll(world.stepCount);
  }

  private holds({ world }: Body | Joint): boolean {
    return world === this.world;
  }

  private firstHeld(rigs: readonly Rig[] | undefined): Rig | undefined {
    for (let index = 0; rigs && index < rigs.length; index++) if (this.holds(rigs[index].body)) return rigs[index];
    return undefined;
  }

  /** Returns whether the object has a body. */
  private heedEdits(object: Object3D): boolean {
    const rig = this.firstHeld(this.rigs.current(object));
    const edit = rig?.findEdit();
    if (!rig || !edit) return rig !== undefined;
    try {
      if (isSeparate(object) || has(object, 'collision')) this.rebuild(object, 'ScenePhysics', edit);
      else this.remove([object], 'ScenePhysics');
    } catch (error) {
      rig.refuseEdit();
      // An object that shrinks out of sight is no mistake, and keeps the last shape that it could have.
      if (edit !== 'scale' || !isTooSmall(error)) throw error;
    }
    return true;
  }

  private carrierOver(object: Object3D): Rig | undefined {
    const body = object.parent ? this.world.bodyOf(object.parent) : undefined;
    if (!body?.object) return undefined;
    return body.isDynamic ? this.rigOfBody.get(body) : this.carrierOver(body.object);
  }

  private lacks(compound: Object3D, child: Object3D): boolean {
    return this.rigs.current(compound)?.[0].hasShapeOf(child) === false;
  }

  private addBodies(descriptor: BodyDescriptor, added: Body[]): void {
    const { object } = descriptor;
    // A mesh may have more instances than when it was last added.
    const rigs = [...(this.rigs.current(object) ?? [])];
    const count = instancesOf(object)?.count ?? 1;
    if (rigs.length >= count) return;
    for (let index = rigs.length; index < count; index++) {
      const rig = new Rig(descriptor, index, this.context);
      rig.build(descriptor);
      added.push(this.world.addBody(rig.body));
      this.rigOfBody.set(rig.body, rig);
      rigs.push(rig);
    }
    this.rigs.add(object, rigs);
    if (descriptor.isWatched) this.poller.add(object);
  }

  private addJoint(object: Object3D, added: Joint[]): void {
    const component = read(object, 'joint');
    if (!component || this.joints.current(object)) return;
    const joint = this.world.addJoint(makeJoint(object, component, this.world));
    added.push(joint);
    this.joints.add(object, joint);
  }
}
