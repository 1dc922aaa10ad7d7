package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.suites.internal.fuzz.Campaign;
import dev.soundcheck.suites.internal.fuzz.CampaignRun;
import dev.soundcheck.suites.internal.fuzz.Corpus;
import dev.soundcheck.suites.internal.fuzz.Workers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fuzz",
    description = "Hunt for miscompiles in LLVM's opt.",
    footer = {
      "",
      "Without --seconds or --cases it runs until it is stopped. The same command then resumes.",
      "Here --timeout is 1 by default, and --opt-timeout grows with the batch from 5.",
      "",
      "Example:",
      "  soundcheck fuzz --opt opt-14 --passes instcombine --seconds 60"
    })
final class FuzzCommand extends Subcommand {
  @Mixin OptOptions opt = new OptOptions();

  @Option(names = "--passes", paramLabel = "P", description = "The pipeline, such as instcombine.")
  String passes = "";

  @Option(names = "--audit", description = "Check what scalar evolution says of loops instead.")
  boolean audit;

  @Option(names = "--seconds", paramLabel = "N", description = "Stop after this long.")
  @Nullable Double seconds;

  @Option(names = "--cases", paramLabel = "N", description = "Stop after this many functions.")
  @Nullable Long cases;

  @Option(names = "--enumerate", description = "Try every small function, smallest first.")
  boolean enumerate;

  @Option(names = "--floats", description = "Try functions with floats.")
  boolean floats;

  @Option(names = "--memory", description = "Try functions with pointers and memory.")
  boolean memory;

  @Option(
      names = "--corpus",
      paramLabel = "DIR",
      description = "Mutate the functions in these .ll files.")
  List<String> corpus = new ArrayList<>();

  @Option(names = "--spark", paramLabel = "MASTER", description = "Run the units on Apache Spark.")
  @Nullable String spark;

  @Mixin CheckOptions check = new CheckOptions();
  @Mixin ShardOption shard = new ShardOption();
  @Mixin StoreOptions store = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  FuzzCommand() {
    // One hard pair is not worth the thousands of easy pairs that fit in the same time.
    check.timeout = 1;
  }

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    if (audit) {
      noteUnused(terminal, "as an audit takes no argument to be undef", "--disable-undef-input");
    }
    if (spark != null) {
      noteUnused(terminal, "with --spark", "--jobs");
    }
    StorePolicy keeping = store.keepingByDefault();
    CampaignRun run =
        new CampaignRun(
            campaign(keeping, terminal),
            check.seed != null,
            Optional.ofNullable(seconds).map(limit -> EffortOptions.duration("--seconds", limit)),
            shard.shard(),
            keeping.store().orElseThrow());
    OrderedExecutor executor = check.executor();
    try (Workers cluster = spark == null ? null : connect(spark)) {
      return output.report(terminal, sink -> run.run(executor, Optional.ofNullable(cluster), sink));
    }
  }

  private Campaign campaign(StorePolicy keeping, Terminal terminal) {
    require(
        audit == passes.isBlank(), "give either --passes, as in --passes instcombine, or --audit");
    require(!enumerate || corpus.isEmpty(), "give either --enumerate or --corpus");
    require(!enumerate || !audit, "--enumerate makes no loops, so there would be little to audit");
    require(!floats || !enumerate, "--enumerate makes no floats, so leave out --floats");
    require(!floats || !audit, "scalar evolution says nothing of floats, so leave out --floats");
    require(
        !memory || !(floats || enumerate || audit || !corpus.isEmpty()),
        "--memory has functions of its own, so leave out --floats, --enumerate, --audit and --corpus");
    require(cases == null || cases > 0, "--cases must be at least 1");
    require(
        shard.share == null || check.seed != null || enumerate,
        "shards must agree on their campaign, so give --seed");
    Campaign.Source generated =
        memory ? Campaign.Source.MEMORY : floats ? Campaign.Source.FLOATS : Campaign.Source.RANDOM;
    Campaign.Source random = corpus.isEmpty() ? generated : Campaign.Source.CORPUS;
    Optional<Duration> optTime =
        Optional.ofNullable(opt.timeout)
            .map(limit -> EffortOptions.duration("--opt-timeout", limit));
    return new Campaign(
        opt.required().executable(),
        passes.strip(),
        enumerate ? Campaign.Source.ENUMERATION : random,
        corpus.isEmpty() ? List.of() : Corpus.read(corpus, floats, terminal.in(), terminal::error),
        check.seed == null ? ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE) : check.seed,
        cases == null ? Long.MAX_VALUE : cases,
        Campaign.Checking.of(
            check.builder().build(), optTime.orElse(Duration.ZERO), keeping.shrink()));
  }

  private static Workers connect(String master) {
    return ServiceLoader.load(Workers.Cluster.class)
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "--spark needs the spark module on the class path; see docs/fuzzing.md"))
        .connect(master);
  }

  private static void require(boolean holds, String remedy) {
    if (!holds) {
      throw new UsageException(remedy);
    }
  }
}
