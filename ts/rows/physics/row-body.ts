import { type BodyOptions, type Collider, InvalidMassError } from '../../index.js';
import { tuneBody } from '../../internal.js';
import { BODY_OVERRIDES, BODY_SETTINGS, MOTION, type BodySettings, type FullBody } from '../format/body.js';
import { blame, same } from '../format/data.js';
import { read } from '../format/values.js';
import type { Assets, Row } from '../types.js';
import { rotation, vector } from '../vectors.js';
import { makeParts, weigh } from './colliders.js';
import { copyAgreed, isAwake, MotionWriter, pushMotion, type Agreed } from './motion.js';
import {
  dataPath,
  hasChanged,
  override,
  readOverrides,
  rowLabel,
  writableDataOf,
  type Overrides,
} from './overrides.js';
import { Solid } from './solid.js';

/** The ids of other bodies: once for each pair of shapes, and once each in order. It is never changed. */
export interface Tally {
  readonly pairs: readonly number[];
  readonly ids: readonly number[];
}

/** All that changes about a row's body outside the engine. */
export interface BodyMemory {
  overrides: Overrides;
  agreed: Agreed;
  /** Whether the row is to be written even if the body sleeps. */
  isStale: boolean;
  touching: Tally;
  visitors: Tally;
}

const NOBODY: Tally = { pairs: [], ids: [] };

export function copyMemory(memory: BodyMemory): BodyMemory {
  return { ...memory, agreed: copyAgreed(memory.agreed) };
}

function readBodySettings(row: Row, entry: object, overrides: Overrides): BodySettings {
  return read(BODY_SETTINGS, override(entry, overrides), dataPath(row));
}

/** The body of a row. */
export class RowBody extends Solid {
  readonly row: Row;
  memory: BodyMemory;
  private readonly entry: FullBody;
  private readonly writer = new MotionWriter();

  constructor(row: Row, entry: FullBody, assets: Assets, path: string) {
    const overrides = readOverrides(row.data, BODY_OVERRIDES, dataPath(row));
    const settings = readBodySettings(row, entry, overrides);
    const motion = read(MOTION, row.data, dataPath(row));
    const parts = makeParts(entry.shapes, assets, path);
    const massProperties = blame(`${path}.mass`, () => weigh(entry, parts));
    const options: BodyOptions = {
      // `apply` gives it its type, and knows what to say if it cannot have that.
      type: 'kinematic',
      massProperties,
      position: vector(motion.pos),
      quaternion: rotation(motion.rot),
      velocity: vector(motion.vel),
      angularVelocity: vector(motion.spin),
    };
    super(row.id, parts, options, rowLabel(row));
    this.row = row;
    this.entry = entry;
    this.memory = { overrides, agreed: copyAgreed(motion), isStale: true, touching: NOBODY, visitors: NOBODY };
    this.apply(settings);
    if (!motion.awake && settings.enabled) this.body.sleep();
  }

  override wantsHits(collider?: Collider): boolean {
    const onRow = this.memory.overrides.get('enableHitEvents') as boolean | undefined;
    return onRow ?? (this.entry.enableHitEvents || super.wantsHits(collider));
  }

  /** Gives the body whatever has changed on the row. */
  push(): void {
    const { row, body, memory } = this;
    if (hasChanged(row.data, BODY_OVERRIDES, memory.overrides)) {
      const overrides = readOverrides(row.data, BODY_OVERRIDES, dataPath(row));
      this.apply(readBodySettings(row, this.entry, overrides));
      body.wakeUp();
      memory.overrides = overrides;
      memory.isStale = true;
    }
    if (pushMotion(row, body, memory.agreed)) memory.isStale = true;
  }

  write(): void {
    const { row, body, memory } = this;
    if (memory.isStale || memory.agreed.awake || isAwake(body)) this.writer.write(row, body, memory.agreed);
    memory.isStale = false;
    // A body that was made asleep has no contacts yet, so its row knows best.
    if (memory.touching !== NOBODY || memory.agreed.awake || !body.isSleeping) this.list('touching');
    this.list('visitors');
    if (row.data.hits !== undefined) delete writableDataOf(row).hits;
  }

  /** Counts one more pair of shapes with another body, or one fewer. */
  count(name: 'touching' | 'visitors', id: number, begins: boolean): void {
    const before = this.memory[name].pairs;
    const place = before.indexOf(id);
    const pairs = begins ? [...before, id] : before.filter((_, index) => index !== place);
    this.memory[name] = { pairs, ids: [...new Set(pairs)].sort((a, b) => a - b) };
  }

  private list(name: 'touching' | 'visitors'): void {
    const { data } = this.row;
    const { ids } = this.memory[name];
    if (ids.length > 0) {
      if (!same(data[name], ids)) writableDataOf(this.row)[name] = ids.slice();
    } else if (data[name] !== undefined) delete writableDataOf(this.row)[name];
  }

  private apply(settings: BodySettings): void {
    const { body, row } = this;
    const name = rowLabel(row);
    if (settings.type === 'dynamic' && !body.massProperties) {
      throw new InvalidMassError(
        `${name} is dynamic, but weighs nothing. Give its kind a solid shape with some density, a mass with an inertia, or the type "static" or "kinematic".`,
      );
    }
    blame(name, () => body.setType(settings.type));
    body.enabled = settings.enabled;
    body.linearDamping = settings.linearDamping;
    body.angularDamping = settings.angularDamping;
    body.gravityScale = settings.gravityScale;
    body.sleepSpeed = settings.sleepThreshold;
    body.canSleep = settings.enableSleep;
    body.locks = settings.motionLocks;
    const { allowFastRotation, enableContactRecycling } = settings;
    tuneBody(body, { allowFastRotation, enableContactRecycling });
    for (const { shape, colliders } of this.parts) {
      for (const collider of colliders) collider.friction = settings.friction ?? shape.baseMaterial.friction;
    }
  }
}
