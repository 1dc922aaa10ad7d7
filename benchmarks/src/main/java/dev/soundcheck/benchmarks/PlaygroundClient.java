package dev.soundcheck.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** One user of the playground, who knows the right answer to each request that it makes. */
final class PlaygroundClient {
  /**
   * A witness would factor a product of two large primes, so the search goes on until cancelled.
   */
  private static final String ENDLESS =
      """
      define i1 @src(i64 noundef %a, i64 noundef %b) {
        %x = zext i64 %a to i128
        %y = zext i64 %b to i128
        %p = mul i128 %x, %y
        %r = icmp eq i128 %p, PRODUCT
        ret i1 %r
      }
      define i1 @tgt(i64 noundef %a, i64 noundef %b) { ret i1 false }
      """
          .replace(
              "PRODUCT", prime("5a85c85c97cb3127").multiply(prime("b492b66fbe98f273")).toString());

  /** The kinds of request, each with its weight in the mix. */
  enum Kind {
    RIGHT_PAIR(30),
    WRONG_PAIR(25),
    RIGHT_RULE(10),
    WRONG_RULE(10),
    MALFORMED_TEXT(12),
    BAD_OPTION(4),
    TOO_LARGE(1),
    CANCELLED(8);

    private final int weight;

    Kind(int weight) {
      this.weight = weight;
    }

    static Kind draw(Random random) {
      List<Kind> mix = new ArrayList<>();
      for (Kind kind : values()) {
        mix.addAll(Collections.nCopies(kind.weight, kind));
      }
      return mix.get(random.nextInt(mix.size()));
    }
  }

  private final HttpClient http = HttpClient.newHttpClient();
  private final URI server;
  private final String page;
  private final Random random;

  PlaygroundClient(URI server, int number) {
    this.server = server;
    this.page = "client-" + number;
    this.random = new Random(number);
  }

  /** Returns a fold of two additions, whose target's constant is wrong by {@code error}. */
  static String pair(String suffix, int first, int second, int error) {
    return """
    define i32 @src%1$s(i32 %%x) {
      %%a = add i32 %%x, %2$d
      %%r = add i32 %%a, %3$d
      ret i32 %%r
    }
    define i32 @tgt%1$s(i32 %%x) {
      %%r = add i32 %%x, %4$d
      ret i32 %%r
    }
    """
        .formatted(suffix, first, second, first + second + error);
  }

  /** Makes a request of a random kind, and throws if the answer is wrong. */
  Kind askAnything() throws IOException, InterruptedException {
    Kind kind = Kind.draw(random);
    ask(kind);
    return kind;
  }

  /** Each text has a name of its own, so an answer that was meant for another is noticed. */
  void ask(Kind kind) throws IOException, InterruptedException {
    String path = random.nextBoolean() ? "prove" : "page/prove";
    String id = "_" + random.nextInt(1 << 30);
    String pair =
        pair(id, random.nextInt(1000), random.nextInt(1000), kind == Kind.WRONG_PAIR ? 1 : 0);
    String rule = "Name: src" + id + "\n%a = add %x, C1\n%r = add %a, C2\n=>\n%r = add %x, C1";
    switch (kind) {
      case RIGHT_PAIR -> expect(post(path, pair), "src" + id, "proved");
      case WRONG_PAIR -> expect(post(path, pair), "src" + id, "refuted");
      case RIGHT_RULE -> expect(post(path, rule + "+C2"), "src" + id, "proved");
      case WRONG_RULE -> expect(post(path, rule + "-C2"), "src" + id, "refuted");
      case MALFORMED_TEXT -> expect(post(path, pair.replace("%a,", "%b,")), "src" + id, "error");
      case BAD_OPTION -> expect(post(path + "?timeout=soon", pair), 400);
      case TOO_LARGE -> expect(post(path, pair + " ".repeat(1 << 20)), 413);
      case CANCELLED -> {
        HttpResponse<InputStream> older = post(path + "?timeout=600", ENDLESS);
        Thread.sleep(random.nextInt(400)); // The time decides which engine is stopped.
        expect(post(path, pair), "src" + id, "proved");
        expect(older, "", "unknown");
      }
    }
  }

  private HttpResponse<InputStream> post(String path, String text)
      throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(server.resolve(path))
            .header("Soundcheck-Page", page)
            .POST(BodyPublishers.ofString(text))
            .build(),
        BodyHandlers.ofInputStream());
  }

  private static void expect(HttpResponse<InputStream> response, String name, String verdict)
      throws IOException {
    String body = expect(response, 200);
    String wanted = "\"name\":\"" + name + "\",\"verdict\":\"" + verdict + "\"";
    if (body.lines().count() != 1 || !body.contains(wanted) || body.contains("\"fault\"")) {
      throw new IllegalStateException("expected " + wanted + ", but got " + body);
    }
  }

  private static String expect(HttpResponse<InputStream> response, int status) throws IOException {
    String body = new String(response.body().readAllBytes(), UTF_8);
    if (response.statusCode() != status) {
      throw new IllegalStateException("expected " + status + ", but got " + response + " " + body);
    }
    return body;
  }

  private static BigInteger prime(String above) {
    return new BigInteger(above, 16).nextProbablePrime();
  }
}
