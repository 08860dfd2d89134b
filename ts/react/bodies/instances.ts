// Many bodies that one `InstancedMesh` draws, with no component for each.
import { createElement, forwardRef, Fragment, useContext } from 'react';
import type { ForwardRefExoticComponent, Key, ReactNode, RefAttributes } from 'react';
import { Matrix4, Object3D, Vector3, type Group, type InstancedMesh } from 'three';
import { Body, PhysicsError, type Collider, type MassProperties } from '../../index.js';
import { applyPose, POSE_NAMES, poseChanges } from '../props/pose.js';
import { splitProps, warnOfUnknown, type GroupProps } from '../props/split.js';
import { isSame, pick } from '../props/values.js';
import { useMember } from '../world/member.js';
import type { PhysicsRoot } from '../world/root.js';
import { AutomaticContext, isBoundary, meshesUnder } from './automatic.js';
import { fitMesh, formOf } from './fit.js';
import { clearBounds, setCount } from './instanced-meshes.js';
import { Compound, isNear, MATERIAL_NAMES, matrixWithin, type Part } from './compound.js';
import { createGroup, Owner, renderGroup } from './owner.js';
import { BODY_NAMES, BodyConfigurer, readColliders, type BodyProps, type Shape } from './props.js';
import { Watch } from './watch.js';

/** One instance. Its pose is in the mesh's space. */
export interface InstancedRigidBodyProps extends Omit<BodyProps, 'colliders'> {
  /** What keeps it the same body as the list changes. By default, its index. */
  key?: Key;
}

/** What {@link InstancedRigidBodies} takes. Its pose is that of its group, and the other props of a body are the defaults for every instance. */
export interface InstancedRigidBodiesProps extends BodyProps, Omit<GroupProps, keyof BodyProps> {
  /** The bodies, in the order of the mesh's instances. */
  instances: readonly InstancedRigidBodyProps[];
  /** Collider components that every instance has. */
  colliderNodes?: ReactNode;
}

type OwnProps = BodyProps & Pick<InstancedRigidBodiesProps, 'instances'>;

const COMPONENT = 'InstancedRigidBodies';
const NAMES = /* @__PURE__ */ new Set([...BODY_NAMES, 'instances']);
const DEFAULT_NAMES = /* @__PURE__ */ new Set([...BODY_NAMES].filter((name) => !POSE_NAMES.includes(name)));
const KIND_NAMES = /* @__PURE__ */ new Set([...MATERIAL_NAMES, 'density', 'scale']);

const _placer = /* @__PURE__ */ new Object3D();
const _matrix = /* @__PURE__ */ new Matrix4();

/** The colliders of all the instances that have one scale and one material. */
class Kind implements Shape {
  readonly compound = new Compound();
  colliders: readonly Collider[] = [];
  hasChanged = false;
  private mass: MassProperties | undefined;

  weigh(): MassProperties | undefined {
    return this.mass;
  }

  finish(hasChanged: boolean): void {
    this.hasChanged = hasChanged;
    if (hasChanged) [this.colliders, this.mass] = [this.compound.colliders, this.compound.weigh()];
  }
}

interface Instance {
  readonly configurer: BodyConfigurer;
  kind: Kind | undefined;
}

/** A static body where some props put an instance. */
function place(mesh: InstancedMesh, index: number, props: BodyProps): Body {
  applyPose(_placer, props);
  _placer.updateMatrix();
  mesh.setMatrixAt(index, _placer.matrix);
  return new Body({ type: 'static', instance: { mesh, index } });
}

/** Each instance's props, with the defaults, by its key. */
function readInstances(props: OwnProps): Map<Key, BodyProps> {
  const [{ instances }, defaults] = [props, pick(props, DEFAULT_NAMES)];
  if (!Array.isArray(instances) || !instances.every((instance) => instance && typeof instance === 'object')) {
    throw new PhysicsError(`${COMPONENT}: instances must be an array, with the props of each body.`);
  }
  const byKey = new Map<Key, BodyProps>();
  (instances as OwnProps['instances']).forEach((instance, index) => {
    const { key = index, ...own } = instance;
    if (byKey.has(key)) throw new PhysicsError(`${COMPONENT}: two instances have the key ${key}. Give each its own.`);
    for (const name in own) if (!BODY_NAMES.has(name)) warnOfUnknown(`${COMPONENT}: instances`, name, BODY_NAMES);
    byKey.set(key, { ...defaults, ...pick(own, BODY_NAMES), colliders: defaults.colliders });
  });
  return byKey;
}

class InstancesMember extends Owner<OwnProps, Body[]> {
  readonly object: Group = createGroup({});
  private readonly contents = new Watch();
  private readonly ancestors = new Watch();
  private readonly meshScale = new Matrix4();
  /** The world writes the first, and any others draw the same instances in other materials. */
  private meshes: readonly InstancedMesh[] = [];
  private readonly instances = new Map<Key, Instance>();
  private kinds = new Map<string, Kind>();
  private isAdded = false;

  override reassert(): void {
    this.isAdded = false;
    for (const { configurer } of this.instances.values()) configurer.reassert();
    super.reassert();
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    if (isStale) applyPose(this.object, this.props);
    if (this.meshes[0]?.boundingSphere === null) this.meshes.forEach(clearBounds);
    const hasMoved = this.hasMoved();
    if (!this.hasNewContents() && !hasMoved && !isStale) return;
    const wanted = readInstances(this.props);
    this.meshes = meshesUnder(this.object).filter((mesh): mesh is InstancedMesh => 'isInstancedMesh' in mesh);
    const [mesh] = this.meshes;
    if (!mesh) {
      // The bodies keep their state for when a mesh comes.
      this.leave(root);
      return this.ref.set(this.ref.value ?? []);
    }
    const { x, y, z } = new Vector3().setFromMatrixScale(matrixWithin(mesh, null, _matrix));
    const isRescaled = !isNear(_matrix.makeScale(_matrix.determinant() < 0 ? -x : x, y, z), this.meshScale);
    this.meshScale.copy(_matrix);
    setCount(this.meshes, wanted.size);
    this.release(wanted, isRescaled, root);
    this.arrange(wanted, this.hasMoved() || hasMoved, root);
    this.isAdded = true;
    const bodies = Array.from(wanted.keys(), (key) => (this.instances.get(key) as Instance).configurer.body);
    if (!isSame(bodies, this.ref.value)) this.ref.set(bodies);
  }

  protected leave(root: PhysicsRoot): void {
    this.isAdded = false;
    for (const { configurer } of this.instances.values()) root.removeBody(configurer.body);
    for (const { compound } of this.kinds.values()) compound.mute(root.events);
  }

  private hasMoved(): boolean {
    this.ancestors.notePath(this.meshes[0] ?? this.object, null);
    return this.ancestors.finish();
  }

  private hasNewContents(): boolean {
    const { contents, object } = this;
    contents.noteTree(object, isBoundary);
    for (const source of this.sources) contents.noteTree(source.object, isBoundary);
    return contents.finish();
  }

  /** Removes the bodies that are gone, and frees the instances of those that are to be drawn by another. */
  private release(wanted: Map<Key, BodyProps>, isRescaled: boolean, root: PhysicsRoot): void {
    const keys = [...wanted.keys()];
    for (const [key, { configurer }] of this.instances) {
      const { body } = configurer;
      if (!wanted.has(key)) {
        this.instances.delete(key);
        root.removeBody(body);
      }
      const { mesh, index = -1 } = body.instance ?? {};
      if (isRescaled || mesh !== this.meshes[0] || keys[index] !== key) body.bind(undefined);
    }
  }

  /** `hasMoved` says whether the mesh has, which the static bodies follow. */
  private arrange(wanted: Map<Key, BodyProps>, hasMoved: boolean, root: PhysicsRoot): void {
    const [[mesh], kinds] = [this.meshes, new Map<string, Kind>()];
    let index = 0;
    for (const [key, props] of wanted) {
      let instance = this.instances.get(key);
      if (!instance) {
        instance = { configurer: new BodyConfigurer(place(mesh, index, props)), kind: undefined };
        this.instances.set(key, instance);
      }
      const { configurer } = instance;
      const { body, isNew } = configurer;
      const changes = configurer.changesIn(props);
      const follows = hasMoved && body.type === 'static';
      const needsDrawing = isNew || follows || !body.instance || changes.some((name) => POSE_NAMES.includes(name));
      if (needsDrawing && !isNew)
        rebind(body, mesh, index, props, follows ? [true, true] : poseChanges(props, changes));
      const kind = this.kindOf(props, kinds, root);
      configurer.apply(props, changes, kind, kind.hasChanged || kind !== instance.kind, COMPONENT);
      instance.kind = kind;
      root.events.listenToBody(body, props);
      if (isNew || !this.isAdded) root.addBody(body);
      if (needsDrawing) body.syncObject();
      index++;
    }
    for (const [name, { compound }] of this.kinds) {
      if (kinds.has(name)) compound.muteDropped(root.events);
      else compound.mute(root.events);
    }
    this.kinds = kinds;
    const [first] = kinds.values();
    for (const source of this.sources) source.show(first?.compound.collidersOf(source.object) ?? []);
  }

  /** `kinds` has those that this update has brought up to date. */
  private kindOf(props: BodyProps, kinds: Map<string, Kind>, root: PhysicsRoot): Kind {
    const name = JSON.stringify(pick(props, KIND_NAMES));
    let kind = kinds.get(name);
    if (kind) return kind;
    kinds.set(name, (kind = this.kinds.get(name) ?? new Kind()));
    const [shape, given] = readColliders(props, COMPONENT);
    const partOf = (mesh: InstancedMesh): Part[] =>
      shape ? [{ object: mesh, form: formOf(mesh, shape), props: {}, make: (at) => fitMesh(mesh, shape, at) }] : [];
    const parts = [...this.meshes.flatMap(partOf), ...this.explicitParts()];
    applyPose(_placer, { scale: props.scale });
    const { x, y, z } = _placer.scale.applyMatrix4(this.meshScale);
    // three.js takes any mirror in an instance's matrix as one along x.
    const scale = new Matrix4().makeScale(Math.sign(x * y * z) * Math.abs(x), Math.abs(y), Math.abs(z));
    const toBody = (object: Object3D, target: Matrix4): Matrix4 =>
      this.meshes.includes(object as InstancedMesh)
        ? target.copy(scale)
        : matrixWithin(object, this.object, target).premultiply(scale);
    kind.finish(kind.compound.update(parts, toBody, given, props, root.events));
    if (kind.hasChanged) root.changed();
    return kind;
  }
}

/** Has an instance draw a body, at the scale of its props, and gives it their position and their rotation if it is to. */
function rebind(
  body: Body,
  mesh: InstancedMesh,
  index: number,
  props: BodyProps,
  [moves, turns]: readonly boolean[],
): void {
  const placed = place(mesh, index, props);
  body.bind(undefined).bind(mesh, index);
  if (moves || turns) body.setPose((moves ? placed : body).position, (turns ? placed : body).quaternion);
}

/**
 * A body for each of `instances`, drawn by the `instancedMesh` among its children. It keeps that mesh's count and bounds right, and
 * enlarges it if need be. Its ref is an array of the bodies, in order.
 *
 * @example
 * <InstancedRigidBodies instances={rocks} colliders="hull"><instancedMesh args={[geometry, material, 100]} /></InstancedRigidBodies>
 */
export const InstancedRigidBodies: ForwardRefExoticComponent<InstancedRigidBodiesProps & RefAttributes<Body[]>> =
  /* @__PURE__ */ forwardRef(function InstancedRigidBodies({ colliderNodes, children, ...given }, ref) {
    const [props, rest] = splitProps<OwnProps>(given, NAMES, COMPONENT);
    const automatic = useContext(AutomaticContext);
    props.colliders ??= automatic;
    const member = useMember(COMPONENT, () => new InstancesMember(props), props, ref);
    const nodes = Array.isArray(colliderNodes) ? (colliderNodes as ReactNode[]) : [colliderNodes];
    return renderGroup(member.object, { ...rest, children: createElement(Fragment, null, children, ...nodes) }, member);
  });
