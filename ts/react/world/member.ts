// The life of anything that a component keeps in a world.
//
// A member is plain data until a layout effect adds it, and again after the clean-up. So a render that React drops leaks nothing,
// effects may run twice, and a body that Suspense hides comes back as it was.
import { useEffect, useLayoutEffect, useState, type Ref } from 'react';
import { RefWriter } from '../props/refs.js';
import { changedProps } from '../props/values.js';
import type { RootMember } from './members.js';
import { useRoot, type PhysicsRoot } from './root.js';

export abstract class Member<Props extends object, Value> implements RootMember {
  readonly isBody: boolean = false;
  isSteady = false;
  readonly ref = new RefWriter<Value>();
  protected props: Props;
  protected root: PhysicsRoot | undefined;
  /** Whether the next `update` must look at the props. */
  private isStale = true;
  private fail: ((error: unknown) => void) | undefined;

  constructor(props: Props) {
    this.props = props;
  }

  /** Returns the function that takes it out again. */
  enter(root: PhysicsRoot, fail: (error: unknown) => void): () => void {
    [this.root, this.fail, this.isStale] = [root, fail, true];
    root.add(this);
    return () => {
      root.delete(this);
      this.root = undefined;
      this.leave(root);
    };
  }

  /** What is no body waits for a flush, by when the bodies of the same commit have been placed. */
  render(props: Props): void {
    if (changedProps(this.props, props).length > 0) this.root?.changed();
    this.props = props;
    this.isStale = true;
    if (this.isBody) this.poll();
  }

  /** Has the next poll look at everything again. */
  markStale(): void {
    [this.isStale, this.isSteady] = [true, false];
    this.root?.members.review(this);
    this.root?.changed();
  }

  /** Catches up now, if it is stale. */
  flush(): void {
    if (this.isStale) this.poll();
  }

  reassert(): void {
    this.isStale = true;
    this.poll();
  }

  /** An error goes to the component's error boundary, and leaves the frame and the other members alone. */
  poll(): void {
    const { root, isStale } = this;
    if (!root) return;
    this.isStale = false;
    try {
      this.update(root, isStale);
      root.members.review(this);
    } catch (error) {
      root.delete(this);
      this.fail?.(error);
    }
  }

  /** Brings the world into line with the props and the scene. It runs after each render and before each frame. */
  protected abstract update(root: PhysicsRoot, isStale: boolean): void;

  protected abstract leave(root: PhysicsRoot): void;
}

export function useMember<Props extends object, Value, Kind extends Member<Props, Value>>(
  component: string,
  create: () => Kind,
  props: Props,
  ref: Ref<Value>,
): Kind {
  const root = useRoot(component);
  const [member, setMember] = useState(create);
  useLayoutEffect(() => {
    const rethrow = (error: unknown): void =>
      setMember(() => {
        throw error;
      });
    return member.enter(root, rethrow);
  }, [member, root]);
  useLayoutEffect(() => member.render(props));
  useLayoutEffect(() => member.ref.connect(ref), [member, ref]);
  useEffect(() => member.flush());
  return member;
}
