import { forwardRef, useContext, type ForwardRefExoticComponent, type RefAttributes } from 'react';
import { Matrix4, Vector3, type Group, type InstancedMesh, type Object3D } from 'three';
import type { Body } from '../../index.js';
import { applyPose, POSE_NAMES } from '../props/pose.js';
import { splitProps, type GroupProps } from '../props/split.js';
import { useMember } from '../world/member.js';
import type { PhysicsRoot } from '../world/root.js';
import { AutomaticContext, isBoundary, partsUnder } from './automatic.js';
import { Compound, matrixWithin, type Part } from './compound.js';
import { createGroup, Owner, renderGroup } from './owner.js';
import { applyNewPose, LocalPose, locate } from './placement.js';
import { BODY_NAMES, BodyConfigurer, readColliders, type BodyProps } from './props.js';
import { Watch } from './watch.js';

/** What {@link RigidBody} takes. The props that it does not know go to the group that it renders. */
export interface RigidBodyProps extends BodyProps, Omit<GroupProps, keyof BodyProps> {}

const ONE = /* @__PURE__ */ new Vector3(1, 1, 1);
const _scale = /* @__PURE__ */ new Matrix4();
const _pose = /* @__PURE__ */ new Matrix4();

/** A body is steady after so many polls without a change. There are two in a frame, and a parent may move before either. */
const STEADY_POLLS = 3;

export class BodyMember extends Owner<BodyProps, Body> {
  readonly object: Group;
  readonly body: Body;
  private readonly configurer: BodyConfigurer;
  private readonly compound = new Compound();
  private readonly ancestors = new Watch();
  private readonly contents = new Watch();
  private parts: readonly Part[] = [];
  private readonly localPose = new LocalPose();
  private calmPolls = STEADY_POLLS;
  private isAdded = false;

  constructor(props: BodyProps) {
    super(props);
    this.object = createGroup(props);
    this.body = locate(this.object);
    this.configurer = new BodyConfigurer(this.body);
    this.ref.set(this.body);
  }

  override reassert(): void {
    this.isAdded = false;
    this.configurer.reassert();
    super.reassert();
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    const { object, body, props, configurer } = this;
    this.ancestors.notePath(object.parent, null);
    const hasParentMoved = this.ancestors.finish();
    const hasChanged = this.hasNewContents() || hasParentMoved;
    this.calmPolls = hasChanged && !configurer.isNew ? 0 : this.calmPolls + 1;
    // One that has no colliders is likely to be waiting for a model.
    this.isSteady = this.calmPolls >= STEADY_POLLS && body.colliders.length > 0;
    if (!hasChanged && !isStale) return;

    const changes = configurer.changesIn(props);
    this.place(changes, hasParentMoved);
    const hasNewShape = this.fit(locate(object), root);
    configurer.apply(props, changes, this.compound, hasNewShape, 'RigidBody');
    this.compound.muteDropped(root.events);
    root.events.listenToBody(body, props);
    if (!this.isAdded) root.addBody(body);
    this.isAdded = true;
    if (hasNewShape || hasParentMoved) root.changed();
  }

  protected leave(root: PhysicsRoot): void {
    this.isAdded = false;
    root.removeBody(this.body);
    this.compound.mute(root.events);
  }

  private place(changes: readonly string[], hasParentMoved: boolean): void {
    const { object, body, props, configurer, localPose } = this;
    if (configurer.isNew) {
      applyPose(object, props);
      return localPose.take(body, object);
    }
    // A body that can move stays where it is in the world, and its object is drawn there under any parent.
    const follows = body.type === 'static' || configurer.isWaiting;
    if (follows && hasParentMoved) localPose.follow(body, object);
    applyNewPose(body, object, props, changes);
    if (follows && changes.some((name) => POSE_NAMES.includes(name))) {
      body.syncObject();
      localPose.take(body, object);
    }
  }

  private hasNewContents(): boolean {
    const { object, contents, parts } = this;
    contents.noteVector(object.scale);
    if (this.props.colliders) contents.noteTree(object, isBoundary);
    for (const source of this.sources) contents.noteTree(source.object, isBoundary);
    for (let index = 0; index < parts.length; index++) {
      contents.notePath(parts[index].object, object);
      contents.noteInstances(parts[index].object as InstancedMesh);
    }
    return contents.finish();
  }

  /** Returns whether the colliders changed. */
  private fit(placed: Body, { events }: PhysicsRoot): boolean {
    const { object, props, compound } = this;
    const [shape, given] = readColliders(props, 'RigidBody');
    matrixWithin(object, null, _scale).premultiply(_pose.compose(placed.position, placed.quaternion, ONE).invert());
    _scale.setPosition(0, 0, 0);
    this.parts = [...partsUnder(object, shape), ...this.explicitParts()];
    const toBody = (part: Object3D, target: Matrix4): Matrix4 => matrixWithin(part, object, target).premultiply(_scale);
    const hasChanged = compound.update(this.parts, toBody, given, props, events);
    // The next pass compares with these parts, and not with those from before.
    this.hasNewContents();
    for (const source of this.sources) source.show(compound.collidersOf(source.object));
    return hasChanged;
  }
}

/**
 * A body that moves its children, and collides as the meshes and the collider components among them. Its ref is its `Body`.
 *
 * @example
 * <RigidBody position={[0, 3, 0]} colliders="ball" restitution={0.7}><mesh><sphereGeometry /></mesh></RigidBody>
 */
export const RigidBody: ForwardRefExoticComponent<RigidBodyProps & RefAttributes<Body>> = /* @__PURE__ */ forwardRef(
  function RigidBody(given, ref) {
    const [props, rest] = splitProps<BodyProps>(given, BODY_NAMES, 'RigidBody');
    const automatic = useContext(AutomaticContext);
    props.colliders ??= automatic;
    const member = useMember('RigidBody', () => new BodyMember(props), props, ref);
    return renderGroup(member.object, rest, member);
  },
);
