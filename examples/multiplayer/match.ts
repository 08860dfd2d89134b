// The rules, which the server and every client run alike. A step depends on nothing but the world, the score and the inputs.
import { Body, BoxCollider, SphereCollider, World, type BodyOptions, type Plugin } from 'clatter';
import { Vector3, type Vector3Tuple } from 'three';
import { BANK, GOAL, HALF_LENGTH, HALF_WIDTH, makePitchCollider } from './pitch.js';
import { BUTTONS, type Inputs, type Score } from './protocol.js';

/** A body's `userData.kind`, from which a client knows how to draw it. */
export type Kind = 'pitch' | 'fence' | 'post' | 'crate' | 'ball' | 'player';

const PLAYER_RADIUS = 0.55;
/** In m/s². */
const ACCELERATION = 24;
/** In m/s. */
const JUMP_SPEED = 6;
const KICK_OFF = { x: 0, y: 4, z: 0 };
const DOWN = { x: 0, y: -1, z: 0 };

const box = (...size: Vector3Tuple): BoxCollider => new BoxCollider({ size: new Vector3(...size) });

/** Team 0 attacks the goal at +x, and team 1 that at -x. */
export const teamOf = (seat: number): number => seat % 2;
export const headingOf = (seat: number): number => 1 - 2 * teamOf(seat);

/** Football, among crates. It is a plugin of its world so that the score is rewound with the bodies. */
export class Match implements Plugin {
  readonly name = 'match';
  readonly world = new World();
  readonly shared = [makePitchCollider()];
  score: Score = [0, 0];

  constructor() {
    this.world.use(this);
  }

  get ball(): Body | undefined {
    return this.world.bodies.find(({ userData }) => userData.kind === 'ball');
  }

  playerAt(seat: number): Body | undefined {
    return this.world.bodies.find(({ userData }) => userData.seat === seat);
  }

  /** Only the server does this. Clients are sent the result. */
  setUp(): void {
    this.add('pitch', [0, 0, 0], { type: 'static', colliders: this.shared });
    for (const side of [-1, 1]) {
      const fix = (kind: Kind, at: Vector3Tuple, size: Vector3Tuple): Body =>
        this.add(kind, at, { type: 'static', colliders: [box(...size)] });
      fix('fence', [side * (HALF_LENGTH + BANK + 0.5), 20, 0], [1, 42, 40]);
      fix('fence', [0, 20, side * (HALF_WIDTH + BANK + 0.5)], [40, 42, 1]);
      const { halfWidth, height } = GOAL;
      for (const z of [-halfWidth, halfWidth]) fix('post', [side * HALF_LENGTH, height / 2, z], [0.2, height, 0.2]);
      fix('post', [side * HALF_LENGTH, height + 0.1, 0], [0.2, 0.2, 2 * halfWidth + 0.2]);
      this.stackCrates(side * 3.5, side * 3.6);
      this.stackCrates(side * 3.5, -side * 3.6);
    }
    const colliders = [new SphereCollider({ radius: 0.8, restitution: 0.7 })];
    this.add('ball', [0, KICK_OFF.y, 0], { colliders, mass: 5, linearDamping: 0.3, angularDamping: 0.3 });
  }

  step(inputs: Inputs): void {
    inputs.forEach((buttons, seat) => {
      const player = this.playerAt(seat);
      if (buttons !== null) this.drive(player ?? this.addPlayer(seat), buttons);
      else if (player) this.world.removeBody(player);
    });
    this.world.fixedStep();
    this.judgeGoal();
  }

  saveOwnState(): Score {
    return this.score;
  }

  restoreOwnState(_world: World, score: Score): void {
    this.score = score;
  }

  private add(kind: Kind, at: Vector3Tuple, { userData, ...options }: BodyOptions): Body {
    return this.world.addBody(new Body({ ...options, position: new Vector3(...at), userData: { kind, ...userData } }));
  }

  private stackCrates(x: number, z: number): void {
    const colliders = [box(0.8, 0.8, 0.8)];
    for (let row = 0; row < 3; row++) {
      for (let place = row; place < 3; place++) {
        this.add('crate', [x + 0.9 * (place - row / 2 - 1), 0.4 + 0.8 * row, z], { colliders, mass: 3 });
      }
    }
  }

  private addPlayer(seat: number): Body {
    return this.add('player', [-7 * headingOf(seat), 1.5, [0, 3.6, -3.6][seat >> 1]], {
      colliders: [new SphereCollider({ radius: PLAYER_RADIUS })],
      mass: 40,
      linearDamping: 1.5,
      angularDamping: 3,
      gravityScale: 1.5,
      userData: { seat },
    });
  }

  private drive(player: Body, buttons: number): void {
    const isDown = (button: number): number => Number((buttons & button) !== 0);
    const push = new Vector3(
      isDown(BUTTONS.right) - isDown(BUTTONS.left),
      0,
      isDown(BUTTONS.down) - isDown(BUTTONS.up),
    );
    if (push.lengthSq() > 0) player.applyForce(push.setLength(ACCELERATION * player.mass));
    if (!isDown(BUTTONS.jump)) return;
    const options = { maxDistance: PLAYER_RADIUS + 0.08, filter: (body: Body) => body !== player };
    if (this.world.castRay(player.position, DOWN, options)) player.velocity.y = JUMP_SPEED;
  }

  private judgeGoal(): void {
    const { ball } = this;
    if (!ball) return;
    const { x, y, z } = ball.position;
    if (Math.abs(x) < HALF_LENGTH + 0.4 || Math.abs(z) > GOAL.halfWidth || y > GOAL.height) return;
    this.score = [this.score[0] + Number(x > 0), this.score[1] + Number(x < 0)];
    ball.setPose(KICK_OFF);
    ball.velocity.set(0, 0, 0);
    ball.angularVelocity.set(0, 0, 0);
  }
}
