import type { Object3D } from 'three';
import { PhysicsError, type Body, type Joint, type Plugin, type World } from '../index.js';
import { blame, checkObject } from './blame.js';
import { makeJoint } from './joints.js';
import { Ledger } from './ledger.js';
import { compoundOver, has, isSeparate, read } from './markup.js';
import { publish } from './publish.js';
import { Recipe } from './recipe.js';
import { Rig, type RigContext } from './rig.js';
import { isInstancedMesh } from './triangles.js';
import { Triggers, type TriggerListeners } from './triggers.js';

function subtree(root: Object3D): Object3D[] {
  const objects: Object3D[] = [];
  root.traverse((object) => objects.push(object));
  return objects;
}

/**
 * Makes bodies and joints from the components on three.js objects, and from three's own `userData.physics`.
 *
 * @example
 * const physics = world.use(new ScenePhysics());
 * physics.addScene(gltf.scene);
 */
export class ScenePhysics implements Plugin {
  readonly name = 'ScenePhysics';

  #world: World | undefined;
  #disconnect: (() => void) | undefined;
  /** An object has one rig, or one for each of its instances. */
  readonly #rigs = new Ledger<readonly Rig[]>((rigs) => rigs.some(({ body }) => this.#holds(body)));
  readonly #rigOfBody = new WeakMap<Body, Rig>();
  readonly #joints = new Ledger<Joint>((joint) => this.#holds(joint.broken ? (joint.bodyB ?? joint.bodyA) : joint));
  readonly #triggers = new Triggers();
  readonly #context: RigContext = { omitted: new WeakSet(), carrierOver: (object) => this.#carrierOver(object) };

  /**
   * Adds an object and all that is under it, but for what has been added already. Returns the new bodies.
   * @throws an error that names the object and the field if a component is wrong. Nothing is then added.
   */
  addScene(scene: Object3D): Body[] {
    const call = 'ScenePhysics.addScene';
    return this.#add(subtree(checkObject(scene, call)), call);
  }

  /**
   * Adds one object, unless it has been added: its body and its joint, or its shape if it is part of a compound.
   * Returns that body, which is the first instance's for an `InstancedMesh`, or nothing if it has no components.
   */
  addObject(object: Object3D): Body | undefined {
    const call = 'ScenePhysics.addObject';
    this.#add([checkObject(object, call)], call);
    return this.#rigs.current(compoundOver(object) ?? object)?.[0].body;
  }

  /**
   * Reads an added object's shapes, scale and `rigidbody` again. Its body keeps its identity and its joints. A dynamic
   * one keeps its motion too, and any other jumps to where the object is.
   */
  updateObject(object: Object3D): void {
    const call = 'ScenePhysics.updateObject';
    this.#redress(blame(call, checkObject(object, call), () => compoundOver(object)) ?? object, call);
  }

  /** Removes one object's body and joint, or its shape if it is part of a compound. It keeps its components. */
  removeObject(object: Object3D): void {
    const call = 'ScenePhysics.removeObject';
    this.#remove([checkObject(object, call)], call);
  }

  /** Removes an object and all that is under it. */
  removeScene(scene: Object3D): void {
    const call = 'ScenePhysics.removeScene';
    this.#remove(subtree(checkObject(scene, call)), call);
  }

  /** The body of an instance, or of an object or its nearest ancestor with one. The same as `world.bodyOf`. */
  bodyOf(object: Object3D, instanceId?: number): Body | undefined {
    return this.#world?.bodyOf(object, instanceId);
  }

  /** The joint that an object's `joint` component made, even if it has broken. */
  jointOf(object: Object3D): Joint | undefined {
    return this.#joints.current(object);
  }

  /** Listens to an object's trigger, whenever it is in the world. Returns a function that stops listening. */
  onTrigger(object: Object3D, listeners: TriggerListeners): () => void {
    const call = 'ScenePhysics.onTrigger';
    if (typeof (listeners?.enter ?? listeners?.exit) !== 'function') {
      throw new PhysicsError(`${call}: listeners must be an object with an enter or an exit function.`);
    }
    return this.#triggers.listen(checkObject(object, call), listeners);
  }

  /** Run by `world.use`. */
  install(world: World): void {
    if (this.#world) throw new PhysicsError('World.use: this ScenePhysics is in another world. Make one for each.');
    this.#world = world;
    this.#disconnect = this.#triggers.connect(world);
  }

  /** Run by the world after each step. */
  afterStep(world: World): void {
    this.#triggers.send(world);
  }

  /** Run by `world.removePlugin`. Removes the bodies that it made. */
  dispose(world: World): void {
    this.#disconnect?.();
    this.#world = undefined;
    for (const body of world.bodies) if (this.#rigOfBody.has(body)) world.removeBody(body);
  }

  #holds({ world }: Body | Joint): boolean {
    return world !== undefined && world === this.#world;
  }

  #carrierOver(object: Object3D): Rig | undefined {
    const body = object.parent ? this.bodyOf(object.parent) : undefined;
    if (!body?.object) return undefined;
    return body.isDynamic ? this.#rigOfBody.get(body) : this.#carrierOver(body.object);
  }

  #add(objects: readonly Object3D[], call: string): Body[] {
    const world = this.#world;
    if (!world) throw new PhysicsError(`${call}: the plugin is in no world. Call world.use(physics) first.`);
    const bodies: Body[] = [];
    const joints: Joint[] = [];
    try {
      const grown = new Set<Object3D>();
      const fresh = new Set<Object3D>();
      for (const object of objects) this.#context.omitted.delete(object);
      for (const object of objects) {
        blame(call, object, () => {
          if (!isSeparate(object) && !has(object, 'collision')) return;
          const compound = compoundOver(object);
          if (compound && !fresh.has(compound) && this.#lacks(compound, object)) grown.add(compound);
          if (compound || world.bodyOf(object)?.object === object) return;
          fresh.add(object);
          this.#addBodies(new Recipe(object, call), world, bodies);
        });
      }
      for (const object of objects) blame(call, object, () => this.#addJoint(object, world, joints));
      for (const compound of grown) this.#redress(compound, call);
      for (const object of fresh) publish(object, this.#rigs.current(object) ?? []);
    } catch (error) {
      for (const joint of joints) world.removeJoint(joint);
      for (const body of bodies) world.removeBody(body);
      throw error;
    }
    return bodies;
  }

  #lacks(compound: Object3D, child: Object3D): boolean {
    return this.#rigs.current(compound)?.[0].hasShapeOf(child) === false;
  }

  #addBodies(recipe: Recipe, world: World, added: Body[]): void {
    const { object } = recipe;
    // A mesh may have more instances than when it was last added.
    const rigs = [...(this.#rigs.current(object) ?? [])];
    const count = isInstancedMesh(object) ? object.count : 1;
    if (rigs.length >= count) return;
    for (let index = rigs.length; index < count; index++) {
      const rig = new Rig(recipe, index, this.#context);
      rig.dress(recipe);
      added.push(world.addBody(rig.body));
      this.#rigOfBody.set(rig.body, rig);
      rigs.push(rig);
    }
    this.#rigs.add(object, rigs);
  }

  #addJoint(object: Object3D, world: World, added: Joint[]): void {
    const component = read(object, 'joint');
    if (!component || this.#joints.current(object)) return;
    const joint = world.addJoint(makeJoint(object, component, world));
    added.push(joint);
    this.#joints.add(object, joint);
  }

  #redress(object: Object3D, call: string): void {
    const rigs = this.#rigs.current(object);
    if (!rigs) return;
    blame(call, object, () => {
      const recipe = new Recipe(object, call);
      for (const rig of rigs) if (this.#holds(rig.body)) rig.dress(recipe);
    });
    publish(object, rigs);
  }

  #remove(objects: readonly Object3D[], call: string): void {
    const shrunk = new Set<Object3D>();
    for (const object of objects) {
      const joint = this.#joints.current(object);
      if (joint) this.#world?.removeJoint(joint);
      for (const { body } of this.#rigs.current(object) ?? []) this.#world?.removeBody(body);
      const compound = has(object, 'collision') ? blame(call, object, () => compoundOver(object)) : undefined;
      if (!compound || !this.#rigs.current(compound)) continue;
      this.#context.omitted.add(object);
      shrunk.add(compound);
    }
    const removed = new Set(objects);
    for (const compound of shrunk) {
      for (const rig of this.#rigs.current(compound) ?? []) rig.shed(removed);
      this.#redress(compound, call);
    }
  }
}
