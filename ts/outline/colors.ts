import { Color } from 'three';

/** What a `PhysicsHelper` draws each thing in. */
export interface PhysicsHelperColors {
  /** A dynamic body that is being simulated. Orange. */
  awake: Color;
  /** A dynamic body that sleeps. Blue. */
  sleeping: Color;
  /** Violet. */
  kinematic: Color;
  /** Green. */
  static: Color;
  /** A sensor, on a body of any type. Yellow. */
  sensor: Color;
  /** A body that is not enabled. Grey. */
  disabled: Color;
  /** Red. */
  contact: Color;
  /** Cyan. */
  joint: Color;
  /** Magenta. */
  centerOfMass: Color;
  /** Slate. */
  bounds: Color;
}

export function defaultColors(): PhysicsHelperColors {
  return {
    awake: new Color(0xff7a1a),
    sleeping: new Color(0x2f7bff),
    kinematic: new Color(0x9b4dff),
    static: new Color(0x22a447),
    sensor: new Color(0xe6c200),
    disabled: new Color(0x999999),
    contact: new Color(0xff1a1a),
    joint: new Color(0x00c4d6),
    centerOfMass: new Color(0xff1ac6),
    bounds: new Color(0x64748b),
  };
}
