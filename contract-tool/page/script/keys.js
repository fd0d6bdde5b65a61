// What each key and button does, and the start of the page.

const help = /** @type {HTMLDialogElement} */ (byId("keys"));

/**
 * @param {(row: Row) => void} action
 * @returns {() => void}
 */
const onRow = (action) => () => editor.current && action(editor.current);

/** @type {[keys: string[], action: () => void][]} They may be held down. */
const MOVES = [
  [["arrowdown", "j"], () => editor.move(1)],
  [["arrowup", "k"], () => editor.move(-1)],
  [["arrowright", "n"], () => openNeighbour(1)],
  [["arrowleft", "p"], () => openNeighbour(-1)],
];

/** @type {[keys: string[], action: () => void][]} */
const COMMANDS = [
  [["enter"], onRow((row) => editor.edit(row))],
  [[" "], onRow((row) => editor.tick(row))],
  [["c"], confirmRecord],
  [["-"], onRow((row) => editor.setNull(row))],
  [["x", "delete"], onRow((row) => editor.remove(row))],
  [["a"], onRow((row) => editor.add(row))],
  [["g"], onRow((row) => editor.useGold(row))],
  [["u"], undo],
  [["d"], download],
  [["?", "？"], () => help.showModal()],
];

/** @param {KeyboardEvent} event */
function handleKey(event) {
  // Enter and Escape belong to an IME while it composes. Safari ends the composition first, and
  // then tells of the key only by this code.
  const IME_KEY_CODE = 229;
  if (event.isComposing || event.keyCode === IME_KEY_CODE || help.open) return;
  const action = actionFor(event, /** @type {HTMLElement} */ (event.target));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || MOVES.some(([, move]) => move === action)) action();
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 */
function actionFor(event, target) {
  const key = event.key.toLowerCase();
  const isEditing = target.matches("#values :is(input, textarea, select)");
  if (event.ctrlKey || event.metaKey) {
    if (key === "z" && !isEditing && !event.shiftKey) return undo;
    return key === "enter" ? confirmRecord : undefined;
  }
  if (event.altKey) return undefined;
  if (isEditing) return editingAction(event, target);
  const isNative =
    target.matches("select") ||
    (target.matches("button:not(.entry, .note, #values *), input") &&
      (key === "enter" || key === " ")) ||
    (target === byId("source") && key.startsWith("arrow"));
  return isNative ? undefined : [...MOVES, ...COMMANDS].find(([keys]) => keys.includes(key))?.[1];
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 */
function editingAction({ key, shiftKey }, target) {
  if (key === "Escape") return editor.isTyping ? undo : onRow((row) => editor.focus(row));
  if (key !== "Enter" || shiftKey) return undefined;
  if (target instanceof HTMLInputElement && target.matches(".name")) {
    return onRow((row) => editor.addMember(row, target.value));
  }
  return onRow((row) => editor.finish(row));
}

document.addEventListener("keydown", handleKey);
addEventListener("storage", followOtherTab);
addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
byId("previous").onclick = () => openNeighbour(-1);
byId("next").onclick = () => openNeighbour(1);
byId("confirm").onclick = () =>
  isConfirmed(editor.record) ? setConfirmed(false) : confirmRecord();
byId("download").onclick = download;
byId("help").onclick = () => help.showModal();
byId("close").onclick = () => help.close();
byId("forget").onclick = () => {
  if (!confirm(say("forget_question"))) return;
  help.close();
  forgetWork();
};
byId("filter").onchange = () => {
  filterRecords();
  const first = records.find(isListed);
  if (first && !isListed(editor.record)) openRecord(first);
};

records.forEach(loadWork);
listRecords();
filterRecords();
openRecord(
  records.find((record) => location.hash === `#${record.key}`) ??
    reviewable.find((record) => !isConfirmed(record)) ??
    records[0],
);
