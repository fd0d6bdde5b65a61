// The lines that `contract check` and `contract eval` read.

/**
 * @param {RunRecord} record
 * @param {Value} value
 */
function unscoredIn(record, value) {
  if (!works.has(record)) return [""];
  const isLabel = (/** @type {Row} */ row) =>
    (isConfirmed(record) || isTicked(row)) &&
    (!row.value || (isWritable(row.value) && !row.value.isHidden));
  const leaves = rowsOf(value).filter((row) => row.isLeaf);
  return leaves.filter((row) => !isLabel(row)).map((row) => row.path);
}

/** @param {RunRecord} record */
function goldLine(record) {
  const value = valueOf(record);
  const unscored = unscoredIn(record, value);
  const rest = unscored.length > 0 ? `,"unscored":${JSON.stringify(unscored)}` : "";
  const source = JSON.stringify(record.source);
  const members = `"id":${record.id},"source":${source},"gold":${writeJson(value)}${rest}`;
  const line = `{${members},"stamp":${JSON.stringify(run.stamp)}}\n`;
  // Some readers of JSON Lines would end the line at one of these.
  const escape = (/** @type {string} */ it) =>
    `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return line.replace(/[\u0085\u2028\u2029]/g, escape);
}

function download() {
  const wantsAll = /** @type {HTMLInputElement} */ (byId("everything")).checked;
  const records = run.records.filter((it) => it.source !== null && (wantsAll || works.has(it)));
  if (records.length === 0) return announce(say("nothing_to_download"));

  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob(records.map(goldLine), { type: "application/jsonl" }));
  link.download = `${run.name ?? "run"}.gold.jsonl`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  unsaved.clear();

  const confirmed = records.filter(isConfirmed).length;
  const untouched = records.filter((record) => !works.has(record)).length;
  const partly = records.length - confirmed - untouched;
  const left = run.records.length - records.length;
  announce(say("downloaded", { confirmed, partly, untouched, left }));
}
