// What the schema lets a value be. It is the schema as it is enforced, so it is spelled in one way.

/**
 * @typedef {object} Form
 * @property {Kind | "choice"} kind
 * @property {Map<string, Value>} keywords
 * @property {Value[]} choices
 * @property {Map<string, Value>} fields The schema of each.
 * @property {Set<string>} required
 *
 * @typedef {object} Slot
 * @property {Form[]} forms All but null.
 * @property {boolean} isNullable
 * @property {string} description
 */

const rootSchema = run.schema === null ? undefined : parseJson(run.schema);
const definitions = membersOf(membersOf(rootSchema).get("$defs"));

/** @type {Record<string, Kind>} */
const KINDS = {
  string: "text",
  number: "number",
  integer: "number",
  boolean: "boolean",
  object: "object",
  array: "list",
  null: "null",
};

/** @type {Map<Value | undefined, Slot>} */
const slots = new Map();

/** @param {Value | undefined} schema Without one, a value may be anything. */
function slotOf(schema) {
  const slot = slots.get(schema) ?? readSlot(schema);
  slots.set(schema, slot);
  return slot;
}

/** @param {Value | undefined} start */
function readSlot(start) {
  /** @type {Slot} */
  const slot = { forms: [], isNullable: false, description: "" };
  // A set goes on to what is added while it is being read, and takes each definition once.
  const schemas = new Set([start]);
  for (const schema of schemas) {
    const keywords = membersOf(schema);
    slot.description ||= keywords.get("description")?.text ?? "";
    const target = keywords.get("$ref")?.text.split("/").pop();
    const union = keywords.get("anyOf") ?? keywords.get("oneOf");
    if (target !== undefined) schemas.add(definitions.get(target));
    else if (union && !keywords.has("type")) union.children.forEach((it) => schemas.add(it));
    else if (!takesNothing(schema)) addForms(slot, keywords);
  }
  return slot;
}

/** @param {Value | undefined} schema */
function takesNothing(schema) {
  return schema?.text === "false" || membersOf(schema).get("not")?.children.length === 0;
}

/**
 * @param {Slot} slot
 * @param {Map<string, Value>} keywords
 */
function addForms(slot, keywords) {
  const only = keywords.get("const");
  const listed = only ? [only] : keywords.get("enum")?.children;
  if (listed) {
    const choices = listed.filter((choice) => choice.kind !== "null");
    slot.isNullable ||= choices.length < listed.length;
    if (choices.length > 0) slot.forms.push({ ...newForm("choice", keywords), choices });
    return;
  }
  const stated = typesOf(keywords).map((name) => KINDS[name]);
  // With no type, the one that the keywords are about comes first.
  /** @type {Kind} */
  const meant = keywords.has("properties") ? "object" : keywords.has("items") ? "list" : "text";
  for (const kind of new Set(stated.length > 0 ? stated : [meant, ...Object.values(KINDS)])) {
    if (kind === "null") slot.isNullable = true;
    else slot.forms.push(newForm(kind, keywords));
  }
}

/** @param {Map<string, Value>} keywords */
function typesOf(keywords) {
  const type = keywords.get("type");
  return (type?.kind === "text" ? [type] : (type?.children ?? [])).map((name) => name.text);
}

/**
 * @param {Kind | "choice"} kind
 * @param {Map<string, Value>} keywords
 * @returns {Form}
 */
function newForm(kind, keywords = new Map()) {
  const choices = kind === "boolean" ? [newValue(kind, "true"), newValue(kind, "false")] : [];
  const fields = kind === "object" ? membersOf(keywords.get("properties")) : new Map();
  const required = new Set(keywords.get("required")?.children.map((name) => name.text));
  return { kind, keywords, choices, fields, required };
}

/**
 * @param {Form} form
 * @param {string} step
 */
function childSchema(form, step) {
  if (form.kind === "object") {
    return form.fields.get(step) ?? form.keywords.get("additionalProperties");
  }
  return form.keywords.get("prefixItems")?.children[Number(step)] ?? form.keywords.get("items");
}

/**
 * The fields that have only one value, such as the tag of a variant.
 * @param {Form} form
 */
function tagsOf(form) {
  return [...form.fields].flatMap(([name, schema]) => {
    const value = membersOf(schema).get("const");
    return value ? [{ name, value }] : [];
  });
}

/**
 * The form in which to edit a value. It is none of the slot's if a list or an object is out of place.
 * @param {Slot} slot
 * @param {Value | undefined} value
 */
function formFor({ forms }, value) {
  if (!value || value.kind === "null") return forms[0] ?? newForm("text");
  const chosen = forms[value.form ?? -1];
  if (chosen) return chosen;
  if (value.kind === "object") {
    const members = membersOf(value);
    const objects = forms.filter((form) => form.kind === "object");
    const scores = objects.map((form) => likeness(form, members));
    if (objects.length > 0) return objects[scores.indexOf(Math.max(...scores))];
  }
  return (
    forms.find((form) => form.choices.some((choice) => isSame(choice, value))) ??
    forms.find((form) => form.kind === value.kind) ??
    forms.find((form) => !isContainer(form) && !isContainer(value)) ??
    newForm(value.kind)
  );
}

/**
 * A tag that fits counts for more than all the members that are fields.
 * @param {Form} form
 * @param {Map<string, Value>} members
 */
function likeness(form, members) {
  const tags = tagsOf(form).filter(({ name, value }) => {
    const member = members.get(name);
    return member && isSame(member, value);
  });
  const known = [...members.keys()].filter((name) => form.fields.has(name));
  const missing = [...form.required].filter((name) => !members.has(name));
  return tags.length * 1e6 + known.length - missing.length;
}

/** @param {Form} form */
function formName(form) {
  const [tag] = tagsOf(form);
  if (tag) return tag.value.text;
  const some = form.kind === "choice" ? form.choices.map((it) => it.text) : [...form.fields.keys()];
  const format = form.keywords.get("format")?.text;
  const detail = format ?? some.slice(0, 3).join(", ") + (some.length > 3 ? ", …" : "");
  return say(`kind_${form.kind}`) + (detail ? ` (${detail})` : "");
}
