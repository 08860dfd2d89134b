// A collider often lies exactly on its mesh, so outlines and solids are both nudged toward the camera.
import { DoubleSide, LineBasicMaterial, MeshBasicMaterial } from 'three';

const LOOK = { vertexColors: true, transparent: true, depthWrite: false, toneMapped: false, fog: false };

/** Lines have no polygon offset. Moving a vertex along its line of sight changes only its depth. */
const NUDGED_PROJECTION = `
  #include <project_vertex>
  if (isPerspectiveMatrix(projectionMatrix)) gl_Position = projectionMatrix * vec4(0.995 * mvPosition.xyz, 1.0);`;

export function outlineMaterial(): LineBasicMaterial {
  const material = new LineBasicMaterial(LOOK);
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = shader.vertexShader.replace('#include <project_vertex>', NUDGED_PROJECTION);
  };
  return material;
}

export function solidMaterial(): MeshBasicMaterial {
  const nudge = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 };
  return new MeshBasicMaterial({ ...LOOK, ...nudge, side: DoubleSide, forceSinglePass: true });
}

export function overlayMaterial(): LineBasicMaterial {
  return new LineBasicMaterial({ ...LOOK, depthTest: false });
}
