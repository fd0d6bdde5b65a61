// The boxes and menus in which values are edited.

/** @type {Map<string | undefined, string>} */
const FORMAT_HINTS = new Map([
  ["date", "YYYY-MM-DD"],
  ["date-time", "YYYY-MM-DDThh:mm:ssZ"],
  ["time", "hh:mm:ssZ"],
]);

/**
 * What to call a value that has no text to show.
 * @param {Value | undefined} value
 */
function placeholderFor(value) {
  if (!value) return say("absent");
  if (value.kind === "null") return "null";
  return say(value.isUnset || value.kind !== "text" ? "unset" : "empty");
}

/** @param {Value | undefined} value */
function hasContent(value) {
  return value !== undefined && value.kind !== "null" && !value.isUnset;
}

/**
 * It is never rebuilt or written to while a person types, since that would end an IME's composition.
 * @param {Row} row
 * @param {(text: string) => void} onInput
 */
function textBox(row, onInput) {
  const isNumber = row.form.kind === "number";
  const box = isNumber ? element("input", "control number") : element("textarea", "control");
  box.value = hasContent(row.value) ? (row.value?.text ?? "") : "";
  // A browser may send text away to have its spelling checked.
  box.spellcheck = false;
  box.autocomplete = "off";
  box.dir = "auto";
  if (box instanceof HTMLTextAreaElement) box.rows = Math.min(box.value.split("\n").length, 8);
  const hint = FORMAT_HINTS.get(row.form.keywords.get("format")?.text);
  const explain = () => (box.placeholder = placeholderFor(row.value) + (hint ? ` · ${hint}` : ""));
  explain();
  box.oninput = () => {
    onInput(box.value);
    explain();
  };
  return box;
}

/**
 * @param {Row} row
 * @param {(value: Value) => void} onChoice
 */
function choiceMenu({ value, slot, form }, onChoice) {
  const choices = slot.isNullable ? [...form.choices, newValue("null")] : form.choices;
  const name = (/** @type {Value} */ it) => (it.kind === "text" && it.text) || writeJson(it);
  const chosen = value && !value.isUnset ? choices.findIndex((it) => isSame(it, value)) : -1;
  const stranger = value && hasContent(value) ? name(value) : placeholderFor(value);
  const choose = (/** @type {number} */ index) => onChoice(structuredClone(choices[index]));
  return menu("control", choices.map(name), chosen, stranger, choose);
}

/**
 * @param {Row} row
 * @param {(form: Form) => void} onChoice
 */
function formMenu({ slot, form }, onChoice) {
  const choose = (/** @type {number} */ index) => onChoice(slot.forms[index]);
  const made = menu(
    "form",
    slot.forms.map(formName),
    slot.forms.indexOf(form),
    formName(form),
    choose,
  );
  made.ariaLabel = say("kind");
  return made;
}

/**
 * @param {string} className
 * @param {string[]} names
 * @param {number} chosen Negative if the value is none of them.
 * @param {string} stranger What to show then.
 * @param {(index: number) => void} choose
 */
function menu(className, names, chosen, stranger, choose) {
  const made = element("select", className);
  if (chosen < 0) made.add(Object.assign(new Option(stranger, "", true, true), { disabled: true }));
  names.forEach((name, index) =>
    made.add(new Option(name, String(index), false, index === chosen)),
  );
  made.onchange = () => choose(Number(made.value));
  return made;
}

/**
 * Each of these has a key, so Tab passes over them.
 * @param {string} className
 * @param {string} label
 * @param {() => void} action
 */
function toolButton(className, label, action) {
  const button = element("button", className, label);
  button.tabIndex = -1;
  // Focus would make one row grow and another shrink, and move the button from under the pointer.
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = action;
  return button;
}
