package dev.soundcheck.benchmarks;

import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.Shard;
import dev.soundcheck.text.InputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs soundcheck and then a peer on the same files, and prints what each took and said. */
@Command(
    name = "benchmarks/run compare",
    description = "Run soundcheck and alive-tv on the same files, cores and limit. Needs GNU time.",
    footer = {"", "Exits with 1 if one tool proves what the other refutes."},
    sortOptions = false,
    showDefaultValues = true)
final class Compare implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "PATH", description = "Pairs, as prove reads them.")
  List<String> paths = new ArrayList<>();

  @Option(names = "--peer", required = true, paramLabel = "PATH", description = "An alive-tv.")
  @Nullable String peerPath;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For each pair in soundcheck, and for each query of a pair in the peer.")
  double timeout = 2;

  @Option(names = "--jobs", paramLabel = "N", description = "Threads, and processes of the peer.")
  int jobs = Runtime.getRuntime().availableProcessors();

  @Option(names = "--every", paramLabel = "N", description = "Take only every Nth file.")
  int every = 1;

  @Option(names = "--disable-undef-input", description = "For both tools.")
  boolean disableUndef;

  @Option(names = "--disable-poison-input", description = "For both tools.")
  boolean disablePoison;

  @Option(names = "--no-shrink", description = "For soundcheck; the peer never shrinks.")
  boolean noShrink;

  @Option(names = "--command", paramLabel = "PATH", description = "soundcheck's launcher.")
  String launcher = System.getProperty("soundcheck.launcher", "./soundcheck");

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Compare()).execute(arguments));
  }

  @Override
  public Integer call() {
    try {
      return compare();
    } catch (UsageException | InputException | IOException e) {
      System.err.println("error: " + e.getMessage());
      return 2;
    }
  }

  private int compare() throws IOException {
    if (jobs < 1 || every < 1) {
      throw new UsageException("--jobs and --every must be at least 1");
    }
    List<String> files = new Shard(1, every).of(pairFiles());
    Settings settings = new Settings(timeout, jobs, disableUndef, disablePoison);
    SoundcheckTool product =
        new SoundcheckTool(launcher, settings, noShrink ? List.of("--no-shrink") : List.of());
    Peer peer = new Peer(Objects.requireNonNull(peerPath), settings);
    System.out.println(product.version() + " against alive-tv " + peer.version());
    System.out.printf(
        Locale.ROOT,
        "%d files, %d jobs, %s s, options %s%n",
        files.size(),
        jobs,
        timeout,
        settings.flags());
    Scoreboard board = new Scoreboard(product.run(files), peer.run(files));
    board.table(peer.startUpSeconds() * files.size()).forEach(System.out::println);
    board.disagreements().forEach(System.out::println);
    return board.disagreements().isEmpty() ? 0 : 1;
  }

  /** Leaves out rules, and files without a pair, which the peer would optimise by itself. */
  private List<String> pairFiles() {
    List<String> files = new ArrayList<>();
    for (InputFile file : ProveRun.find(paths)) {
      String text = file.read(System.in).text();
      if (file.name().endsWith(".src.ll")
          || (file.name().endsWith(".ll") && text.contains("@src") && text.contains("@tgt"))) {
        files.add(file.name());
      }
    }
    if (files.isEmpty()) {
      throw new UsageException("no file holds a pair of functions");
    }
    return files;
  }
}
