/** The base class of clatter's errors. A size, grid or limit out of range is a plain `RangeError` instead. */
export class PhysicsError extends Error {
  /** The name of its class, which survives minifying. */
  override name = 'PhysicsError';
}

/** A mass, density or inertia that no rigid body can have, or a dynamic body with nothing to weigh. */
export class InvalidMassError extends PhysicsError {
  /** The name of its class, which survives minifying. */
  override name = 'InvalidMassError';
}

/** Geometry that cannot serve its purpose: open or inside out for weighing, flat for a hull, empty for anything. */
export class InvalidMeshError extends PhysicsError {
  /** The name of its class, which survives minifying. */
  override name = 'InvalidMeshError';
}

/** Bytes that are no world's: cut short, damaged, from a later version of clatter, or lacking what they refer to. */
export class InvalidBytesError extends PhysicsError {
  /** The name of its class, which survives minifying. */
  override name = 'InvalidBytesError';
}

/** Holds back the first exception from user code, until the work around it is complete. */
export class DeferredError {
  private caught = false;
  private error: unknown;

  keep(error: unknown): void {
    if (this.caught) return;
    this.caught = true;
    this.error = error;
  }

  rethrow(): void {
    if (!this.caught) return;
    const { error } = this;
    this.caught = false;
    this.error = undefined;
    throw error;
  }
}
