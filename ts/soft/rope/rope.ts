import { Vector3, type Line, type Mesh, type Vector3Like } from 'three';
import type { Plugin } from '../../index.js';
import {
  checkArray,
  checkBoolean,
  checkNumber,
  checkOptions,
  checkVector,
  HANDLE,
  MAX_COORDINATE,
  type Names,
} from '../../internal.js';
import { Deformable } from '../deformable.js';
import { EXTENT, SEGMENTS, THICKNESS } from '../limits.js';
import { makeSoft, type Kind } from '../make.js';
import { chooseMaterial, EARTH, NO_INDICES } from '../model/recipe.js';
import { DEFORMABLE_OPTIONS, type DeformableOptions } from '../options.js';
import { makePins } from '../pins.js';
import type { Soft } from '../soft.js';
import { LOADED, registerFormat } from '../stored.js';
import { checkRopeObject, RopeDrawing } from './drawing.js';
import { layRope, lengthsOf, readEnd, type RopeEnd } from './path.js';

/** What `new Rope` takes. By default it weighs 700 kg for each cubic metre. */
export interface RopeOptions extends DeformableOptions {
  /** What its first particle is tied to. */
  from: RopeEnd;
  /** What its last particle is tied to. */
  to: RopeEnd;
  /** Whether that last one only starts there, and is not tied. @default false */
  looseEnd?: boolean;
  /** Points of the world that it starts out through, as over a beam. By default, none. */
  via?: readonly Vector3Like[];
  /** In metres. By default, that of its path. A longer one starts with a sag. */
  length?: number;
  /** In metres. @default 0.01 */
  radius?: number;
  /** How many straight pieces it has, from 2 to 10,000. By default, about twelve to the metre. */
  segments?: number;
  /** The tension that would double its length, in newtons. @default Infinity */
  stretchStiffness?: number;
  /** The torque that bends it to a radius of a metre, in N·m². By default, little. */
  bendStiffness?: number;
  /** A `Line` to draw it as a line, or a `Mesh` to draw it as a tube. That is given a new geometry. */
  object?: Line | Mesh;
}

const OPTIONS: Names<RopeOptions> = {
  ...DEFORMABLE_OPTIONS,
  from: 1,
  to: 1,
  looseEnd: 1,
  via: 1,
  length: 1,
  radius: 1,
  segments: 1,
  stretchStiffness: 1,
  bendStiffness: 1,
  object: 1,
};
const KIND: Kind = { name: 'rope', call: 'Rope', damping: 0.5, internalDamping: 1, isClosed: true };
/** In kg/m³. */
const DENSITY = 700;
/** The default length of a segment, in metres, and the range that their default number is held to. */
const [SPACING, FEWEST, MOST] = [0.08, 12, 500];
/** By default it bends under its own weight over this many radii. */
const BENDING_LENGTH = 4;
/** A length may fall short of the path by this share, as one that was rounded does. */
const SHORTFALL = 0.01;

function makeRope(options: RopeOptions): Soft {
  const { call } = KIND;
  const [[start, first], [end, last]] = [readEnd(options.from, `${call}: from`), readEnd(options.to, `${call}: to`)];
  const via = Array.from(checkArray(options.via ?? [], `${call}: via`), (point) =>
    new Vector3().copy(checkVector(point, MAX_COORDINATE, `${call}: each point of via`)),
  );
  const [path, radius] = [[start, ...via, end], checkNumber(options.radius ?? 0.01, THICKNESS, `${call}: radius`)];
  const reach = lengthsOf(path)[path.length - 1];
  const wanted = checkNumber(
    options.length ?? reach,
    EXTENT,
    `${call}: ${options.length == null ? 'the distance between its ends' : 'length'}`,
  );
  if (wanted < (1 - SHORTFALL) * reach) {
    throw new RangeError(
      `${call}: a length of ${wanted} m does not reach the ${reach} m between its ends. Lengthen it, or move them closer.`,
    );
  }
  const usual = Math.min(Math.max(Math.round(wanted / Math.max(SPACING, 4 * radius)), FEWEST), MOST);
  const segments = checkNumber(options.segments ?? usual, SEGMENTS, `${call}: segments`);
  const positions = layRope(path, options.length ?? undefined, segments);
  const length = options.length ?? lengthsOf(positions)[segments];
  const { mass } = chooseMaterial(
    { mass: options.mass },
    { mass: DENSITY * Math.PI * radius * radius * length, thickness: 1 },
    call,
  );
  const bending = BENDING_LENGTH * radius;
  const bendStiffness = (mass / length) * EARTH * bending * bending * bending;
  const defaults = { mass, thickness: radius, stretchStiffness: Infinity, bendStiffness };
  const material = chooseMaterial({ ...options, thickness: radius }, defaults, call);
  const rest = Float32Array.from({ length: 3 * positions.length }, (_, at) =>
    at % 3 ? 0 : (length * at) / 3 / segments,
  );
  const isLoose = checkBoolean(options.looseEnd ?? false, `${call}: looseEnd`);
  const object = options.object == null ? undefined : checkRopeObject(options.object, `${call}: object`);
  const soft = makeSoft(KIND, { rest, triangles: NO_INDICES, cells: NO_INDICES, material }, positions, options);
  soft.state.pins = [
    ...makePins(new Map([[0, start]]), first),
    ...(isLoose ? [] : makePins(new Map([[segments, end]]), last)),
  ];
  soft.setDrawing(object && new RopeDrawing(object, soft.model));
  soft.draw(1);
  return soft;
}

/**
 * A rope that wraps round things, and carries a load without stretching. Its particles are numbered from its start.
 *
 * @example
 * world.use(new Rope({ from: { x: 0, y: 5, z: 0 }, to: crate, object: tube }));
 */
export class Rope extends Deformable {
  readonly name = 'rope';

  static {
    registerFormat(
      KIND,
      (plugin: Plugin) => plugin instanceof Rope,
      ({ triangles, cells }) => triangles.length + cells.length === 0,
      (soft) => new Rope({ [LOADED]: soft } as never),
    );
  }

  /** @throws RangeError if its `length` does not reach between its ends. */
  constructor(options: RopeOptions) {
    checkOptions(options, KIND.call, new.target === Rope && OPTIONS);
    super((options as { [LOADED]?: Soft })[LOADED] ?? makeRope(options));
  }

  /** Its length at rest, in metres. */
  get length(): number {
    const { spacing, count } = this[HANDLE].model;
    return spacing * (count - 1);
  }

  /** Has a `Line` or a `Mesh` draw it, as after `World.fromBytes`. That is given a new geometry. */
  bind(object: Line | Mesh): void {
    const soft = this[HANDLE];
    soft.setDrawing(new RopeDrawing(checkRopeObject(object, 'Rope.bind: object'), soft.model));
    soft.draw(1);
  }
}
