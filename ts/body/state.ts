import type { InstancedMesh, Object3D } from 'three';
import { BodyHandle } from '../engine/bodies.js';
import { handleOf } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import type { MassProperties } from '../mass/mass-properties.js';
import type { Mass, MassSpecification, MeshMassOptions } from '../mass/records.js';
import type { Voxels } from '../mass/voxels.js';
import { BodyKind, BodyRecord, MassRecord } from '../wasm/generated/clatter.js';
import type { Bodies } from '../world/bodies.js';
import type { Simulation } from '../world/simulation.js';
import type { Body } from './body.js';
import type { Colliders } from './collider-list.js';
import type { Behavior, BodyInstance, BodyType } from './options.js';

/** In the order of `BodyKind`. */
export const TYPES: readonly BodyType[] = ['dynamic', 'kinematic', 'static'];

export const NONE: readonly never[] = /* @__PURE__ */ Object.freeze([]);

/** How to weigh a body. One that is not dynamic is weighed only when it has to be. */
export interface Weighing extends MassSpecification, MeshMassOptions {
  readonly from: 'colliders' | 'meshes' | 'voxels';
}

/** What a body was made from. It never changes, and bodies that are alike share one. */
export interface Origin {
  /** The mesh that draws it as an instance. */
  readonly mesh: InstancedMesh | undefined;
  /** From that mesh's geometry to the body's frame, by columns. */
  readonly scale: readonly number[];
  readonly voxels: Voxels | undefined;
  readonly movesObject: boolean;
  readonly weighing: Weighing;
  /** The `massProperties` that it was given. */
  readonly givenMass: ShownMass | undefined;
}

/** The public copy of a mass, which a body shows for as long as that mass is its own. */
export interface ShownMass {
  readonly record: Mass;
  readonly properties: MassProperties;
}

/** A body's handle, with the JavaScript objects that belong to it. */
export class BodyState extends BodyHandle<Bodies> {
  readonly body: Body;
  origin: Origin;
  /** The object that follows it, or the index of the instance that does. */
  follower: Object3D | number | undefined = undefined;
  colliders: Colliders = NONE;
  /** Replaced, never changed, so that a loop over it is not disturbed. */
  behaviors: readonly Behavior[] = NONE;

  constructor(body: Body, record: number[], origin: Origin) {
    super(record);
    this.body = body;
    this.origin = origin;
  }

  get simulation(): Simulation | undefined {
    return this.table?.simulation;
  }

  get type(): BodyType {
    return TYPES[this.kind];
  }

  get isDynamic(): boolean {
    return this.kind === BodyKind.Dynamic;
  }

  get object(): Object3D | undefined {
    return typeof this.follower === 'object' ? this.follower : undefined;
  }

  /** A new object. */
  get instance(): BodyInstance | undefined {
    const { mesh } = this.origin;
    return mesh && Object.freeze({ mesh, index: this.follower as number });
  }

  /** Whether `syncObjects` writes to its object or instance. */
  get isDrawn(): boolean {
    return this.origin.movesObject || this.isDynamic;
  }

  /** A copy of its mass, if it has been weighed. */
  get mass(): Mass | undefined {
    return this.read(BodyRecord.Mass) > 0 ? this.copy(BodyRecord.Mass, MassRecord.Length) : undefined;
  }

  /** The least of its moments about the axes of its own frame. */
  get smallestMoment(): number {
    const inertia = BodyRecord.Mass + MassRecord.Inertia;
    return Math.min(this.read(inertia), this.read(inertia + 4), this.read(inertia + 8));
  }

  /** Its world, for a call that cannot do without one. */
  requireSimulation(call: string): Simulation {
    if (this.simulation) return this.simulation;
    throw new PhysicsError(`${call}: the body is in no world. Add it to one first.`);
  }
}

/** What lies behind a body. Refuses any other value. */
export function bodyState(value: unknown, label: string): BodyState {
  const state = handleOf(value, BodyState);
  if (state) return state;
  throw new PhysicsError(mustBe(label, 'a Body', value));
}
