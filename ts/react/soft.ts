// Cloth, soft bodies and ropes as components, each drawn by its children.
import { forwardRef, type ForwardRefExoticComponent, type RefAttributes } from 'react';
import type { Group, Line, Mesh, Object3D } from 'three';
import type { Body } from '../index.js';
import * as soft from '../soft/index.js';
import { meshesUnder } from './bodies/automatic.js';
import { createGroup, renderGroup } from './bodies/owner.js';
import { applyPose, POSE_NAMES, type PoseProps } from './props/pose.js';
import { resolve, type MaybeRef } from './props/refs.js';
import { ownNames, splitProps, type GroupProps } from './props/split.js';
import { Assigner, changedProps, isSame, toOptions, type VectorProp, type WithArrays } from './props/values.js';
import { Member, useMember } from './world/member.js';
import type { PhysicsRoot } from './world/root.js';

/** What a cloth or a soft body follows. It waits until these refs are filled. */
export interface PinProps {
  /** What its `pinned` particles are pinned to. By default, the world. */
  pinnedTo?: MaybeRef<soft.PinTarget>;
  /** A figure that it stays out of. */
  wearer?: MaybeRef<Object3D>;
}

/** What {@link Cloth} takes. */
export interface ClothProps
  extends WithArrays<Omit<soft.ClothOptions, 'object' | 'userData' | keyof PinProps>>, PinProps, GroupProps {}

/** What {@link SoftBody} takes. */
export interface SoftBodyProps
  extends WithArrays<Omit<soft.SoftBodyOptions, 'object' | 'userData' | keyof PinProps>>, PinProps, GroupProps {}

/** An end of a rope: a point in the world, a body, an object, or a point in a body's frame. */
export type RopeEndProp = VectorProp | MaybeRef<Body | Object3D> | { body: MaybeRef<Body>; anchor?: VectorProp };

/** What {@link Rope} takes. */
export interface RopeProps
  extends WithArrays<Omit<soft.RopeOptions, 'object' | 'userData' | 'from' | 'to' | 'via'>>, GroupProps {
  /** Where it starts. */
  from: RopeEndProp;
  /** Where it ends. */
  to: RopeEndProp;
  /** Points in the world that it starts out through. */
  via?: readonly VectorProp[];
}

type OwnProps = PoseProps & Record<string, unknown>;
type Drawn = Mesh | Line;

/** What differs between the three. */
interface Kind<Soft> {
  readonly name: string;
  readonly options: readonly string[];
  /** What is to draw it, or undefined while that has yet to load. */
  drawnBy(group: Group): Drawn[] | undefined;
  make(options: never, group: Group, drawn: readonly Drawn[]): Soft;
}

const OF_SOFT = /* @__PURE__ */ new Set(['damping', 'internalDamping', 'wind', 'gustiness']);
const OF_COLLIDER = /* @__PURE__ */ new Set(['friction', 'collisionGroups', 'collidesWith']);
const OF_BODY = /* @__PURE__ */ new Set(['canSleep', 'userData']);
const TARGETS = ['pinnedTo', 'wearer', 'from', 'to'];
const OF_MESHES = ['pinned', 'pinnedTo', 'wearer', 'thickness', 'stretchStiffness', 'bendStiffness'];

function isLive(name: string): boolean {
  return OF_SOFT.has(name) || OF_COLLIDER.has(name) || OF_BODY.has(name);
}

/** Gives null while a ref in it is empty. */
function resolveTarget(given: unknown): unknown {
  if (!given || given.constructor !== Object || !Object.hasOwn(given, 'body')) return resolve(given);
  const body = resolve((given as { body: unknown }).body);
  return body && toOptions({ ...given, body });
}

class SoftMember<Soft extends soft.Deformable> extends Member<OwnProps, Soft> {
  readonly object: Group;
  private readonly kind: Kind<Soft>;
  /** The props that it was made from, but for those that can be changed in place. */
  private build: OwnProps = {};
  private targets: readonly unknown[] = [];
  private drawn: readonly Drawn[] = [];
  private geometries: readonly Drawn['geometry'][] = [];
  private settings: readonly Assigner[] = [];

  constructor(kind: Kind<Soft>, props: OwnProps) {
    super(props);
    this.kind = kind;
    this.object = createGroup(props);
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    const { props } = this;
    const [drawn, targets] = [this.kind.drawnBy(this.object), TARGETS.map((name) => resolveTarget(props[name]))];
    if (!drawn || targets.includes(null)) return this.leave(root);
    const hasSameMeshes =
      isSame(drawn, this.drawn) && drawn.every((it, index) => it.geometry === this.geometries[index]);
    const isIntact = this.ref.value?.body.world === root.world && hasSameMeshes && isSame(targets, this.targets);
    if (isIntact && !isStale) return;

    const build = Object.fromEntries(Object.entries(props).filter(([name]) => !isLive(name)));
    TARGETS.forEach((name, index) => name in props && (build[name] = targets[index]));
    const changes = changedProps(this.build, build);
    let made = this.ref.value;
    if (made && 'inflation' in build && 'inflation' in this.build && isSame(changes, ['inflation'])) {
      Reflect.set(made, changes.pop() as string, build.inflation);
    }
    if (!made || !hasSameMeshes || changes.length > 0) made = this.rebuild(root, build, drawn);
    [this.build, this.targets] = [build, targets];
    for (const settings of this.settings) settings.assign(props);
    root.addBody(made.body);
    root.world.use(made);
    this.ref.set(made);
  }

  protected leave(root: PhysicsRoot): void {
    const made = this.ref.value;
    if (!made || !root.world.plugins.includes(made)) return;
    root.world.removePlugin(made);
    root.removeBody(made.body);
    // Fiber knows nothing of a geometry that a mesh was given in place of its own.
    for (const geometry of this.geometries) geometry.dispose();
  }

  private rebuild(root: PhysicsRoot, build: OwnProps, drawn: readonly Drawn[]): Soft {
    this.leave(root);
    applyPose(this.object, build);
    const options = Object.fromEntries(Object.entries(build).filter(([name]) => !POSE_NAMES.includes(name)));
    const made = this.kind.make(toOptions(options), this.object, drawn);
    [this.drawn, this.geometries] = [drawn, drawn.map(({ geometry }) => geometry)];
    this.settings = [
      new Assigner(made, OF_SOFT),
      new Assigner(made.collider, OF_COLLIDER),
      new Assigner(made.body, OF_BODY),
    ];
    root.changed();
    return made;
  }
}

function softComponent<Props, Soft extends soft.Deformable>(
  kind: Kind<Soft>,
): ForwardRefExoticComponent<Props & RefAttributes<Soft>> {
  const names = ownNames(OF_SOFT, OF_COLLIDER, OF_BODY, ['mass', 'softContacts'], kind.options);
  const component = forwardRef<Soft>((given, ref) => {
    const [props, rest] = splitProps<OwnProps>(given, names, kind.name);
    const member = useMember(kind.name, () => new SoftMember(kind, props), props, ref);
    return renderGroup(member.object, rest, null);
  });
  component.displayName = kind.name;
  return component as ForwardRefExoticComponent<Props & RefAttributes<Soft>>;
}

function loadedMeshes(group: Group): Mesh[] | undefined {
  const meshes = meshesUnder(group);
  return meshes.length > 0 ? meshes : undefined;
}

/**
 * Makes cloth of the meshes inside it. Its ref is its `Cloth`.
 *
 * @example
 * <Cloth position={[0, 2, 0]} pinned={({ y }) => y > 2.99}><mesh><planeGeometry args={[2, 2, 24, 24]} /></mesh></Cloth>
 */
export const Cloth: ForwardRefExoticComponent<ClothProps & RefAttributes<soft.Cloth>> = /* @__PURE__ */ softComponent({
  name: 'Cloth',
  options: OF_MESHES,
  drawnBy: loadedMeshes,
  make: (options: soft.ClothOptions, object) => new soft.Cloth({ ...options, object }),
});

/** Makes a soft body of the meshes inside it. Its ref is its `SoftBody`. */
export const SoftBody: ForwardRefExoticComponent<SoftBodyProps & RefAttributes<soft.SoftBody>> =
  /* @__PURE__ */ softComponent({
    name: 'SoftBody',
    options: [...OF_MESHES, 'density', 'inflation', 'poissonRatio', 'resolution', 'youngsModulus'],
    drawnBy: loadedMeshes,
    make: (options: soft.SoftBodyOptions, object) => new soft.SoftBody({ ...options, object }),
  });

/** A rope, drawn by a `mesh` or a line inside it, which needs only a material. Its ref is its `Rope`. */
export const Rope: ForwardRefExoticComponent<RopeProps & RefAttributes<soft.Rope>> = /* @__PURE__ */ softComponent({
  name: 'Rope',
  options: ['from', 'to', 'via', 'looseEnd', 'length', 'radius', 'segments', 'stretchStiffness', 'bendStiffness'],
  drawnBy: ({ children }) => children.filter((child): child is Drawn => 'geometry' in child).slice(0, 1),
  make: (options: soft.RopeOptions, _, [object]) => new soft.Rope({ ...options, object }),
});
