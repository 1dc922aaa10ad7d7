package dev.soundcheck.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.soundcheck.benchmarks.PlaygroundClient.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Starts a playground on the loopback address. Times a warm proof against a run of {@code prove},
 * and then follows the server's memory under a mixed load. A wrong answer ends the benchmark.
 */
public final class PlaygroundLoad {
  private static final int CLIENTS = 8;
  private static final int ROUNDS = 5;
  private static final int REQUESTS_PER_ROUND = 1000;

  private static final String LAUNCHER = System.getProperty("soundcheck.launcher", "./soundcheck");

  private interface Action {
    void run() throws IOException, InterruptedException;
  }

  private PlaygroundLoad() {}

  /** Takes no arguments. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    Process server =
        new ProcessBuilder(LAUNCHER, "serve", "--port", "0", "--jobs", "2")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader out = server.inputReader(UTF_8)) {
      URI url = URI.create(out.readLine());
      compareWithProve(new PlaygroundClient(url, 0));
      load(url, server);
    } finally {
      server.destroy();
    }
  }

  private static void compareWithProve(PlaygroundClient client)
      throws IOException, InterruptedException {
    double warm = medianMillis(101, () -> client.ask(Kind.RIGHT_PAIR));
    double cold =
        medianMillis(21, () -> output(PlaygroundClient.pair("", 1, 2, 0), LAUNCHER, "prove", "-"));
    System.out.printf(
        "a small proof: %.1f ms warm, %.0f ms by prove, a ratio of %.3f%n",
        warm, cold, warm / cold);
  }

  private static void load(URI url, Process server)
      throws IOException, InterruptedException, ExecutionException {
    Map<Kind, Integer> counts = new ConcurrentSkipListMap<>();
    List<Callable<Void>> clients = new ArrayList<>();
    for (int number = 1; number <= CLIENTS; number++) {
      PlaygroundClient client = new PlaygroundClient(url, number);
      clients.add(
          () -> {
            for (int i = 0; i < REQUESTS_PER_ROUND / CLIENTS; i++) {
              counts.merge(client.askAnything(), 1, Integer::sum);
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (int round = 1; round <= ROUNDS; round++) {
        for (Future<Void> client : threads.invokeAll(clients)) {
          client.get();
        }
        System.out.printf("after %d requests: %s%n", round * REQUESTS_PER_ROUND, memory(server));
      }
    } finally {
      threads.shutdownNow();
    }
    System.out.println("every answer was right: " + counts);
  }

  /** The resident size includes Z3's memory. A class histogram counts only what is reachable. */
  private static String memory(Process server) throws IOException, InterruptedException {
    String pid = Long.toString(server.pid());
    long residentKib = Long.parseLong(output("", "ps", "-o", "rss=", "-p", pid).strip());
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram = output("", jcmd, pid, "GC.class_histogram").strip();
    long liveBytes = Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    return "%d MiB resident, %.1f MiB of live heap"
        .formatted(residentKib >> 10, liveBytes / 0x1p20);
  }

  private static double medianMillis(int times, Action action)
      throws IOException, InterruptedException {
    long[] nanos = new long[times];
    for (int i = 0; i < times; i++) {
      long start = System.nanoTime();
      action.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[times / 2] / 1e6;
  }

  private static String output(String input, String... command)
      throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + output);
    }
    return output;
  }
}
