// The authority. It decides which inputs each step has, and never rewinds. It knows nothing of sockets or of time.
import { encode } from '@msgpack/msgpack';
import { Match } from './match.js';
import { CHECK_INTERVAL, MAX_LEAD, readClientMessage, SEATS } from './protocol.js';
import type { ClientMessage, Inputs, PlayerStatus, ServerMessage } from './protocol.js';

/** A player who is silent for this many steps, as in a hidden tab, lets go of the buttons. */
const PATIENCE = 60;
/** How many of its hashes the server remembers. A check of an older step goes unanswered. */
const HASHES_KEPT = 40;

/** The server's end of a connection. */
export interface Link {
  send(data: Uint8Array): void;
  close(reason: string): void;
}

interface Player extends PlayerStatus {
  readonly link: Link;
  /** The inputs whose steps are yet to be run, in order. */
  readonly waiting: { step: number; buttons: number }[];
  buttons: number;
  /** The step of its last input. */
  lastInput: number;
  /** The step count when that arrived. */
  heardAt: number;
  /** The step of its last check. */
  lastCheck: number;
  /** The step count when it was last sent the world. */
  sentAt: number;
  needsWorld: boolean;
}

export class Server {
  readonly match = new Match();
  readonly world = this.match.world;
  readonly players = new Map<Link, Player>();
  private readonly links = new Set<Link>();
  private readonly hashes = new Map<number, string>();
  private inputs: Inputs = Array.from({ length: SEATS }, () => null);
  private hasNews = false;

  constructor() {
    this.match.setUp();
  }

  connect(link: Link): void {
    this.links.add(link);
  }

  disconnect(link: Link): void {
    this.links.delete(link);
    if (this.players.delete(link)) this.hasNews = true;
  }

  receive(link: Link, data: Uint8Array): void {
    // Messages may still arrive on a link that is closing.
    if (!this.links.has(link)) return;
    const message = readClientMessage(data);
    const player = this.players.get(link);
    if (!player && message?.type === 'join') this.join(link, message.name);
    else if (player && message?.type === 'input') this.takeInput(player, message);
    else if (player && message?.type === 'check') this.check(player, message);
    else if (player && message?.type === 'resync') player.needsWorld = true;
    else this.expel(link, 'The server did not understand a message.');
  }

  /** Runs one step, and tells every client what its inputs were. */
  tick(): void {
    const step = this.world.stepCount;
    const inputs: (number | null)[] = this.inputs.map(() => null);
    for (const player of this.players.values()) {
      // An input that missed its step takes effect now.
      while (player.waiting.length > 0 && player.waiting[0].step <= step) {
        player.buttons = player.waiting.shift()!.buttons;
      }
      const isSilent = step > Math.max(player.heardAt, player.lastInput) + PATIENCE;
      inputs[player.seat] = isSilent ? 0 : player.buttons;
    }
    this.match.step((this.inputs = inputs));

    const { stepCount } = this.world;
    if (stepCount % CHECK_INTERVAL === 0) {
      this.hashes.set(stepCount, this.world.stateHash());
      this.hashes.delete(stepCount - HASHES_KEPT * CHECK_INTERVAL);
    }
    for (const player of this.players.values()) {
      this.send(player, { type: 'step', step, inputs, margin: player.lastInput - player.heardAt });
      // The world is the one large message, so no client can have it often.
      if (player.needsWorld && stepCount >= player.sentAt + CHECK_INTERVAL) this.sendWorld(player);
    }
    if (this.hasNews) this.sendPlayers();
  }

  private join(link: Link, name: string): void {
    const taken = Array.from(this.players.values(), ({ seat }) => seat);
    const seat = this.inputs.findIndex((_, seat) => !taken.includes(seat));
    if (seat < 0) return this.expel(link, 'The game is full.');
    const now = this.world.stepCount;
    const player: Player = {
      link,
      seat,
      name: name.trim() || `Player ${seat + 1}`,
      agrees: true,
      agreements: 0,
      waiting: [],
      buttons: 0,
      lastInput: now - 1,
      heardAt: now,
      lastCheck: now,
      sentAt: now,
      needsWorld: false,
    };
    this.players.set(link, player);
    this.sendWorld(player);
    this.sendPlayers();
  }

  private takeInput(player: Player, { step, buttons }: Extract<ClientMessage, { type: 'input' }>): void {
    const now = this.world.stepCount;
    // These two rules also bound the number of inputs that wait.
    if (step <= player.lastInput || step > now + MAX_LEAD) return this.expel(player.link, 'An input was out of turn.');
    player.waiting.push({ step, buttons });
    player.lastInput = step;
    player.heardAt = now;
  }

  private check(player: Player, { step, hash }: Extract<ClientMessage, { type: 'check' }>): void {
    const truth = this.hashes.get(step);
    // A check from before the last correction says nothing of the client as it is now.
    if (!truth || step <= Math.max(player.lastCheck, player.sentAt)) return;
    player.lastCheck = step;
    player.agrees = hash === truth;
    if (player.agrees) player.agreements++;
    else player.needsWorld = true;
    this.hasNews = true;
  }

  private sendWorld(player: Player): void {
    const { shared, score } = this.match;
    player.needsWorld = false;
    player.sentAt = this.world.stepCount;
    const bytes = this.world.toBytes({ shared });
    this.send(player, { type: 'world', seat: player.seat, bytes, score, inputs: this.inputs });
  }

  private sendPlayers(): void {
    this.hasNews = false;
    const all = [...this.players.values()];
    const players = all.map(({ seat, name, agrees, agreements }) => ({ seat, name, agrees, agreements }));
    for (const player of all) this.send(player, { type: 'players', players });
  }

  private send({ link }: Player, message: ServerMessage): void {
    link.send(encode(message));
  }

  private expel(link: Link, reason: string): void {
    this.disconnect(link);
    link.close(reason);
  }
}
