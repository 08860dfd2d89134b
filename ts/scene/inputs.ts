import { Vector3, type Object3D } from 'three';
import { isPinned } from '../internal.js';
import { Copy } from './copy.js';
import { findKey } from './fields.js';

/** Scales that differ by a smaller share than this are one scale, rounded differently. */
const SAME_SCALE = 1e-6;

const _own = new Vector3();
const _scale = new Vector3();

/** What has been edited. Each calls for all the work that those after it do. */
export type Edit = 'rigidbody' | 'collision' | 'scale';

interface Written {
  readonly object: Object3D;
  readonly kind: 'rigidbody' | 'collision';
  readonly key: string;
  readonly copy: Copy;
}

interface Scaled {
  readonly object: Object3D;
  readonly scale: Vector3;
}

/** Not its world scale where a parent is both stretched and turned, but it changes whenever a scale does. */
function multiplyScales(object: Object3D, target: Vector3): Vector3 {
  target.set(1, 1, 1);
  for (let at: Object3D | null = object; at; at = at.parent) {
    if (isPinned(at)) return target.multiply(_own.setFromMatrixScale(at.matrixWorld));
    target.multiply(at.matrixAutoUpdate ? at.scale : _own.setFromMatrixScale(at.matrix));
  }
  return target;
}

function isRescaled({ object, scale }: Scaled): boolean {
  const { x, y, z } = multiplyScales(object, _scale).sub(scale);
  return (
    Math.abs(x) > SAME_SCALE * Math.abs(scale.x) ||
    Math.abs(y) > SAME_SCALE * Math.abs(scale.y) ||
    Math.abs(z) > SAME_SCALE * Math.abs(scale.z)
  );
}

/** The components and scales that a body was made from. They are plain data, so an edit is found only by looking. */
export class Inputs {
  private written: Written[] = [];
  private scaled: Scaled[] = [];

  /** Note the `rigidbody` first. */
  noteComponent(object: Object3D, kind: Written['kind']): void {
    // An exporter may spell it otherwise than `addComponent` will.
    for (const key of new Set([kind, findKey(object.userData, kind) ?? kind])) {
      this.written.push({ object, kind, key, copy: new Copy(object.userData[key]) });
    }
  }

  noteScale(object: Object3D): void {
    this.scaled.push({ object, scale: multiplyScales(object, new Vector3()) });
  }

  findEdit(): Edit | undefined {
    const { written, scaled } = this;
    for (let index = 0; index < written.length; index++) {
      const { object, kind, key, copy } = written[index];
      if (!copy.matches(object.userData[key])) return kind;
    }
    for (let index = 0; index < scaled.length; index++) if (isRescaled(scaled[index])) return 'scale';
    return undefined;
  }

  /** The same components and scales, as they are now. */
  renewed(): Inputs {
    const inputs = new Inputs();
    inputs.written = this.written.map((each) => ({ ...each, copy: new Copy(each.object.userData[each.key]) }));
    for (const { object } of this.scaled) inputs.noteScale(object);
    return inputs;
  }
}
