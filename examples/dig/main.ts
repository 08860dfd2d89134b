import { Stage } from '../common/stage.js';
import { Toolbar } from '../common/toolbar.js';
import { Chooser } from './chooser.js';
import { Copies } from './copies.js';
import { onFile } from './files.js';
import { Ground } from './ground.js';
import { SAMPLES } from './samples.js';
import { Spade } from './spade.js';
import { Turntables } from './turntables.js';

const stage = new Stage({ eye: [0, 17, 29], target: [0, 0.8, -1], radius: 24, aspect: 1.2 });
const spade = new Spade(stage, new Ground(stage));
const turntables = new Turntables(stage);
const copies = stage.world.use(new Copies(stage));

const chooser = new Chooser((model, hulls) => {
  turntables.show(model, hulls);
  copies.pour(model, hulls);
});

const models = new Toolbar();
SAMPLES.forEach(({ name, build }, n) => models.button(name, `${n + 1}`, () => void chooser.choose(name, build)));
onFile(models, (file) => void chooser.open(file));

const tools = new Toolbar();
const dig = tools.button('Dig', 'D', () => setRaising(false));
const raise = tools.button('Raise', 'E', () => setRaising(true));
tools.toggle('Hulls', 'H', (isOn) => copies.drawAsHulls(isOn));
tools.button('Pour', 'R', () => copies.restart());

function setRaising(isRaising: boolean): void {
  spade.isRaising = isRaising;
  dig.ariaPressed = `${!isRaising}`;
  raise.ariaPressed = `${isRaising}`;
}

setRaising(false);
await chooser.choose(SAMPLES[0].name, SAMPLES[0].build);
stage.start();
