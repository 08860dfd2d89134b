// Many bodies that one `InstancedMesh` draws, with no component for each.
import { createElement, forwardRef, Fragment, useContext } from 'react';
import type { ForwardRefExoticComponent, Key, ReactNode, RefAttributes } from 'react';
import { InstancedBufferAttribute, Matrix4, Object3D, Vector3, type Group, type InstancedMesh } from 'three';
import { Body, PhysicsError, type Collider, type MassProperties } from '../../index.js';
import { applyPose, POSE_NAMES, poseChanges } from '../props/pose.js';
import { splitProps, warnOfUnknown, type GroupProps } from '../props/split.js';
import { isSame, pick } from '../props/values.js';
import { useMember } from '../world/member.js';
import type { PhysicsRoot } from '../world/root.js';
import { AutomaticContext, isBoundary, meshesUnder } from './automatic.js';
import { fitMesh } from './fit.js';
import { Compound, isNear, MATERIAL_NAMES, matrixWithin, type Part } from './compound.js';
import { createGroup, Owner, renderGroup } from './owner.js';
import { BODY_NAMES, BodyConfigurer, readColliders, type BodyProps, type Shape } from './props.js';
import { versionOf, Watch } from './watch.js';

/** One instance. Its pose is in the mesh's space. */
export interface InstancedRigidBodyProps extends Omit<BodyProps, 'colliders'> {
  /** What keeps it the same body as the list changes. By default, its index. */
  key?: Key;
}

/** What {@link InstancedRigidBodies} takes. The props of a body are the defaults for every instance. */
export interface InstancedRigidBodiesProps extends BodyProps, Omit<GroupProps, keyof BodyProps> {
  /** The bodies, in the order of the mesh's instances. */
  instances: readonly InstancedRigidBodyProps[];
  /** Collider components that every instance has. */
  colliderNodes?: ReactNode;
}

type OwnProps = BodyProps & Pick<InstancedRigidBodiesProps, 'instances'>;

const COMPONENT = 'InstancedRigidBodies';
const NAMES = /* @__PURE__ */ new Set([...BODY_NAMES, 'instances']);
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

function grown(attribute: InstancedBufferAttribute, count: number, fill: number): InstancedBufferAttribute {
  const array = new Float32Array(count * attribute.itemSize).fill(fill);
  array.set(attribute.array);
  return new InstancedBufferAttribute(array, attribute.itemSize).setUsage(attribute.usage);
}

function setCount(mesh: InstancedMesh, count: number): void {
  const capacity = mesh.instanceMatrix.count;
  if (count > capacity) {
    // This frees the buffers that are about to be replaced.
    mesh.dispose();
    mesh.instanceMatrix = grown(mesh.instanceMatrix, Math.max(count, 2 * capacity), 0);
    mesh.instanceColor &&= grown(mesh.instanceColor, mesh.instanceMatrix.count, 1);
  }
  if (mesh.count !== count) [mesh.count, mesh.boundingBox, mesh.boundingSphere] = [count, null, null];
}

/** A static body where some props put an instance. */
function place(mesh: InstancedMesh, index: number, props: BodyProps): Body {
  applyPose(_placer, props);
  _placer.updateMatrix();
  mesh.setMatrixAt(index, _placer.matrix);
  return new Body({ type: 'static', instance: { mesh, index } });
}

/** Each instance's props, with the defaults, by its key. */
function readInstances({ instances, ...defaults }: OwnProps): Map<Key, BodyProps> {
  if (!Array.isArray(instances)) {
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
  private readonly meshScale = new Matrix4();
  private mesh: InstancedMesh | undefined;
  private instances = new Map<Key, Instance>();
  private kinds = new Map<string, Kind>();
  private isAdded = false;

  protected update(root: PhysicsRoot, isStale: boolean): void {
    if (!this.hasNewContents() && !isStale) return;
    const wanted = readInstances(this.props);
    const mesh = meshesUnder(this.object).find((it) => 'isInstancedMesh' in it) as InstancedMesh | undefined;
    if (!mesh) {
      // The bodies keep their state for when a mesh comes.
      this.leave(root);
      return this.ref.set(this.ref.value ?? []);
    }
    const { x, y, z } = new Vector3().setFromMatrixScale(matrixWithin(mesh, null, _matrix));
    const isRescaled = !isNear(_matrix.makeScale(Math.sign(_matrix.determinant()) * x, y, z), this.meshScale);
    this.meshScale.copy(_matrix);
    this.mesh = mesh;
    setCount(mesh, wanted.size);
    this.release(wanted, isRescaled, root);
    this.arrange(mesh, wanted, root);
    this.isAdded = true;
    this.hasNewContents();
    const bodies = Array.from(wanted.keys(), (key) => (this.instances.get(key) as Instance).configurer.body);
    if (!isSame(bodies, this.ref.value)) this.ref.set(bodies);
  }

  protected leave({ world, events }: PhysicsRoot): void {
    for (const { compound } of this.kinds.values()) compound.mute(events);
    for (const { configurer } of this.instances.values()) events.listenToBody(configurer.body);
    for (const { configurer } of this.instances.values()) world.removeBody(configurer.body);
    this.isAdded = false;
  }

  private hasNewContents(): boolean {
    const { contents, object } = this;
    contents.noteTree(object, isBoundary);
    for (let above: Object3D | null = this.mesh ?? object; above; above = above.parent)
      contents.noteVector(above.scale);
    for (const source of this.sources) contents.noteTree(source.object, isBoundary);
    return contents.finish();
  }

  /** Removes the bodies that are gone, and frees the instances of those that are to be drawn by another. */
  private release(wanted: Map<Key, BodyProps>, isRescaled: boolean, { world, events }: PhysicsRoot): void {
    const keys = [...wanted.keys()];
    for (const [key, { configurer }] of this.instances) {
      const { body } = configurer;
      if (!wanted.has(key)) {
        this.instances.delete(key);
        events.listenToBody(body);
        world.removeBody(body);
      } else if (isRescaled || body.instance?.mesh !== this.mesh || keys[body.instance?.index ?? -1] !== key) {
        body.bind(undefined);
      }
    }
  }

  private arrange(mesh: InstancedMesh, wanted: Map<Key, BodyProps>, root: PhysicsRoot): void {
    const kinds = new Map<string, Kind>();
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
      const needsDrawing = isNew || !body.instance || changes.some((name) => POSE_NAMES.includes(name));
      if (needsDrawing && !isNew) rebind(body, mesh, index, props, changes);
      const kind = this.kindOf(mesh, props, kinds, root);
      configurer.apply(props, changes, kind, kind.hasChanged || kind !== instance.kind, COMPONENT);
      instance.kind = kind;
      root.events.listenToBody(body, props);
      if (isNew || !this.isAdded) root.world.addBody(body);
      if (needsDrawing) body.syncObject();
      index++;
    }
    for (const [name, { compound }] of this.kinds) if (!kinds.has(name)) compound.mute(root.events);
    this.kinds = kinds;
  }

  /** `kinds` has those that this update has brought up to date. */
  private kindOf(mesh: InstancedMesh, props: BodyProps, kinds: Map<string, Kind>, root: PhysicsRoot): Kind {
    const name = JSON.stringify(pick(props, KIND_NAMES));
    let kind = kinds.get(name);
    if (kind) return kind;
    kinds.set(name, (kind = this.kinds.get(name) ?? new Kind()));
    const [shape, given] = readColliders(props, COMPONENT);
    const parts: Part[] = this.explicitParts();
    if (shape) {
      parts.unshift({
        object: mesh,
        form: [shape, versionOf(mesh)],
        props: {},
        make: (at) => fitMesh(mesh, shape, at),
      });
    }
    applyPose(_placer, { scale: props.scale });
    const { x, y, z } = _placer.scale.applyMatrix4(this.meshScale);
    // three.js takes any mirror in an instance's matrix as one along x.
    const scale = new Matrix4().makeScale(Math.sign(x * y * z) * Math.abs(x), Math.abs(y), Math.abs(z));
    const toBody = (object: Object3D, target: Matrix4): Matrix4 =>
      object === mesh ? target.copy(scale) : matrixWithin(object, this.object, target).premultiply(scale);
    kind.finish(kind.compound.update(parts, toBody, given, props, root.events));
    if (kind.hasChanged) root.changed();
    return kind;
  }
}

/** Has an instance draw a body, at the scale of its props, and teleports it if their pose has changed. */
function rebind(body: Body, mesh: InstancedMesh, index: number, props: BodyProps, changes: readonly string[]): void {
  const placed = place(mesh, index, props);
  body.bind(undefined).bind(mesh, index);
  const [moves, turns] = poseChanges(props, changes);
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
