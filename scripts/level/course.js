// Where everything stands. The course runs along -z, and the islands' tops are at y = 0.
import { addBuggy } from './buggy.js';
import { addFigure } from './figure.js';
import {
  addBell,
  addCheckpoint,
  addDrawbridge,
  addFerry,
  addGate,
  addLog,
  addRamp,
  addStar,
  addSwitch,
  addTerrace,
} from './fixtures.js';
import { addBarrels, addBeachBall, addCrates, addLifebuoys, addPicnic, addThreadedLifebuoys } from './props.js';
import {
  addBackdrop,
  addBoulder,
  addCottage,
  addFence,
  addFlowers,
  addJetty,
  addLighthouse,
  addPalm,
  addTree,
} from './scenery.js';
import { COLOURS } from './shapes.js';
import { addIsland, addPath, addSea } from './terrain.js';

const { blue, lime, pink, red, road, sand } = COLOURS;

/** Calls `add` with each x and z of a list. @param {(x: number, z: number) => void} add @param {number[]} places */
function scatter(add, places) {
  for (let pair = 0; pair < places.length; pair += 2) add(places[pair], places[pair + 1]);
}

function addGarden() {
  addIsland([0, 0, 0], 11, 13);
  addJetty([0, 0.03, 15], 2.6, 5);
  addPath([0, 13, 0, 4, 0.5, -2, 0, -8, 0, -12.5], 2, sand);
  addFigure([0, 0, 8], Math.PI);
  addCheckpoint('start', [0, 0, 8]);
  addGate(4);
  for (const side of [-1, 1]) addFence([5.95 * side, 0, 4], 9.4);
  addCheckpoint('garden', [0, 0, 2]);
  addCottage([-6.6, 0, -5.5], 0.9, red);
  addPicnic(-3.8, 0.3);
  addCrates(0.4, -4);
  addThreadedLifebuoys(4, 0.5);
  addBeachBall(5.5, -3);
  addTree(8, -1);
  addTree(6.5, -8, pink);
  addTree(-8.5, 1.2, lime);
  scatter(addFlowers, [-3.5, 6.3, 3.8, 6.4, 7, 7.5, -7, 7, 3.5, -9, -3.3, -10, 7.5, 2]);
  addStar([0.4, 1, -6]);
  addStar([-3.8, 2.6, 0.3]);
}

function addCrossing() {
  addJetty([0, 0.03, -16], 2.6, 8);
  addLog(-16);
  addStar([0, 0.7, -17.6]);
  addIsland([0, 0, -22], 3.2, 2.8);
  addCheckpoint('islet', [0, 0, -21.5], 7);
  addFlowers(-1.1, -22.2);
  addIsland([-0.6, 0.3, -27.8], 1.7, 1.6, sand);
  addIsland([0.8, 0.7, -32.3], 1.7, 1.6, sand);
  addIsland([5.4, 1.1, -32.8], 1.3, 1.3, sand);
  addStar([5.4, 2.1, -32.8]);
  addIsland([-0.4, 0.3, -36.8], 1.7, 1.6, sand);
  addIsland([0, 0, -42], 3.4, 2.4);
  addCheckpoint('landing', [0, 0, -42], 7);
  addPalm(-2.7, -42.5);
  addJetty([0, 0.03, -44.8], 2.6, 2.4);
  addFerry(-48.1, -53.9);
  addStar([0, 2.5, -51]);
  addJetty([0, 0.03, -57.5], 2.6, 3);
}

function addHarbour() {
  addIsland([0, 0, -70], 13, 12);
  addCheckpoint('harbour', [0, 0, -61]);
  addPath([0, -58.8, 0.8, -60.5, 4.3, -61.4, 5.5, -63.4], 2, sand);
  addTerrace([5.5, 0, -63]);
  addSwitch([5.5, 1.8, -68]);
  addLighthouse([7.8, 1.8, -71.8]);
  addStar([4.4, 2.8, -72.8]);
  addPath([0, -66, 0, -81.5], 5, road, true);
  addBuggy(0, -70, Math.PI);
  addCottage([-8, 0, -71], 1.2, blue);
  addCrates(-5.5, -65, 2);
  addLifebuoys(-5, -76, 3);
  addPalm(-8.5, -63.5);
  addTree(-7, -78, lime);
  scatter(addFlowers, [-3.5, -62, 9, -63.5, 5.5, -78]);
}

function addCauseway() {
  addDrawbridge(-91);
  addIsland([0, 0, -108], 8.5, 18);
  addCheckpoint('causeway', [0, 0, -95]);
  addPath([0, -91, 0, -119], 5, road, true);
  scatter(addPalm, [-6, -98, 6, -101, -6.4, -107, 6.4, -110, -6, -116]);
  scatter(addFlowers, [-5, -102, 5, -106, -5, -112, 5.3, -115]);
  addStar([0, 1, -106]);
  addRamp(-127);
  addStar([0, 2.9, -131]);
}

function addBellIsland() {
  addIsland([3, 0, -168], 23, 34);
  addCheckpoint('shore', [0, 0, -140], 40);
  addPath([0, -135, 0, -150, 0, -162, 3, -173, 10, -183, 13, -187], 5, road, true);
  addBarrels(0, -151);
  addBarrels(0, -152);
  addStar([2.2, 1, -171]);
  addStar([-11, 1, -166]);
  scatter(addLifebuoys, [-3.4, -174, -2.2, -176.5, -0.8, -179, 0.8, -181.3]);
  scatter(addBeachBall, [-7, -159, 7, -163]);
  addBell(10, -183, -0.64);
  addCottage([16, 0, -165], -1.1, red);
  scatter(addPalm, [-8, -143, 10, -143, -15, -153, 17, -151, -16, -176, 21, -181, -8, -192, 3, -197]);
  addTree(-12, -184, pink);
  addTree(11, -156, lime);
  addTree(22, -172, pink);
  addBoulder([-17, 0, -163], 1.6);
  scatter(addFlowers, [-6, -148, 6, -149, -8, -170, 9, -170, 15, -177, 2, -188, -12, -160]);
}

export function addCourse() {
  addGarden();
  addCrossing();
  addHarbour();
  addCauseway();
  addBellIsland();
  addSea();
  addBackdrop();
}
