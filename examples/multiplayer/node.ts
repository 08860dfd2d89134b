// The server in Node, on WebSockets. `npm run multiplayer` starts it.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { startClock } from './clock.js';
import { Server, type Link } from './server.js';

/** In bytes. No valid message from a client is near this long. */
const LONGEST_MESSAGE = 256;
/** A client that leaves this many bytes unread is dropped, or it would fill the server's memory. */
const LONGEST_BACKLOG = 1 << 20;
const POLICY_VIOLATION = 1008;

export interface Listener {
  readonly port: number;
  close(): Promise<void>;
}

/** Lets clients on this machine reach a server. Port 0 is any free one. */
export async function listen(server: Server, port: number): Promise<Listener> {
  const sockets = new WebSocketServer({ host: '127.0.0.1', port, maxPayload: LONGEST_MESSAGE });
  sockets.on('connection', (socket) => {
    const link: Link = {
      send: (data) => (socket.bufferedAmount > LONGEST_BACKLOG ? socket.terminate() : socket.send(data)),
      close: (reason) => socket.close(POLICY_VIOLATION, reason),
    };
    server.connect(link);
    socket.on('message', (data: Buffer) => server.receive(link, data));
    // Without a listener, a frame that is malformed or too long would end the process.
    socket.on('error', () => server.disconnect(link));
    socket.on('close', () => server.disconnect(link));
  });
  await once(sockets, 'listening');
  return {
    port: (sockets.address() as AddressInfo).port,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      return new Promise((resolve) => sockets.close(() => resolve()));
    },
  };
}

/** Runs a match in real time until the process ends. Returns its port. */
export async function serve(port: number): Promise<number> {
  const server = new Server();
  const listener = await listen(server, port);
  startClock(server.world.timestep, () => server.tick());
  return listener.port;
}
