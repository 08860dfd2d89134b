export interface Objective {
  text: string;
  /** The name of the object to make for. If that is a trigger, to enter it meets the objective. */
  target: string;
  /** Makes the target a place to come back to after a fall. A car's must be driven to, and serves the player too. */
  checkpoint?: 'player' | 'car';
}

/** In order. To meet one passes all those before it, so a short cut is allowed. */
export const OBJECTIVES: readonly Objective[] = [
  { text: 'Push the gate open.', target: 'garden', checkpoint: 'player' },
  { text: 'Crouch under the log.', target: 'islet', checkpoint: 'player' },
  { text: 'Jump across the rocks.', target: 'landing', checkpoint: 'player' },
  { text: 'Ride the ferry.', target: 'harbour', checkpoint: 'player' },
  { text: 'Step on the lighthouse switch.', target: 'switch' },
  { text: 'Get in the car.', target: 'car' },
  { text: 'Drive over the bridge.', target: 'causeway', checkpoint: 'car' },
  { text: 'Take the ramp at full speed.', target: 'shore', checkpoint: 'car' },
  { text: 'Ring the bell!', target: 'bell' },
];
