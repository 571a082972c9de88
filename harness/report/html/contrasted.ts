import type { ComponentChildren } from 'preact';
import { element } from './element.js';

/** The text, marked from the first character in which it departs from the other. */
export function contrasted(text: string, other: string): ComponentChildren {
  const [own, others] = [[...text], [...other]];
  const start = own.findIndex((character, index) => character !== others[index]);
  if (start < 0) return text;
  return [own.slice(0, start).join(''), element('mark', '', own.slice(start).join(''))];
}
