// The right half of the page: one run at a time, and the cards that it gives.

import { card } from "./cards.js";
import * as client from "./client.js";
import { element } from "./dom.js";

/** A page with more cards is too slow to follow the typing. The rest are only counted. */
const MOST_CARDS = 200;
const RETRY_MILLIS = 2000;

const cards = document.getElementById("cards");
const status = document.getElementById("status");
const notice = document.getElementById("notice");

export function showNotice(message) {
  notice.textContent = message;
  notice.hidden = !message;
}

export class Results {
  #editor;
  #actions;
  #shown = [];
  #current = new AbortController();

  constructor(editor, actions) {
    this.#editor = editor;
    this.#actions = { ...actions, select: (result) => this.#annotate(result) };
  }

  /** Drops the run in hand. What is shown stays, dimmed and inert, until something replaces it. */
  outdate() {
    this.#current.abort();
    this.#current = new AbortController();
    this.#setState("outdated");
  }

  async run(tool, options) {
    this.outdate();
    const { signal } = this.#current;
    status.textContent = "Checking…";
    try {
      await (this.#editor.text.trim() ? this.#ask(tool, options, signal) : this.#welcome());
    } catch (failure) {
      if (!signal.aborted) {
        this.#fail(failure, () => signal.aborted || this.run(tool, options));
      }
    }
  }

  async #ask(tool, options, signal) {
    const start = performance.now();
    const all = [];
    for await (const batch of client.run(tool, this.#editor.text, options, signal)) {
      signal.throwIfAborted();
      if (all.length === 0) {
        this.#clear();
      }
      batch.forEach((result) => all.push(result));
      this.#add(batch);
    }
    signal.throwIfAborted();
    this.#finish(`${totals(all)} in ${duration(performance.now() - start)}`);
  }

  #welcome() {
    client.stop();
    this.#clear();
    cards.append(document.getElementById("welcome").content.cloneNode(true));
    this.#finish("");
  }

  #clear() {
    showNotice("");
    cards.replaceChildren();
    this.#shown = [];
    this.#setState("running");
    this.#annotate();
  }

  #add(results) {
    // A verdict that says the answer is incomplete is always shown.
    const room = MOST_CARDS - this.#shown.length;
    const added = results.filter((result, i) => i < room || result.incomplete);
    if (added.length > 0) {
      this.#shown.push(...added);
      cards.append(...added.map((result) => card(result, this.#actions)));
      this.#annotate();
    }
  }

  #annotate(selected) {
    this.#editor.annotate(selected ? [selected, ...this.#shown] : this.#shown);
  }

  #finish(summary) {
    if (this.#shown.length >= MOST_CARDS) {
      cards.append(element("p.note", `Only the first ${MOST_CARDS} results are shown.`));
    }
    status.textContent = summary;
    this.#setState("done");
  }

  #fail(failure, retry) {
    showNotice(failure.message);
    status.textContent = "Not checked";
    this.#setState("failed");
    if (failure.isPassing) {
      setTimeout(retry, RETRY_MILLIS);
    }
  }

  #setState(state) {
    document.body.dataset.state = state;
    cards.inert = state === "outdated" || state === "failed";
  }
}

function totals(results) {
  const counts = new Map();
  for (const { verdict = "exported" } of results) {
    counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  }
  const plural = (word, count) => (word === "error" && count > 1 ? "errors" : word);
  return Array.from(counts, ([word, count]) => `${count} ${plural(word, count)}`).join(", ");
}

function duration(millis) {
  return millis < 1000 ? `${Math.round(millis)} ms` : `${(millis / 1000).toFixed(1)} s`;
}
