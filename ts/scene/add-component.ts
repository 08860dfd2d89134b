import type { Object3D } from 'three';
import { blame, checkObject } from './blame.js';
import type { ComponentMap } from './components.js';
import { choice } from './fields.js';
import { READERS } from './markup.js';
import { hold } from './references.js';

const componentKind = choice('collision', 'rigidbody', 'joint');

/**
 * Checks a component, and stores it in `object.userData[kind]` in place of any that is there. It is stored as plain
 * data, as a glTF file's extras would bring it, and is returned. `ScenePhysics` reads it when the object is added,
 * and notices later edits to a `collision` or a `rigidbody`.
 *
 * @example
 * addComponent(crate, 'collision', { type: 'box', halfExtents: [0.5, 0.5, 0.5] });
 * addComponent(crate, 'rigidbody', { type: 'dynamic', mass: 20 });
 */
export function addComponent<Kind extends keyof ComponentMap>(
  object: Object3D,
  kind: Kind,
  data: ComponentMap[Kind] = {},
): ComponentMap[Kind] {
  const call = 'addComponent';
  return blame(call, checkObject(object, call), () => {
    const key = componentKind(kind, 'the kind of component');
    const component = READERS[key](data, key);
    for (const [name, value] of Object.entries(component)) {
      // An object is its own asset by default, and a clone of it should use its own meshes.
      if (typeof value === 'string' && hold(object, value) === object) Reflect.deleteProperty(component, name);
    }
    return (object.userData[key] = component) as ComponentMap[Kind];
  });
}
