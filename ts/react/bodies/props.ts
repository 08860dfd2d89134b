// The props of one body, and how they are applied to it.
import {
  MassProperties,
  PhysicsError,
  type Body,
  type BodyOptions,
  type BodyType,
  type Collider,
} from '../../index.js';
import type { PoseProps } from '../props/pose.js';
import { ownNames } from '../props/split.js';
import { Assigner, changedProps, toVector, type VectorProp, type WithArrays } from '../props/values.js';
import { BODY_EVENTS, colliderObjects, type BodyEventProps } from '../world/events.js';
import { checkAutomatic, type AutomaticColliders } from './fit.js';
import { MATERIAL_NAMES, type MaterialProps } from './compound.js';

/** How a body moves. `'fixed'` means `'static'`, and both of the longer names mean `'kinematic'`. */
export type RigidBodyType = BodyType | 'fixed' | 'kinematicPosition' | 'kinematicVelocity';

/** What a body takes, whether it is a `RigidBody` or an instance. */
export interface BodyProps
  extends
    PoseProps,
    MaterialProps,
    BodyEventProps,
    WithArrays<
      Pick<
        BodyOptions,
        'linearDamping' | 'angularDamping' | 'gravity' | 'gravityScale' | 'canSleep' | 'sleepSpeed' | 'enabled'
      >
    > {
  /** How it moves. @default 'dynamic' */
  type?: RigidBodyType;
  /** What is fitted to each of its meshes, or colliders in its own frame to use as they are. By default, as `Physics` says. */
  colliders?: AutomaticColliders | readonly Collider[];
  /** Of the whole body, in kg. By default, what its colliders weigh. */
  mass?: number;
  /** Its mass, centre of mass and inertia, in place of its colliders'. */
  massProperties?: MassProperties;
  /** In m/s. It is set at first, and whenever the prop changes. */
  linearVelocity?: VectorProp;
  /** In rad/s, likewise. */
  angularVelocity?: VectorProp;
  /** Keeps it from moving. */
  lockTranslations?: boolean;
  /** Keeps it from turning. */
  lockRotations?: boolean;
  /** Whether it may move along the world's x, y and z. */
  enabledTranslations?: readonly boolean[];
  /** Whether it may turn about them. */
  enabledRotations?: readonly boolean[];
  /** Becomes the body's, and its group's. */
  userData?: Record<string, unknown>;
}

const TYPES: Readonly<Record<string, BodyType | undefined>> = {
  fixed: 'static',
  kinematicPosition: 'kinematic',
  kinematicVelocity: 'kinematic',
};

const ASSIGNED = /* @__PURE__ */ new Set([
  ...['linearDamping', 'angularDamping', 'gravity', 'gravityScale', 'canSleep', 'sleepSpeed', 'userData'],
]);
const LOCKS = ['lockTranslations', 'lockRotations', 'enabledTranslations', 'enabledRotations'];
const WEIGHED = ['type', 'mass', 'massProperties'];

export const BODY_NAMES = /* @__PURE__ */ ownNames(ASSIGNED, LOCKS, WEIGHED, MATERIAL_NAMES, BODY_EVENTS, [
  ...['colliders', 'density', 'enabled', 'linearVelocity', 'angularVelocity'],
]);

/** The colliders of a body, and what they weigh. */
export interface Shape {
  readonly colliders: readonly Collider[];
  weigh(): MassProperties | undefined;
}

/** The shape that the `colliders` prop asks for, and the colliders that it lists. */
export function readColliders({ colliders }: BodyProps, component: string): [AutomaticColliders, readonly Collider[]] {
  return Array.isArray(colliders) ? [false, colliders] : [checkAutomatic(colliders, `${component}: colliders`), []];
}

function locksOf(props: BodyProps): Body['locks'] {
  const [moves, turns] = [props.enabledTranslations, props.enabledRotations];
  const [linearX, linearY, linearZ] = [0, 1, 2].map((axis) => !!props.lockTranslations || moves?.[axis] === false);
  const [angularX, angularY, angularZ] = [0, 1, 2].map((axis) => !!props.lockRotations || turns?.[axis] === false);
  return { linearX, linearY, linearZ, angularX, angularY, angularZ };
}

let placeholder: MassProperties | undefined;

/** What a body has until there is something to weigh: that of a ball of 1 kg and 1 m. */
function placeholderMass(): MassProperties {
  return (placeholder ??= MassProperties.sphere(0.5, 1));
}

/** Applies to a body the props that have changed, and so leaves alone what a program has since set by hand. */
export class BodyConfigurer {
  readonly body: Body;
  /** Whether it is dynamic with nothing to weigh. It is then held in place, or it would fall while its model loads. */
  isWaiting = false;
  private readonly settings: Assigner;
  private applied: BodyProps | undefined;
  private colliders: readonly Collider[] = [];
  private isWeightless = false;
  private isEnabled = true;
  private mass: MassProperties | undefined;

  /** The body is static, and has no colliders. */
  constructor(body: Body) {
    this.body = body;
    this.settings = new Assigner(body, ASSIGNED);
  }

  /** Whether it has been given no props yet. */
  get isNew(): boolean {
    return !this.applied;
  }

  /** The names of those that `apply` would find changed. */
  changesIn(props: BodyProps): string[] {
    return changedProps(this.applied ?? {}, props);
  }

  /** `hasNewShape` says whether the colliders or their weight have changed. */
  apply(props: BodyProps, changes: readonly string[], shape: Shape, hasNewShape: boolean, component: string): void {
    const { body, isNew } = this;
    const { linearVelocity, angularVelocity } = props;
    const hasNewType = isNew || changes.includes('type');
    const wanted = hasNewType ? typeOf(props) : body.type;
    const colliders = hasNewShape ? shape.colliders : this.colliders;
    if ((hasNewType || hasNewShape) && wanted === 'dynamic' && colliders.some(({ shape }) => shape === 'mesh')) {
      throw new PhysicsError(
        `${component}: a dynamic body cannot have a trimesh. Use colliders="hull", or colliders={decompose} from 'clatter/concave', or type="fixed".`,
      );
    }
    if (hasNewShape || isNew || changes.some((name) => WEIGHED.includes(name))) this.weigh(props, shape);
    const [kept, former] = [new Set(colliders), this.colliders];
    this.colliders = colliders;
    if (hasNewShape) for (const collider of former) if (!kept.has(collider)) body.removeCollider(collider);
    body.setType(wanted);
    if (hasNewShape) for (const collider of colliders) body.addCollider(collider);

    if (changes.length > 0) this.settings.assign(props);
    if (changes.some((name) => LOCKS.includes(name))) body.locks = locksOf(props);
    if (linearVelocity && changes.includes('linearVelocity')) body.velocity = toVector(linearVelocity);
    if (angularVelocity && changes.includes('angularVelocity')) body.angularVelocity = toVector(angularVelocity);
    this.isWaiting = this.isWeightless && body.isDynamic && !(props.colliders === false && isWeighed(props));
    const isEnabled = !this.isWaiting && (props.enabled ?? true);
    if (isEnabled !== this.isEnabled) body.enabled = this.isEnabled = isEnabled;
    this.applied = props;
  }

  /** Gives the body back the colliders that it was last given, after a restore. */
  reassert(): void {
    const { body, colliders, mass } = this;
    const [has, wants] = [new Set(body.colliders), new Set(colliders)];
    const stale = body.colliders.filter((collider) => colliderObjects.has(collider) && !wants.has(collider));
    const missing = colliders.filter((collider) => !has.has(collider));
    for (const collider of stale) body.removeCollider(collider);
    if (missing.length > 0) body.setType(typeOf(this.applied ?? {}));
    for (const collider of missing) body.addCollider(collider);
    if (mass && stale.length + missing.length > 0) body.setMassProperties(mass);
  }

  /** Bodies of every type are weighed, as a program may make one dynamic through its ref. */
  private weigh(props: BodyProps, shape: Shape): void {
    const weighed = shape.weigh();
    const properties = props.massProperties ?? weighed ?? placeholderMass();
    // Other engines mark a static body with a mass of 0.
    const mass = props.mass === 0 && typeOf(props) !== 'dynamic' ? undefined : props.mass;
    this.isWeightless = !weighed;
    this.mass = mass === undefined ? properties : properties.withMass(mass);
    this.body.setMassProperties(this.mass);
  }
}

function typeOf({ type = 'dynamic' }: BodyProps): BodyType {
  return TYPES[type] ?? (type as BodyType);
}

function isWeighed({ mass, massProperties }: BodyProps): boolean {
  return (mass ?? massProperties) !== undefined;
}
