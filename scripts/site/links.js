// Checks the links of a static site.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

/** The site is checked as if in a folder of a host, where a link that starts with a slash would leave it. */
const BASE = 'https://site.invalid/folder/';

/**
 * The values of some attributes. Generated markup always has double quotes, and escapes the tags in its text.
 * @param {string} markup
 * @param {string} names Alternatives, as in `href|src`.
 */
function attributes(markup, names) {
  const attribute = new RegExp(`\\s(?:${names})="([^"]*)"`, 'g');
  return (markup.match(/<[a-z][^<>]*>/g) ?? []).flatMap((tag) => [...tag.matchAll(attribute)].map((match) => match[1]));
}

/**
 * Lists the local links that lead to no file, or to no element of a page, as `page: link`.
 * @param {string} folder
 */
export function findBrokenLinks(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll(sep, '/'));
  const pages = files
    .filter((path) => path.endsWith('.html'))
    .map((path) => ({ path, markup: readFileSync(join(folder, path), 'utf8') }));
  const addresses = new Set(files.map((path) => new URL(path, BASE).href));
  const ids = new Map(pages.map(({ path, markup }) => [new URL(path, BASE).href, new Set(attributes(markup, 'id'))]));

  /** @param {URL} url */
  function isBroken({ origin, pathname, hash }) {
    if (origin !== new URL(BASE).origin) return false;
    const address = origin + pathname.replace(/\/$/, '/index.html');
    if (!addresses.has(address)) return true;
    return hash !== '' && ids.get(address)?.has(decodeURIComponent(hash.slice(1))) === false;
  }

  return pages.flatMap(({ path, markup }) =>
    [...new Set(attributes(markup, 'href|src'))]
      .filter((link) => isBroken(new URL(link, BASE + path)))
      .map((link) => `${path}: ${link}`),
  );
}
