// What every example needs: a lit scene, a camera to orbit with, a world, and the loop that runs them.
import { PhysicsHelper, World } from 'clatter';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Daylight } from './daylight.js';
import { Labels } from './labels.js';
import { StatsPanel } from './stats.js';
import { addTitleBar } from './title.js';
import { Toolbar } from './toolbar.js';

/** With more bodies than this, the debug view's contacts would hide its colliders. */
const MOST_BODIES_WITH_CONTACTS = 500;

export interface View {
  eye: THREE.Vector3Tuple;
  target: THREE.Vector3Tuple;
  /** How far from the origin shadows are drawn, in metres. */
  radius: number;
  /** A window that is narrower than this zooms out, so as to lose nothing at the sides. */
  aspect?: number;
  /** The size of the things to be seen, in metres. It sets how near the camera can come, and the debug view's marks. */
  detail?: number;
}

/** What the loop runs: a world, or a game that steps one. */
export type Simulation = Pick<World, 'fixedStep' | 'syncObjects'> & { update(dt: number): unknown };

function createRenderer(): THREE.WebGLRenderer {
  try {
    return new THREE.WebGLRenderer({ antialias: true });
  } catch (cause) {
    throw new Error('It needs WebGL 2, which is missing or turned off in this browser.', { cause });
  }
}

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(40);
  readonly renderer = createRenderer();
  readonly controls = new OrbitControls(this.camera, this.renderer.domElement);
  readonly daylight: Daylight;
  private readonly labels = new Labels();
  private readonly markSize: number;
  private readonly frameListeners: ((dt: number) => void)[] = [];
  private pause = { isOn: false };

  constructor(
    { eye, target, radius, aspect = 1.35, detail = 1 }: View,
    readonly world = new World(),
  ) {
    this.camera.near = 0.5 * detail;
    this.camera.far = 500 * detail;
    this.markSize = 0.2 * detail;
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.daylight = new Daylight(this.scene, radius);
    addTitleBar();
    document.body.append(this.renderer.domElement, this.labels.renderer.domElement);
    addEventListener('resize', () => this.resize(aspect));
    new ResizeObserver(() => this.aim(aspect)).observe(document.querySelector('.hud')!);
    this.resize(aspect);

    this.controls.maxPolarAngle = 0.47 * Math.PI;
    this.controls.maxDistance = 3 * radius;
    this.look({ eye, target });
  }

  get isPaused(): boolean {
    return this.pause.isOn;
  }

  /** Moves the camera, and the point that it orbits. */
  look({ eye, target }: Pick<View, 'eye' | 'target'>): void {
    this.camera.position.fromArray(eye);
    this.controls.target.fromArray(target);
    this.controls.update();
  }

  /** Puts an object in the scene, casting and receiving shadows. */
  show<T extends THREE.Object3D>(object: T): T {
    object.traverse((part) => (part.castShadow = part.receiveShadow = true));
    this.scene.add(object);
    return object;
  }

  /** Shows a mesh of one colour. */
  mesh(geometry: THREE.BufferGeometry, color: number, position: THREE.Vector3Tuple = [0, 0, 0]) {
    const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.6 }));
    mesh.position.fromArray(position);
    return this.show(mesh);
  }

  /** Pins a caption to a point of the scene or of an object, and returns its element. */
  label(text: string, position: THREE.Vector3Tuple, parent: THREE.Object3D = this.scene): HTMLElement {
    return this.labels.add(text, position, parent);
  }

  /** The ray from the camera through a pixel of the window. */
  rayThrough({ x, y }: THREE.Vector2Like): THREE.Ray {
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), this.camera);
    return raycaster.ray;
  }

  /** Calls `listener` before each frame is drawn, paused or not, with the seconds since the last. */
  onFrame(listener: (dt: number) => void): void {
    this.frameListeners.push(listener);
  }

  /** Runs the example, and offers it to the browser's console as `stage`. */
  start(simulation: Simulation = this.world): void {
    const { world, scene, camera } = this;
    const stats = world.use(new StatsPanel());
    const helper = new PhysicsHelper(world, { joints: true, markSize: this.markSize });
    this.addToolbar(simulation, helper);
    let lastTime: number | undefined;
    this.renderer.setAnimationLoop((time) => {
      const dt = (time - (lastTime ?? time)) / 1000;
      lastTime = time;
      // Paused, objects are drawn where the last step left them, and not on the way there.
      if (this.isPaused) simulation.syncObjects(1);
      else simulation.update(dt);
      for (const listener of this.frameListeners) listener(dt);
      if (helper.parent) helper.contacts = world.bodies.length <= MOST_BODIES_WITH_CONTACTS;
      this.renderer.render(scene, camera);
      this.labels.render(scene, camera);
      stats.countFrame(world, dt);
    });
    Object.assign(window, { stage: this });
  }

  /** Starts the example again. Only a reload resets all that an example may keep outside its world. */
  restart(): void {
    location.reload();
  }

  private addToolbar(simulation: Simulation, helper: PhysicsHelper): void {
    const toolbar = new Toolbar();
    this.pause = toolbar.toggle('Pause', 'P');
    toolbar.button('Step', 'N', () => {
      this.pause.isOn = true;
      simulation.fixedStep();
    });
    toolbar.button('Restart', 'Backspace', () => this.restart());
    toolbar.toggle('Debug', 'G', (isOn) => {
      if (isOn) this.scene.add(helper);
      else this.scene.remove(helper);
      this.daylight.dim(isOn);
    });
    toolbar.link('Source', `../source/?${location.pathname.split('/').at(-2)}`);
  }

  private resize(leastAspect: number): void {
    this.aim(leastAspect);
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight);
    this.labels.renderer.setSize(innerWidth, innerHeight);
  }

  /** Fits the view to the window. Where the panel spans it or is tall, as on a phone, the view moves toward what is left. */
  private aim(leastAspect: number): void {
    const [hud, panel, pad] = ['.hud', '.panel', '.pad'].map((name) => document.querySelector<HTMLElement>(name));
    const spans = panel!.offsetWidth === hud!.offsetWidth;
    const top = spans ? 0.9 * (hud!.offsetHeight - (pad?.offsetHeight ?? 0)) : 0;
    const left = !spans && panel!.offsetHeight > innerHeight / 2 ? 0.8 * panel!.offsetWidth : 0;
    this.camera.zoom = Math.min((innerWidth - left) / innerHeight / leastAspect, 1);
    this.camera.setViewOffset(innerWidth, innerHeight, -left / 2, -top / 2, innerWidth, innerHeight);
  }
}
