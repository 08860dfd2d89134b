// Turns the options for an object or an instance into those of `new Body`.
import { Matrix3, Matrix4, type InstancedMesh, type Object3D } from 'three';
import type { Collider } from '../colliders/collider.js';
import { fit, type ColliderMaker } from '../colliders/fit.js';
import { InvalidMassError, InvalidMeshError } from '../errors.js';
import { readInstance, readTriangles, type Triangles } from '../geometry/read.js';
import { checkArray, checkChoice, checkOptions } from '../input/check.js';
import { weighTriangles, type Mass } from '../mass/records.js';
import { voxelize, weighVoxels, type Voxels } from '../mass/voxels.js';
import { checkBoundObject, checkInstancedMesh, instanceScale } from './binding.js';
import type { BodyOptions, InstanceBodyOptions, ObjectBodyOptions } from './options.js';
import { ORIGIN, type BodyState, type Origin } from './state.js';
import { weighSolids } from './weigh.js';

/** Scales that agree to this share of their largest entry are the same: instance matrices have only 32 bits. */
const SCALE_RESOLUTION = 1e-5;

/** What is measured from some meshes, once, for all the bodies that look like them. */
class Model implements Origin {
  readonly call: string;
  private readonly read: () => Triangles;
  private readonly voxels: Voxels | undefined;
  private readonly makeFitted: ColliderMaker | undefined;
  private triangles: Triangles | undefined;
  private measured: Mass | InvalidMeshError | undefined;

  constructor(read: () => Triangles, options: InstanceBodyOptions, call: string) {
    const { shape = 'mesh', cellSize, collider, type = 'dynamic', massProperties } = options;
    this.call = call;
    this.read = read;
    const asCells = checkChoice(shape, ['mesh', 'voxels'], `${call}: shape`) === 'voxels';
    this.voxels = asCells ? voxelize(this.getTriangles(), cellSize, call) : undefined;
    this.makeFitted = typeof collider === 'string' ? fit(collider, this.getTriangles(), call) : undefined;
    if (type === 'dynamic' && !massProperties) this.measured = this.measure();
    // Scenery that is made dynamic later is read again then, which is cheaper than keeping it.
    this.triangles = undefined;
  }

  readonly weigh = (state: BodyState, call: string): Mass => {
    this.measured ??= this.measure();
    if (!(this.measured instanceof Error)) return this.measured;
    const fallback = weighSolids(state, call);
    if (fallback) return fallback;
    if (this.read().positions.length > 0) throw this.measured;
    throw new InvalidMassError(
      `${call}: the object has no meshes to weigh. Give it a solid collider or massProperties.`,
    );
  };

  /** The options of one body. `given` is what the user passed for its `collider`. */
  complete(options: BodyOptions, given: ObjectBodyOptions['collider']): BodyOptions & { [ORIGIN]: Origin } {
    const own = this.makeFitted ? [this.makeFitted()] : given === undefined ? [] : ([given].flat() as Collider[]);
    const colliders = own.concat(checkArray(options.colliders ?? [], `${this.call}: colliders`));
    return { ...options, colliders, voxels: this.voxels ?? options.voxels, [ORIGIN]: this };
  }

  private getTriangles(): Triangles {
    return (this.triangles ??= this.read());
  }

  private measure(): Mass | InvalidMeshError {
    if (this.voxels) return weighVoxels(this.voxels);
    const triangles = this.triangles ?? this.read();
    try {
      return weighTriangles(triangles, {}, this.call);
    } catch (error) {
      if (error instanceof InvalidMeshError) return error;
      throw error;
    }
  }
}

export function optionsForObject(object: Object3D, options: ObjectBodyOptions, call: string): BodyOptions {
  checkBoundObject(object, call);
  const model = new Model(() => readTriangles(object, call), checkOptions(options, call), call);
  return model.complete({ ...options, object }, options.collider);
}

function scaleKey(scale: readonly number[]): string {
  const largest = Math.max(...scale.map(Math.abs));
  return `${largest.toPrecision(6)}:${scale.map((entry) => Math.round(entry / largest / SCALE_RESOLUTION)).join()}`;
}

export function optionsForInstances(mesh: InstancedMesh, options: InstanceBodyOptions, call: string): BodyOptions[] {
  const { count, instanceMatrix } = checkInstancedMesh(mesh, `${call}: mesh`);
  const { collider, userData } = checkOptions(options, call);
  const models = new Map<string, Model>();
  return Array.from({ length: Math.min(count, instanceMatrix.count) }, (_, index) => {
    const instance = { mesh, index };
    const scale = instanceScale(instance);
    const key = scaleKey(scale);
    let model = models.get(key);
    if (!model) {
      const transform = new Matrix4().setFromMatrix3(new Matrix3().fromArray(scale));
      model = new Model(() => readInstance(mesh, transform, call), options, call);
      models.set(key, model);
    }
    const own = { ...options, instance, position: undefined, quaternion: undefined, userData: { ...userData } };
    return model.complete(own, typeof collider === 'function' ? collider(index) : collider);
  });
}
