// A value as a flat list of rows: one for each thing in it, and for each field that it lacks.

/**
 * @typedef {object} Row
 * @property {Value | undefined} value Undefined for an absent field.
 * @property {Row | undefined} parent
 * @property {string} step
 * @property {number} depth
 * @property {string} path
 * @property {string | undefined} origin Its path in the run, which notes and evidence go by.
 * @property {Slot} slot
 * @property {Form} form
 * @property {boolean} isLeaf
 */

/** @param {Value} root */
function rowsOf(root) {
  /** @type {Row[]} */
  const rows = [];

  /**
   * @param {Value | undefined} value
   * @param {Row | undefined} parent
   * @param {string} step
   */
  function add(value, parent, step) {
    const slot = slotOf(parent ? childSchema(parent.form, step) : rootSchema);
    const form = formFor(slot, value);
    const [depth, path] = parent ? [parent.depth + 1, childPointer(parent.path, step)] : [0, ""];
    const origin = originOf(value, parent, step);
    const row = { value, parent, step, depth, path, origin, slot, form, isLeaf: true };
    const count = rows.push(row);
    if (value?.kind === "list" && form.kind === "list") {
      value.children.forEach((item, index) => add(item, row, String(index)));
    } else if (value?.kind === "object" && form.kind === "object") {
      const members = membersOf(value);
      for (const name of new Set([...form.fields.keys(), ...members.keys()])) {
        add(members.get(name), row, name);
      }
    }
    row.isLeaf = rows.length === count;
  }

  add(root, undefined, "");
  return rows;
}

/**
 * An item keeps its origin when those before it are removed, and a new one has none.
 * @param {Value | undefined} value
 * @param {Row | undefined} parent
 * @param {string} step
 */
function originOf(value, parent, step) {
  if (!parent) return "";
  const key = parent.form.kind === "list" ? value?.key : step;
  if (parent.origin === undefined || key === undefined) return undefined;
  return childPointer(parent.origin, key);
}

/**
 * @param {Row} row
 * @param {Row} outer
 */
function isWithin(row, outer) {
  return row === outer || row.path.startsWith(`${outer.path}/`);
}

/** @param {Row} row */
function isTicked({ value, parent, step }) {
  return Boolean(value ? value.isTicked : parent?.value?.tickedAbsent?.includes(step));
}

/** @param {Row} row */
function isRequired({ parent, step }) {
  return parent?.form.kind === "object" && parent.form.required.has(step);
}
