// What the server and its clients say to each other, over any link that keeps messages whole and in order.
import { decode } from '@msgpack/msgpack';
import * as v from 'valibot';

export const SEATS = 6;
export const LONGEST_NAME = 16;
/** The most steps that a client may predict beyond the last that the server has confirmed. */
export const MAX_LEAD = 90;
/** Hashes are compared whenever the step count is a multiple of this. */
export const CHECK_INTERVAL = 30;

/** A player's input is the sum of the buttons that are down. */
export const BUTTONS = { left: 1, right: 2, up: 4, down: 8, jump: 16 } as const;

/** The input of each seat in one step, or null where a seat is empty. */
export type Inputs = readonly (number | null)[];

/** The goals of each team. */
export type Score = readonly [number, number];

export interface PlayerStatus {
  seat: number;
  name: string;
  /** Whether its last hash was the server's. */
  agrees: boolean;
  /** How many of its hashes have been the server's. */
  agreements: number;
}

export type ServerMessage =
  | { type: 'world'; seat: number; bytes: Uint8Array; score: Score; inputs: Inputs }
  // The margin is how many steps early the receiver's last input arrived.
  | { type: 'step'; step: number; inputs: Inputs; margin: number }
  | { type: 'players'; players: PlayerStatus[] };

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const CLIENT_MESSAGE = v.variant('type', [
  v.object({ type: v.literal('join'), name: v.pipe(v.string(), v.maxLength(LONGEST_NAME)) }),
  v.object({ type: v.literal('input'), step: count, buttons: v.pipe(count, v.maxValue(2 * BUTTONS.jump - 1)) }),
  v.object({ type: v.literal('check'), step: count, hash: v.pipe(v.string(), v.length(16)) }),
  v.object({ type: v.literal('resync') }),
]);

export type ClientMessage = v.InferOutput<typeof CLIENT_MESSAGE>;

/** Undefined for anything but a valid message, as a client may send any bytes at all. */
export function readClientMessage(data: Uint8Array): ClientMessage | undefined {
  try {
    return v.parse(CLIENT_MESSAGE, decode(data, { maxArrayLength: 0 }));
  } catch {
    return undefined;
  }
}

export function readServerMessage(data: Uint8Array): ServerMessage {
  return decode(data) as ServerMessage;
}
