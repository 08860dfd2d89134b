// Notices changes to a scene graph, of which three.js sends no word.
import type { BufferAttribute, InstancedMesh, InterleavedBufferAttribute, Mesh, Object3D, Vector3Like } from 'three';

/** Compares what it is shown in each pass with the pass before. It allocates nothing while nothing changes. */
export class Watch {
  /** Objects are noted by their ids, so that this stays an array of plain doubles. */
  private readonly seen: number[] = [];
  private count = 0;
  private hasChanged = true;

  /** Ends a pass, and returns whether it differed from the last. */
  finish(): boolean {
    const hasChanged = this.hasChanged || this.count !== this.seen.length;
    if (hasChanged) this.seen.length = this.count;
    this.count = 0;
    this.hasChanged = false;
    return hasChanged;
  }

  note(value: number): void {
    if (this.seen[this.count++] === value) return;
    this.seen[this.count - 1] = value;
    this.hasChanged = true;
  }

  noteVector({ x, y, z }: Vector3Like): void {
    this.note(x);
    this.note(y);
    this.note(z);
  }

  /** The transforms from an object up to, but not including, an ancestor. */
  notePath(from: Object3D | null, until: Object3D | null): void {
    for (let object = from; object && object !== until; object = object.parent) {
      if (!object.matrixAutoUpdate) {
        for (const element of object.matrix.elements) this.note(element);
        continue;
      }
      this.noteVector(object.position);
      this.noteVector(object.quaternion);
      this.note(object.quaternion.w);
      this.noteVector(object.scale);
    }
  }

  /** Which objects and geometries are under one, leaving out what is under those that `isApart`. */
  noteTree({ children }: Object3D, isApart?: (object: Object3D) => boolean): void {
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Object3D & Partial<Mesh>;
      if (isApart?.(child)) continue;
      this.note(child.id);
      if (child.isMesh) this.noteGeometry(child as Mesh);
      if (child.children.length > 0) this.noteTree(child, isApart);
    }
  }

  /** Where the instances of a mesh are, if it has any. */
  noteInstances({ count, instanceMatrix }: Partial<InstancedMesh>): void {
    if (!instanceMatrix) return;
    this.note(count as number);
    this.noteAttribute(instanceMatrix);
  }

  private noteGeometry({ geometry }: Mesh): void {
    this.note(geometry.id);
    this.noteAttribute(geometry.attributes.position);
    this.noteAttribute(geometry.index);
  }

  private noteAttribute(attribute: Attribute | null | undefined): void {
    if (!attribute) return;
    this.note(idOf(attribute));
    this.note(editsOf(attribute));
  }
}

type Attribute = BufferAttribute | InterleavedBufferAttribute;

const ids = /* @__PURE__ */ new WeakMap<Attribute, number>();
let lastId = 0;

/** Only some kinds of attribute, in recent releases of three, have an id of their own. */
function idOf(attribute: Attribute): number {
  const id = (attribute as { id?: number }).id ?? ids.get(attribute);
  if (id === undefined) ids.set(attribute, ++lastId);
  return id ?? lastId;
}

function editsOf(attribute: Attribute): number {
  return 'data' in attribute ? attribute.data.version : attribute.version;
}

/** Text that changes whenever a mesh's triangles do. */
export function versionOf({ geometry: { id, attributes, index } }: Mesh): string {
  return [id, idOf(attributes.position), editsOf(attributes.position), index && idOf(index), index?.version].join();
}
