import { once } from 'node:events';
import { encode } from '@msgpack/msgpack';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { Client } from '../../examples/multiplayer/client.js';
import { delayed } from '../../examples/multiplayer/delay.js';
import { BUTTONS, CHECK_INTERVAL, MAX_LEAD, readServerMessage, SEATS } from '../../examples/multiplayer/protocol.js';
import { host, until, watchCrates } from './host.js';

const { left, right, up, down, jump } = BUTTONS;

async function connect({ port }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  await once(socket, 'open');
  return socket;
}

/** `delay` is added each way, in milliseconds. */
async function join(game, delay = 0) {
  const socket = await connect(game);
  const received = [];
  const client = new Client(
    delayed(
      (data) => socket.send(data),
      () => delay,
    ),
  );
  const receive = (data) => {
    received.push(readServerMessage(data));
    client.receive(data);
  };
  socket.on(
    'message',
    delayed(receive, () => delay),
  );
  client.join('');
  await until(() => client.seat >= 0);
  return Object.assign(client, { socket, received });
}

/** The clients predict some steps, and then the server runs them: after their inputs arrive, or before if those are late. */
async function play(game, steps, moves, { isLate = false } = {}) {
  const end = game.server.world.stepCount + steps;
  for (const [client, buttons] of moves) {
    await until(() => (client.reconcile(), client.confirmed + MAX_LEAD >= end));
    while (client.world.stepCount < end) client.predict(buttons);
  }
  if (isLate) game.tickTo(end);
  for (const [client] of moves) await game.hear(client.seat, end);
  game.tickTo(end);
}

/** Waits until the clients have been told of every step. */
async function settle({ server }, ...clients) {
  for (const client of clients) await until(() => (client.reconcile(), client.confirmed === server.world.stepCount));
}

const summary = ({ world, match }) => ({ step: world.stepCount, hash: world.stateHash(), score: match.score });

test('a client joins late under delay, both push crates, and all three hashes agree', async () => {
  const game = await host();
  const { server } = game;
  const pushed = watchCrates(server.world);
  const first = await join(game, 10);
  await play(game, 25, [[first, down]]);
  await play(game, 60, [[first, right]]);
  expect([pushed(-1) > 0, pushed(1)]).toEqual([true, 0]);

  const second = await join(game, 60);
  expect(summary(second)).toEqual(summary(server));
  expect(second.received[0].bytes.length).toBeLessThan(server.world.toBytes().length - 20_000);

  await play(game, 25, [
    [first, left],
    [second, up],
  ]);
  await play(game, 60, [
    [first, up],
    [second, left],
  ]);
  expect(pushed(1)).toBeGreaterThan(0);
  for (const [round, buttons] of [right, down + jump, left, up + right, jump].entries()) {
    await play(
      game,
      17,
      [
        [first, buttons],
        [second, 31 - buttons],
      ],
      { isLate: round % 2 === 1 },
    );
  }
  await settle(game, first, second);

  expect(server.world.stats.awakeBodies).toBeGreaterThan(2);
  for (const client of [first, second]) {
    expect(summary(client)).toEqual(summary(server));
    expect(client.rollbackDepth).toBeGreaterThan(0);
    await until(() => game.playerAt(client.seat).lastCheck === 240);
    expect(game.playerAt(client.seat)).toMatchObject({ agrees: true, agreements: client === first ? 8 : 6 });
    expect(client.corrections).toBe(0);
  }
});

test('a client moves before the server answers, and predicts only so far', async () => {
  const game = await host();
  const client = await join(game);
  for (let step = 0; step < 2 * MAX_LEAD; step++) client.predict(up);
  expect(client.match.playerAt(0).position.z).toBeLessThan(-3);
  expect([client.world.stepCount, game.server.world.stepCount]).toEqual([MAX_LEAD, 0]);
  await game.hear(0, MAX_LEAD);
  game.tickTo(MAX_LEAD);
  await settle(game, client);
  expect(summary(client)).toEqual(summary(game.server));
  expect(client.rollbackDepth).toBe(0);
});

test('a goal is counted once through rollbacks, and a late joiner is told of it', async () => {
  const game = await host();
  game.server.match.ball.setPose({ x: 8, y: 1, z: 0 });
  game.server.match.ball.velocity.x = 10;
  const first = await join(game);
  await play(game, 40, [[first, up]], { isLate: true });
  await settle(game, first);
  expect(first.rollbackDepth).toBe(40);
  const scores = [game.server, first, await join(game)].map(({ match }) => match.score);
  expect(scores).toEqual([
    [1, 0],
    [1, 0],
    [1, 0],
  ]);
});

test('a client that is out of step is corrected, and keeps its bodies and its unconfirmed input', async () => {
  const game = await host();
  const { server } = game;
  const client = await join(game, 10);
  await play(game, CHECK_INTERVAL, [[client, right]]);
  await settle(game, client);
  const bodies = [...client.world.bodies];

  client.match.ball.velocity.set(3, 9, 0);
  await play(game, CHECK_INTERVAL, [[client, 0]]);
  await settle(game, client);
  expect(client.world.stateHash()).not.toBe(server.world.stateHash());
  await until(() => !game.playerAt(0).agrees);

  for (let step = 0; step < CHECK_INTERVAL; step++) client.predict(up);
  await game.hear(0, 3 * CHECK_INTERVAL);
  server.tick();
  await until(() => (client.reconcile(), client.corrections === 1));
  // Nothing has confirmed these steps yet, so the client has replayed them from the bytes.
  game.tickTo(3 * CHECK_INTERVAL);
  expect(summary(client)).toEqual(summary(server));
  expect(client.world.bodies.map((body) => bodies.indexOf(body))).toEqual(bodies.map((_, index) => index));
  await settle(game, client);
  await until(() => game.playerAt(0).agrees);
  expect(client.corrections).toBe(1);
});

test('a client that has slept through many steps asks for the world, and its buttons are let go meanwhile', async () => {
  const game = await host();
  const client = await join(game);
  await play(game, 5, [[client, up]]);
  game.tickTo(700);
  await until(() => client.received.at(-1).step === 699);
  expect(client.received.at(-1).inputs[0]).toBe(0);
  client.reconcile();
  await until(() => game.playerAt(0).needsWorld);
  game.server.tick();
  await settle(game, client);
  expect(summary(client)).toEqual(summary(game.server));
});

test('a player who leaves is taken out of every world, and a full game refuses another', async () => {
  const game = await host();
  const clients = [];
  while (clients.length < SEATS) clients.push(await join(game));
  game.server.tick();
  const extra = await connect(game);
  extra.send(encode({ type: 'join', name: '' }));
  expect(String((await once(extra, 'close'))[1])).toBe('The game is full.');

  clients[2].socket.close();
  await until(() => !game.playerAt(2));
  await play(game, 5, [[clients[0], up]]);
  await settle(game, clients[0]);
  expect(clients[0].match.playerAt(2)).toBeUndefined();
  expect(summary(clients[0])).toEqual(summary(game.server));
  expect((await join(game)).seat).toBe(2);
});

test('garbage closes its own connection, and the game goes on', async () => {
  const game = await host();
  const client = await join(game);
  const hello = encode({ type: 'join', name: '' });
  const input = (step, buttons) => encode({ type: 'input', step, buttons });
  const cases = [
    [1008, 'text'],
    [1008, new Uint8Array()],
    [1008, Uint8Array.of(0xc1, 0xff, 0)],
    [1008, Uint8Array.of(0xdd, 0xff, 0xff, 0xff, 0xff)],
    [1008, encode(null)],
    [1008, encode({ type: 'join', name: 'x'.repeat(17) })],
    [1008, encode({ type: 'join', name: 7 })],
    [1008, input(0, 1)],
    [1008, hello, hello],
    [1008, hello, encode({ type: 'world' })],
    [1008, hello, input(0, 32)],
    [1008, hello, input(0, NaN)],
    [1008, hello, input(0.5, 1)],
    [1008, hello, input(1e9, 1), hello],
    [1008, hello, input(3, 1), input(3, 1)],
    [1008, hello, encode({ type: 'check', step: 0, hash: {} })],
    [1009, hello, new Uint8Array(10_000)],
  ];
  for (const [code, ...messages] of cases) {
    const socket = await connect(game);
    for (const message of messages) socket.send(message);
    expect((await once(socket, 'close'))[0]).toBe(code);
    expect(game.server.players.size).toBe(1);
  }
  await play(game, 40, [[client, right]]);
  await settle(game, client);
  expect(summary(client)).toEqual(summary(game.server));
});

test('a client that keeps asking for the world gets it once in each interval', async () => {
  const game = await host();
  const client = await join(game);
  for (let step = 1; step <= 2 * CHECK_INTERVAL + 1; step++) {
    client.socket.send(encode({ type: 'resync' }));
    await until(() => game.playerAt(0).needsWorld);
    game.server.tick();
  }
  await settle(game, client);
  expect(client.corrections).toBe(2);
});
