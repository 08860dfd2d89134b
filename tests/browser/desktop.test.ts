// Plays each example with a mouse and keys. `-t billiards` picks one.
import { basename } from 'node:path';
import { describe } from 'vitest';
import './session.js';

for (const [path, load] of Object.entries(import.meta.glob('./desktop/*.ts'))) describe(basename(path, '.ts'), load);
