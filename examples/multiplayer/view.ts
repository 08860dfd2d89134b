// Draws a client's world. Bytes hold nothing of three.js, so each body is given a mesh by its `userData`.
import { BoxCollider, SphereCollider, type Body } from 'clatter';
import * as THREE from 'three';
import { BLUE, CHALK, RED, YELLOW } from '../common/palette.js';
import type { Stage } from '../common/stage.js';
import type { Client } from './client.js';
import { teamOf, type Kind } from './match.js';
import { BANK, GOAL, HALF_LENGTH, HALF_WIDTH, pitchGeometry } from './pitch.js';
import { SEATS } from './protocol.js';

const TEAM_COLORS = [RED, BLUE];
const PIXELS_PER_METRE = 48;

type Mesh = ReturnType<Stage['mesh']>;

function paint(width: number, height: number, draw: (pen: OffscreenCanvasRenderingContext2D) => void): THREE.Texture {
  const pen = new OffscreenCanvas(width, height).getContext('2d')!;
  draw(pen);
  return Object.assign(new THREE.CanvasTexture(pen.canvas), { colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
}

function paintPitch(): THREE.Texture {
  const [x, z] = [HALF_LENGTH + BANK, HALF_WIDTH + BANK];
  return paint(2 * x * PIXELS_PER_METRE, 2 * z * PIXELS_PER_METRE, (pen) => {
    pen.scale(PIXELS_PER_METRE, PIXELS_PER_METRE);
    pen.translate(x, z);
    pen.fillStyle = '#3f8a62';
    pen.fillRect(-x, -z, 2 * x, 2 * z);
    for (let stripe = 0; stripe < HALF_LENGTH; stripe++) {
      pen.fillStyle = stripe % 2 ? '#5aa872' : '#65b37b';
      pen.fillRect(2 * stripe - HALF_LENGTH, -HALF_WIDTH, 2, 2 * HALF_WIDTH);
    }
    TEAM_COLORS.forEach((color, team) => {
      pen.fillStyle = new THREE.Color(color).getStyle();
      pen.fillRect(team ? HALF_LENGTH : -x, -GOAL.halfWidth, BANK, 2 * GOAL.halfWidth);
    });
    pen.strokeStyle = 'white';
    pen.lineWidth = 0.1;
    pen.arc(0, 0, 2, 0, 2 * Math.PI);
    for (const left of [-HALF_LENGTH, 0]) pen.rect(left, -HALF_WIDTH, HALF_LENGTH, 2 * HALF_WIDTH);
    pen.stroke();
  });
}

/** Stripes show how a sphere rolls. */
function paintStripes(): THREE.Texture {
  return paint(192, 1, (pen) => {
    for (let stripe = 0; stripe < 6; stripe++) {
      pen.fillStyle = stripe % 2 ? 'white' : '#b4b4b4';
      pen.fillRect(32 * stripe, 0, 32, 1);
    }
  });
}

export class MatchView {
  private readonly meshes = new Map<Body, Mesh>();
  private readonly stripes = paintStripes();
  private readonly tags: { anchor: THREE.Object3D; label: HTMLElement }[];

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {
    const pitch = stage.mesh(pitchGeometry, 0xffffff);
    Object.assign(pitch.material, { map: paintPitch(), roughness: 1, side: THREE.DoubleSide });
    stage.mesh(new THREE.PlaneGeometry(400, 400).rotateX(-Math.PI / 2), 0xadbfcd, [0, -0.1, 0]).castShadow = false;
    this.tags = Array.from({ length: SEATS }, () => {
      const anchor = stage.show(new THREE.Group());
      return { anchor, label: stage.label('', [0, 1.4, 0], anchor) };
    });
  }

  /** Steps, rollbacks and corrections can all add and remove bodies, so the meshes are matched to them in each frame. */
  draw(alpha: number): void {
    const { world } = this.client;
    for (const [body, mesh] of this.meshes) {
      if (body.world) continue;
      body.bind(undefined);
      mesh.removeFromParent().geometry.dispose();
      mesh.material.dispose();
      this.meshes.delete(body);
    }
    for (const body of world.bodies) {
      const mesh = body.object ? undefined : this.makeMesh(body);
      if (mesh) this.meshes.set(body.bind(mesh), mesh);
    }
    world.syncObjects(alpha);
    this.drawTags();
  }

  private makeMesh({ userData, colliders: [collider] }: Body): Mesh | undefined {
    const kind = userData.kind as Kind;
    if (collider instanceof BoxCollider && kind !== 'fence') {
      return this.stage.mesh(new THREE.BoxGeometry(...collider.size.toArray()), kind === 'crate' ? YELLOW : CHALK);
    }
    if (!(collider instanceof SphereCollider)) return undefined;
    const color = kind === 'player' ? TEAM_COLORS[teamOf(userData.seat as number)] : 0xffffff;
    const mesh = this.stage.mesh(new THREE.SphereGeometry(collider.radius), color);
    Object.assign(mesh.material, { map: this.stripes, roughness: 0.35 });
    return mesh;
  }

  private drawTags(): void {
    const { match, players, seat: ownSeat } = this.client;
    this.tags.forEach(({ anchor, label }, seat) => {
      const [object, status] = [match.playerAt(seat)?.object, players.find((player) => player.seat === seat)];
      anchor.visible = Boolean(object && status);
      if (!object || !status) return;
      anchor.position.copy(object.position);
      // A name comes from another user, so it must never be read as HTML.
      label.textContent = `${seat === ownSeat ? 'You' : status.name} ${status.agrees ? '✓' : '✗'}`;
      label.classList.toggle('own', seat === ownSeat);
    });
  }
}
