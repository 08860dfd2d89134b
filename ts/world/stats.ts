/** The milliseconds that the simulation took in the last step, without the code of plugins and behaviours. */
export interface StepTimes {
  /** All of the stages together. */
  readonly total: number;
  /** Moving the characters of `clatter/game`. */
  readonly characters: number;
  /** Finding the ground under the wheels of its vehicles. Their forces count under `solver`. */
  readonly vehicles: number;
  /** Moving the cloths, ropes and soft bodies of `clatter/soft`. */
  readonly soft: number;
  /** Finding the pairs of colliders that are near each other. */
  readonly broadPhase: number;
  /** Finding where those pairs touch. */
  readonly narrowPhase: number;
  /** Solving contacts and moving bodies. */
  readonly solver: number;
  /** Keeping fast bodies from passing through things. */
  readonly continuous: number;
  /** Updating bounds, and putting bodies to sleep. */
  readonly finish: number;
}

/** How much a world holds, and what its last step cost. */
export interface WorldStats {
  /** Bodies of every type. */
  readonly bodies: number;
  /** Bodies that are being simulated. */
  readonly awakeBodies: number;
  /** Colliders, counted once for each body that carries them. */
  readonly colliders: number;
  /** Joints of every kind. */
  readonly joints: number;
  /** Pairs of colliders that are near each other. */
  readonly pairs: number;
  /** Patches of contact. */
  readonly manifolds: number;
  /** Islands that wanted more than `maxSubsteps` in the last step. */
  readonly limitedIslands: number;
  /** The memory that its bodies, contacts and joints take, without hulls, meshes and heightfields. */
  readonly bytes: number;
  /** The time that the last step took, by stage. After 300 steps unread, it is that of one of the last 300. */
  readonly time: StepTimes;
}
