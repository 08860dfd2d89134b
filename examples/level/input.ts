/** What the player asks for in one step. A keyboard, a touch screen or a script can supply it. */
export interface Input {
  /** From -1 to 1. On foot these are relative to the camera. */
  ahead: number;
  left: number;
  /** The camera's angle about the player. At 0, ahead is -z. */
  bearing: number;
  /** Jumps on foot, and brakes in the car. */
  jump: boolean;
  crouch: boolean;
  /** Gets in or out of the car, and is true for one step. */
  use: boolean;
}

export const IDLE: Input = { ahead: 0, left: 0, bearing: 0, jump: false, crouch: false, use: false };
