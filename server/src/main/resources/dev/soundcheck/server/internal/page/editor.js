// The editor, and what results draw in it. Lines count from 1, as the server counts them.

import { element } from "./dom.js";
import { MODE } from "./syntax.js";

/** Values line up in a column, unless a line is longer than this. */
const WIDEST_ALIGNED = 48;

export class Editor {
  #view;
  #marks = [];

  constructor(parent, { onChange, onSubmit }) {
    this.#view = CodeMirror(parent, {
      mode: MODE,
      theme: "soundcheck",
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      screenReaderLabel: "IR or rules",
      // Tab moves the focus, so that a keyboard can leave the editor.
      extraKeys: {
        Tab: false,
        "Shift-Tab": false,
        "Ctrl-Enter": onSubmit,
        "Cmd-Enter": onSubmit,
        "Ctrl-/": "toggleComment",
        "Cmd-/": "toggleComment",
      },
    });
    this.#view.on("changes", onChange);
  }

  get text() {
    return this.#view.getValue();
  }

  /** Replaces the text, as one step that can be undone. */
  set text(text) {
    this.#view.setValue(text);
  }

  /** Makes the present text the oldest to which undo can return. */
  forgetHistory() {
    this.#view.clearHistory();
  }

  replaceLines({ from, to, text }) {
    this.#view.replaceRange(text, { line: from - 1, ch: 0 }, { line: to - 1 });
    this.goTo(from);
  }

  goTo(line, column = 1) {
    this.#view.setCursor(line - 1, column - 1);
    this.#view.scrollIntoView(null, 80);
    this.#view.focus();
  }

  /** Draws the errors and witnesses of these results. Of two on the same lines, the first wins. */
  annotate(results) {
    this.#view.operation(() => {
      this.#marks.splice(0).forEach((mark) => mark.clear());
      const taken = new Set();
      for (const result of results) {
        const values = result.values ?? [];
        if (result.verdict === "error" && result.line > 0) {
          this.#underline(result);
        } else if (!values.some(({ line }) => taken.has(line))) {
          values.forEach(({ line }) => taken.add(line));
          this.#showValues(values);
        }
      }
    });
  }

  #underline({ line, column, reason, details }) {
    const length = this.#length(line);
    // The last line of an error's details is its carets. An error past the end marks the last letter.
    const start = column ? Math.max(0, Math.min(column, length) - 1) : 0;
    const end = column && details ? start + details.at(-1).trim().length : length;
    const style = { className: "mistake", attributes: { title: reason } };
    this.#marks.push(
      this.#view.markText({ line: line - 1, ch: start }, { line: line - 1, ch: end }, style),
    );
    this.#tint(line, "gutter", "has-mistake");
  }

  #showValues(values) {
    const lengths = values.map(({ line }) => this.#length(line));
    const column = Math.max(0, ...lengths.filter((length) => length <= WIDEST_ALIGNED));
    values.forEach(({ line, text, first }, i) => {
      const widget = element("span.beside", element(first ? "span.value.first" : "span.value", text));
      widget.style.setProperty("--gap", Math.max(0, column - lengths[i]));
      this.#marks.push(this.#view.setBookmark({ line: line - 1 }, { widget, insertLeft: true }));
      if (first) {
        this.#tint(line, "background", "first-difference");
      }
    });
  }

  #tint(line, where, name) {
    const handle = this.#view.addLineClass(line - 1, where, name);
    this.#marks.push({ clear: () => this.#view.removeLineClass(handle, where, name) });
  }

  #length(line) {
    return this.#view.getLine(line - 1).length;
  }
}
