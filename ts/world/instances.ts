// Makes and adds the bodies of a mesh's instances. Those that are alike are copies of one prototype.
import type { InstancedMesh, Object3D } from 'three';
import { checkDrawnRigid, checkInstancedMesh, InstanceReader } from '../body/binding.js';
import { Body } from '../body/body.js';
import { configure, type Source } from '../body/create.js';
import { BARE, measureModel, type Model } from '../body/from-meshes.js';
import { INSTANCE_BODY_OPTIONS, type BodyOptions, type InstanceBodyOptions } from '../body/options.js';
import { listOf } from '../body/collider-list.js';
import type { BodyState } from '../body/state.js';
import { readScaled } from '../body/weigh.js';
import { HANDLE } from '../engine/handle.js';
import type { Triangles } from '../geometry/read.js';
import { checkOptions, checkRotation, checkVector, writeVector } from '../input/check.js';
import { MAX_COORDINATE } from '../input/limits.js';
import { BodyRecord, PoseRecord } from '../wasm/generated/clatter.js';
import type { Simulation } from './simulation.js';

const CALL = 'World.addInstances';
const POSITION = `${CALL}: position`;
const QUATERNION = `${CALL}: quaternion`;

/** Scales that agree to this share of their largest entry are the same: instance matrices have only 32 bits. */
const SCALE_RESOLUTION = 1e-5;

/** A body that is never added, with the maker of its first collider if each copy is to have one of its own. */
interface Prototype extends Pick<Model, 'makeFitted'> {
  readonly state: BodyState;
}

/** The instances of one scale. */
interface Kind {
  readonly scale: readonly number[];
  /** Dropped once it has made a prototype that all of them can share. */
  model: Model | undefined;
  prototype: Prototype | undefined;
}

/** The prototypes of one mesh's instances. */
class Prototypes {
  private readonly mesh: InstancedMesh;
  private readonly options: InstanceBodyOptions;
  private readonly shared: BodyOptions;
  private readonly byScale = new Map<string, Kind>();
  /** Neighbours are mostly alike, and comparing is far cheaper than making a key. */
  private last: Kind | undefined;

  constructor(mesh: InstancedMesh, options: InstanceBodyOptions) {
    this.mesh = mesh;
    this.options = options;
    this.shared = { ...options, position: undefined, quaternion: undefined };
  }

  /** `given` is what the user passed, or what the user's function returned, as this instance's `collider`. */
  of(index: number, scale: readonly number[], given: Source['colliders']): Prototype {
    const { mesh, options } = this;
    const kind = this.kindAt(scale);
    if (!kind.model) return kind.prototype as Prototype;
    const { makeFitted } = kind.model;
    const state = new Body(BARE)[HANDLE];
    const instance = { mesh, index, scale: kind.scale };
    configure(state, this.shared, { ...kind.model, instance, colliders: makeFitted?.() ?? given }, CALL);
    if (typeof options.collider !== 'function') kind.model = undefined;
    return (kind.prototype = { state, makeFitted });
  }

  private kindAt(scale: readonly number[]): Kind {
    const { mesh, last } = this;
    let grain = 0;
    let difference = 0;
    for (let index = 0; index < scale.length; index++) {
      grain = Math.max(grain, SCALE_RESOLUTION * Math.abs(scale[index]));
      difference = Math.max(difference, last ? Math.abs(scale[index] - last.scale[index]) : Infinity);
    }
    if (last && difference <= grain) return last;
    return (this.last = this.find(mesh, scale.slice(), grain));
  }

  private find(mesh: InstancedMesh, scale: readonly number[], grain: number): Kind {
    const key = `${grain.toPrecision(5)}:${scale.map((entry) => Math.round(entry / grain)).join()}`;
    const read = (): Triangles => readScaled({ mesh, scale }, CALL) as Triangles;
    const kind = this.byScale.get(key) ?? {
      scale,
      model: measureModel(read, this.options, CALL),
      prototype: undefined,
    };
    this.byScale.set(key, kind);
    return kind;
  }
}

function copyOf({ state: source, makeFitted }: Prototype, index: number, poses: Float64Array): BodyState {
  const state = new Body(BARE)[HANDLE];
  // It can borrow the prototype's record, as it is added at once.
  const record = (state.detached = source.detached);
  for (let at = 0; at < Number(PoseRecord.Length); at++) record[at] = poses[index * PoseRecord.Length + at];
  state.origin = source.origin;
  state.follower = index;
  const { colliders } = source;
  if (!makeFitted) state.colliders = colliders;
  else state.colliders = Array.isArray(colliders) ? [makeFitted(), ...listOf(colliders).slice(1)] : makeFitted();
  return state;
}

/** Adds all of them, or none. `open` is called again after the user's functions have run. */
export function addInstances(open: () => Simulation, source: Object3D, options: InstanceBodyOptions): Body[] {
  const mesh = checkInstancedMesh(source, `${CALL}: mesh`);
  open().checkRoomFor(mesh.count, CALL);
  const { userData, type, collider } = checkOptions(options, CALL, INSTANCE_BODY_OPTIONS);
  const count = Math.max(Math.min(mesh.count, mesh.instanceMatrix.count), 0);
  const [reader, prototypes] = [new InstanceReader(mesh), new Prototypes(mesh, options)];
  const poses = new Float64Array(count * PoseRecord.Length);
  const chosen = Array.from({ length: count }, (_, index) => {
    const given = typeof collider === 'function' ? collider(index) : (collider as Source['colliders']);
    const { position, quaternion, scale } = reader.read(index);
    const prototype = prototypes.of(index, scale, given);
    const at = index * PoseRecord.Length;
    writeVector(poses, at, checkVector(position, MAX_COORDINATE, POSITION));
    checkRotation(quaternion, QUATERNION, quaternion).toArray(poses, at + BodyRecord.Quaternion);
    return prototype;
  });

  // Taking bodies out again would wake those around them, so all that can be refused beforehand is.
  const simulation = open();
  for (let index = 0; index < count; index++) simulation.checkUnbound(mesh, index, CALL);
  if (count > 0 && (type ?? 'dynamic') === 'dynamic') checkDrawnRigid(undefined, mesh, CALL);
  simulation.reserve(count, CALL);
  const bodies: Body[] = [];
  try {
    for (let index = 0; index < count; index++) {
      const state = copyOf(chosen[index], index, poses);
      if (userData) state.body.userData = { ...userData };
      simulation.admit(state, CALL);
      bodies.push(state.body);
    }
  } catch (error) {
    for (const body of bodies) simulation.remove(body[HANDLE]);
    throw error;
  }
  return bodies;
}
