// What may be written in an object's `userData`.
import type { BufferGeometry, Euler, Object3D, QuaternionLike, Vector3Like } from 'three';
import type { BodyType, JointDrive, JointLimits } from '../index.js';

/** A vector, or its three numbers. */
export type VectorData = Vector3Like | readonly number[];

/** A quaternion or its four numbers, an `Euler`, or three Euler angles in degrees in three's XYZ order. */
export type RotationData = QuaternionLike | Euler | readonly number[];

/** One of an object's own axes. */
export type Axis = 0 | 1 | 2 | 'x' | 'y' | 'z';

/** An object's shape. With no `rigidbody` beside it, and outside a compound, it is a trigger. */
export interface CollisionComponent {
  /** A compound is made of the shapes of the object's descendants. @default 'box' */
  type?: 'box' | 'sphere' | 'capsule' | 'cylinder' | 'cone' | 'mesh' | 'compound';
  /** Half of each edge of a box, in metres, whatever the object's scale. @default (0.5, 0.5, 0.5) */
  halfExtents?: VectorData;
  /** Of a sphere, capsule, cylinder or cone, in metres. @default 0.5 */
  radius?: number;
  /** Of a capsule, cylinder or cone, from tip to tip, in metres. @default 2 */
  height?: number;
  /** What a capsule, cylinder or cone lies along. @default 1 */
  axis?: Axis;
  /** Moves the shape along the object's axes, in metres. @default (0, 0, 0) */
  linearOffset?: VectorData;
  /** Turns the shape about its own origin. By default, not at all. */
  angularOffset?: RotationData;
  /** Whether a mesh is wrapped in its convex hull, as on a dynamic body it must be without `decompose`. @default false */
  convexHull?: boolean;
  /** Where a mesh's triangles come from: a geometry, an object, or an object's name. By default, the object itself. */
  renderAsset?: BufferGeometry | Object3D | string;
  /** Another name for `renderAsset`. */
  modelAsset?: BufferGeometry | Object3D | string;
  /** The groups that it is in, as 32 bits. By default those of its compound, or 1. */
  collisionGroups?: number;
  /** The groups that it collides with. By default those of its compound, or all. */
  collidesWith?: number;
}

/** Makes an object's shape solid. */
export interface RigidbodyComponent {
  /** A kinematic body follows its object. By default `'dynamic'` if it has a mass or a density, or else `'static'`. */
  type?: BodyType;
  /** In kg. By default, its volume times its density. */
  mass?: number;
  /** In kg/m³. @default 1000 */
  density?: number;
  /** Coulomb's coefficient. @default 0.5 */
  friction?: number;
  /** Bounce, from 0 to 1. @default 0 */
  restitution?: number;
  /** Resists rolling with a torque of up to this × load × radius. @default 0 */
  rollingResistance?: number;
  /** The default of `linearDamping` and `angularDamping`. @default 0 */
  damping?: number;
  /** The rate at which its velocity decays, in 1/s. */
  linearDamping?: number;
  /** The rate at which its angular velocity decays, in 1/s. */
  angularDamping?: number;
  /** Multiplies the world's gravity. @default 1 */
  gravityScale?: number;
}

/** Ties the body of an object, or of its nearest ancestor with one, to another body or to the world. */
export interface JointComponent {
  /** How the body may still move. @default 'hinge' */
  type?: 'hinge' | 'slider' | 'ball' | 'fixed';
  /** The object that it hangs from, or that object's name. By default, the world. */
  connectedTo?: Object3D | string;
  /** Where it is along the object's axes, in metres, whatever the object's scale. @default (0, 0, 0) */
  anchor?: VectorData;
  /** What it turns about or slides along, in the object's frame. @default 1 */
  axis?: Axis | VectorData;
  /** How far a hinge turns, a ball twists or a slider slides, in radians or metres: an object, or `[lower, upper]`. */
  limits?: JointLimits | readonly number[];
  /** What drives a hinge or a slider. A spring, such as `{ frequency: 0.5 }`, closes a door. */
  motor?: JointDrive;
  /** What resists its motion, in N·m, or in N for a slider. @default 0 */
  friction?: number;
  /** Whether the two bodies still collide. @default false */
  collideConnected?: boolean;
  /** It breaks once it carries more than this, in N. @default Infinity */
  breakForce?: number;
  /** It breaks once it carries more than this, in N·m. @default Infinity */
  breakTorque?: number;
}

/** The components, by their keys in `userData`. */
export interface ComponentMap {
  /** Its shape. */
  collision: CollisionComponent;
  /** How it moves, and what it is made of. */
  rigidbody: RigidbodyComponent;
  /** What holds it. */
  joint: JointComponent;
}
