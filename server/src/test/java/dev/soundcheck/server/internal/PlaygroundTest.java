package dev.soundcheck.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Talks to a real server, on the loopback address. */
class PlaygroundTest {
  private static final String DOUBLING =
      """
      define i8 @src(i8 %x) { %r = mul i8 %x, 2  ret i8 %r }
      define i8 @tgt(i8 %x) { %r = add i8 %x, %x  ret i8 %r }
      """;

  /**
   * A witness would factor a product of two 64-bit primes, so only a time limit ends the search.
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

  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private static Playground server;

  @BeforeAll
  static void start() throws IOException {
    server = withOneCore(Duration.ofHours(1));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void proveAnswersWithALineForEachResult() {
    String body = post("prove", DOUBLING + "define i8 @f() { ret i8 %y }").body();
    assertLinesMatch(
        List.of(
            "\\{\"file\":\"-\",\"line\":1,\"name\":\"src\",\"verdict\":\"refuted\".*\"%x\":\"undef.*",
            "\\{\"file\":\"-\",\"line\":3,\"name\":\"f\",\"verdict\":\"error\".*\"column\":25}"),
        body.lines().toList());
    assertFalse(body.contains("drawing"), "the page's fields are not offered");
  }

  @ParameterizedTest
  @CsvSource({
    "'', refuted, smallest",
    "max-width=8, refuted, smallest",
    "width=8&max-width=4, refuted, undef",
    "width=8&disable-undef-input, proved, i8",
    "width=8&disable-undef-input=false&timeout=7.5, refuted, undef"
  })
  void theQueryHoldsTheOptions(String query, String verdict, String word) {
    String body =
        post(
                "page/prove?" + query,
                "%r = mul %x, 2\n=>\n%d = shl %x, 1\n%e = sub %x, %x\n%r = add %d, %e")
            .body();
    assertTrue(body.contains("\"verdict\":\"" + verdict) && body.contains(word), body);
  }

  @ParameterizedTest
  @CsvSource({
    "prove?timeout=0, 400",
    "prove?timeout=NaN, 400",
    "prove?width=0, 400",
    "prove?max-width=99999999999, 400",
    "prove?disable-undef-input=no, 400",
    "prove?store=folder, 400",
    "prove?opt=opt, 400",
    "validate, 404",
    "'', 405"
  })
  void aBadRequestIsRefused(String path, int status) {
    assertEquals(status, post(path, DOUBLING).statusCode());
  }

  @ParameterizedTest
  @CsvSource({
    "page/infer, suggestions",
    "page/generalize?disable-undef-input, Name: fold",
    "page/lit, RUN: opt",
    "page/alive2, define i8 @tgt",
    "page/junit, @Test",
    "page/smt2, (check-sat)",
    "page/markdown, ```"
  })
  void eachToolRuns(String path, String expected) {
    String body = post(path, DOUBLING).body();
    assertTrue(body.contains(expected) && !body.contains("\"error\""), body);
  }

  @ParameterizedTest
  @ValueSource(strings = {"prove", "page/prove", "page/infer", "page/generalize", "page/lit"})
  void badTextIsAnErrorAndNoFault(String path) {
    for (String text : List.of("", "\0\0\0", "define", "=>", "examples/folds/reassociate.ll")) {
      String body = post(path, text).body();
      assertTrue(body.contains("\"verdict\":\"error\"") && !body.contains("fault"), body);
    }
  }

  @Test
  void aBodyMayHaveOneMebibyte() {
    String largest = DOUBLING + " ".repeat((1 << 20) - DOUBLING.length());
    assertTrue(post("prove", largest).body().contains("refuted"));
    assertEquals(413, post("prove", largest + " ").statusCode());
    assertEquals(413, post("prove", largest.repeat(8)).statusCode());
  }

  /** Java's own client will not send another Host, so these go over a bare socket. */
  @ParameterizedTest
  @CsvSource({
    "/, localhost:9, '', 200",
    "/, '[::1]:9', 'http://[::1]:9', 200",
    "/, Team.example, https://team.example, 200",
    "/, other.example, '', 403",
    "/, localhost.other.example:9, '', 403",
    "/, other.example, http://other.example, 403",
    "/, '', '', 403",
    "/, localhost:9, http://other.example, 403",
    "/, localhost:9, http://localhost:10, 403",
    "/, localhost:9, null, 403",
    "/prove, localhost, '', 405",
    "/page/menu.txt, localhost, '', 404",
    "/page/../Playground.class, localhost, '', 404"
  })
  void onlyItsOwnPagesAreServed(String path, String host, String origin, int status)
      throws IOException {
    try (Socket socket = new Socket(server.url().getHost(), server.url().getPort())) {
      String head =
          ("GET " + path + " HTTP/1.1\r\nConnection: close\r\nHost: " + host + "\r\n")
              + (origin.isEmpty() ? "" : "Origin: " + origin + "\r\n");
      socket.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
      String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
      assertTrue(answer.startsWith("HTTP/1.1 " + status), answer);
      assertTrue(answer.contains("default-src 'none'") && !answer.contains("unsafe-"), answer);
    }
  }

  @Test
  void aFullQueueRefusesAndANewerRequestFreesTheCore() throws IOException {
    List<HttpResponse<InputStream>> held = new ArrayList<>();
    for (int page = 0; page <= JobQueue.WAITING_PER_WORKER; page++) {
      held.add(begin("prove?timeout=3600", ENDLESS, "page " + page));
      assertEquals(200, held.get(page).statusCode());
    }
    assertEquals(503, post("prove", DOUBLING).statusCode());

    // Each waiting request gives its place to its successor, and at last the running one does.
    List<HttpResponse<InputStream>> newer = new ArrayList<>();
    for (int page = JobQueue.WAITING_PER_WORKER; page >= 0; page--) {
      newer.add(begin("prove", DOUBLING, "page " + page));
    }
    for (HttpResponse<InputStream> response : newer) {
      assertTrue(text(response).contains("refuted"));
    }
    for (HttpResponse<InputStream> response : held) {
      assertLinesMatch(
          List.of(".*\"unknown\".*cancelled.*\"incomplete\":true}"),
          text(response).lines().toList());
    }
  }

  @Test
  void aRequestCannotOutlastTheServersLimit() throws IOException {
    try (Playground hasty = withOneCore(Duration.ofMillis(300))) {
      String body =
          send(request(hasty, "prove?timeout=3600", ENDLESS), BodyHandlers.ofString()).body();
      assertTrue(body.contains("\"unknown\"") && body.contains("a whole request has 0.3 s"), body);
    }
  }

  private static Playground withOneCore(Duration time) throws IOException {
    return new Playground(
        new Playground.Settings("127.0.0.1", 0, List.of("team.example"), 1, time));
  }

  private static HttpResponse<String> post(String path, String text) {
    return send(request(server, path, text), BodyHandlers.ofString());
  }

  /** Returns once the server has taken the request, and before it has answered. */
  private static HttpResponse<InputStream> begin(String path, String text, String page) {
    return send(
        request(server, path, text).header("Soundcheck-Page", page), BodyHandlers.ofInputStream());
  }

  private static HttpRequest.Builder request(Playground to, String path, String text) {
    return HttpRequest.newBuilder(to.url().resolve(path)).POST(BodyPublishers.ofString(text));
  }

  private static <T> HttpResponse<T> send(
      HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    return CLIENT.sendAsync(request.build(), body).join();
  }

  private static String text(HttpResponse<InputStream> response) throws IOException {
    return new String(response.body().readAllBytes(), UTF_8);
  }

  private static BigInteger prime(String above) {
    return new BigInteger(above, 16).nextProbablePrime();
  }
}
