// A card for each result. `actions` holds what a card can ask of the page.

import { button, copy, element } from "./dom.js";
import { MODE } from "./syntax.js";

export function card(result, actions) {
  if (result.document) {
    return exported(result);
  }
  const made = element(
    `article.${result.verdict}`,
    heading(result, actions),
    result.reason && element("p.reason", result.reason),
    inputs(result),
    drawing(result),
    result.rule ? code(result.rule) : details(result),
    folded("Shrunk", result.shrunk),
    notes(result),
    offers(result, actions),
  );
  if (result.values) {
    ["pointerenter", "focusin"].forEach((event) =>
      made.addEventListener(event, () => actions.select(result)),
    );
  }
  return made;
}

function heading({ verdict, name, claim, qualifier, engine, line, column }, actions) {
  const grounds = [qualifier, verdict === "proved" && `by ${engine}`];
  return element(
    "h2",
    element("span.verdict", verdict),
    // A rule with no name is called after its file, which is "-".
    element("span.name", [name.replace(/^-/, "rule"), claim].filter(Boolean).join(": ")),
    element("small", grounds.filter(Boolean).join(", ")),
    line > 0 && button(`line ${line}`, () => actions.goTo(line, column), "button.link"),
  );
}

function inputs(result) {
  const chips = Object.entries(result.inputs ?? {}).map(([name, value]) =>
    element("li", `${name} = `, element("b", value)),
  );
  return chips.length > 0 && element("ul.inputs", chips);
}

/** An execution is open only if there is no picture or suggestion, which it would push down. */
function details({ details, values, drawing, suggestions }) {
  return values ? folded("Execution", details, !drawing && !suggestions) : listing(details);
}

/** The notes also spell out each suggestion, which has a box of its own here. */
function notes({ notes = [], suggestions = [] }) {
  const isSuggestion = (note) => suggestions.length > 0 && /^(suggestion:| )/.test(note);
  return notes.filter((note) => !isSuggestion(note)).map((note) => element("p.note", note));
}

function offers(result, actions) {
  if (result.rule) {
    return button("Open as a rule", () => actions.open(result.rule));
  }
  if (result.suggestions) {
    return result.suggestions.map((each, i) => suggestion(each, result.edits[i], actions));
  }
  const isFold = result.verdict === "refuted" && !result.claim;
  return isFold && button("Find a repair", () => actions.infer(result.name), "button.primary");
}

function suggestion({ summary, widths, weakness, rule: text }, edit, actions) {
  return element(
    "section.suggestion",
    element("h3", summary),
    code(text.slice(text.indexOf("\n") + 1)),
    element("p.note", `proved at ${widths}`, weakness && `; its precondition is ${weakness}`),
    edit.text
      ? button("Apply", () => actions.apply(edit), "button.primary")
      : button("Open as a rule", () => actions.open(text)),
  );
}

/** The one piece of markup that comes from the server, which has escaped all text in it. */
function drawing(result) {
  const parsed = new DOMParser().parseFromString(result.drawing ?? "", "text/html");
  return result.drawing && element("div.drawing", [...parsed.body.children]);
}

function exported({ file, document: text }) {
  const save = () => {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(element("a"), { href, download: file }).click();
    URL.revokeObjectURL(href);
  };
  return element(
    "article.exported",
    element(
      "h2",
      element("span.name", file),
      button("Copy", (source) => copy(text, source)),
      button("Save", save),
    ),
    file.endsWith(".ll") ? code(text) : element("pre", text),
  );
}

function folded(title, lines, open = false) {
  const made = lines?.length > 0 && element("details", element("summary", title), listing(lines));
  return made && Object.assign(made, { open });
}

function listing(lines) {
  return lines && element("pre", lines.join("\n"));
}

function code(text) {
  const made = element("pre.cm-s-soundcheck");
  CodeMirror.runMode(text.trimEnd(), MODE, made);
  return made;
}
