package dev.soundcheck.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.soundcheck.server.internal.page.Asset;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Answers each exchange. {@code /prove} is for scripts. The paths under {@code /page} belong to the
 * page, and change with it.
 */
final class Router implements HttpHandler {
  private static final int OK = 200;
  private static final int LARGEST_BODY = 1 << 20;

  /** A page sends a random name for itself, by which its newer request finds the older. */
  private static final String PAGE_HEADER = "Soundcheck-Page";

  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final OriginPolicy origins;
  private final JobQueue queue;
  private final Verifier verifier;
  private final Map<String, Tool> tools = Tools.byPath();
  private final Map<String, Supplier<Asset>> assets = Asset.byPath();

  Router(OriginPolicy origins, JobQueue queue, Verifier verifier) {
    this.origins = origins;
    this.queue = queue;
    this.verifier = verifier;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Security-Policy", CONTENT_SECURITY_POLICY);
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Cache-Control", "no-cache");
      try {
        origins.check(exchange);
        route(exchange);
      } catch (Refusal refusal) {
        send(exchange, refusal.status(), Asset.text("plain", refusal.getMessage() + "\n"));
      }
    }
  }

  private void route(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    Tool tool = tools.get(path);
    Supplier<Asset> asset = assets.get(path);
    if (tool != null) {
      requireMethod(exchange, "POST");
      run(tool, exchange);
    } else if (asset != null) {
      requireMethod(exchange, "GET", "HEAD");
      send(exchange, OK, asset.get());
    } else {
      throw new Refusal(Refusal.NOT_FOUND, "there is no such page; POST a text to /prove");
    }
  }

  /** Sends each line of the answer as soon as it is known. */
  private void run(Tool tool, HttpExchange exchange) throws IOException {
    Request request = Request.of(body(exchange), exchange.getRequestURI().getRawQuery(), verifier);
    String page = exchange.getRequestHeaders().getFirst(PAGE_HEADER);
    try (RequestJob job = queue.submit(page, out -> tool.run(request, out))) {
      exchange.getResponseHeaders().set("Content-Type", "application/x-ndjson; charset=utf-8");
      exchange.sendResponseHeaders(OK, 0);
      job.copyTo(new OutputStreamWriter(exchange.getResponseBody(), UTF_8));
    }
  }

  private static byte[] body(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(LARGEST_BODY + 1);
    if (body.length > LARGEST_BODY) {
      throw new Refusal(Refusal.TOO_LARGE, "the text is over 1 MiB; use the command line for it");
    }
    return body;
  }

  private static void requireMethod(HttpExchange exchange, String... methods) {
    if (!List.of(methods).contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
      throw new Refusal(Refusal.WRONG_METHOD, "use " + methods[0] + " here");
    }
  }

  private static void send(HttpExchange exchange, int status, Asset asset) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", asset.type());
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    byte[] bytes = asset.content().getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(bytes);
    }
  }
}
