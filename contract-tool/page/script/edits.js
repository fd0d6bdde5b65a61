// The changes that a person can make to a value.

/** A required field may hold its own object again, and a blank one must end somewhere. */
const DEEPEST_BLANK = 5;

/**
 * A value to be filled in.
 * @param {Slot} slot
 * @param {Form} form
 * @returns {Value}
 */
function blankValue(slot, form, depth = 0) {
  const chosen = { form: slot.forms.indexOf(form) };
  if (form.kind === "choice") {
    if (form.choices.length === 1) return { ...structuredClone(form.choices[0]), ...chosen };
    return { ...newValue("text"), isUnset: true, ...chosen };
  }
  const value = { ...newValue(form.kind), isUnset: !isContainer(form), ...chosen };
  const leastItems = Math.min(Number(form.keywords.get("minItems")?.text ?? 0), DEEPEST_BLANK);
  const indices = Array.from({ length: leastItems }, (_, index) => String(index));
  const steps = form.kind === "object" ? form.required : form.kind === "list" ? indices : [];
  for (const step of depth < DEEPEST_BLANK ? steps : []) {
    const inner = slotOf(childSchema(form, step));
    const isOptional = inner.isNullable || inner.forms.length === 0;
    const child = isOptional ? newValue("null") : blankValue(inner, inner.forms[0], depth + 1);
    value.children.push({ ...child, key: form.kind === "object" ? step : undefined });
  }
  return value;
}

/**
 * With no schema, another value is the best guide to a new one.
 * @param {Value} model
 * @returns {Value}
 */
function blankLike(model) {
  if (model.kind !== "object") {
    return { ...newValue(model.kind), isUnset: model.kind !== "list" && model.kind !== "null" };
  }
  const children = model.children.map((child) => ({ ...blankLike(child), key: child.key }));
  return { ...newValue("object"), children };
}

/**
 * Puts `value` in the row's place. What a person has written is thereby confirmed.
 * @param {Row} row
 * @param {Value} value
 */
function setValue(row, value) {
  const key = row.value ? row.value.key : row.step;
  const marks = { key, isEdited: true, isTicked: !isContainer(value) && !value.isUnset };
  const cleared = { isUnset: undefined, isHidden: undefined, form: undefined };
  if (row.value) {
    Object.assign(row.value, cleared, value, marks);
  } else {
    row.value = { ...value, ...marks };
    row.parent?.value?.children.push(row.value);
  }
}

/**
 * Takes what was typed, in the kind that the row's form wants.
 * @param {Row} row
 * @param {string} text
 */
function setText(row, text) {
  const isNumber = row.form.kind === "number";
  // An input method may give full-width digits, and a full stop for the point.
  const digits = text.normalize("NFKC").replaceAll("。", ".").replaceAll("−", "-").trim();
  const value = isNumber ? newValue("number", digits) : newValue("text", text);
  setValue(row, { ...value, form: row.slot.forms.indexOf(row.form) });
}

/**
 * Keeps what the new form can take of the old value.
 * @param {Row} row
 * @param {Form} form
 */
function setForm(row, form) {
  const [old, value] = [row.value, blankValue(row.slot, form)];
  const isWritten = old && !old.isUnset && (old.kind === "text" || old.kind === "number");
  if (isWritten && (form.kind === "text" || form.kind === "number")) {
    Object.assign(value, { text: old.text, isUnset: false });
  } else if (form.kind === "object") {
    const [members, tags] = [membersOf(value), tagsOf(form).map((tag) => tag.name)];
    for (const [name, member] of membersOf(old)) {
      if (form.fields.has(name) && !tags.includes(name)) members.set(name, member);
    }
    value.children = [...members.values()];
  }
  setValue(row, value);
}

/** @param {Row} row */
function removeValue(row) {
  const container = row.parent?.value;
  if (!container) return;
  container.children = container.children.filter((child) => child !== row.value);
  container.isEdited = true;
  row.value = undefined;
  if (container.kind === "object") setTicked(row, true);
}

/**
 * @param {Row} row A list or an object.
 * @param {number} position
 * @param {string} [name] For a member.
 */
function addChild({ value, form }, position, name) {
  if (!value) return;
  const slot = slotOf(childSchema(form, name ?? String(position)));
  const sibling = name === undefined && !rootSchema ? value.children[0] : undefined;
  const child = sibling ? blankLike(sibling) : blankValue(slot, formFor(slot, undefined));
  value.children.splice(position, 0, { ...child, key: name, isEdited: true });
  value.isEdited = true;
}

/**
 * @param {Row} row
 * @param {boolean} isTicked
 */
function setTicked({ value, parent, step }, isTicked) {
  if (value) {
    value.isTicked = isTicked;
  } else if (parent?.value) {
    const others = (parent.value.tickedAbsent ?? []).filter((name) => name !== step);
    parent.value.tickedAbsent = isTicked ? [...others, step] : others;
  }
}

/**
 * @param {Value} value
 * @param {string} path
 * @param {Set<string>} hidden
 */
function markHidden(value, path, hidden) {
  if (value.kind === "text" && value.text.includes("***") && hidden.has(path))
    value.isHidden = true;
  for (const child of value.children)
    markHidden(child, childPointer(path, child.key ?? ""), hidden);
  return value;
}
