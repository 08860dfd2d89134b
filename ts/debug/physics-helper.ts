import { Object3D, type ColorRepresentation } from 'three';
import { NONE } from '../body/state.js';
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { checkBoolean, checkChoice, checkNumber, checkOptions, mustBe } from '../input/check.js';
import { FRACTION, SIZE } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { keepUnproxied } from '../input/proxies.js';
import { drawColliders } from '../outline/colliders.js';
import { defaultColors, type PhysicsHelperColors } from '../outline/colors.js';
import { World } from '../world/world.js';
import { Layer } from './layer.js';
import { Marks } from './marks.js';
import { outlineMaterial, overlayMaterial, solidMaterial } from './materials.js';

/** How colliders are drawn: as lines, as translucent solids, or not at all. */
export type PhysicsHelperMode = 'outline' | 'solid' | 'none';

/** What `new PhysicsHelper` takes. Each is also a property that can be changed at any time. */
export interface PhysicsHelperOptions {
  /** How colliders are drawn. @default 'outline' */
  mode?: PhysicsHelperMode;
  /** Whether the points that pushed in the last step are drawn, with their normals. @default false */
  contacts?: boolean;
  /** Whether joints' anchors and axes are drawn. @default false */
  joints?: boolean;
  /** Whether dynamic bodies' centres of mass are drawn. @default false */
  centersOfMass?: boolean;
  /** Whether the box around each body is drawn. @default false */
  bounds?: boolean;
  /** Whether the scene hides the colliders that are behind it. It never hides the rest. @default true */
  depthTest?: boolean;
  /** Of solids, from 0 to 1. @default 0.45 */
  opacity?: number;
  /** The width of the cross that marks a point, in metres. @default 0.1 */
  markSize?: number;
  /** Any colours to use in place of the usual ones. */
  colors?: Partial<Record<keyof PhysicsHelperColors, ColorRepresentation>>;
}

const OPTIONS: Names<PhysicsHelperOptions> = {
  mode: 1,
  contacts: 1,
  joints: 1,
  centersOfMass: 1,
  bounds: 1,
  depthTest: 1,
  opacity: 1,
  markSize: 1,
  colors: 1,
};

const MODES: readonly PhysicsHelperMode[] = ['outline', 'solid', 'none'];

/** Object3D has a `dispose` to override only in the newer versions of three. */
const Base = Object3D as unknown as new () => Object3D & { dispose(): void };

/**
 * Draws a world's colliders as of its last step, coloured by state. It keeps itself up to date while it is visible in
 * a scene that is rendered, and draws in world space wherever it is put.
 *
 * @example
 * scene.add(new PhysicsHelper(world, { contacts: true }));
 */
export class PhysicsHelper extends Base {
  override readonly type: string = 'PhysicsHelper';
  /** The world that it draws. */
  readonly world: World;
  /** How colliders are drawn. */
  mode: PhysicsHelperMode;
  /** Whether contact points and their normals are drawn. */
  contacts: boolean;
  /** Whether joints' anchors and axes are drawn. */
  joints: boolean;
  /** Whether dynamic bodies' centres of mass are drawn. */
  centersOfMass: boolean;
  /** Whether the box around each body is drawn. */
  bounds: boolean;
  /** Whether the scene hides the colliders that are behind it. */
  depthTest: boolean;
  /** Of solids, from 0 to 1. */
  opacity: number;
  /** The width of the cross that marks a point, in metres. */
  markSize: number;
  /** What each thing is drawn in. Edit them in place. */
  readonly colors: PhysicsHelperColors = defaultColors();

  readonly #outlines = new Layer('outline', outlineMaterial());
  readonly #solids = new Layer('solid', solidMaterial());
  readonly #overlay = new Layer('outline', overlayMaterial());
  readonly #layers = [this.#solids, this.#outlines, this.#overlay];
  readonly #marks = new Marks(this.#overlay);
  /** The step at which the program called `update`, if it has since the last render. */
  #updatedAt: number | undefined;

  constructor(world: World, options: PhysicsHelperOptions = {}) {
    super();
    const call = 'PhysicsHelper';
    if (!(world instanceof World)) throw new PhysicsError(mustBe(`${call}: world`, 'a World', world));
    checkOptions(options, call, new.target === PhysicsHelper && OPTIONS);
    const { contacts = false, joints = false, centersOfMass = false, bounds = false } = options;
    const { mode = 'outline', depthTest = true, opacity = 0.45, markSize = 0.1, colors = {} } = options;
    this.world = world;
    this.mode = mode;
    this.opacity = opacity;
    this.markSize = markSize;
    this.contacts = checkBoolean(contacts, `${call}: contacts`);
    this.joints = checkBoolean(joints, `${call}: joints`);
    this.centersOfMass = checkBoolean(centersOfMass, `${call}: centersOfMass`);
    this.bounds = checkBoolean(bounds, `${call}: bounds`);
    this.depthTest = checkBoolean(depthTest, `${call}: depthTest`);
    const names = Object.keys(this.colors) as (keyof PhysicsHelperColors)[];
    for (const [name, color] of Object.entries(checkOptions(colors, `${call}: colors`))) {
      this.colors[checkChoice(name, names, `${call}: each name in colors`)].set(color);
    }
    this.#layers.forEach(({ group }, index) => {
      // A group's order comes before that of any object, so these are drawn after the scene's own.
      group.renderOrder = index + 1;
      group.matrixWorldAutoUpdate = false;
      this.add(group);
    });
    this.#redraw();
  }

  /** Catches up with the world now. Rendering does that too, so this is needed only to read the result. */
  update(): void {
    this.#redraw();
    this.#updatedAt = this.world.stepCount;
  }

  /** Run by the renderer. Its parts keep the identity as their matrix. */
  override updateMatrixWorld(): void {
    if (this.visible && this.#updatedAt !== this.world.stepCount) this.#redraw();
    this.#updatedAt = undefined;
  }

  /** Another helper of the same world, with the same settings. */
  override clone(): this {
    const copy = new PhysicsHelper(this.world, this);
    return copy.copy(this, false) as this;
  }

  /** Frees what it holds on the GPU. Call it once the helper is out of the scene. */
  override dispose(): void {
    super.dispose?.();
    for (const layer of this.#layers) layer.dispose();
  }

  #redraw(): void {
    const { world, colors } = this;
    const marks = this.#marks;
    const mode = checkChoice(this.mode, MODES, 'PhysicsHelper.mode');
    marks.size = checkNumber(this.markSize, SIZE, 'PhysicsHelper.markSize');
    this.#solids.material.opacity = checkNumber(this.opacity, FRACTION, 'PhysicsHelper.opacity');
    this.#solids.material.depthTest = this.#outlines.material.depthTest = this.depthTest;

    const shapes = mode === 'solid' ? this.#solids : this.#outlines;
    const bodies = world[HANDLE].table?.bodies.list ?? NONE;
    for (let index = 0; index < bodies.length; index++) {
      const state = bodies[index];
      if (mode !== 'none') drawColliders(state, colors, shapes);
      if (this.centersOfMass) marks.centerOfMass(state, colors.centerOfMass);
      if (this.bounds) marks.bounds(state, colors.bounds);
    }
    if (this.joints) for (const joint of world.joints) marks.joint(joint, colors.joint);
    if (this.contacts) for (const contact of world.contacts) marks.contact(contact, colors.contact);
    for (const layer of this.#layers) layer.finish();
  }
}

keepUnproxied(PhysicsHelper.prototype);
