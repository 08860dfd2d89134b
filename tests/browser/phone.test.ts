// Opens every page at a phone's size.
import { describe } from 'vitest';
import './session.js';

describe('the index', () => import('./phone/index.js'));
describe('a page that cannot start', () => import('./phone/failure.js'));
describe('the example', () => import('./phone/examples.js'));
