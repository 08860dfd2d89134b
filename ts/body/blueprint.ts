import type { Object3D } from 'three';
import type { Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { checkArray, checkOptions, mustBe } from '../input/check.js';
import { Voxels } from '../mass/voxels.js';
import { bindInstance, checkBoundObject, type BoundInstance } from './binding.js';
import type { BodyOptions } from './options.js';
import { weighColliders, type Weigher } from './weigh.js';

/**
 * What a body is made from: the user's options, and the parts that meshes may supply in place of them.
 * `new Body` takes one as its options, which saves copying those for each body.
 */
export class Blueprint implements BodyOptions {
  /** The call to name in errors. */
  readonly call: string;
  readonly options: BodyOptions;
  colliders: Collider[];
  object: Object3D | undefined = undefined;
  bound: BoundInstance | undefined = undefined;
  voxels: Voxels | undefined;
  userData: Record<string, unknown> | undefined;
  weigh: Weigher = weighColliders;

  constructor(options: BodyOptions, call: string) {
    const { colliders = [], voxels, userData } = checkOptions(options, call);
    if (voxels !== undefined && !(voxels instanceof Voxels)) {
      throw new PhysicsError(mustBe(`${call}: voxels`, 'the result of Voxels.fromGeometry', voxels));
    }
    this.call = call;
    this.options = options;
    this.colliders = checkArray(colliders, `${call}: colliders`).slice();
    this.voxels = voxels;
    this.userData = userData;
  }

  static from(options: BodyOptions): Blueprint {
    if (options instanceof Blueprint) return options;
    const call = 'Body';
    const blueprint = new Blueprint(options, call);
    if (options.object !== undefined) blueprint.object = checkBoundObject(options.object, call);
    blueprint.bound = bindInstance(options, call);
    return blueprint;
  }
}
