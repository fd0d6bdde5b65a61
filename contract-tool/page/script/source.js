// The source, with its evidence marked.

/** @type {{mark: HTMLElement, start: number, end: number}[]} In the order of the text. */
let marks = [];

/**
 * Spans may overlap, so the text is cut at every end of one.
 * @param {RunRecord} record
 * @param {(origin: string) => void} choose Is called with the path of a mark that is clicked.
 */
function showSource({ source, evidence, notes, is_transcript }, choose) {
  marks = [];
  byId("transcript").hidden = !is_transcript;
  if (source === null) return fill(byId("source"), [element("p", "withheld", say("withheld"))]);
  const spans = evidence.toSorted((left, right) => left.start - right.start);
  const cuts = [...new Set([0, source.length, ...spans.flatMap((it) => [it.start, it.end])])];
  cuts.sort((left, right) => left - right);
  const noted = new Set(notes.map((note) => note.path));

  /** @type {Evidence[]} The spans that have started. The last is the innermost. */
  const open = [];
  let started = 0;
  const pieces = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    while (spans[started]?.start <= start) open.push(spans[started++]);
    while (open.length > 0 && open[open.length - 1].end <= start) open.pop();
    const [text, path] = [withoutOverrides(source.slice(start, end)), open.at(-1)?.path];
    if (path === undefined) return text;
    const mark = element("mark", noted.has(path) ? "noted" : "", text);
    mark.title = path;
    // A drag over a mark is to copy its text.
    mark.onclick = () => getSelection()?.isCollapsed !== false && choose(path);
    marks.push({ mark, start, end });
    return mark;
  });
  fill(byId("source"), pieces);
  byId("source").scrollTop = 0;
}

/**
 * An override of direction would show 0001 as 1000. Its reach ends with the element that it is in.
 * @param {string} text
 */
function withoutOverrides(text) {
  const shown = document.createDocumentFragment();
  for (const [index, piece] of text.split(/([\u202d\u202e]+)/).entries()) {
    shown.append(index % 2 === 0 ? piece : element("bdi", "", piece));
  }
  return shown;
}

/**
 * Makes the evidence for one value stand out, and brings it into view.
 * @param {RunRecord} record
 * @param {string | undefined} origin
 */
function pointAtEvidence(record, origin) {
  const isOwn = (/** @type {Evidence} */ { path }) =>
    path === origin || (Boolean(origin) && path.startsWith(`${origin}/`));
  const spans = record.evidence.filter(isOwn).sort((left, right) => left.start - right.start);
  let [started, coveredTo] = [0, 0];
  for (const { mark, start } of marks) {
    while (spans[started]?.start <= start) coveredTo = Math.max(coveredTo, spans[started++].end);
    mark.classList.toggle("current", start < coveredTo);
  }
  const [pane, first] = [byId("source"), byId("source").querySelector("mark.current")];
  if (!first) return;
  const [frame, box] = [pane.getBoundingClientRect(), first.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom) {
    pane.scrollTop += box.top - frame.top - frame.height / 3;
  }
}
