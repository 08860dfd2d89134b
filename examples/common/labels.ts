import type * as THREE from 'three';
import { CSS2DObject, CSS2DRenderer } from 'three/addons/renderers/CSS2DRenderer.js';

/** The least space between two labels, in pixels. */
const GAP = 2;

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right + GAP && b.left < a.right + GAP && a.top < b.bottom + GAP && b.top < a.bottom + GAP;
}

/** Captions that follow points of the scene, and keep clear of each other and of the window's sides. */
export class Labels {
  readonly renderer = new CSS2DRenderer();
  private readonly elements: HTMLElement[] = [];

  constructor() {
    this.renderer.domElement.className = 'labels';
  }

  add(textContent: string, position: THREE.Vector3Tuple, parent: THREE.Object3D): HTMLElement {
    const label = new CSS2DObject(Object.assign(document.createElement('div'), { textContent }));
    label.position.fromArray(position);
    parent.add(label);
    this.elements.push(label.element);
    return label.element;
  }

  render(scene: THREE.Scene, camera: THREE.Camera): void {
    this.renderer.render(scene, camera);
    for (const element of this.elements) element.style.translate = '';
    const shown = this.elements
      .map((element) => ({ element, box: element.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0 && box.right > 0 && box.left < innerWidth);

    // From the bottom of the window up, each label rises above those that it would cover.
    const placed: DOMRect[] = [];
    for (const { element, box } of shown.sort((a, b) => b.box.y - a.box.y)) {
      const { x, y } = box;
      box.x = Math.max(Math.min(x, innerWidth - box.width), 0);
      for (const other of placed) if (overlap(box, other)) box.y = other.top - GAP - box.height;
      element.style.translate = `${box.x - x}px ${box.y - y}px`;
      placed.push(box);
      placed.sort((a, b) => b.y - a.y);
    }
  }
}
