// The life of anything that a component keeps in a world.
//
// A member is plain data until a layout effect adds it, and again after the clean-up. So a render that React drops leaks nothing,
// effects may run twice, and a body that Suspense hides comes back as it was.
import { useEffect, useLayoutEffect, useState, type Ref } from 'react';
import { RefWriter } from '../props/refs.js';
import { changedNames } from '../props/values.js';
import { useRoot, type PhysicsRoot, type RootMember } from './root.js';

export abstract class Member<Props extends object, Value> implements RootMember {
  readonly isBody: boolean = false;
  isSteady = false;
  readonly ref = new RefWriter<Value>();
  protected props: Props;
  protected root: PhysicsRoot | undefined;
  /** Whether the next `update` must look at the props. */
  protected isStale = true;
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

  render(props: Props): void {
    if (changedNames(this.props, props).length > 0) this.root?.changed();
    this.props = props;
    this.isStale = true;
    if (this.root) this.poll(this.root);
  }

  /** Has the next poll look at everything again. */
  markStale(): void {
    [this.isStale, this.isSteady] = [true, false];
    this.root?.review(this);
    this.root?.changed();
  }

  /** Catches up now, if it is stale. */
  flush(): void {
    if (this.root && this.isStale) this.poll(this.root);
  }

  /** An error goes to the component's error boundary, and leaves the frame and the other members alone. */
  poll(root: PhysicsRoot): void {
    const { isStale } = this;
    this.isStale = false;
    try {
      this.update(root, isStale);
      root.review(this);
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
  return member;
}

/** For a member that needs others. By the time of a passive effect, every one of the same commit is in the world. */
export function useDependentMember<Props extends object, Value, Kind extends Member<Props, Value>>(
  component: string,
  create: () => Kind,
  props: Props,
  ref: Ref<Value>,
): Kind {
  const member = useMember(component, create, props, ref);
  useEffect(() => {
    member.markStale();
    member.flush();
  }, [member]);
  return member;
}
