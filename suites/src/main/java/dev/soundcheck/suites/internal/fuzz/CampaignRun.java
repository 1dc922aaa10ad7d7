package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Shard;
import dev.soundcheck.suites.internal.PlainFiles;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;

/**
 * A run of the {@code fuzz} command. It reports the first failure of each cause as it comes, and at
 * the end the totals. Memory stays flat: it keeps a few counts for each cause, and the first
 * undecided functions.
 */
public final class CampaignRun {
  private static final int MOST_FAULTS_SHOWN = 5;

  private final Campaign asked;
  private final boolean seedGiven;
  private final Optional<Duration> time;
  private final Shard shard;
  private final Path store;

  /**
   * Prepares a run.
   *
   * @param seedGiven false to take up an unfinished campaign whatever its seed
   */
  public CampaignRun(
      Campaign campaign, boolean seedGiven, Optional<Duration> time, Shard shard, Path store) {
    this.asked = campaign;
    this.seedGiven = seedGiven;
    this.time = time;
    this.shard = shard;
    this.store = store;
  }

  /** Runs on the threads of {@code executor}, or on {@code cluster} if there is one. */
  public void run(OrderedExecutor executor, Optional<Workers> cluster, Sink sink)
      throws IOException {
    Instant began = Instant.now();
    Instant deadline = time.map(began::plus).orElse(Instant.MAX);
    try {
      Batches probe =
          new Batches(
              new Opt(asked.opt()),
              FuzzTarget.of(asked.passes()),
              asked.checking().optTime(),
              deadline);
      run(probe.version(), began, executor, cluster, sink);
    } catch (Batches.OutOfTime e) {
      sink.accept(
          Item.builder(Origin.named("campaign"), Verdict.UNKNOWN)
              .reason("time ran out before " + asked.opt() + " answered; give more --seconds")
              .build());
    }
  }

  private void run(
      Opt.Version version,
      Instant began,
      OrderedExecutor executor,
      Optional<Workers> cluster,
      Sink sink)
      throws IOException {
    String key = PlainFiles.digest(version + " " + asked.withSeed(0).withCases(0) + " " + shard);
    Checkpoint progress = resumed(key, sink).orElse(new Checkpoint(asked.seed()));
    Path checkpoint =
        store.resolve(".campaigns").resolve(key + "-" + progress.seed + ".properties");
    Instant start = began.minus(progress.spent);
    Instant deadline = time.map(start::plus).orElse(Instant.MAX);
    try (Fuzzer fuzzer =
        new Fuzzer(asked.withSeed(progress.seed), time.map(began::plus).orElse(Instant.MAX))) {
      Campaign campaign = fuzzer.campaign();
      CampaignSummary summary = new CampaignSummary(campaign, version.text(), progress);
      sink.remark("seed " + progress.seed + "; repeat this run with --seed " + progress.seed);
      progress.save(checkpoint);
      Iterator<Long> units =
          LongStream.range(progress.nextUnit, campaign.units())
              .filter(shard::holds)
              .takeWhile(unit -> Instant.now().isBefore(deadline))
              .iterator();
      sink.progress(-1, "starting");
      cluster
          .orElse(new Threads(fuzzer, executor, store))
          .run(
              campaign,
              units,
              deadline,
              report -> {
                progress.spent = Duration.between(start, Instant.now());
                take(report, progress, checkpoint, sink);
                summary.add(report.undecided());
                sink.summarySoFar(summary.stopped());
                sink.progress(fraction(campaign, progress), status(progress));
              });
      sink.accept(summary.finished(time.isPresent()));
      Files.deleteIfExists(checkpoint);
    } catch (CancellationException e) {
      sink.accept(
          Item.builder(Origin.named("campaign"), Verdict.UNKNOWN)
              .reason("interrupted; run the same command to resume")
              .field("opt", "interrupted")
              .build());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private Optional<Checkpoint> resumed(String key, Sink sink) throws IOException {
    for (Path file : PlainFiles.list(store.resolve(".campaigns"), key, ".properties")) {
      Optional<Checkpoint> saved = Checkpoint.load(file);
      if (saved.isEmpty()) {
        sink.remark("skipped " + file + ", which is damaged");
      } else if (!seedGiven || saved.get().seed == asked.seed()) {
        sink.remark(
            "resuming after " + status(saved.get()) + "; delete " + file + " to start afresh");
        return saved;
      }
    }
    return Optional.empty();
  }

  private void take(UnitReport report, Checkpoint progress, Path checkpoint, Sink sink) {
    report.counts().forEach((what, count) -> progress.counts.merge(what, count, Long::sum));
    report.shapes().forEach((shape, count) -> progress.shapes.merge(shape, count, Long::sum));
    for (String fault : report.faults()) {
      if (progress.counts.merge("faults", 1L, Long::sum) <= MOST_FAULTS_SHOWN) {
        List<String> lines = fault.lines().toList();
        sink.accept(
            Item.builder(Origin.named("campaign"), Verdict.ERROR)
                .label("fault")
                .status(ExitStatus.FAULT)
                .reason("a fault in soundcheck itself: " + lines.get(0))
                .details(lines.subList(1, lines.size()))
                .build());
      }
    }
    try {
      for (OptFailure finding : report.findings()) {
        String file = finding.keep(store).toString();
        if (progress.causes.merge(finding.cause(), 1L, Long::sum) == 1) {
          progress.examples.put(finding.cause(), file);
          sink.accept(
              item(finding, file).field("after_seconds", progress.spent.toSeconds()).build());
        }
      }
      progress.nextUnit = report.unit() + 1;
      progress.save(checkpoint);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Item.Builder item(OptFailure finding, String file) {
    Origin origin = Origin.named(finding.cause());
    if (!finding.isEntry()) {
      return Item.builder(origin, Verdict.UNKNOWN)
          .label("crashed")
          .reason(finding.reason())
          .details(finding.text().lines().toList())
          .note("stored   " + file);
    }
    Entry entry = finding.entry();
    Item.Builder item =
        Item.builder(origin, Verdict.REFUTED)
            .reason(finding.reason())
            .details(entry.refutation().explain())
            .evidence(Evidence.of(entry, List.of(), file));
    entry
        .field("newer-semantics")
        .ifPresent(
            change -> item.note("note     wrong only " + change).field("newer_semantics", change));
    return item;
  }

  private double fraction(Campaign campaign, Checkpoint progress) {
    if (time.isEmpty() && campaign.cases() == Long.MAX_VALUE) {
      return -1;
    }
    double ofTime =
        time.map(all -> (double) progress.spent.toMillis() / (double) Math.max(1, all.toMillis()))
            .orElse(0.0);
    return Math.min(1, Math.max(ofTime, (double) progress.nextUnit / (double) campaign.units()));
  }

  private static String status(Checkpoint progress) {
    return String.format(
        Locale.ROOT,
        "%,d functions, %d causes",
        progress.count("functions"),
        progress.causes.size());
  }
}
