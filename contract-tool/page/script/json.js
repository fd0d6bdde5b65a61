// JSON as a tree whose numbers keep their digits, and whose members keep their order.

/**
 * @typedef {"null" | "boolean" | "number" | "text" | "list" | "object"} Kind
 *
 * @typedef {object} Value
 * @property {Kind} kind
 * @property {string} text What a scalar says.
 * @property {Value[]} children
 * @property {string} [key] A member's name, or the index that an item has in the run.
 * @property {boolean} [isHidden]
 * @property {boolean} [isUnset] It is new, and nobody has filled it in.
 * @property {boolean} [isEdited]
 * @property {boolean} [isTicked]
 * @property {number} [form] Which of its forms a person chose.
 * @property {string[]} [tickedAbsent] The members that a person has confirmed to be absent.
 */

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/**
 * @param {Kind} kind
 * @returns {Value}
 */
function newValue(kind, text = "") {
  return { kind, text, children: [] };
}

/** @param {string} json Valid and compact. */
function parseJson(json) {
  let position = 0;
  const word = /[^,\]}]+/y;

  /** @returns {string} */
  function readText() {
    const start = position++;
    while (json[position] !== '"') position += json[position] === "\\" ? 2 : 1;
    return JSON.parse(json.slice(start, ++position));
  }

  /** @returns {Value} */
  function read() {
    const first = json[position];
    if (first === '"') return newValue("text", readText());
    if (first === "[" || first === "{") return readContainer(first === "[" ? "list" : "object");
    word.lastIndex = position;
    const text = word.exec(json)?.[0] ?? "";
    position += text.length;
    return newValue(text === "null" ? "null" : NUMBER.test(text) ? "number" : "boolean", text);
  }

  /** @param {Kind} kind */
  function readContainer(kind) {
    /** @type {Map<string, Value>} */
    const children = new Map();
    position++;
    while (!"]}".includes(json[position])) {
      if (json[position] === ",") position++;
      const key = kind === "list" ? String(children.size) : readText();
      if (kind === "object") position++;
      children.set(key, { ...read(), key });
    }
    position++;
    return { ...newValue(kind), children: [...children.values()] };
  }

  return read();
}

/**
 * What cannot be written is null.
 * @param {Value} value
 * @returns {string}
 */
function writeJson(value) {
  if (value.kind === "null" || !isWritable(value)) return "null";
  if (value.kind === "text") return JSON.stringify(value.text);
  if (value.kind === "list") return `[${value.children.map(writeJson).join(",")}]`;
  if (value.kind !== "object") return value.text;
  const members = value.children.map((child) => `${JSON.stringify(child.key)}:${writeJson(child)}`);
  return `{${members.join(",")}}`;
}

/** @param {Value} value */
function isWritable(value) {
  return !value.isUnset && (value.kind !== "number" || NUMBER.test(value.text));
}

/** @param {{kind: string} | undefined} valueOrForm */
function isContainer(valueOrForm) {
  return valueOrForm?.kind === "list" || valueOrForm?.kind === "object";
}

/** @param {Value | undefined} value */
function membersOf(value) {
  const members = value?.kind === "object" ? value.children : [];
  return new Map(members.map((member) => [member.key ?? "", member]));
}

/**
 * @param {Value} left
 * @param {Value} right
 */
function isSame(left, right) {
  if (left.kind !== right.kind) return false;
  /** @param {string} digits */
  const plain = (digits) => digits.replace(/(\.\d*?)0+$/, "$1").replace(/\.$/, "");
  if (left.kind === "number") return plain(left.text) === plain(right.text);
  return writeJson(left) === writeJson(right);
}

/**
 * @param {string} pointer
 * @param {string} step
 */
function childPointer(pointer, step) {
  return `${pointer}/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/**
 * The pointer itself, and then each one on the way up to the root.
 * @param {string} pointer
 */
function* lineage(pointer) {
  for (let end = pointer.length; end > 0; end = pointer.lastIndexOf("/", end - 1)) {
    yield pointer.slice(0, end);
  }
  yield "";
}
