// A player's copy of the match. It runs ahead of the server on guessed inputs, and rolls back when a guess was wrong.
import { encode } from '@msgpack/msgpack';
import type { WorldState } from 'clatter';
import { Match } from './match.js';
import { CHECK_INTERVAL, LONGEST_NAME, MAX_LEAD, readServerMessage } from './protocol.js';
import type { ClientMessage, Inputs, PlayerStatus, ServerMessage } from './protocol.js';

/** How many steps early an input should reach the server, to allow for jitter. */
const MARGIN = 3;
/** The share by which the clock runs faster for each step that the margin is short. */
const PACE_GAIN = 0.02;
/** In seconds. */
const LONGEST_FRAME = 0.1;
/** With more messages unread than this, as in a hidden tab, loading the world again is quicker than catching up. */
const LONGEST_INBOX = 600;

interface PastStep {
  step: number;
  /** The world before the step. */
  state: WorldState;
  inputs: Inputs;
  /** The world's hash after the step, if that is to be checked. */
  hash: string | undefined;
}

export class Client {
  readonly match = new Match();
  readonly world = this.match.world;
  /** It is -1 until the world has arrived. */
  seat = -1;
  players: readonly PlayerStatus[] = [];
  /** The number of steps whose inputs are certain. */
  confirmed = 0;
  /** How many steps the last rollback undid. */
  rollbackDepth = 0;
  /** How many times the server has replaced the world. */
  corrections = 0;
  private readonly inbox: ServerMessage[] = [];
  private readonly history: PastStep[] = [];
  /** This player's buttons in the steps that are not yet confirmed. */
  private readonly pressed = new Map<number, number>();
  private lastInputs: Inputs = [];
  private margin = MARGIN;
  private unspent = 0;
  private awaitsWorld = false;

  constructor(private readonly transmit: (data: Uint8Array) => void) {}

  join(name: string): void {
    this.send({ type: 'join', name: name.slice(0, LONGEST_NAME) });
  }

  /** Keeps a message for `reconcile`, so that a frame rolls back once however many have come. */
  receive(data: Uint8Array): void {
    if (this.inbox.length >= LONGEST_INBOX) {
      this.inbox.length = 0;
      this.awaitsWorld = false;
    }
    this.inbox.push(readServerMessage(data));
    if (this.seat < 0) this.reconcile();
  }

  /** Plays `dt` seconds with some buttons down. Returns how far the present is into the next step, from 0 to 1. */
  update(dt: number, buttons: number): number {
    this.reconcile();
    const pace = Math.min(Math.max(1 + PACE_GAIN * (MARGIN - this.margin), 0.5), 1.5);
    this.unspent += (pace * Math.min(dt, LONGEST_FRAME)) / this.world.timestep;
    for (; this.unspent >= 1; this.unspent--) this.predict(buttons);
    return this.unspent;
  }

  /** Runs one step at once, without waiting for the server to confirm it. */
  predict(buttons: number): void {
    const step = this.world.stepCount;
    if (this.seat < 0 || step >= this.confirmed + MAX_LEAD) return;
    this.pressed.set(step, buttons);
    this.send({ type: 'input', step, buttons });
    this.run(this.guess());
  }

  /** Takes in what the server has said, and comes back to the present. */
  reconcile(): void {
    const present = this.world.stepCount;
    for (const message of this.inbox.splice(0)) {
      if (message.type === 'world') this.load(message);
      else if (message.type === 'step') this.confirm(message);
      else this.players = message.players;
    }
    for (const step of this.pressed.keys()) if (step < this.confirmed) this.pressed.delete(step);
    while (this.world.stepCount < present) this.run(this.guess());
  }

  private load({ seat, bytes, score, inputs }: Extract<ServerMessage, { type: 'world' }>): void {
    if (this.seat >= 0) this.corrections++;
    this.world.loadBytes(bytes, { shared: this.match.shared });
    // States from before a load cannot be restored.
    this.history.length = 0;
    this.match.score = score;
    this.seat = seat;
    this.confirmed = this.world.stepCount;
    this.lastInputs = inputs;
    this.awaitsWorld = false;
  }

  private confirm({ step, inputs, margin }: Extract<ServerMessage, { type: 'step' }>): void {
    const { world, history } = this;
    if (step !== this.confirmed) return this.askForWorld();
    if (step < world.stepCount) {
      const past = history[step % MAX_LEAD];
      if (past?.step !== step) return this.askForWorld();
      if (inputs.some((buttons, seat) => buttons !== past.inputs[seat])) {
        this.rollbackDepth = world.stepCount - step;
        world.restoreState(past.state);
      }
    }
    if (step === world.stepCount) this.run(inputs);
    this.confirmed = step + 1;
    this.lastInputs = inputs;
    this.margin = margin;
    const { hash } = history[step % MAX_LEAD];
    if (hash) this.send({ type: 'check', step: this.confirmed, hash });
  }

  /** The other players are taken to hold what they last held. */
  private guess(): Inputs {
    return this.lastInputs.with(this.seat, this.pressed.get(this.world.stepCount) ?? this.lastInputs[this.seat] ?? 0);
  }

  private run(inputs: Inputs): void {
    const { world, history } = this;
    const step = world.stepCount;
    const state = world.saveState(history[step % MAX_LEAD]?.state);
    this.match.step(inputs);
    const hash = world.stepCount % CHECK_INTERVAL === 0 ? world.stateHash() : undefined;
    history[step % MAX_LEAD] = { step, state, inputs, hash };
  }

  private askForWorld(): void {
    if (!this.awaitsWorld) this.send({ type: 'resync' });
    this.awaitsWorld = true;
  }

  private send(message: ClientMessage): void {
    this.transmit(encode(message));
  }
}
