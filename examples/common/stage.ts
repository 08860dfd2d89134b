// What every example needs: a lit scene, a camera to orbit with, a world, and the loop that runs them.
import { World } from 'clatter';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { CSS2DObject, CSS2DRenderer } from 'three/addons/renderers/CSS2DRenderer.js';
import { Readout } from './readout.js';

const SKY = 0xd5e5f0;

export interface View {
  eye: THREE.Vector3Tuple;
  target: THREE.Vector3Tuple;
  /** How far from the origin shadows are drawn, in metres. */
  radius: number;
}

export class Stage {
  readonly world = new World();
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(40, 1, 0.5, 500);
  readonly renderer = new THREE.WebGLRenderer({ antialias: true });
  private readonly labels = new CSS2DRenderer();

  constructor({ eye, target, radius }: View) {
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.labels.domElement.className = 'labels';
    document.body.append(this.renderer.domElement, this.labels.domElement);
    addEventListener('resize', () => this.resize());
    this.resize();

    this.scene.background = new THREE.Color(SKY);
    this.scene.fog = new THREE.Fog(SKY, 2 * radius, 5 * radius);
    this.scene.add(new THREE.HemisphereLight(0xdcebff, 0xa89c8c, 1.8), createSun(radius));

    this.camera.position.fromArray(eye);
    const controls = new OrbitControls(this.camera, this.renderer.domElement);
    controls.target.fromArray(target);
    controls.maxPolarAngle = 0.47 * Math.PI;
    controls.maxDistance = 3 * radius;
    controls.update();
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
    const label = new CSS2DObject(document.createElement('div'));
    label.element.textContent = text;
    label.position.fromArray(position);
    parent.add(label);
    return label.element;
  }

  /** The ray from the camera through a pixel of the window. */
  rayThrough({ x, y }: THREE.Vector2Like): THREE.Ray {
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), this.camera);
    return raycaster.ray;
  }

  /** Runs the example, and offers it to the browser's console as `stage`. */
  start(): void {
    const readout = this.world.use(new Readout());
    const timer = new THREE.Timer();
    this.renderer.setAnimationLoop((time) => {
      this.world.update(timer.update(time).getDelta());
      this.renderer.render(this.scene, this.camera);
      this.labels.render(this.scene, this.camera);
      readout.refresh(this.world, time);
    });
    Object.assign(window, { stage: this });
  }

  private resize(): void {
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight);
    this.labels.setSize(innerWidth, innerHeight);
  }
}

function createSun(radius: number): THREE.DirectionalLight {
  const sun = new THREE.DirectionalLight(0xfff1dc, 2.4);
  sun.position.set(-1, 1.4, 0.7).multiplyScalar(radius);
  sun.castShadow = true;
  sun.shadow.camera = new THREE.OrthographicCamera(-radius, radius, radius, -radius, 0, 4 * radius);
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.03;
  sun.shadow.radius = 2;
  return sun;
}
