"use strict";
// The run that the page was made from, and the two ways in which its text reaches the screen.

/**
 * @typedef {object} Note A fault or a doubt.
 * @property {string} path
 * @property {string} reason
 * @property {string | null} message
 * @property {string} [gold] The gold value as JSON text, where it differs.
 *
 * @typedef {{path: string, start: number, end: number}} Evidence
 *
 * @typedef {object} RunRecord
 * @property {string} key Names its saved work.
 * @property {string} id As JSON text.
 * @property {"accepted" | "failed" | "labelled"} status
 * @property {string | null} failure
 * @property {string | null} message
 * @property {string | null} model
 * @property {string | null} source Null if it is withheld.
 * @property {boolean} is_transcript Whether any evidence rests on the transcript of a picture.
 * @property {string | null} value As JSON text.
 * @property {string[]} hidden
 * @property {Note[]} notes Faults come first.
 * @property {Evidence[]} evidence
 */

/** @type {{name: string | null, stamp: object, words: Record<string, string>, schema: string | null, records: RunRecord[]}} */
const run = JSON.parse(byId("run").textContent ?? "");

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The page's own words, with their blanks filled in.
 * @param {string} name
 * @param {Record<string, string | number>} [blanks]
 */
function say(name, blanks = {}) {
  return run.words[name].replace(/\{(\w+)\}/g, (_, blank) => String(blanks[blank]));
}

/**
 * A string among the children is always text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * A call takes only so many arguments, and a list may have more.
 * @param {HTMLElement} parent
 * @param {Iterable<Node | string>} children
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

/** @param {string} message */
function announce(message) {
  byId("message").textContent = message;
}

/**
 * Adds `item` to the list that `map` has for `key`.
 * @template Key, Item
 * @param {Map<Key, Item[]>} map
 * @param {Key} key
 * @param {Item} item
 */
function addTo(map, key, item) {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}
