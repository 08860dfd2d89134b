// A joint between two bodies that come and go.
import type { Ref } from 'react';
import { Body, type Joint, type JointBreakEvent } from '../../index.js';
import { resolve, type MaybeRef } from '../props/refs.js';
import { changedProps, toOptions } from '../props/values.js';
import { Member, useMember } from '../world/member.js';
import type { PhysicsRoot } from '../world/root.js';

/** The bodies of a joint, which exists while they do. */
export interface JointBodyProps {
  /** The first body, or its ref. */
  bodyA: MaybeRef<Body>;
  /** The second. If it is left out, the first is joined to the world. */
  bodyB?: MaybeRef<Body>;
  /** It has broken. It stays so until it is given another body, anchor or axis, or is mounted again. */
  onBreak?: (event: JointBreakEvent) => void;
}

export type JointClass<Kind extends Joint> = new (options: never) => Kind;

/** A joint's frames are made from these, so a change to one makes a new joint. */
const FRAME_OPTIONS = ['anchor', 'axis', 'up'];

class JointMember<Kind extends Joint> extends Member<JointBodyProps, Kind> {
  private readonly Joint: JointClass<Kind>;
  private options: object = {};

  constructor(Joint: JointClass<Kind>, props: JointBodyProps) {
    super(props);
    this.Joint = Joint;
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    const { world, events } = root;
    const [bodyA, bodyB] = [resolve(this.props.bodyA), resolve(this.props.bodyB)];
    // An empty ref may only be hidden for now, so the joint is kept, with its frames.
    const isAbsent = (body: unknown): boolean => body === null || (body instanceof Body && body.world !== world);
    if (isAbsent(bodyA) || isAbsent(bodyB)) return this.leave(root);
    let joint = this.ref.value;
    const hasOtherBodies = !joint || joint.bodyA !== bodyA || joint.bodyB !== bodyB;
    if (joint && !hasOtherBodies && !isStale && (joint.world || joint.broken)) return;

    const options = { ...this.props, bodyA: undefined, bodyB: undefined, onBreak: undefined };
    const changes = changedProps(this.options, options);
    const make = (): Kind => new this.Joint(toOptions({ ...options, bodyA, bodyB }));
    if (!joint || hasOtherBodies || changes.some((name) => FRAME_OPTIONS.includes(name))) {
      this.leave(root);
      joint = make();
    } else if (changes.length > 0) {
      // A joint outside a world is plain data, and this one has the defaults of the props that were taken away.
      const model = make();
      if (changes.includes('collideConnected')) world.removeJoint(joint);
      for (const name of changes) {
        Reflect.set(joint, name, Reflect.get(model, name === 'collideConnected' ? 'collideConnectedSetting' : name));
      }
    }
    this.options = options;
    if (!joint.broken) root.addJoint(joint);
    events.listenToJoint(joint, this.props.onBreak);
    this.ref.set(joint);
  }

  protected leave(root: PhysicsRoot): void {
    if (this.ref.value) root.removeJoint(this.ref.value);
  }
}

export function useJoint<Kind extends Joint>(
  caller: string,
  Joint: JointClass<Kind>,
  props: JointBodyProps,
  ref: Ref<Kind>,
): void {
  useMember(caller, () => new JointMember(Joint, props), props, ref);
}
