// A person's work on each record, kept in the browser's storage, and the way back from each change.

/**
 * @typedef {object} Work
 * @property {boolean} isConfirmed
 * @property {Value} [value] Left out while it is the run's own, since storage is small.
 */

/** The number is that of the format. Records that are alike share their work, on any page. */
const STORAGE_PREFIX = "contract-review-1:";
const MOST_UNDOS = 100;

/** @type {Map<RunRecord, string>} The work as JSON text. */
const works = new Map();

/** @type {{record: RunRecord, before: string | undefined, path: string}[]} */
const undos = [];

/** @type {Set<RunRecord>} Those whose work storage has refused, and no download has. */
const unsaved = new Set();

/** @param {RunRecord} record */
function loadWork(record) {
  works.delete(record);
  try {
    const saved = localStorage.getItem(STORAGE_PREFIX + record.key);
    if (saved && typeof JSON.parse(saved).isConfirmed === "boolean") works.set(record, saved);
  } catch {
    byId("unsaved").hidden = false;
  }
}

/**
 * @param {RunRecord} record
 * @param {string | undefined} work
 */
function keepWork(record, work) {
  if (work === undefined) works.delete(record);
  else works.set(record, work);
  try {
    if (work === undefined) localStorage.removeItem(STORAGE_PREFIX + record.key);
    else localStorage.setItem(STORAGE_PREFIX + record.key, work);
    unsaved.delete(record);
  } catch {
    unsaved.add(record);
  }
  byId("unsaved").hidden = unsaved.size === 0;
}

/**
 * @param {RunRecord} record
 * @param {Work} work
 */
function saveWork(record, { isConfirmed, value }) {
  keepWork(record, isConfirmed || value ? JSON.stringify({ isConfirmed, value }) : undefined);
}

/**
 * @param {RunRecord} record
 * @returns {Work}
 */
function workOn(record) {
  return JSON.parse(works.get(record) ?? '{"isConfirmed":false}');
}

/**
 * It is asked of every record after each key, so it reads only the start of the work.
 * @param {RunRecord} record
 */
function isConfirmed(record) {
  return works.get(record)?.startsWith('{"isConfirmed":true') ?? false;
}

/**
 * A copy of the value as it stands.
 * @param {RunRecord} record
 */
function valueOf(record) {
  const saved = workOn(record).value;
  if (saved) return saved;
  if (record.value !== null) return markHidden(parseJson(record.value), "", new Set(record.hidden));
  const slot = slotOf(rootSchema);
  if (rootSchema) return blankValue(slot, formFor(slot, undefined));
  const other = run.records.find(({ status, value }) => status !== "failed" && value !== null);
  return blankLike(parseJson(other?.value ?? "{}"));
}

/**
 * To be called before a change.
 * @param {RunRecord} record
 * @param {string} path
 */
function rememberForUndo(record, path) {
  undos.push({ record, before: works.get(record), path });
  if (undos.length > MOST_UNDOS) undos.shift();
}

/** Says where the change was, if there was one. */
function undoLast() {
  const last = undos.pop();
  if (last) keepWork(last.record, last.before);
  return last;
}
