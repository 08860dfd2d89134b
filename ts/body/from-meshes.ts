// Blueprints for the bodies of objects and instances, which are measured from their meshes.
import { Matrix3, Matrix4, type InstancedMesh, type Object3D } from 'three';
import type { Collider } from '../colliders/collider.js';
import { fit, type ColliderMaker } from '../colliders/fit.js';
import { InvalidMassError, InvalidMeshError } from '../errors.js';
import { readInstance, readTriangles, type Triangles } from '../geometry/read.js';
import { checkChoice, checkOptions } from '../input/check.js';
import { weighTriangles, type Mass, type MeshMassOptions } from '../mass/records.js';
import { voxelize, weighVoxels, type Voxels } from '../mass/voxels.js';
import { checkBoundObject, checkInstancedMesh, measureInstance } from './binding.js';
import { Blueprint } from './blueprint.js';
import type { BodyOptions, InstanceBodyOptions, ObjectBodyOptions } from './options.js';
import type { BodyState } from './state.js';
import { weighSolids } from './weigh.js';

/** Scales that agree to this share of their largest entry are the same: instance matrices have only 32 bits. */
const SCALE_RESOLUTION = 1e-5;

/** What is measured from some meshes, once, for all the bodies that look like them. */
class Model {
  private readonly call: string;
  private readonly read: () => Triangles;
  private readonly closing: MeshMassOptions;
  private readonly voxels: Voxels | undefined;
  private readonly makeFitted: ColliderMaker | undefined;
  private triangles: Triangles | undefined;
  private measured: Mass | InvalidMeshError | undefined;

  constructor(read: () => Triangles, options: InstanceBodyOptions, call: string) {
    const { shape = 'mesh', cellSize, collider, type = 'dynamic', massProperties } = options;
    this.call = call;
    this.read = read;
    this.closing = { weldTolerance: options.weldTolerance, allowOpenMesh: options.allowOpenMesh };
    const asCells = checkChoice(shape, ['mesh', 'voxels'], `${call}: shape`) === 'voxels';
    this.voxels = asCells ? voxelize(this.getTriangles(), cellSize, call) : undefined;
    this.makeFitted = typeof collider === 'string' ? fit(collider, this.getTriangles(), call) : undefined;
    if (type === 'dynamic' && !massProperties) this.measured = this.measure();
    // Scenery that is made dynamic later is read again then, which is cheaper than keeping it.
    this.triangles = undefined;
  }

  private readonly weigh = (state: BodyState, call: string): Mass => {
    this.measured ??= this.measure();
    if (!(this.measured instanceof Error)) return this.measured;
    const fallback = weighSolids(state, call);
    if (fallback) return fallback;
    if (this.read().positions.length > 0) throw this.measured;
    throw new InvalidMassError(
      `${call}: the object has no meshes to weigh. Give it a solid collider or massProperties.`,
    );
  };

  /** `given` is what the user passed as this body's `collider`. */
  blueprint(options: BodyOptions, given: ObjectBodyOptions['collider']): Blueprint {
    const blueprint = new Blueprint(options, this.call);
    const own = this.makeFitted?.() ?? (given as Collider | Collider[] | undefined);
    if (own !== undefined) blueprint.colliders = ([] as Collider[]).concat(own, blueprint.colliders);
    blueprint.voxels = this.voxels ?? blueprint.voxels;
    blueprint.weigh = this.weigh;
    return blueprint;
  }

  private getTriangles(): Triangles {
    return (this.triangles ??= this.read());
  }

  private measure(): Mass | InvalidMeshError {
    if (this.voxels) return weighVoxels(this.voxels);
    const triangles = this.triangles ?? this.read();
    try {
      return weighTriangles(triangles, this.closing, this.call);
    } catch (error) {
      if (error instanceof InvalidMeshError) return error;
      throw error;
    }
  }
}

export function objectBlueprint(object: Object3D, options: ObjectBodyOptions, call: string): Blueprint {
  checkBoundObject(object, call);
  const model = new Model(() => readTriangles(object, call), checkOptions(options, call), call);
  const blueprint = model.blueprint(options, options.collider);
  blueprint.object = object;
  return blueprint;
}

function largestEntry(scale: readonly number[]): number {
  return scale.reduce((largest, entry) => Math.max(largest, Math.abs(entry)), 0);
}

/** The models of one mesh, one for each scale that its instances have. */
class InstanceModels {
  private readonly make: (transform: Matrix4) => Model;
  private readonly byScale = new Map<string, Model>();
  /** Neighbours are mostly alike, and comparing is far cheaper than making a key. */
  private last: { scale: readonly number[]; model: Model } | undefined;

  constructor(make: (transform: Matrix4) => Model) {
    this.make = make;
  }

  at(scale: readonly number[]): Model {
    const { last } = this;
    const grain = SCALE_RESOLUTION * largestEntry(scale);
    if (last?.scale.every((entry, index) => Math.abs(entry - scale[index]) <= grain)) return last.model;
    const key = `${grain.toPrecision(5)}:${scale.map((entry) => Math.round(entry / grain)).join()}`;
    const model = this.byScale.get(key) ?? this.make(new Matrix4().setFromMatrix3(new Matrix3().fromArray(scale)));
    this.byScale.set(key, model);
    this.last = { scale, model };
    return model;
  }
}

export function instanceBlueprints(mesh: InstancedMesh, options: InstanceBodyOptions, call: string): Blueprint[] {
  const { count, instanceMatrix } = checkInstancedMesh(mesh, `${call}: mesh`);
  const { collider, userData } = checkOptions(options, call);
  const shared = { ...options, position: undefined, quaternion: undefined };
  const models = new InstanceModels((transform) => new Model(() => readInstance(mesh, transform, call), options, call));
  return Array.from({ length: Math.min(count, instanceMatrix.count) }, (_, index) => {
    const bound = measureInstance(mesh, index);
    const given = typeof collider === 'function' ? collider(index) : collider;
    const blueprint = models.at(bound.scale).blueprint(shared, given);
    blueprint.bound = bound;
    blueprint.userData = userData && { ...userData };
    return blueprint;
  });
}
