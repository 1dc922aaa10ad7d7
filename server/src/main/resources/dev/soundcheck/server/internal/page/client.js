// Requests to the server. The server cancels a page's older request when its next arrives.

const HEADERS = { "Soundcheck-Page": crypto.getRandomValues(new Uint32Array(4)).join("-") };

/** Tells the server that the text is UTF-8, so that it need not guess. */
const BYTE_ORDER_MARK = "\ufeff";

/** A request that got no whole answer. If `isPassing`, the same request may succeed later. */
export class Failure extends Error {
  constructor(message, isPassing) {
    super(message);
    this.isPassing = isPassing;
  }
}

/** Runs a tool, and yields its results in batches as they arrive. */
export async function* run(tool, text, options, signal) {
  const request = { method: "POST", headers: HEADERS, body: BYTE_ORDER_MARK + text, signal };
  const response = await reach(fetch(`page/${tool}?${options}`, request));
  if (!response.ok) {
    const reason = await reach(response.text());
    throw new Failure(`Not checked: ${reason.trim()}.`, response.status > 500);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk; !(chunk = await reach(reader.read())).done; ) {
    const lines = (partial + chunk.value).split("\n");
    partial = lines.pop();
    yield lines.map((line) => JSON.parse(line));
  }
}

/** Frees the core that this page is using, if any. It works while the page closes, too. */
export function stop() {
  fetch("page/stop", { method: "POST", headers: HEADERS, keepalive: true }).catch(() => {});
}

export async function menu() {
  return (await (await fetch("page/menu")).json()).choices;
}

function reach(promise) {
  return promise.catch(() => {
    throw new Failure(
      "The server has gone. Your text is safe in this page and its link, " +
        "and will be checked when the server is back.",
      true,
    );
  });
}
