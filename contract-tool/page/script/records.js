// The list of records, and the one that is open.

const STATES = ["failed", "doubtful", "accepted", "labelled", "withheld"];

/** Faults come first, and then doubts. */
const records = run.records.toSorted(
  (left, right) => STATES.indexOf(stateInRun(left)) - STATES.indexOf(stateInRun(right)),
);

const reviewable = records.filter((record) => record.source !== null);

/** @type {Map<RunRecord, HTMLElement>} */
const entries = new Map();

/** @type {Editor} */
let editor;

/** Whether the person has been told that values are at fault, so that confirming again keeps them. */
let isWarned = false;

/** @param {RunRecord} record */
function stateInRun({ status, notes, source }) {
  if (source === null) return "withheld";
  if (status === "failed" || notes[0]?.reason === "fault") return "failed";
  return notes.length > 0 ? "doubtful" : status;
}

/** @param {RunRecord} record */
function nameOf({ id }) {
  return id.startsWith('"') ? JSON.parse(id) : id;
}

/** @param {RunRecord} record */
function stateBadge(record) {
  const state = isConfirmed(record)
    ? "confirmed"
    : works.has(record)
      ? "started"
      : stateInRun(record);
  return element("span", `badge ${state}`, say(`state_${state}`));
}

/** @param {RunRecord} record */
function refreshEntry(record) {
  entries.get(record)?.replaceChildren(element("bdi", "", nameOf(record)), stateBadge(record));
}

function listRecords() {
  for (const record of records) {
    entries.set(
      record,
      toolButton("entry", "", () => openRecord(record)),
    );
    refreshEntry(record);
  }
  fill(byId("records"), entries.values());
}

/** A record that is confirmed stays in the list until the filter is chosen again. */
function filterRecords() {
  const filter = /** @type {HTMLSelectElement} */ (byId("filter")).value;
  for (const [record, entry] of entries) {
    const isFlagged = record.status === "failed" || record.notes.length > 0;
    entry.hidden =
      filter === "flagged" ? !isFlagged : filter === "unconfirmed" && isConfirmed(record);
  }
}

/** @param {RunRecord} record */
function isListed(record) {
  return !entries.get(record)?.hidden;
}

/**
 * @param {RunRecord} record
 * @param {string} [path] The value to go to.
 */
function openRecord(record, path) {
  if (editor) {
    entries.get(editor.record)?.removeAttribute("aria-current");
    editor.watcher?.disconnect();
  }
  entries.get(record)?.setAttribute("aria-current", "true");
  entries.get(record)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  location.replace(`#${record.key}`);

  byId("name").textContent = nameOf(record);
  byId("model").textContent = [record.failure, record.model].filter(Boolean).join(" · ");
  showNotes(record);
  showSource(record, (origin) => editor.focusOrigin(origin));
  editor = new Editor(record, refreshProgress);
  byId("values").scrollTop = 0;
  refreshProgress();
  if (path === undefined) editor.focusFirst();
  else editor.focusPath(path);
}

/** @param {RunRecord} record */
function showNotes(record) {
  const views = record.notes.map(({ path, reason, message, gold }) => {
    const words = gold === undefined ? (message ?? "") : say("gold_has", { value: gold });
    const view = toolButton("note", "", () => editor.focusOrigin(path));
    view.append(
      reasonBadge(reason),
      element("code", "", path || say("whole")),
      element("bdi", "", words),
    );
    return view;
  });
  const isExplained = record.notes.some((note) => note.reason === "fault" && note.message);
  const lacksDraft = record.value === null && record.source !== null;
  const general = [isExplained ? null : record.message, lacksDraft ? say("no_draft") : null];
  const remarks = general.flatMap((words) => (words ? [element("p", "note", words)] : []));
  fill(byId("notes"), [...views, ...remarks]);
}

function refreshProgress() {
  const { record } = editor;
  const confirmed = records.filter(isConfirmed).length;
  isWarned = false;
  announce("");
  refreshEntry(record);
  byId("progress").textContent = say("progress", { confirmed, count: reviewable.length });
  Object.assign(byId("bar"), { max: reviewable.length || 1, value: confirmed });
  byId("state").replaceChildren(stateBadge(record));
  byId("confirm").textContent = isConfirmed(record) ? say("reopen") : say("confirm");
  byId("confirm").classList.toggle("primary", !isConfirmed(record));
  byId("confirm").hidden = record.source === null;
}

/** @param {1 | -1} direction */
function openNeighbour(direction) {
  const position = records.indexOf(editor.record);
  const beyond = direction > 0 ? records.slice(position + 1) : records.slice(0, position).reverse();
  const neighbour = beyond.find(isListed);
  if (neighbour) openRecord(neighbour);
}

/** @param {boolean} isConfirmed */
function setConfirmed(isConfirmed) {
  const { record, current } = editor;
  rememberForUndo(record, current?.path ?? "");
  saveWork(record, { ...workOn(record), isConfirmed });
  refreshProgress();
  editor.rows.forEach((row) => editor.refresh(row));
}

/** Confirms the open record, and goes on to the next one that is not confirmed. */
function confirmRecord() {
  const unwritable = editor.rows.find((row) => row.value && !isWritable(row.value));
  const isSettled = isWarned || isConfirmed(editor.record);
  const misfit = isSettled ? undefined : (editor.rows.find(problemOf) ?? editor.openFault());
  if (unwritable || misfit) {
    editor.focus(unwritable ?? misfit);
    isWarned = !unwritable;
    return announce(unwritable ? say("must_mend") : say("confirm_anyway"));
  }
  if (editor.record.source !== null && !isConfirmed(editor.record)) setConfirmed(true);
  const position = records.indexOf(editor.record);
  const others = [...records.slice(position + 1), ...records.slice(0, position)];
  const next = others.find((it) => isListed(it) && it.source !== null && !isConfirmed(it));
  if (next) return openRecord(next);
  editor.focus(editor.current);
  announce(say("all_confirmed"));
}

function undo() {
  const last = undoLast();
  if (last) openRecord(last.record, last.path);
  else announce(say("nothing_to_undo"));
}

function forgetWork() {
  undos.length = 0;
  for (const record of [...works.keys()]) {
    keepWork(record, undefined);
    refreshEntry(record);
  }
  openRecord(editor.record);
}

/**
 * Another tab has the same records open.
 * @param {StorageEvent} event
 */
function followOtherTab({ key }) {
  const changed = records.filter((record) => key === null || key === STORAGE_PREFIX + record.key);
  for (const record of changed) {
    loadWork(record);
    refreshEntry(record);
  }
  if (changed.includes(editor.record)) openRecord(editor.record, editor.current?.path);
  else refreshProgress();
}
