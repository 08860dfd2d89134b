import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';

/** Loads a glTF file. Its errors name the file, as most of the loader's own do not. */
export async function loadModel(url: string): Promise<GLTF> {
  try {
    return await new GLTFLoader().loadAsync(url);
  } catch (cause) {
    throw new Error(`The model ${url.split('/').at(-1)} could not be loaded. ${cause}`, { cause });
  }
}
