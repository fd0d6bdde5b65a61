// What is plainly wrong with a value, told as a person types. `contract check` has the last word.

/** @type {[keyword: string, sign: string, holds: (number: number, bound: number) => boolean][]} */
const BOUNDS = [
  ["minimum", "≥", (number, bound) => number >= bound],
  ["maximum", "≤", (number, bound) => number <= bound],
  ["exclusiveMinimum", ">", (number, bound) => number > bound],
  ["exclusiveMaximum", "<", (number, bound) => number < bound],
];

/**
 * @param {Row} row
 * @returns {string | undefined}
 */
function problemOf(row) {
  const { value, slot, form } = row;
  if (!value) return isRequired(row) ? say("problem_required") : undefined;
  if (value.isHidden) return undefined;
  if (!isWritable(value)) return say(value.isUnset ? "problem_unset" : "problem_digits");
  if (slot.forms.length === 0 && !slot.isNullable) return say("problem_unknown");
  if (value.kind === "null") return slot.isNullable ? undefined : say("not_null");
  if (form.kind === "choice") {
    return form.choices.some((it) => isSame(it, value)) ? undefined : say("problem_choice");
  }
  if (form.kind !== value.kind || !slot.forms.includes(form)) {
    return say("problem_kind", { kind: slot.forms.map(formName).join(" / ") || "null" });
  }
  if (value.kind === "number") return numberProblem(Number(value.text), form.keywords);
  if (value.kind === "text") return textProblem(value.text, form.keywords);
  if (value.kind === "list") return lengthProblem(value.children.length, "Items", form.keywords);
  return undefined;
}

/**
 * @param {number} number
 * @param {Map<string, Value>} keywords
 */
function numberProblem(number, keywords) {
  if (typesOf(keywords).includes("integer") && !Number.isInteger(number)) {
    return say("problem_integer");
  }
  for (const [keyword, sign, holds] of BOUNDS) {
    const bound = keywords.get(keyword)?.text;
    if (bound && !holds(number, Number(bound))) {
      return say("problem_bound", { bound: `${sign} ${bound}` });
    }
  }
  return undefined;
}

/**
 * @param {string} text
 * @param {Map<string, Value>} keywords
 */
function textProblem(text, keywords) {
  if (keywords.get("format")?.text === "date" && !isDate(text)) return say("problem_date");
  // Other patterns are left alone, since a script could take forever to match one.
  if (keywords.get("pattern")?.text === "\\S" && !text.trim()) return say("problem_unset");
  return lengthProblem([...text].length, "Length", keywords);
}

/**
 * @param {number} length
 * @param {"Length" | "Items"} unit
 * @param {Map<string, Value>} keywords
 */
function lengthProblem(length, unit, keywords) {
  const [least, most] = [keywords.get(`min${unit}`)?.text, keywords.get(`max${unit}`)?.text];
  if (least && length < Number(least)) return say("problem_length", { bound: `≥ ${least}` });
  if (most && length > Number(most)) return say("problem_length", { bound: `≤ ${most}` });
  return undefined;
}

/** @param {string} text */
function isDate(text) {
  // A date rolls 30 February over, and has no JSON if it cannot be read.
  return /^\d{4}-\d\d-\d\d$/.test(text) && Boolean(new Date(text).toJSON()?.startsWith(text));
}
