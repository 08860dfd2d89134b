// Keeps the colliders of a body in step with the meshes and the collider components under it.
import { Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import type { Collider, ColliderOptions, MassProperties } from '../../index.js';
import { Assigner, isSame, pick, type WithArrays } from '../props/values.js';
import { colliderObjects, type ColliderEventProps, type EventRouter } from '../world/events.js';

/** A collider's material and filter. On a body, they are the defaults for all of its colliders. */
export interface MaterialProps extends WithArrays<Omit<ColliderOptions, 'offset' | 'rotation' | 'userData'>> {
  /** In kg/m³. With 0, a collider weighs nothing. @default 1000 */
  density?: number;
}

/** What only a collider component has. */
export interface PartProps extends MaterialProps, ColliderEventProps {
  /** In kg, in place of a `density`. */
  mass?: number;
  /** Becomes the collider's, and its group's. */
  userData?: Record<string, unknown>;
}

/** A mesh or a collider component, as the source of some colliders. */
export interface Part {
  /** What places and scales them. */
  readonly object: Object3D;
  /** They are made again when this changes in value. */
  readonly form: unknown;
  readonly props: PartProps;
  /** `scale` has no translation, and no rotation unless it shears. */
  make(scale: Matrix4): Collider[];
}

export const MATERIAL_NAMES = /* @__PURE__ */ new Set([
  ...['friction', 'restitution', 'frictionCombine', 'restitutionCombine', 'rollingResistance', 'surfaceVelocity'],
  ...['oneWay', 'collisionGroups', 'collidesWith', 'groupIndex', 'explosionScale', 'sensor'],
]);
const ASSIGNED_NAMES = /* @__PURE__ */ new Set([...MATERIAL_NAMES, 'userData']);

/** A body's scale is found through its rotation, which has 32 bits. Less of a change than this share is that rounding. */
const ROUNDING = 1e-6;

/** Scaling a thing to nothing is a common way to hide it. What is smaller than this, in metres, has no colliders. */
export const VANISHED = 1e-4;

const ONE = /* @__PURE__ */ new Vector3(1, 1, 1);
const _matrix = /* @__PURE__ */ new Matrix4();
const _pose = /* @__PURE__ */ new Matrix4();
const _position = /* @__PURE__ */ new Vector3();
const _quaternion = /* @__PURE__ */ new Quaternion();
const _vector = /* @__PURE__ */ new Vector3();
const _turn = /* @__PURE__ */ new Quaternion();

export function isNear(a: Matrix4, b: Matrix4): boolean {
  const tolerance = ROUNDING * a.getMaxScaleOnAxis();
  return a.elements.every((element, index) => Math.abs(element - b.elements[index]) <= tolerance);
}

/** The matrix from an object's space to that of another, which is usually an ancestor, or to the world's. */
export function matrixWithin(object: Object3D, other: Object3D | null, target: Matrix4): Matrix4 {
  let at: Object3D | null = object;
  for (target.identity(); at && at !== other; at = at.parent) {
    if (at.matrixAutoUpdate) at.updateMatrix();
    target.premultiply(at.matrix);
  }
  return other && !at ? target.premultiply(matrixWithin(other, null, new Matrix4()).invert()) : target;
}

/** The colliders that a part made at one scale. */
class Piece {
  readonly colliders: readonly Collider[];
  readonly scale: Matrix4;
  part: Part;
  /** What it is weighed by. */
  amount: { mass?: number; density?: number } = {};
  private readonly placed: readonly { offset: Vector3; rotation: Quaternion; material: Assigner }[];
  private readonly pose = new Matrix4();

  constructor(part: Part, scale: Matrix4) {
    this.part = part;
    this.scale = scale.clone();
    this.colliders = part.make(scale);
    this.placed = this.colliders.map((collider) => {
      colliderObjects.set(collider, part.object);
      const material = new Assigner(collider, ASSIGNED_NAMES);
      return { offset: collider.offset.clone(), rotation: collider.rotation.clone(), material };
    });
  }

  /** Returns whether it moved. */
  place(pose: Matrix4, position: Vector3, quaternion: Quaternion): boolean {
    if (isNear(pose, this.pose)) return false;
    this.pose.copy(pose);
    this.placed.forEach(({ offset, rotation }, index) => {
      this.colliders[index].offset = _vector.copy(offset).applyQuaternion(quaternion).add(position);
      this.colliders[index].rotation = _turn.multiplyQuaternions(quaternion, rotation);
    });
    return true;
  }

  /** Returns whether that bears on its weight. */
  applyProps(defaults: MaterialProps): boolean {
    const { props } = this.part;
    const { mass, density = defaults.density } = props;
    const [amount, material] = [
      mass === undefined ? { density } : { mass },
      { ...pick(defaults, MATERIAL_NAMES), ...props },
    ];
    const changes = this.placed.flatMap((each) => each.material.assign(material));
    const hasChanged = changes.includes('sensor') || !isSame(amount, this.amount);
    this.amount = amount;
    return hasChanged;
  }
}

export class Compound {
  private pieces = new Map<Object3D, Piece>();
  /** Those that an update has replaced, whose handlers are still to hear of the ends of their contacts. */
  private readonly dropped: Piece[] = [];
  private given: readonly Collider[] = [];
  private density: number | undefined;

  get colliders(): Collider[] {
    return [...this.given, ...[...this.pieces.values()].flatMap((piece) => piece.colliders)];
  }

  /** Those of the part that has an object. */
  collidersOf(object: Object3D): readonly Collider[] {
    return this.pieces.get(object)?.colliders ?? [];
  }

  /**
   * Returns whether the colliders or their weight changed. `toBody` gives the matrix from a part's space to the body's frame, and
   * `given` has colliders that are used as they are.
   */
  update(
    parts: readonly Part[],
    toBody: (object: Object3D, target: Matrix4) => Matrix4,
    given: readonly Collider[],
    defaults: MaterialProps,
    events: EventRouter,
  ): boolean {
    const [former, pieces] = [this.pieces, new Map<Object3D, Piece>()];
    let hasChanged = parts.length !== former.size || !isSame(given, this.given) || defaults.density !== this.density;
    for (const part of parts) {
      const matrix = toBody(part.object, _matrix);
      matrix.decompose(_position, _quaternion, _vector);
      if (matrix.determinant() === 0) _quaternion.identity();
      const pose = _pose.compose(_position, _quaternion.normalize(), ONE).clone();
      const scale = matrix.premultiply(_pose.invert()).setPosition(0, 0, 0);
      let piece = former.get(part.object);
      if (!piece || !isSame(piece.part.form, part.form) || !isNear(piece.scale, scale)) {
        [piece, hasChanged] = [new Piece(part, scale), true];
      }
      piece.part = part;
      pieces.set(part.object, piece);
      const hasMoved = piece.place(pose, _position, _quaternion);
      hasChanged = piece.applyProps(defaults) || hasMoved || hasChanged;
      for (const collider of piece.colliders) events.listenToCollider(collider, part.props);
    }
    for (const [object, piece] of former) if (pieces.get(object) !== piece) this.dropped.push(piece);
    [this.pieces, this.given, this.density] = [pieces, given, defaults.density];
    return hasChanged;
  }

  /** Stops the events of the colliders that it has dropped, once no body has them. */
  muteDropped(events: EventRouter): void {
    for (const piece of this.dropped.splice(0)) mute(piece, events);
  }

  /** Stops the events of all its colliders, until the next update. */
  mute(events: EventRouter): void {
    this.muteDropped(events);
    for (const piece of this.pieces.values()) mute(piece, events);
  }

  /** Its solid colliders together. If it has only sensors, they stand in for those. */
  weigh(): MassProperties | undefined {
    const groups = [{ colliders: this.given, amount: { density: this.density } }, ...this.pieces.values()];
    const weighAll = (areSensors: boolean): MassProperties | undefined =>
      groups
        .filter(({ amount }) => !Object.values(amount).includes(0))
        .flatMap(({ colliders, amount }) =>
          colliders.flatMap((collider) => (collider.sensor === areSensors && collider.massProperties(amount)) || []),
        )
        .reduce<MassProperties | undefined>((sum, each) => sum?.combine(each) ?? each, undefined);
    return weighAll(false) ?? weighAll(true);
  }
}

function mute({ colliders }: Piece, events: EventRouter): void {
  for (const collider of colliders) events.listenToCollider(collider);
}
