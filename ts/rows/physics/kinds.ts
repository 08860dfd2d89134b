import { PhysicsError } from '../../index.js';
import { mustBe } from '../../internal.js';
import { BODY, type FullBody } from '../format/body.js';
import { isFields, own, pathTo } from '../format/data.js';
import { JOINT, type JointEntry } from '../format/joint.js';
import { box3dOf } from '../format/scene.js';
import { read } from '../format/values.js';
import { MODS } from '../format/world.js';
import type { Rows } from '../rows.js';
import type { Mod, ModKinds, Row } from '../types.js';
import { dataOf } from './overrides.js';

export const WORLD_KIND = 'box3d';

/** Where the entries of a kind come from. */
export interface Source {
  readonly role: 'body' | 'joint';
  /** Where the entry, or the function that makes it, is found. */
  readonly path: string;
  /** Absent where each row has an entry of its own. */
  readonly entry?: unknown;
  readonly make?: (row: Row) => unknown;
}

/** What errors call the entry of a row. */
export function entryPath({ id }: Row, { path, make }: Source): string {
  return make ? `${path}(row ${id})` : path;
}

/** Asks a mod for a row's entry. Mods may replace the row's data with anything, both before this and in it. */
function entryFor(row: Row, make: (row: Row) => unknown): unknown {
  dataOf(row);
  const entry = make(row);
  dataOf(row);
  return entry;
}

/** Finds the mods that a scene names, and the entry of each kind. A scene's entry wins over any mod's. */
export class Kinds {
  private readonly w: Rows;
  private readonly supplied: Readonly<Record<string, Mod>>;
  /** What has been read in this step. Entries are read afresh in the next, as they may have been edited. */
  private fromMods: Map<string, Source> | undefined;
  private readonly checked = new Map<string, FullBody>();
  /** The kinds that no mod makes. */
  private readonly plain = new Set([WORLD_KIND]);

  constructor(w: Rows, supplied: Readonly<Record<string, Mod>>) {
    this.w = w;
    this.supplied = supplied;
  }

  forget(): void {
    this.fromMods = undefined;
    if (this.checked.size > 0) this.checked.clear();
  }

  /** The mods that the scene names for one job, in order. */
  modsFor(job: keyof Mod): [name: string, mod: Required<Mod>][] {
    const names = [read(MODS, box3dOf(this.w.world).mods ?? {}, 'world.box3d.mods')[job] ?? []].flat();
    return names.map((name) => {
      const mod = own(this.supplied, name);
      if (typeof mod?.[job] === 'function') return [name, mod as Required<Mod>];
      const fault = mod ? `has no ${job} function` : 'is not supplied';
      throw new PhysicsError(
        `world.box3d.mods.${job} names the mod "${name}", which ${fault}. Pass { mods: { ${name}: { ${job} } } } as boot's options.`,
      );
    });
  }

  /** Every kind that is a body or a joint. */
  names(): string[] {
    const { kinds, joints } = box3dOf(this.w.world);
    return [...Object.keys(kinds ?? {}), ...Object.keys(joints ?? {}), ...this.askMods().keys()];
  }

  inScene(kind: string): Source | undefined {
    const { kinds, joints } = box3dOf(this.w.world);
    const [body, joint] = [own(kinds, kind), own(joints, kind)];
    if (body) return { role: 'body', path: pathTo('world.box3d.kinds', kind), entry: body };
    return joint && { role: 'joint', path: pathTo('world.box3d.joints', kind), entry: joint };
  }

  find(kind: string): Source | undefined {
    const source = this.inScene(kind) ?? (this.plain.has(kind) ? undefined : this.askMods().get(kind));
    if (!source) this.plain.add(kind);
    return source;
  }

  bodyEntry(row: Row, source: Source): FullBody {
    const { entry, make, path } = source;
    if (make) return read(BODY, entryFor(row, make), entryPath(row, source));
    const body = this.checked.get(row.kind) ?? read(BODY, entry, path);
    this.checked.set(row.kind, body);
    return body;
  }

  /** A copy without the defaults, which differ between the types that a row may choose. */
  jointEntry(row: Row, source: Source): JointEntry {
    const given = (source.make ? entryFor(row, source.make) : source.entry) as JointEntry;
    const full = Object.entries(read(JOINT, given, entryPath(row, source)));
    return Object.fromEntries(full.filter(([name]) => name in given)) as JointEntry;
  }

  private askMods(): Map<string, Source> {
    if (this.fromMods) return this.fromMods;
    const sources = new Map<string, Source>();
    for (const [name, mod] of this.modsFor('kinds')) {
      const call = `${name}.kinds(w)`;
      const made: ModKinds = mod.kinds(this.w);
      if (!isFields(made)) throw new PhysicsError(mustBe(call, '{ bodies, joints }', made));
      for (const [group, role] of [
        ['bodies', 'body'],
        ['joints', 'joint'],
      ] as const) {
        for (const [kind, make] of Object.entries<Source['make']>((made as ModKinds)[group] ?? {})) {
          const path = pathTo(call, group, kind);
          if (typeof make !== 'function') throw new PhysicsError(mustBe(path, 'a function of the row', make));
          sources.set(kind, { role, path, make });
        }
      }
    }
    return (this.fromMods = sources);
  }
}
