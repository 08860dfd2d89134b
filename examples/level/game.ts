// The game's rules. Nothing here draws or reads a key, so it also runs in Node.
import type { Body, HingeJoint, World, WorldState } from 'clatter';
import { decompose } from 'clatter/concave';
import { ScenePhysics } from 'clatter/scene';
import * as THREE from 'three';
import { Car } from './car.js';
import { IDLE, type Input } from './input.js';
import { Machines } from './machines.js';
import { find, findAll } from './nodes.js';
import { OBJECTIVES, type Objective } from './objectives.js';
import { above, hasFallen, respawnProps } from './respawn.js';
import { Walker } from './walker.js';

/** How near the player must be to get in the car, and to be the one who rang the bell, in metres. */
const CAR_REACH = 3.5;
const BELL_REACH = 6;
/** How far the bell must swing to ring, in radians. */
const RINGING_ANGLE = 0.08;
/** The fastest that the car may be going for the player to get out, in m/s. */
const EXIT_SPEED = 3;
/** A car comes back pointing along the course. */
const COURSE_HEADING = Math.PI;
const PARKED: Input = { ...IDLE, jump: true };

/** All that the rules keep outside the world. */
class Progress {
  /** An index into `OBJECTIVES`, which is past the end when the game is won. */
  objective = 0;
  /** The seconds played, from the first move to the bell. */
  time = 0;
  falls = 0;
  isDriving = false;
  /** The world's time when the switch was pressed. */
  switchTime?: number;
  readonly collected = new Set<THREE.Object3D>();
}

type At = { position: THREE.Vector3 };
export type GameEvents = { star: At; splash: At; recover: At; switch: At; finish: At; restart: object };

export class Game extends THREE.EventDispatcher<GameEvents> {
  readonly walker: Walker;
  readonly car: Car;
  readonly stars: THREE.Object3D[];
  progress = new Progress();
  private readonly physics: ScenePhysics;
  private readonly machines: Machines;
  private readonly bell: Body;
  private readonly bellHinge: HingeJoint;
  private readonly garage: THREE.Vector3;
  private readonly start: WorldState;

  constructor(
    readonly world: World,
    readonly level: THREE.Object3D,
    readInput: () => Input,
  ) {
    super();
    // This comes first, so that the other plugins act on a step's input in that step.
    world.use({ name: 'controls', beforeStep: (_, timestep) => this.control(readInput(), timestep) });
    const physics = (this.physics = world.use(new ScenePhysics({ decompose })));
    const bodies = physics.addScene(level);
    this.walker = new Walker(world, find(level, 'player'));
    this.car = new Car(world, physics.bodyOf(find(level, 'car'))!);
    this.garage = this.car.body.position.clone();
    this.machines = new Machines(level, physics);
    this.machines.reset();
    this.bell = physics.bodyOf(find(level, 'bell'))!;
    this.bellHinge = physics.jointOf(find(level, 'bell')) as HingeJoint;
    this.stars = findAll(level, 'star');

    const props = bodies.filter((body) => body.isDynamic && body !== this.car.body);
    respawnProps(world, props, (body) => this.announce('splash', body));
    this.listenToTriggers();
    world.use({ name: 'rules', afterStep: () => this.judge() });
    this.start = world.saveState();
  }

  /** The body that the player controls. */
  get subject(): Body {
    return this.progress.isDriving ? this.car.body : this.walker.character.body;
  }

  /** What to do next, until the game is won. */
  get objective(): Objective | undefined {
    return OBJECTIVES.at(this.progress.objective);
  }

  get isNearCar(): boolean {
    return !this.progress.isDriving && this.subject.position.distanceTo(this.car.body.position) < CAR_REACH;
  }

  /** Rewinds the world to its first step, which is much quicker than loading it again. */
  restart(): void {
    this.world.restoreState(this.start);
    this.progress = new Progress();
    this.walker.halt();
    this.machines.reset();
    this.dispatchEvent({ type: 'restart' });
  }

  private listenToTriggers(): void {
    const onEnter = (trigger: THREE.Object3D, action: () => void) =>
      this.physics.onTrigger(trigger, { enter: (body) => body === this.subject && this.objective && action() });

    for (const { target, checkpoint } of OBJECTIVES) {
      if (!checkpoint) continue;
      onEnter(find(this.level, target), () => {
        if (checkpoint === 'player' || this.progress.isDriving) this.meet(target);
      });
    }
    const floorSwitch = find(this.level, 'switch');
    onEnter(floorSwitch, () => {
      if (this.progress.switchTime !== undefined) return;
      this.progress.switchTime = this.world.time;
      this.meet('switch');
      this.announce('switch', floorSwitch);
    });
    for (const star of this.stars) {
      onEnter(star, () => {
        if (this.progress.collected.has(star)) return;
        this.progress.collected.add(star);
        this.announce('star', star);
      });
    }
  }

  private control(asked: Input, timestep: number): void {
    const { progress } = this;
    const input = this.objective ? asked : IDLE;
    if (this.objective && (progress.time > 0 || input.ahead || input.left || input.jump)) progress.time += timestep;
    if (input.use) this.useCar();
    this.car.control(progress.isDriving && this.objective ? input : PARKED, timestep);
    if (!progress.isDriving) this.walker.control(input, timestep);
    this.machines.pose(this.world.time + timestep, progress.switchTime);
  }

  private useCar(): void {
    const { progress, car, walker } = this;
    if (progress.isDriving ? car.body.velocity.length() > EXIT_SPEED : !this.isNearCar) return;
    progress.isDriving = !progress.isDriving;
    walker.character.body.enabled = !progress.isDriving;
    // The player leaves upward, as either side may be against a wall or over the sea.
    if (!progress.isDriving) walker.teleport(car.body.position.clone().setY(car.body.position.y + 1.2));
  }

  private judge(): void {
    const { progress, car, walker, subject } = this;
    if (hasFallen(subject) && this.objective) progress.falls++;
    if (!progress.isDriving && hasFallen(subject)) {
      this.announce('splash', subject);
      walker.teleport(above(this.lastCheckpoint('player') ?? find(this.level, 'start').position));
    }
    if (hasFallen(car.body)) {
      this.announce('splash', car.body);
      car.place(this.carSpawn(), COURSE_HEADING);
    } else if (car.isStranded) {
      car.recover(this.carSpawn(), COURSE_HEADING);
      this.announce('recover', car.body);
    }

    if (progress.isDriving && this.objective?.target === 'car') this.meet('car');
    const isAtBell = subject.position.distanceTo(this.bell.position) < BELL_REACH;
    if (this.objective && isAtBell && Math.abs(this.bellHinge.angle) > RINGING_ANGLE) {
      this.meet('bell');
      this.announce('finish', this.bell);
    }
  }

  private meet(name: string): void {
    const next = 1 + OBJECTIVES.findIndex(({ target }) => target === name);
    this.progress.objective = Math.max(this.progress.objective, next);
  }

  private carSpawn(): THREE.Vector3 {
    return above(this.lastCheckpoint('car') ?? this.garage);
  }

  private lastCheckpoint(who: 'player' | 'car'): THREE.Vector3 | undefined {
    const met = OBJECTIVES.slice(0, this.progress.objective);
    const last = met.findLast(({ checkpoint }) => checkpoint === 'car' || checkpoint === who);
    return last && find(this.level, last.target).position;
  }

  private announce(type: Exclude<keyof GameEvents, 'restart'>, { position }: At): void {
    this.dispatchEvent({ type, position: position.clone() });
  }
}
