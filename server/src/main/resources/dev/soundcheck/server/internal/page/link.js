// The state of the page as a URL's fragment, which a browser never sends to the server.
// It holds the options as a query does, and `text`: UTF-8, deflated, in URL-safe Base64.

export async function toFragment({ text, options }) {
  const bytes = await pipe(text, new CompressionStream("deflate"));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fields = new URLSearchParams(options);
  fields.set("text", base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
  return `#${fields}`;
}

/** Returns the state in a fragment, and throws if the fragment is damaged. */
export async function fromFragment(fragment) {
  const options = new URLSearchParams(fragment.slice(1));
  const base64 = options.get("text").replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const text = new TextDecoder().decode(await pipe(bytes, new DecompressionStream("deflate")));
  return { text, options };
}

async function pipe(data, transform) {
  const stream = new Blob([data]).stream().pipeThrough(transform);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
