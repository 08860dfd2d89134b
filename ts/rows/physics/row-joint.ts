import type { Quaternion } from 'three';
import type { Body, World } from '../../index.js';
import { RigJoint, type Rig } from '../../internal.js';
import { JOINT, JOINT_FIELDS, JOINT_OVERRIDES, type FullJoint, type JointEntry } from '../format/joint.js';
import { read } from '../format/values.js';
import type { Row } from '../types.js';
import { vector } from '../vectors.js';
import { measure } from './measure.js';
import { isAwake } from './motion.js';
import { dataPath, hasChanged, override, readOverrides, writableDataOf, type Overrides } from './overrides.js';
import { followsBase, makeRig } from './rigs.js';

/** All that changes about a row's joint outside the engine. It is replaced, never changed. */
export interface JointMemory {
  readonly overrides: Overrides;
  readonly settings: FullJoint;
  readonly rig: Rig;
  /** How body A was turned when the rig was made. */
  readonly turnOfA: Quaternion;
}

/** A row's fields over its entry's. Those of other types are the game's own. */
export function readJointSettings(entry: JointEntry, overrides: Overrides, path: string): FullJoint {
  const merged = override(entry, overrides);
  const names = JOINT_FIELDS.get(merged.type) ?? JOINT_OVERRIDES;
  return read(JOINT, Object.fromEntries(Object.entries(merged).filter(([name]) => names.has(name))), path);
}

function remember(overrides: Overrides, settings: FullJoint, { quaternion }: Body): JointMemory {
  return { overrides, settings, rig: makeRig(settings, quaternion), turnOfA: quaternion.clone() };
}

/** The joint of a row. */
export class RowJoint {
  readonly row: Row;
  readonly joint: RigJoint;
  memory: JointMemory;
  private readonly entry: JointEntry;
  /** Whether it is measured after this step even if its bodies sleep. */
  private isStale = true;

  constructor(row: Row, entry: JointEntry, bodyA: Body, bodyB: Body) {
    const overrides = readOverrides(row.data, JOINT_OVERRIDES, dataPath(row));
    const settings = readJointSettings(entry, overrides, dataPath(row));
    this.row = row;
    this.entry = entry;
    this.memory = remember(overrides, settings, bodyA);
    this.joint = new RigJoint({ bodyA, bodyB, collideConnected: settings.collideConnected }, this.memory.rig);
  }

  /** Gives the joint whatever has changed on the row. */
  push(world: World): void {
    const { row, joint, memory } = this;
    if (hasChanged(row.data, JOINT_OVERRIDES, memory.overrides)) {
      const overrides = readOverrides(row.data, JOINT_OVERRIDES, dataPath(row));
      this.change(world, overrides, readJointSettings(this.entry, overrides, dataPath(row)));
    } else if (followsBase(memory.settings) && !memory.turnOfA.equals(joint.bodyA.quaternion)) {
      this.change(world, memory.overrides, memory.settings);
    }
    this.isStale ||= this.isAwake();
  }

  write(): void {
    const data = writableDataOf(this.row);
    const { settings, rig } = this.memory;
    let isStrained = false;
    if (this.isStale || !data.measured || this.isAwake()) {
      const { constraintForce, constraintTorque } = (data.measured = measure(settings.type, this.joint, rig));
      isStrained =
        vector(constraintForce).length() >= (settings.forceThreshold ?? Infinity) ||
        vector(constraintTorque).length() >= (settings.torqueThreshold ?? Infinity);
    }
    if (isStrained) data.strained = true;
    else if (data.strained !== undefined) delete data.strained;
    this.isStale = false;
  }

  private isAwake(): boolean {
    return isAwake(this.joint.bodyA) || isAwake(this.joint.bodyB as Body);
  }

  private change(world: World, overrides: Overrides, settings: FullJoint): void {
    const { joint, memory } = this;
    this.memory = remember(overrides, settings, joint.bodyA);
    joint.setRig(this.memory.rig);
    if (settings.type === memory.settings.type && settings.collideConnected === joint.collideConnected) return;
    world.removeJoint(joint);
    joint.collideConnected = settings.collideConnected;
    world.addJoint(joint);
  }
}
