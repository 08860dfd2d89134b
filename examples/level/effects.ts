// Shows in the scene what the rules have decided: stars, the switch, splashes and the way to go.
import * as THREE from 'three';
import { BLUE, RED, TEAL, YELLOW } from '../common/palette.js';
import type { Stage } from '../common/stage.js';
import type { Game } from './game.js';
import { find, findAll } from './nodes.js';
import { Particles, type Burst } from './particles.js';

const SPARKS: Burst = { count: 24, colours: [YELLOW, 0xfff3b0], speed: 6, size: 0.12, life: 0.7, drag: 2 };
const SPRAY: Burst = { count: 40, colours: [0xffffff, 0xbfeaf7], speed: 8, size: 0.2, life: 1.1, drag: 0.5 };
const CONFETTI: Burst = {
  count: 400,
  colours: [RED, YELLOW, TEAL, BLUE, 0xffffff],
  speed: 34,
  size: 0.14,
  life: 4.5,
  drag: 3.5,
};

/** How far the marker floats above its target's origin, in metres. */
const MARKER_HEIGHT = 2.9;

/** Returns a function that advances the effects by some seconds. */
export function addEffects(stage: Stage, game: Game): (dt: number) => void {
  const { level, world } = game;
  const [sea, button] = ['sea', 'button'].map((name) => find(level, name) as THREE.Mesh);
  const seaLevel = sea.position.y;
  for (const flat of [sea, ...findAll(level, 'path'), ...findAll(level, 'flowers')]) flat.castShadow = false;

  const cloud = new THREE.MeshLambertMaterial({ color: 0x999999, emissive: 0xb4c0d0, flatShading: true });
  for (const mesh of findAll(level, 'cloud')) Object.assign(mesh, { material: cloud });

  const glowing = (color: number) =>
    new THREE.MeshStandardMaterial({ color, emissive: color, emissiveIntensity: 0.35, flatShading: true });
  const gold = glowing(0xffc020);
  const gems = game.stars.map((star) => Object.assign(star.children[0], { material: gold }));
  const [unlit, lit] = [button.material, glowing(TEAL)];
  const marker = new THREE.Mesh(new THREE.ConeGeometry(0.32, 0.6, 4).rotateX(Math.PI), glowing(0xff4fa3));
  const particles = new Particles();
  stage.scene.add(marker, particles);

  for (const type of ['star', 'switch', 'recover'] as const) {
    game.addEventListener(type, ({ position }) => particles.emit(SPARKS, position));
  }
  game.addEventListener('splash', ({ position }) => particles.emit(SPRAY, position.setY(seaLevel)));
  game.addEventListener('finish', ({ position }) => particles.emit(CONFETTI, position.setY(2)));

  return (dt) => {
    const { objective, progress } = game;
    const time = world.renderTime;
    particles.update(dt);
    sea.position.y = seaLevel + 0.08 * Math.sin(1.3 * time);
    for (const gem of gems) {
      gem.visible = !progress.collected.has(gem.parent!);
      gem.rotation.y = 2 * time;
    }
    const isPressed = progress.switchTime !== undefined;
    button.material = isPressed ? lit : unlit;
    button.position.y = isPressed ? -0.15 : 0;
    marker.visible = objective !== undefined;
    if (objective) {
      marker.position.copy(find(level, objective.target).position);
      marker.position.y += MARKER_HEIGHT + 0.2 * Math.sin(4 * time);
      marker.rotation.y = -time;
    }
  };
}
