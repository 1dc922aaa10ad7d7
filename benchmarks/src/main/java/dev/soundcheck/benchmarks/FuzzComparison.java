package dev.soundcheck.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.suites.internal.fuzz.Campaign;
import dev.soundcheck.suites.internal.fuzz.Fuzzer;
import dev.soundcheck.verify.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs a campaign, and then gives its functions to {@code opt} and a peer. soundcheck is charged
 * for generating them, and the peer is not.
 */
@Command(
    name = "benchmarks/run hunt",
    description = "Run fuzz, then opt and alive-tv on the same functions. Needs GNU time.",
    sortOptions = false,
    showDefaultValues = true)
final class FuzzComparison implements Callable<Integer> {
  /** The peer finds each function by a search of its module, so large modules would slow it. */
  private static final int FUNCTIONS_PER_FILE = 500;

  @Option(names = "--peer", required = true, paramLabel = "PATH", description = "An alive-tv.")
  String peerPath = "";

  @Option(names = "--opt", required = true, paramLabel = "EXE", description = "LLVM's opt.")
  String opt = "";

  @Option(names = "--passes", paramLabel = "P", description = "The pipeline.")
  String passes = "instcombine<no-verify-fixpoint>";

  @Option(names = "--cases", paramLabel = "N", description = "How many functions.")
  long cases = 40_000;

  @Option(names = "--seed", paramLabel = "N", description = "Which functions.")
  long seed = 1;

  @Option(names = "--timeout", paramLabel = "SECONDS", description = "As in compare.")
  double timeout = 1;

  @Option(names = "--jobs", paramLabel = "N", description = "Threads, and processes of the peer.")
  int jobs = Runtime.getRuntime().availableProcessors();

  @Option(names = "--disable-undef-input", description = "For both tools.")
  boolean disableUndef;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final List<String> files = new ArrayList<>();
  private Cost optCost = Cost.NOTHING;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new FuzzComparison()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("soundcheck-hunt");
    try {
      compare(folder);
      return 0;
    } catch (UsageException | IOException e) {
      System.err.println("error: " + e.getMessage());
      return 2;
    } finally {
      try (Stream<Path> all = Files.walk(folder)) {
        for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private void compare(Path folder) throws IOException {
    Settings settings = new Settings(timeout, jobs, disableUndef, false);
    SoundcheckTool product =
        new SoundcheckTool(
            System.getProperty("soundcheck.launcher", "./soundcheck"),
            settings,
            List.of(
                "--opt=" + opt,
                "--passes=" + passes,
                "--cases=" + cases,
                "--seed=" + seed,
                "--store=" + folder.resolve("store"),
                "--no-shrink"));
    Peer peer = new Peer(peerPath, settings);
    System.out.println(product.version() + " against alive-tv " + peer.version());
    long start = System.nanoTime();
    Cost.Measured ours = product.measure("fuzz", List.of());
    double wall = (System.nanoTime() - start) / 1e9;
    writePairs(folder);
    ToolRun theirs = peer.run(files);
    double peerCpu = theirs.cost().cpuSeconds() + optCost.cpuSeconds();
    double peerWall = theirs.wallSeconds() + optCost.cpuSeconds() / jobs;
    Map<String, Long> counts = counts(ours.exit().out());
    List<PairVerdict> answers = List.copyOf(theirs.answers().values());
    List.of(
            Scoreboard.line(cases + " functions", "soundcheck", "opt, peer", "peer/soundcheck"),
            Scoreboard.ratio("CPU seconds", "%.1f", ours.cost().cpuSeconds(), peerCpu),
            Scoreboard.ratio("wall seconds", "%.1f", wall, peerWall),
            row("reached", counts.getOrDefault("functions", 0L), answers.size()),
            row(
                "refuted",
                counts.getOrDefault("refuted", 0L),
                Collections.frequency(answers, PairVerdict.REFUTED)),
            row(
                "unknown, or timed out",
                counts.getOrDefault("unknown", 0L),
                Collections.frequency(answers, PairVerdict.TIMED_OUT)))
        .forEach(System.out::println);
  }

  private static String row(String what, long ours, int theirs) {
    return Scoreboard.ratio(what, "%.0f", (double) ours, theirs);
  }

  private void writePairs(Path folder) throws IOException {
    Campaign.Checking unused = Campaign.Checking.of(Options.defaults(), Duration.ZERO, false);
    Campaign campaign =
        new Campaign(opt, passes, Campaign.Source.RANDOM, List.of(), seed, cases, unused);
    try (Fuzzer hunter = new Fuzzer(campaign)) {
      for (long unit = 0; unit < campaign.units(); unit++) {
        List<IrFunction> named = new ArrayList<>();
        for (IrFunction function : hunter.functions(unit)) {
          named.add(function.withDeclaration(function.declaration().withName("f" + named.size())));
        }
        for (int from = 0; from < named.size(); from += FUNCTIONS_PER_FILE) {
          optimise(named.subList(from, Math.min(from + FUNCTIONS_PER_FILE, named.size())), folder);
        }
      }
    }
  }

  /** A function that crashes {@code opt} is left out, and the search for it is not charged. */
  private void optimise(List<IrFunction> functions, Path folder) throws IOException {
    String source = folder.resolve(files.size() + ".src.ll").toString();
    String target = folder.resolve(files.size() + ".tgt.ll").toString();
    Files.writeString(Path.of(source), IrPrinter.print(functions));
    Cost.Measured run =
        Cost.of(
            List.of(opt, "-S", "-passes=" + passes, source, "-o", target), Duration.ofMinutes(1));
    if (run.exit().status() == 0) {
      optCost = optCost.plus(run.cost());
      files.add(source);
    } else if (functions.size() > 1) {
      optimise(functions.subList(0, functions.size() / 2), folder);
      optimise(functions.subList(functions.size() / 2, functions.size()), folder);
    }
  }

  /** Returns the totals in the last line of a campaign's output. */
  static Map<String, Long> counts(String output) throws IOException {
    Map<String, Long> counts = new HashMap<>();
    try (JsonParser json = new JsonFactory().createParser(output)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.START_OBJECT && "counts".equals(json.currentName())) {
          for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            counts.put(name, json.nextLongValue(0));
          }
        }
      }
    }
    return counts;
  }
}
