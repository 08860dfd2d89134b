/** The least size of a control under a finger, in pixels. */
const FINGER = 44;

/** Describes the controls that are too small, cut off, or over one another, and the parts that leave the screen. */
export function layoutFaults(page) {
  return page.evaluate((finger) => {
    const measure = (selector) =>
      [...document.querySelectorAll(selector)]
        .map((element) => ({ element, name: element.outerHTML, box: element.getBoundingClientRect() }))
        .filter(({ box }) => box.width > 0);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const { clientWidth, clientHeight } = document.documentElement;
    const controls = measure('.hud a, .button, button, input, .pad > *');
    const blocks = measure('.hud > *, .pad > *');
    return Object.entries({
      small: controls.filter(({ box }) => Math.min(box.width, box.height) < finger),
      'cut off': controls.filter(({ element }) => element.scrollWidth > element.clientWidth),
      covered: blocks.filter((a) => blocks.some((b) => a !== b && overlap(a.box, b.box))),
      'too wide': measure('.hud *, .pad *, header *').filter(({ box }) => box.right > clientWidth),
      'too tall': blocks.filter(({ box }) => box.bottom > clientHeight),
    }).flatMap(([fault, parts]) => parts.map(({ name }) => `${fault}: ${name}`));
  }, FINGER);
}
