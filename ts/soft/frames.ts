// The objects and bones that pins and guards follow.
//
// An object that a body moves is drawn up to a step behind that. So what follows it is measured from the body's object, and
// then placed where the body itself will be when the step ends.
import { Matrix4, Quaternion, Vector3, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import type { Body, World } from '../index.js';
import { HANDLE, influences, Placement, spaceOf, worldMatrixOf } from '../internal.js';

const UNSCALED = /* @__PURE__ */ new Vector3(1, 1, 1);
const _matrix = /* @__PURE__ */ new Matrix4();
const _position = /* @__PURE__ */ new Vector3();
const _turn = /* @__PURE__ */ new Quaternion();
const _placement = /* @__PURE__ */ new Placement();

export function isSkinned(object: Object3D): object is SkinnedMesh {
  const { isSkinnedMesh, skeleton, geometry } = object as Partial<SkinnedMesh>;
  return isSkinnedMesh === true && skeleton !== undefined && geometry?.hasAttribute('skinIndex') === true;
}

/** From the vertices that one bone alone moves to the world. */
export function boneMatrix(mesh: SkinnedMesh, bone: number, target: Matrix4): Matrix4 {
  const { skeleton, bindMatrix } = mesh;
  target
    .multiplyMatrices(spaceOf(skeleton.bones[bone] ?? null), skeleton.boneInverses[bone] ?? bindMatrix)
    .multiply(bindMatrix);
  return mesh.bindMode === 'detached'
    ? target.premultiply(_matrix.copy(bindMatrix).invert()).premultiply(worldMatrixOf(mesh))
    : target;
}

/** The body that moves an object, if one does. */
export function carrierOf(world: World, object: Object3D): Body | undefined {
  const body = world.bodyOf(object);
  return body?.type === 'static' ? undefined : body;
}

/** An object, or one bone of a skinned mesh. */
export class Frame {
  readonly object: Object3D;
  /** From it to the world, as it was last asked for. */
  readonly matrix = new Matrix4();
  /** The body that moved it when it was last predicted. */
  carrier: Body | undefined = undefined;
  private readonly bone: number;
  /** Where the last step took it to be, in its carrier's frame if it has one. */
  private readonly followed = new Matrix4();

  constructor(object: Object3D, bone = -1) {
    this.object = object;
    this.bone = bone;
    this.followed.copy(this.asDrawn());
  }

  /** The bone, or else the object. */
  get mover(): Object3D {
    return (this.object as SkinnedMesh).skeleton?.bones[this.bone] ?? this.object;
  }

  asDrawn(): Matrix4 {
    const { object, bone, matrix } = this;
    return bone < 0 ? matrix.copy(worldMatrixOf(object)) : boneMatrix(object as SkinnedMesh, bone, matrix);
  }

  /** As it will be after the next step. What it has done since the last frame is spread over this frame's steps. */
  predict(world: World): void {
    const [carrier, { matrix, followed }] = [carrierOf(world, this.mover), this];
    const share = carrier === this.carrier ? 1 / world[HANDLE].stepsLeft : 1;
    this.carrier = carrier;
    this.asDrawn();
    if (carrier?.object) matrix.premultiply(_placement.setFromObject(carrier.object).getInverse(_matrix));
    for (let at = 0; at < 16 && share < 1; at++) {
      matrix.elements[at] += (followed.elements[at] - matrix.elements[at]) * (1 - share);
    }
    followed.copy(matrix);
    if (!carrier?.object) return;
    const { angularVelocity: spin, velocity, quaternion, position } = carrier;
    const half = carrier[HANDLE].isSleeping ? 0 : world.timestep / 2;
    _turn.set(spin.x * half, spin.y * half, spin.z * half, 1).normalize();
    const center = carrier.isDynamic ? carrier.worldCenterOfMass : position;
    _position
      .copy(position)
      .sub(center)
      .applyQuaternion(_turn)
      .add(center)
      .addScaledVector(velocity, 2 * half);
    this.matrix.premultiply(_matrix.compose(_position, _turn.multiply(quaternion).normalize(), UNSCALED));
  }
}

/** Makes each frame once. */
export class Frames {
  private readonly known = new Map<Object3D, Frame[]>();

  of(object: Object3D, bone = -1): Frame {
    const frames = this.known.get(object) ?? [];
    this.known.set(object, frames);
    return (frames[bone + 1] ??= new Frame(object, bone));
  }

  /** Those that move a vertex of a mesh with some `original` geometry, each with its weight. */
  ofVertex(mesh: Mesh, { attributes }: Mesh['geometry'], vertex: number): [Frame, number][] {
    if (!isSkinned(mesh)) return [[this.of(mesh), 1]];
    const [bones, weights] = [influences(attributes.skinIndex, vertex), influences(attributes.skinWeight, vertex)];
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.flatMap((weight, at): [Frame, number][] =>
      weight > 0 ? [[this.of(mesh, bones[at]), weight / total]] : [],
    );
  }
}
