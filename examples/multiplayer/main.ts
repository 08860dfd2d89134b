// With ?port=… in its address the page joins the Node server on that port. Without, it starts a server in a worker.
import { isHeld, onPress } from '../common/keys.js';
import { addPad } from '../common/pad.js';
import { Stage } from '../common/stage.js';
import { Client } from './client.js';
import { connectToNode, connectToWorker, type Handlers } from './connect.js';
import { delayed } from './delay.js';
import { teamOf } from './match.js';
import { BUTTONS } from './protocol.js';
import { MatchView } from './view.js';

const KEYS: [button: number, ...codes: string[]][] = [
  [BUTTONS.left, 'KeyA', 'ArrowLeft'],
  [BUTTONS.right, 'KeyD', 'ArrowRight'],
  [BUTTONS.up, 'KeyW', 'ArrowUp'],
  [BUTTONS.down, 'KeyS', 'ArrowDown'],
  [BUTTONS.jump, 'Space'],
];
const heldButtons = (): number => KEYS.reduce((sum, [button, ...codes]) => sum + (isHeld(...codes) ? button : 0), 0);

const element = (id: string): HTMLElement => document.getElementById(id)!;
const query = new URLSearchParams(location.search);
const port = Number(query.get('port'));
element('hint').textContent = port
  ? 'Open this page again for another player.'
  : 'The server and bots are in a worker.';

const slider = element('delay') as HTMLInputElement;
// With the focus, it would be moved by the arrow keys that steer.
slider.addEventListener('pointerup', () => slider.blur());
const oneWay = (): number => slider.valueAsNumber / 2;

let isConnected = true;
const handlers: Handlers = {
  onOpen: () => client.join(query.get('name') ?? ''),
  onMessage: delayed((data) => {
    const hadWorld = client.seat >= 0;
    client.receive(data);
    if (!hadWorld) start();
  }, oneWay),
  onClose(reason) {
    isConnected = false;
    element('notice').textContent =
      `${reason || 'The connection to the server is lost.'} Reload the page to join again.`;
  },
};
const client = new Client(delayed(port ? connectToNode(port, handlers) : connectToWorker(handlers), oneWay));
const { world, match } = client;

const stage = new Stage({ eye: [0, 21, 22], target: [0, 0, -1.5], radius: 18, aspect: 0.85 }, world);
stage.controls.enabled = false;
const view = new MatchView(stage, client);
addPad({ KeyK: 'Desync', Space: 'Jump' });

// A deliberate bug: a kick that only this client knows of. It belongs to a step, or the next rollback would undo it.
let faultyStep = -1;
onPress('KeyK', () => (faultyStep = world.stepCount));
world.use({
  name: 'desync',
  beforeStep() {
    if (world.stepCount === faultyStep) match.playerAt(client.seat)?.velocity.set(0, 16, 0);
  },
});

/** A narrow window cannot show the whole pitch, so there the camera follows the player. */
function follow(dt: number): void {
  const { camera } = stage;
  const share = Math.min(Math.max(1.5 - innerWidth / innerHeight, 0), 0.8);
  const x = share * (match.playerAt(client.seat)?.object?.position.x ?? 0);
  camera.position.x += (x - camera.position.x) * (1 - Math.exp(-5 * dt));
}

function report(): void {
  const figures = {
    team: ['red', 'blue'][teamOf(client.seat)],
    score: match.score.join(' : '),
    rollback: `${client.rollbackDepth}`,
    agreements: `${client.players.find(({ seat }) => seat === client.seat)?.agreements ?? 0}`,
    corrections: `${client.corrections}`,
    'round-trip': `${slider.value} ms`,
  };
  for (const [id, text] of Object.entries(figures)) element(id).textContent = text;
}

function start(): void {
  if (isConnected) element('notice').textContent = '';
  stage.onFrame(follow);
  stage.onFrame(report);
  // Pausing stops only this client, which catches up with the server afterwards.
  stage.start({
    fixedStep: () => client.predict(heldButtons()),
    syncObjects: (alpha = 1) => view.draw(alpha),
    update: (dt) => view.draw(isConnected ? client.update(dt, heldButtons()) : 1),
  });
}

Object.assign(window, { client });
