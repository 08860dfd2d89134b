// Colliders as components. Their `args` are those of @react-three/rapier, and so are half extents.
import { createElement, forwardRef, useContext, useEffect, useLayoutEffect, useState } from 'react';
import type { ForwardRefExoticComponent, ReactElement, Ref, RefAttributes } from 'react';
import { BufferAttribute, BufferGeometry, Vector3, type Group, type Matrix4 } from 'three';
import * as clatter from '../../index.js';
import { applyPose, type PoseProps } from '../props/pose.js';
import { RefWriter } from '../props/refs.js';
import { ownNames, splitProps, type GroupProps } from '../props/split.js';
import { changedProps, type AnyProps } from '../props/values.js';
import { COLLIDER_EVENTS } from '../world/events.js';
import { partsUnder } from './automatic.js';
import { checkAutomatic, type AutomaticColliders } from './fit.js';
import { MATERIAL_NAMES, VANISHED, type Part, type PartProps } from './compound.js';
import { CharacterContext, createGroup, OwnerContext, renderGroup, type Owner, type PartSource } from './owner.js';
import { RigidBody } from './rigid-body.js';

/** What a collider component takes besides its shape. Inside a body it is a part of that, and outside any it is static. */
export interface ColliderProps extends PartProps, Omit<GroupProps, keyof PartProps> {}

/** A collider component. Its ref is its `Collider`, which is replaced when its size changes. */
export type ColliderComponent<Args, Shape extends clatter.Collider> = ForwardRefExoticComponent<
  ColliderProps & { args: Args } & RefAttributes<Shape>
>;

type SourceProps = PartProps & PoseProps & { args?: unknown; type?: unknown };
type PartsOf = (object: Group, props: SourceProps) => Part[];

const NAMES = /* @__PURE__ */ ownNames(MATERIAL_NAMES, COLLIDER_EVENTS, [
  'args',
  'type',
  'mass',
  'density',
  'userData',
]);

class ColliderSource implements PartSource {
  readonly object: Group;
  readonly ref = new RefWriter<clatter.Collider>();
  private readonly partsOf: PartsOf;
  private props: SourceProps;

  constructor(partsOf: PartsOf, props: SourceProps) {
    this.object = createGroup(props);
    this.partsOf = partsOf;
    this.props = props;
  }

  render(props: SourceProps, owner: Owner<object, unknown>): void {
    const hasChanged = changedProps(this.props, props).length > 0;
    // The owner holds these props for their handlers, and so sees new ones without an update.
    if (!hasChanged) return void Object.assign(this.props, props);
    this.props = props;
    applyPose(this.object, props);
    owner.markStale();
  }

  parts(): Part[] {
    return this.partsOf(this.object, this.props);
  }

  show(colliders: readonly clatter.Collider[]): void {
    this.ref.set(colliders[0] ?? null);
  }
}

interface AttachedProps {
  readonly partsOf: PartsOf;
  readonly props: SourceProps;
  readonly rest: AnyProps;
  readonly forwarded: Ref<clatter.Collider>;
}

function Attached({ partsOf, props, rest, forwarded }: AttachedProps): ReactElement {
  const owner = useContext(OwnerContext) as Owner<object, unknown>;
  const [source] = useState(() => new ColliderSource(partsOf, props));
  useLayoutEffect(() => owner.adopt(source), [owner, source]);
  useLayoutEffect(() => source.render(props, owner));
  useLayoutEffect(() => source.ref.connect(forwarded), [source, forwarded]);
  // The changes of all the colliders in one commit are applied together.
  useEffect(() => owner.flush());
  return renderGroup(source.object, rest, owner);
}

function sourceComponent<Props>(name: string, partsOf: PartsOf): Props {
  const component = forwardRef<clatter.Collider>((given, forwarded) => {
    const [props, rest] = splitProps<SourceProps>(given, NAMES, name);
    const attached = createElement(Attached, { partsOf, props, rest, forwarded });
    const body = { type: 'fixed', colliders: false, name: rest.name as string, userData: props.userData } as const;
    const [owner, isCarried] = [useContext(OwnerContext), useContext(CharacterContext)];
    if (!owner && isCarried && !props.sensor) {
      throw new clatter.PhysicsError(
        `${name}: a <Character> would stand on a solid collider inside it. Make it a sensor, or set the Character's height and radius.`,
      );
    }
    return owner ? attached : createElement(RigidBody, body, attached);
  });
  component.displayName = name;
  return component as Props;
}

/** `make` is given the `args`, the scale along each axis, and the whole matrix of that scale. */
function colliderComponent<Args extends readonly unknown[], Shape extends clatter.Collider>(
  name: string,
  usage: string,
  make: (args: Args, scale: Vector3, matrix: Matrix4) => Shape,
): ColliderComponent<Args, Shape> {
  return sourceComponent(name, (object, props) => {
    const { args } = props;
    if (!Array.isArray(args) || usage.split(',').some((_, index) => args[index] == null)) {
      throw new clatter.PhysicsError(`${name}: args is ${JSON.stringify(args)}. It must be [${usage}].`);
    }
    const makeAt = (matrix: Matrix4): Shape[] => {
      const scale = new Vector3().setFromMatrixScale(matrix);
      return Math.max(...scale) < VANISHED ? [] : [make(args as never, scale, matrix)];
    };
    return [{ object, form: args, props, make: makeAt }];
  });
}

/** The thickness of a box that is flat, in metres, as for a fitted one. */
const FLAT_THICKNESS = 1e-3;

function thickened(edge: number): number {
  return Math.abs(edge) < VANISHED ? FLAT_THICKNESS : edge;
}

function upright([halfHeight, radius]: readonly number[], { x, y, z }: Vector3): { height: number; radius: number } {
  return { height: 2 * halfHeight * y, radius: radius * Math.max(x, z) };
}

function geometryOf(vertices: ArrayLike<number>, matrix: Matrix4): BufferGeometry {
  const position = new BufferAttribute(Float32Array.from(vertices), 3).applyMatrix4(matrix);
  return new BufferGeometry().setAttribute('position', position);
}

/** A box. Its `args` are half of its width, height and depth. */
export const CuboidCollider: ColliderComponent<readonly number[], clatter.BoxCollider> =
  /* @__PURE__ */ colliderComponent(
    'CuboidCollider',
    'halfWidth, halfHeight, halfDepth',
    (halves, scale) =>
      new clatter.BoxCollider({
        size: new Vector3(...[...scale].map((factor, axis) => thickened(2 * halves[axis] * factor))),
      }),
  );

/** A sphere. Its `args` are `[radius]`, which takes the greatest of its scales. */
export const BallCollider: ColliderComponent<readonly number[], clatter.SphereCollider> =
  /* @__PURE__ */ colliderComponent(
    'BallCollider',
    'radius',
    ([radius], scale) => new clatter.SphereCollider({ radius: radius * Math.max(...scale) }),
  );

/** A capsule along y. Its `args` are half of the length between the centres of its ends, and its radius. */
export const CapsuleCollider: ColliderComponent<readonly number[], clatter.CapsuleCollider> =
  /* @__PURE__ */ colliderComponent('CapsuleCollider', 'halfHeight, radius', (args, scale) => {
    const { height, radius } = upright(args, scale);
    return new clatter.CapsuleCollider({ length: height, radius });
  });

/** A cylinder along y. Its `args` are half of its height, and its radius. */
export const CylinderCollider: ColliderComponent<readonly number[], clatter.CylinderCollider> =
  /* @__PURE__ */ colliderComponent(
    'CylinderCollider',
    'halfHeight, radius',
    (args, scale) => new clatter.CylinderCollider(upright(args, scale)),
  );

/** A cone that points up y. Its `args` are half of its height, and its radius. */
export const ConeCollider: ColliderComponent<readonly number[], clatter.ConeCollider> =
  /* @__PURE__ */ colliderComponent(
    'ConeCollider',
    'halfHeight, radius',
    (args, scale) => new clatter.ConeCollider(upright(args, scale)),
  );

/** The convex hull of some points. Its `args` are `[vertices]`, with x, y and z of each in one array. */
export const ConvexHullCollider: ColliderComponent<readonly ArrayLike<number>[], clatter.ConvexCollider> =
  /* @__PURE__ */ colliderComponent('ConvexHullCollider', 'vertices', ([vertices], _, matrix) =>
    clatter.ConvexCollider.fromGeometry(geometryOf(vertices, matrix)),
  );

/** Triangles, for a body that is not dynamic. Its `args` are `[vertices, indices]`. */
export const TrimeshCollider: ColliderComponent<readonly ArrayLike<number>[], clatter.MeshCollider> =
  /* @__PURE__ */ colliderComponent('TrimeshCollider', 'vertices, indices', ([vertices, indices], _, matrix) => {
    const geometry = geometryOf(vertices, matrix).setIndex(new BufferAttribute(Uint32Array.from(indices), 1));
    return new clatter.MeshCollider({ geometry });
  });

/** Fits another `type` of collider to the meshes inside it than its body does, and gives them its material and its events. */
export const MeshCollider: ForwardRefExoticComponent<ColliderProps & { type: AutomaticColliders }> =
  /* @__PURE__ */ sourceComponent('MeshCollider', (object, props) =>
    partsUnder(object, checkAutomatic(props.type, 'MeshCollider: type')).map((part) => ({ ...part, props })),
  );
