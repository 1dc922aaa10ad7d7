// Building elements. A string always becomes a text node, so a user's text never becomes markup.

/** Makes an element from a tag with classes, such as "p.reason". Empty children are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function button(label, onClick, selector = "button") {
  const made = element(selector, label);
  made.addEventListener("click", () => onClick(made));
  return made;
}

/** Copies a text, and says on the button whether that worked. */
export async function copy(text, source) {
  source.dataset.label ??= source.textContent;
  try {
    await navigator.clipboard.writeText(text);
    source.textContent = "Copied";
  } catch {
    // A browser withholds the clipboard from a page that another machine serves without TLS.
    source.textContent = "Copy it by hand";
  }
  setTimeout(() => (source.textContent = source.dataset.label), 1500);
}
