// The values of one record, a row for each.

/** Further rows get their controls as they come near, so that a long list opens at once. */
const EAGER_ROWS = 200;

class Editor {
  /**
   * @param {RunRecord} record
   * @param {() => void} onChange
   */
  constructor(record, onChange) {
    this.record = record;
    this.onChange = onChange;
    this.value = valueOf(record);
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Map<Row, HTMLElement>} */
    this.views = new Map();
    /** @type {Map<Row, Note[]>} */
    this.notes = new Map();
    /** @type {Map<string | undefined, Row>} */
    this.byOrigin = new Map();
    /** @type {Row | undefined} */
    this.current = undefined;
    /** All that is typed into one box is one change, to undo or to cancel. */
    this.isTyping = false;
    /** @type {IntersectionObserver | undefined} */
    this.watcher = undefined;
    this.draw();
  }

  draw() {
    this.rows = this.record.source === null ? [] : rowsOf(this.value);
    this.byOrigin = new Map(this.rows.map((row) => [row.origin, row]));
    this.notes = new Map();
    for (const note of this.record.notes) {
      const row = this.byOrigin.get(note.path);
      if (row) addTo(this.notes, row, note);
    }
    this.views = new Map(this.rows.map((row) => [row, element("div", "row")]));
    this.rows.slice(0, EAGER_ROWS).forEach((row) => this.furnish(row));
    fill(byId("values"), this.views.values());
    this.furnishOnApproach(this.rows.slice(EAGER_ROWS));
  }

  /** @param {Row[]} rows */
  furnishOnApproach(rows) {
    /** @type {Map<Element | undefined, Row>} */
    const byView = new Map(rows.map((row) => [this.views.get(row), row]));
    const furnishNear = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting } of entries) {
        const row = byView.get(target);
        if (row && isIntersecting) this.furnish(row);
      }
    };
    this.watcher?.disconnect();
    this.watcher = new IntersectionObserver(furnishNear, {
      root: byId("values"),
      rootMargin: "100%",
    });
    for (const view of byView.keys()) if (view) this.watcher.observe(view);
  }

  /** @param {Row} row */
  furnish(row) {
    const view = this.views.get(row);
    if (!view || view.hasChildNodes()) return;
    const isItem = row.parent?.form.kind === "list";
    const name = isItem ? `#${Number(row.step) + 1}` : row.parent ? row.step : say("whole");
    const label = element("bdi", "label", name);
    label.title = row.path;
    label.style.setProperty("--depth", String(Math.min(row.depth, 8)));
    const tick = toolButton("tick", "✓", () => this.tick(row));
    tick.ariaLabel = tick.title = say("tick");

    const body = element("div", "body", ...this.controlsOf(row));
    const notes = this.notes.get(row) ?? [];
    const remarks = element("div", "remarks", element("span", "problem"));
    remarks.prepend(...[...new Set(notes.map((note) => note.reason))].map(reasonBadge));
    // Beside a box they would leave no room for its text.
    (isContainer(row.form) ? body : remarks).append(this.toolsOf(row));
    if (row.slot.description) remarks.append(element("span", "description", row.slot.description));

    view.append(label, body, tick, remarks);
    Object.assign(view, { tabIndex: -1, role: "group", ariaLabel: row.path || name });
    view.dataset.path = row.path;
    view.classList.toggle("container", isContainer(row.value));
    view.classList.toggle("free", row.slot.forms.length > 1 && row.form.keywords.size === 0);
    if (notes.length > 0) view.classList.add(notes[0].reason === "fault" ? "fault" : "doubt");
    view.addEventListener("focusin", () => this.notice(row));
    this.refresh(row);
  }

  /** @param {Row} row */
  controlsOf(row) {
    const { value, slot, form } = row;
    if (value?.isHidden) {
      return [
        element("span", "control masked", value.text, " ", element("small", "", say("hidden"))),
      ];
    }
    /** @type {HTMLElement[]} */
    const controls = [];
    if (form.choices.length > 0) {
      controls.push(choiceMenu(row, (choice) => this.type(row, () => setValue(row, choice))));
    } else if (!isContainer(form)) {
      controls.push(textBox(row, (text) => this.type(row, () => setText(row, text))));
    } else if (!hasContent(value)) {
      controls.push(element("span", "nothing", placeholderFor(value)));
    } else if (value?.children.length === 0) {
      controls.push(element("span", "nothing", writeJson(value)));
    }
    controls.forEach((control) => (control.ariaLabel = row.path || say("whole")));
    if (slot.forms.some((other) => other !== form)) {
      controls.push(formMenu(row, (chosen) => this.changeForm(row, chosen)));
    }
    return controls;
  }

  /** @param {Row} row */
  toolsOf(row) {
    const { value, slot, form, parent } = row;
    const tools = element("span", "tools");
    /** @type {(word: string, action: () => void) => void} */
    const offer = (word, action) => tools.append(toolButton(word, say(word), action));
    if (isContainer(form) && !hasContent(value)) offer("fill", () => this.edit(row));
    if (value?.kind === "list") offer("add_item", () => this.add(row));
    if (takesMembers(row)) offer("add_member", () => this.askForName(row));
    if (this.goldOf(row) !== undefined) offer("use_gold", () => this.useGold(row));
    if (value?.isHidden) return tools;
    if (slot.isNullable) offer("set_null", () => this.setNull(row));
    if (parent && !isRequired(row)) offer("remove", () => this.remove(row));
    return tools;
  }

  /**
   * Shows a row's state, and leaves its controls alone.
   * @param {Row} row
   */
  refresh(row) {
    const view = this.views.get(row);
    const problem = view?.querySelector(".problem");
    if (!view || !problem) return;
    problem.textContent = problemOf(row) ?? "";
    const ticked = isTicked(row) || isConfirmed(this.record);
    view.classList.toggle("wrong", problem.textContent !== "");
    view.classList.toggle("ticked", ticked);
    view.classList.toggle("edited", Boolean(row.value?.isEdited));
    view.classList.toggle("absent", !row.value);
    view.classList.toggle("null", row.value?.kind === "null");
    view.querySelector(".tick")?.setAttribute("aria-pressed", String(ticked));
  }

  /** @param {Row} row */
  notice(row) {
    this.isTyping = false;
    if (row === this.current) return;
    if (this.current) this.views.get(this.current)?.classList.remove("current");
    this.views.get(row)?.classList.add("current");
    this.current = row;
    pointAtEvidence(this.record, row.origin);
  }

  /** @param {Row | undefined} row */
  focus(row) {
    if (!row) return;
    this.furnish(row);
    this.notice(row);
    this.views.get(row)?.focus({ preventScroll: true });
    this.views.get(row)?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Goes to the value at `path`, or to the nearest one around it.
   * @param {string} path
   */
  focusPath(path) {
    const byPath = new Map(this.rows.map((row) => [row.path, row]));
    this.focus([...lineage(path)].map((outer) => byPath.get(outer)).find(Boolean));
  }

  /** @param {string} origin */
  focusOrigin(origin) {
    this.focus([...lineage(origin)].map((outer) => this.byOrigin.get(outer)).find(Boolean));
  }

  /** A value at fault that nobody has changed or confirmed. */
  openFault() {
    const isOpen = (/** @type {Row} */ row) =>
      row.isLeaf && !isTicked(row) && !row.value?.isEdited && !row.value?.isHidden;
    return this.rows.find((row) => this.notes.get(row)?.[0].reason === "fault" && isOpen(row));
  }

  /** The first value that needs a look: a fault before a doubt. */
  focusFirst() {
    const open = [...this.notes.keys()].find((row) => !isTicked(row) && (row.parent || row.isLeaf));
    this.focus(open ?? this.rows.find(problemOf) ?? this.rows.find((row) => row.isLeaf));
  }

  /** @param {number} distance */
  move(distance) {
    this.focus(this.rows[this.current ? this.rows.indexOf(this.current) + distance : 0]);
  }

  save() {
    saveWork(this.record, { isConfirmed: isConfirmed(this.record), value: this.value });
    this.onChange();
  }

  /**
   * A change within one box or menu.
   * @param {Row} row
   * @param {() => void} change
   */
  type(row, change) {
    if (!this.isTyping) rememberForUndo(this.record, row.path);
    this.isTyping = true;
    change();
    this.save();
    this.refresh(row);
  }

  /**
   * A change after which the rows are drawn again.
   * @param {Row} row
   * @param {() => void} change
   * @param {string} [path] Where to go then.
   */
  change(row, change, path = row.path) {
    rememberForUndo(this.record, row.path);
    change();
    this.save();
    const { scrollTop } = byId("values");
    this.draw();
    byId("values").scrollTop = scrollTop;
    this.focusPath(path);
  }

  /**
   * @param {Row} row
   * @param {Form} form
   */
  changeForm(row, form) {
    this.change(row, () => setForm(row, form));
    this.inCurrentRow("select.form")?.focus();
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement | null | undefined}
   */
  inCurrentRow(selector) {
    return this.current && this.views.get(this.current)?.querySelector(selector);
  }

  /** @param {Row} row */
  edit(row) {
    if (row.value?.isHidden) return announce(say("is_hidden"));
    if (isContainer(row.form) && !hasContent(row.value)) {
      return this.change(row, () => setValue(row, blankValue(row.slot, row.form)));
    }
    const control = this.inCurrentRow(".control, select.form");
    control?.focus();
    if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement)
      control.select();
  }

  /**
   * Ends an edit. Text where a number belongs becomes that number, even if nothing was typed.
   * @param {Row} row
   */
  finish(row) {
    const { value, form } = row;
    const isTyped = form.kind === "text" || form.kind === "number";
    if (value && hasContent(value) && isTyped && value.kind !== form.kind) {
      this.type(row, () => setText(row, value.text));
    }
    this.focus(row);
  }

  /**
   * Confirms a value and all that is in it, or takes that back.
   * @param {Row} row
   */
  tick(row) {
    const ticks = !isTicked(row);
    const inner = this.rows.filter((other) => isWithin(other, row));
    rememberForUndo(this.record, row.path);
    inner.forEach((other) => setTicked(other, ticks));
    this.save();
    inner.forEach((other) => this.refresh(other));
    const later = this.rows.slice(this.rows.indexOf(row) + inner.length);
    const flagged = later.find((other) => this.notes.has(other) && !isTicked(other));
    const next = (this.notes.has(row) && flagged) || later.find((other) => other.isLeaf);
    this.focus((ticks && next) || row);
  }

  /** @param {Row} row */
  setNull(row) {
    if (row.value?.isHidden) return announce(say("is_hidden"));
    if (!row.slot.isNullable) return announce(say("not_null"));
    this.change(row, () => setValue(row, newValue("null")));
  }

  /** @param {Row} row */
  remove(row) {
    if (!row.value || !row.parent) return;
    if (row.value.isHidden) return announce(say("is_hidden"));
    if (isRequired(row)) return announce(say("problem_required"));
    this.change(row, () => removeValue(row));
  }

  /**
   * Adds to the row's own list or object, or else after the item that the row is in.
   * @param {Row} row
   */
  add(row) {
    if (row.form.kind === "list" && !hasContent(row.value)) return this.edit(row);
    if (row.value?.kind === "list") return this.addItem(row, row.value.children.length);
    if (takesMembers(row) && (row.parent?.form.kind !== "list" || row.form.fields.size === 0))
      return this.askForName(row);
    for (let inner = row; inner.parent; inner = inner.parent) {
      if (inner.parent.form.kind === "list")
        return this.addItem(inner.parent, Number(inner.step) + 1);
    }
    if (row.parent && takesMembers(row.parent)) this.askForName(row.parent);
  }

  /**
   * @param {Row} list
   * @param {number} position
   */
  addItem(list, position) {
    this.change(list, () => addChild(list, position), childPointer(list.path, String(position)));
    if (this.current && !this.current.isLeaf) this.move(1);
  }

  /** @param {Row} row */
  askForName(row) {
    const box = element("input", "name");
    Object.assign(box, {
      placeholder: say("member_name"),
      ariaLabel: say("member_name"),
      spellcheck: false,
    });
    box.onblur = () => (box.hidden = true);
    this.views.get(row)?.querySelector(".name")?.remove();
    this.views.get(row)?.querySelector(".body")?.prepend(box);
    box.focus();
  }

  /**
   * @param {Row} row
   * @param {string} name
   */
  addMember(row, name) {
    const members = membersOf(row.value);
    if (name === "") return this.focus(row);
    if (members.has(name)) return announce(say("member_exists"));
    this.change(row, () => addChild(row, members.size, name), childPointer(row.path, name));
  }

  /** @param {Row} row */
  goldOf(row) {
    return this.notes.get(row)?.find((note) => note.gold !== undefined)?.gold;
  }

  /** @param {Row} row */
  useGold(row) {
    const gold = this.goldOf(row);
    if (gold === undefined) return;
    const value = markHidden(parseJson(gold), row.origin ?? "", new Set(this.record.hidden));
    // A gold value that is absent comes as null.
    const isAbsent =
      value.kind === "null" && !row.slot.isNullable && row.parent?.form.kind === "object";
    this.change(row, () => (isAbsent ? removeValue(row) : setValue(row, value)));
  }
}

/** @param {Row} row */
function takesMembers({ value, form }) {
  return value?.kind === "object" && !takesNothing(form.keywords.get("additionalProperties"));
}

/** @param {string} reason One of an open list, so it may have no words of its own. */
function reasonBadge(reason) {
  const words =
    run.words[`reason_${reason}`] ?? (reason.replaceAll("_", " ") || say("state_doubtful"));
  return element("span", reason === "fault" ? "badge failed" : "badge doubtful", words);
}
