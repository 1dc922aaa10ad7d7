// Joins the parts of the page. The text and the options are all its state, and the link holds both.

import * as client from "./client.js";
import { copy, element } from "./dom.js";
import { Editor } from "./editor.js";
import { fromFragment, toFragment } from "./link.js";
import * as options from "./options.js";
import { Results, showNotice } from "./results.js";

/** A pause in the typing that is this long starts a proof. */
const PAUSE_MILLIS = 150;

const menu = document.getElementById("menu");
const toolButtons = document.querySelectorAll("[data-tool]");
let pause;

const editor = new Editor(document.getElementById("editor"), {
  onChange: changed,
  onSubmit: () => run("prove"),
});

const results = new Results(editor, {
  goTo: (line, column) => editor.goTo(line, column),
  apply: (edit) => editor.replaceLines(edit),
  open(text) {
    editor.text = text;
    editor.goTo(1);
  },
  infer(name) {
    document.querySelector("[data-tool=infer]").focus();
    run("infer", name);
  },
});

function changed() {
  menu.value = "";
  results.outdate();
  clearTimeout(pause);
  pause = setTimeout(() => run("prove"), PAUSE_MILLIS);
}

/** Runs a tool on the whole text, or only on the rule or pair called `name`. */
function run(tool, name) {
  clearTimeout(pause);
  saveLink();
  toolButtons.forEach((each) => each.setAttribute("aria-pressed", each.dataset.tool === tool));
  const query = options.read();
  if (name) {
    query.set("name", name);
  }
  results.run(tool, query);
}

async function saveLink() {
  history.replaceState(null, "", await toFragment({ text: editor.text, options: options.read() }));
}

async function openLink() {
  try {
    const state = await fromFragment(location.hash);
    options.write(state.options);
    editor.text = state.text;
    run("prove");
  } catch {
    showNotice("This link is damaged, perhaps cut short. Ask for it again, or start afresh.");
  }
}

function fillMenu(choices) {
  choices.forEach(({ group, title }, i) => {
    if (menu.lastElementChild.label !== group) {
      menu.append(Object.assign(element("optgroup"), { label: group }));
    }
    menu.lastElementChild.append(new Option(title, i));
  });
  menu.addEventListener("change", () => {
    const chosen = menu.value;
    if (chosen) {
      editor.text = choices[chosen].text;
      menu.value = chosen; // Any other change of the text clears the choice.
    }
  });
}

toolButtons.forEach((each) => each.addEventListener("click", () => run(each.dataset.tool)));
options.onChange(changed);
document.getElementById("share").addEventListener("click", async ({ target }) => {
  await saveLink();
  copy(location.href, target);
});
addEventListener("hashchange", openLink);
addEventListener("pagehide", client.stop);

if (location.hash) {
  await openLink();
  editor.forgetHistory();
}
const choices = await client.menu();
fillMenu(choices);
if (!location.hash && !editor.text) {
  editor.text = choices[0].text;
  editor.forgetHistory();
}
