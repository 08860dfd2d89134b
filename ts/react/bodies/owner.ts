// What collider components give their colliders to.
import { createContext, createElement, type ReactElement, type ReactNode } from 'react';
import { Group, type Object3D } from 'three';
import type { Collider } from '../../index.js';
import { applyPose, type PoseProps } from '../props/pose.js';
import type { AnyProps } from '../props/values.js';
import { Member } from '../world/member.js';
import { boundaries } from './automatic.js';
import type { Part } from './compound.js';

/** A collider component. */
export interface PartSource {
  readonly object: Object3D;
  parts(): Part[];
  /** Is told of the colliders that its object has, after each change. */
  show(colliders: readonly Collider[]): void;
}

/** A `RigidBody` or an `InstancedRigidBodies`. */
export abstract class Owner<Props extends object, Value> extends Member<Props, Value> {
  override readonly isBody = true;
  protected readonly sources = new Set<PartSource>();

  /** Returns the function that takes it away again. */
  adopt(source: PartSource): () => void {
    this.sources.add(source);
    this.markStale();
    return () => {
      this.sources.delete(source);
      this.markStale();
    };
  }

  protected explicitParts(): Part[] {
    return [...this.sources].flatMap((source) => source.parts());
  }
}

export const OwnerContext = /* @__PURE__ */ createContext<Owner<object, unknown> | null>(null);

/** Whether what is rendered is carried by a `Character`. */
export const CharacterContext = /* @__PURE__ */ createContext(false);

/** A group whose meshes are no part of any body above it. */
export function createGroup(props: PoseProps): Group {
  const group = new Group();
  applyPose(group, props);
  boundaries.add(group);
  return group;
}

/** Renders a group, with the collider components under it going to `owner`. */
export function renderGroup(object: Group, props: AnyProps, owner: Owner<object, unknown> | null): ReactElement {
  const children = createElement(OwnerContext.Provider, { value: owner }, props.children as ReactNode);
  return createElement('primitive', { ...props, object }, children);
}
