import { forwardRef, useContext, type ForwardRefExoticComponent, type RefAttributes } from 'react';
import { Matrix4, Vector3, type Group, type Object3D } from 'three';
import { Body } from '../../index.js';
import { applyPose, applyScale, poseChanges, type PoseProps } from '../props/pose.js';
import { splitProps, type GroupProps } from '../props/split.js';
import { useMember } from '../world/member.js';
import type { PhysicsRoot } from '../world/root.js';
import { AutomaticContext, isBoundary, partsUnder } from './automatic.js';
import { Compound, matrixWithin, type Part } from './compound.js';
import { createGroup, Owner, renderGroup } from './owner.js';
import { BODY_NAMES, BodyConfigurer, readColliders, type BodyProps } from './props.js';
import { Watch } from './watch.js';

/** What {@link RigidBody} takes. The props that it does not know go to the group that it renders. */
export interface RigidBodyProps extends BodyProps, Omit<GroupProps, keyof BodyProps> {}

const ONE = /* @__PURE__ */ new Vector3(1, 1, 1);
const _scale = /* @__PURE__ */ new Matrix4();
const _pose = /* @__PURE__ */ new Matrix4();

/** A body where an object is drawn, which shows how the engine divides the object's matrix into a pose and a scale. */
function locate(object: Object3D): Body {
  return new Body({ type: 'static', object });
}

/** Teleports a body to where the props that have changed put its object. What they leave alone, it keeps. */
export function applyNewPose(body: Body, object: Object3D, props: PoseProps, changes: readonly string[]): void {
  const [moves, turns] = poseChanges(props, changes);
  if (changes.includes('scale')) applyScale(object, props);
  if (!moves && !turns) return;
  applyPose(object, props);
  const placed = locate(object);
  body.setPose((moves ? placed : body).position, (turns ? placed : body).quaternion);
  body.syncObject();
}

export class BodyMember extends Owner<BodyProps, Body> {
  readonly object: Group;
  readonly body: Body;
  private readonly configurer: BodyConfigurer;
  private readonly compound = new Compound();
  private readonly ancestors = new Watch();
  private readonly contents = new Watch();
  private parts: readonly Part[] = [];
  private isAdded = false;

  constructor(props: BodyProps) {
    super(props);
    this.object = createGroup(props);
    this.body = locate(this.object);
    this.configurer = new BodyConfigurer(this.body);
    this.ref.set(this.body);
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    const { object, body, props, configurer } = this;
    this.ancestors.notePath(object.parent, null);
    const hasParentMoved = this.ancestors.finish();
    const hasChanged = this.hasNewContents() || hasParentMoved;
    // One that has no colliders is likely to be waiting for a model.
    this.isSteady = !hasChanged && body.colliders.length > 0;
    if (!hasChanged && !isStale) return;

    const changes = configurer.changesIn(props);
    if (configurer.isNew) applyPose(object, props);
    else applyNewPose(body, object, props, changes);
    const placed = locate(object);
    // A body that can move stays where it is in the world, and its object is drawn there under any parent.
    if (configurer.isNew || (hasParentMoved && body.type === 'static'))
      body.setPose(placed.position, placed.quaternion);
    const hasNewShape = this.fit(placed, root);
    configurer.apply(props, changes, this.compound, hasNewShape, 'RigidBody');
    root.events.listenToBody(body, props);
    if (!this.isAdded) root.world.addBody(body);
    this.isAdded = true;
    if (hasNewShape || hasParentMoved) root.changed();
  }

  protected leave({ world, events }: PhysicsRoot): void {
    this.compound.mute(events);
    events.listenToBody(this.body);
    this.isAdded = false;
    world.removeBody(this.body);
  }

  private hasNewContents(): boolean {
    const { object, contents, parts } = this;
    contents.noteVector(object.scale);
    if (this.props.colliders) contents.noteTree(object, isBoundary);
    for (const source of this.sources) contents.noteTree(source.object, isBoundary);
    for (let index = 0; index < parts.length; index++) contents.notePath(parts[index].object, object);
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
