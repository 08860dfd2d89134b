// The server in a worker, for hosts that serve only files. Its bots are clients like any other, each with its own world.
import { chooseButtons } from './bot.js';
import { Client } from './client.js';
import { startClock } from './clock.js';
import { delayed } from './delay.js';
import { Server, type Link } from './server.js';

/** How late each bot hears from the server, in milliseconds. */
const BOT_DELAYS = [60, 100, 140];

const server = new Server();

const bots = BOT_DELAYS.map((delay, index) => {
  const bot = new Client((data) => server.receive(link, data));
  const link: Link = {
    send: delayed(bot.receive.bind(bot), () => delay),
    close: (reason) => console.error(reason),
  };
  server.connect(link);
  bot.join(`Bot ${index + 1}`);
  return bot;
});
// This gives the bots their bodies before the page is sent the world.
server.tick();

// As on a socket, bytes are messages. A string is the reason for closing.
const page: Link = { send: (data) => postMessage(data), close: (reason) => postMessage(reason) };
server.connect(page);
addEventListener('message', ({ data }: MessageEvent<Uint8Array>) => server.receive(page, data));

const { timestep } = server.world;
startClock(timestep, () => {
  for (const bot of bots) bot.update(timestep, chooseButtons(bot.match, bot.seat));
  server.tick();
});
