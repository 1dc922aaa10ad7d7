// The form of options, as the query that the server reads and the link holds.

const form = document.getElementById("options");
const SWITCHES = { undef: "disable-undef-input", poison: "disable-poison-input" };
const NUMBERS = ["max-width", "timeout"];

/** Returns the options that differ from the defaults. */
export function read() {
  const options = new URLSearchParams();
  for (const [field, option] of Object.entries(SWITCHES)) {
    if (!form.elements[field].checked) {
      options.set(option, "true");
    }
  }
  for (const option of NUMBERS) {
    const { value, defaultValue } = form.elements[option];
    if (value !== defaultValue) {
      options.set(option, value);
    }
  }
  return options;
}

export function write(options) {
  for (const [field, option] of Object.entries(SWITCHES)) {
    form.elements[field].checked = !options.has(option);
  }
  for (const option of NUMBERS) {
    form.elements[option].value = options.get(option) ?? form.elements[option].defaultValue;
  }
}

export function onChange(listener) {
  form.addEventListener("input", listener);
}
