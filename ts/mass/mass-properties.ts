import { Matrix3, Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';
import { boxSize, capsuleSize, roundSize, sphereSize } from '../colliders/shape.js';
import { InvalidMassError } from '../errors.js';
import { readTriangles, type GeometrySource } from '../geometry/read.js';
import { checkNumber, checkOptions, checkPoints, checkRotation, checkVector, mustBe } from '../input/check.js';
import { MAX_OFFSET, SIZE } from '../input/limits.js';
import { MassRecord, ShapeKind } from '../wasm/generated/clatter.js';
import {
  checkPositive,
  checkSpecification,
  combine,
  largestMoment,
  MASS_SPECIFICATION,
  MESH_MASS_OPTIONS,
  momentsExceed,
  place,
  scaleTo,
} from './records.js';
import { weighCubes, weighPrimitive, weighTriangles } from './records.js';
import type { Mass, MassSpecification, MeshMassOptions } from './records.js';

/** How far an inertia tensor may be from symmetric, or below zero, as a share of its largest moment. */
const TENSOR_TOLERANCE = 1e-6;
const ORIGIN: Vector3Like = { x: 0, y: 0, z: 0 };
const _rotation = /* @__PURE__ */ new Quaternion();

function checkedRecord(mass: number, center: Vector3Like, inertia: Matrix3, call: string): Mass {
  checkPositive(mass, `${call}: mass`);
  const { x, y, z } = center ?? {};
  if (![x, y, z].every(Number.isFinite)) throw new InvalidMassError(mustBe(`${call}: centerOfMass`, 'finite', center));
  const entries = inertia?.elements;
  if (entries?.length !== 9 || !entries.every(Number.isFinite)) {
    throw new InvalidMassError(mustBe(`${call}: inertia`, 'a Matrix3 of finite numbers', inertia));
  }
  const record = [mass, x, y, z, ...entries];
  const tolerance = TENSOR_TOLERANCE * Math.abs(largestMoment(record)) + Number.MIN_VALUE;
  const skew = [entries[1] - entries[3], entries[2] - entries[6], entries[5] - entries[7]];
  if (skew.some((difference) => Math.abs(difference) > tolerance) || !momentsExceed(record, -tolerance)) {
    throw new InvalidMassError(
      `${call}: inertia must be symmetric, and not negative about any axis, but is [${entries.join(', ')}].`,
    );
  }
  return record;
}

/** @internal Checks them again, as their vector and matrix could have been edited. */
export function recordOf(properties: MassProperties, label: string): Mass {
  if (!(properties instanceof MassProperties)) throw new InvalidMassError(mustBe(label, 'MassProperties', properties));
  return checkedRecord(properties.mass, properties.centerOfMass, properties.inertia, label);
}

/** @internal */
export function fromRecord(record: Mass): MassProperties {
  const center = new Vector3().fromArray(record, MassRecord.Center);
  return new MassProperties(record[MassRecord.Mass], center, new Matrix3().fromArray(record, MassRecord.Inertia));
}

function solid(kind: ShapeKind, size: number[], mass: number, center: Vector3Like, call: string): MassProperties {
  checkPositive(mass, `${call}: mass`);
  const { x, y, z } = checkVector(center, MAX_OFFSET, `${call}: center`);
  return fromRecord(scaleTo(place(weighPrimitive(kind, size) as Mass, [x, y, z, 0, 0, 0, 1]), { mass }));
}

/** How much a rigid body weighs, and how that is spread, in its own frame. Methods return new objects. */
export class MassProperties {
  /** In kg. */
  readonly mass: number;
  /** In metres. */
  readonly centerOfMass: Vector3;
  /** About the centre of mass, in kg·m². */
  readonly inertia: Matrix3;

  /** Copies its arguments. @throws InvalidMassError unless they are finite, positive and symmetric. */
  constructor(mass: number, centerOfMass: Vector3Like, inertia: Matrix3) {
    const record = checkedRecord(mass, centerOfMass, inertia, 'MassProperties');
    this.mass = mass;
    this.centerOfMass = new Vector3().fromArray(record, MassRecord.Center);
    this.inertia = new Matrix3().fromArray(record, MassRecord.Inertia);
  }

  /** A solid box with edges of `size`. */
  static box(size: Vector3Like, mass: number, center: Vector3Like = ORIGIN): MassProperties {
    const call = 'MassProperties.box';
    return solid(ShapeKind.Box, boxSize(size, call), mass, center, call);
  }

  /** A solid ball. */
  static sphere(radius: number, mass: number, center: Vector3Like = ORIGIN): MassProperties {
    const call = 'MassProperties.sphere';
    return solid(ShapeKind.Sphere, sphereSize(radius, call), mass, center, call);
  }

  /** A solid capsule along y, with `length` between the centres of its ends. */
  static capsule(radius: number, length: number, mass: number, center: Vector3Like = ORIGIN): MassProperties {
    const call = 'MassProperties.capsule';
    return solid(ShapeKind.Capsule, capsuleSize(radius, length, call), mass, center, call);
  }

  /** A solid cylinder along y. */
  static cylinder(radius: number, height: number, mass: number, center: Vector3Like = ORIGIN): MassProperties {
    const call = 'MassProperties.cylinder';
    return solid(ShapeKind.Cylinder, roundSize(radius, height, call), mass, center, call);
  }

  /** A solid cone, tip up. `center` is halfway up it, so the centre of mass is a quarter of `height` lower. */
  static cone(radius: number, height: number, mass: number, center: Vector3Like = ORIGIN): MassProperties {
    const call = 'MassProperties.cone';
    return solid(ShapeKind.Cone, roundSize(radius, height, call), mass, center, call);
  }

  /** A mass with no extent. A body needs it combined with something that has some. */
  static point(mass: number, position: Vector3Like = ORIGIN): MassProperties {
    return new MassProperties(mass, position, new Matrix3().multiplyScalar(0));
  }

  /** Equal cubes with edges of `cellSize`, one at each of `centers`. */
  static fromCells(
    centers: readonly Vector3Like[],
    cellSize: number,
    specification: MassSpecification = {},
  ): MassProperties {
    const call = 'MassProperties.fromCells';
    const packed = checkPoints(centers, MAX_OFFSET, `${call}: centers`);
    if (packed.length === 0) throw new InvalidMassError(`${call}: there are no cells to weigh. Pass at least one.`);
    const cubes = weighCubes(packed, checkNumber(cellSize, SIZE, `${call}: cellSize`));
    return fromRecord(scaleTo(cubes, checkSpecification(specification, call, MASS_SPECIFICATION)));
  }

  /**
   * The solid inside a closed mesh, exactly. The options may be given in either of the last two arguments.
   *
   * @throws InvalidMeshError if the mesh is open, flat or inside out.
   */
  static fromMesh(
    geometry: GeometrySource,
    specification: MassSpecification & MeshMassOptions = {},
    options: MeshMassOptions = {},
  ): MassProperties {
    const call = 'MassProperties.fromMesh';
    const amount = checkSpecification(specification, call, { ...MASS_SPECIFICATION, ...MESH_MASS_OPTIONS });
    const strictness = { ...specification, ...checkOptions(options, call, MESH_MASS_OPTIONS) };
    return fromRecord(scaleTo(weighTriangles(readTriangles(geometry, call), strictness, call), amount));
  }

  /** The same shape with another mass, in kg. The inertia scales with it. */
  withMass(mass: number): MassProperties {
    const call = 'MassProperties.withMass';
    return fromRecord(scaleTo(recordOf(this, call), { mass: checkPositive(mass, `${call}: mass`) }));
  }

  /** This and `other`, rigidly joined. */
  combine(other: MassProperties): MassProperties {
    const call = 'MassProperties.combine';
    return fromRecord(combine(recordOf(this, call), recordOf(other, `${call}: other`)));
  }

  /** This turned about the origin by `rotation`, then moved by `offset`. */
  placed(offset: Vector3Like, rotation?: QuaternionLike): MassProperties {
    const call = 'MassProperties.placed';
    const { x, y, z } = checkVector(offset, MAX_OFFSET, `${call}: offset`);
    const turn =
      rotation === undefined ? _rotation.identity() : checkRotation(rotation, `${call}: rotation`, _rotation);
    return fromRecord(place(recordOf(this, call), [x, y, z, ...turn]));
  }
}
