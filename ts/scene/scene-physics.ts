import type { Object3D } from 'three';
import { PhysicsError, type Body, type Joint, type Plugin, type World } from '../index.js';
import { checkHooks, checkOptions, keepUnproxied, type Names } from '../internal.js';
import { blame, checkObject } from './blame.js';
import { Decompositions, type Decomposer } from './concave.js';
import { subtree } from './levels.js';
import { compoundOver } from './markup.js';
import { Registry } from './registry.js';
import { Triggers, type TriggerListeners } from './triggers.js';

/** What `new ScenePhysics` takes. */
export interface ScenePhysicsOptions {
  /**
   * `decompose` from `clatter/concave`, or a function of your own around it. It gives concave shapes to dynamic bodies
   * that are made from meshes, and is called once for equal meshes. By default, they have one hull each.
   */
  decompose?: Decomposer;
}

const OPTIONS: Names<ScenePhysicsOptions> = { decompose: 1 };

/**
 * Makes bodies and joints from the components on three.js objects, and from three's own `userData.physics`.
 *
 * @example
 * const physics = world.use(new ScenePhysics());
 * physics.addScene(gltf.scene);
 */
export class ScenePhysics implements Plugin {
  /** Its name as a plugin. */
  readonly name = 'ScenePhysics';

  #registry: Registry | undefined;
  #disconnect: (() => void) | undefined;
  readonly #triggers = new Triggers();
  readonly #decompositions: Decompositions | undefined;

  /** Makes a plugin for `world.use`. */
  constructor(options: ScenePhysicsOptions = {}) {
    const call = 'ScenePhysics';
    checkHooks(checkOptions(options, call, new.target === ScenePhysics && OPTIONS), ['decompose'], `${call}: options`);
    if (options.decompose) this.#decompositions = new Decompositions(options.decompose);
  }

  /**
   * Adds an object and all that is under it, but for what has been added already. Returns the new bodies.
   * @throws an error that names the object and the field if a component is wrong. Nothing is then added.
   */
  addScene(scene: Object3D): Body[] {
    const call = 'ScenePhysics.addScene';
    return this.#registryFor(call).addTree(checkObject(scene, call), call);
  }

  /**
   * Adds one object, unless it has been added: its body and its joint, or its shape if it is part of a compound.
   * Returns that body, which is the first instance's for an `InstancedMesh`, or nothing if it has no components.
   */
  addObject(object: Object3D): Body | undefined {
    const call = 'ScenePhysics.addObject';
    this.#registryFor(call).add([checkObject(object, call)], call);
    return this.#registry?.rigs.current(compoundOver(object) ?? object)?.[0].body;
  }

  /**
   * Reads an added object's shapes, geometry and `rigidbody` again, at once. Its body keeps its identity and its joints.
   * A dynamic one keeps its motion too, and any other jumps to where the object is.
   */
  updateObject(object: Object3D): void {
    const call = 'ScenePhysics.updateObject';
    this.#registry?.rebuild(blame(call, checkObject(object, call), () => compoundOver(object)) ?? object, call);
  }

  /** Removes one object's body and joint, or its shape if it is part of a compound. It keeps its components. */
  removeObject(object: Object3D): void {
    const call = 'ScenePhysics.removeObject';
    this.#registry?.remove([checkObject(object, call)], call);
  }

  /** Removes an object and all that is under it. */
  removeScene(scene: Object3D): void {
    const call = 'ScenePhysics.removeScene';
    this.#registry?.remove(subtree(checkObject(scene, call)), call);
  }

  /** The body of an instance, or of an object or its nearest ancestor with one. The same as `world.bodyOf`. */
  bodyOf(object: Object3D, instanceId?: number): Body | undefined {
    return this.#registry?.world.bodyOf(object, instanceId);
  }

  /** The joint that an object's `joint` component made, even if it has broken. */
  jointOf(object: Object3D): Joint | undefined {
    return this.#registry?.joints.current(object);
  }

  /** Listens to an object's trigger, whenever it is in the world. Returns a function that stops listening. */
  onTrigger(object: Object3D, listeners: TriggerListeners): () => void {
    const call = 'ScenePhysics.onTrigger';
    const given = [typeof listeners?.enter, typeof listeners?.exit].filter((type) => type !== 'undefined');
    if (given.length === 0 || given.some((type) => type !== 'function')) {
      throw new PhysicsError(`${call}: listeners must be an object with an enter or an exit function.`);
    }
    return this.#triggers.listen(checkObject(object, call), listeners);
  }

  /** Run by `world.use`. */
  install(world: World): void {
    if (this.#registry) throw new PhysicsError('World.use: this ScenePhysics is in another world. Make one for each.');
    this.#registry = new Registry(world, this.#decompositions);
    this.#disconnect = this.#triggers.connect(world);
  }

  /** Run by the world before each step. Looks for edits to components, and to the scales of mesh shapes. */
  beforeStep(): void {
    this.#registry?.lookForEdits();
  }

  /** Run by the world after each step. */
  afterStep(world: World): void {
    this.#triggers.send(world);
  }

  /** Run by `world.removePlugin`. Removes the bodies that it made. */
  dispose(): void {
    const registry = this.#registry;
    this.#disconnect?.();
    this.#registry = undefined;
    registry?.removeAll();
  }

  #registryFor(call: string): Registry {
    if (this.#registry) return this.#registry;
    throw new PhysicsError(`${call}: the plugin is in no world. Call world.use(physics) first.`);
  }
}

keepUnproxied(ScenePhysics.prototype);
