package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.suites.internal.PropertyRun;
import dev.soundcheck.suites.internal.Shapes;
import dev.soundcheck.verify.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Makes the last item of a campaign: its verdict, and totals that account for every function. */
final class CampaignSummary {
  private final Campaign campaign;
  private final String version;
  private final Checkpoint progress;
  private final List<Item> undecided = new ArrayList<>();

  CampaignSummary(Campaign campaign, String version, Checkpoint progress) {
    this.campaign = campaign;
    this.version = version;
    this.progress = progress;
  }

  /** Keeps undecided functions for the reports, as far as there is room. */
  void add(List<UnitReport.Undecided> functions) {
    functions.stream()
        .limit(UnitReport.MOST_UNDECIDED - undecided.size())
        .map(
            each ->
                Item.builder(Origin.named("function " + each.number()), each.verdict())
                    .reason(each.reason())
                    .details(each.text().lines().toList())
                    .build())
        .forEachOrdered(undecided::add);
  }

  /** Returns the summary of a campaign that is interrupted now. */
  Item stopped() {
    return withTotals(unknown("run the same command to resume").label("stopped"));
  }

  /** A campaign samples, so it passes at best; and it does not pass if it checked too little. */
  Item finished(boolean timed) {
    long functions = progress.count("functions");
    if (!progress.causes.isEmpty()) {
      // The status holds also for failures that were reported before the campaign resumed.
      return withTotals(
          unknown("likely causes: " + progress.causes.size())
              .label("finished")
              .status(progress.count("refuted") > 0 ? ExitStatus.REFUTED : ExitStatus.UNDECIDED));
    }
    if (timed && functions < Math.min(PropertyRun.FEWEST_CASES, campaign.cases())) {
      return withTotals(unknown("time ran out after too few functions; give more --seconds"));
    }
    return withTotals(
        progress.count("proved") == 0
            ? unknown("opt made no claim that could be proved or refuted")
            : Item.builder(origin(), Verdict.PASSED));
  }

  private Item.Builder unknown(String reason) {
    return Item.builder(origin(), Verdict.UNKNOWN).reason(reason);
  }

  private Origin origin() {
    return Origin.named(campaign.isAudit() ? "scalar-evolution" : campaign.passes());
  }

  private Item withTotals(Item.Builder item) {
    item.qualifier(
        String.format(
            Locale.ROOT, "%,d functions against LLVM %s", progress.count("functions"), version));
    progress.causes.forEach(
        (cause, count) ->
            item.details(
                List.of(
                    String.format(
                        Locale.ROOT,
                        "%7d  %s  (%s)",
                        count,
                        cause,
                        progress.examples.get(cause)))));
    Map<String, Long> functions = new TreeMap<>(progress.counts);
    functions.remove("functions");
    // An audit has many verdicts for each function, so they are counted apart.
    Map<String, Long> claims = new TreeMap<>();
    if (campaign.isAudit()) {
      for (Verdict verdict : Verdict.values()) {
        Long count = functions.remove(verdict.toString());
        if (count != null) {
          claims.put(verdict.toString(), count);
        }
      }
    }
    addLines(item, "results", functions);
    addLines(item, "claims", claims);
    addLines(item, "shapes", progress.shapes);
    progress.shapes.forEach(item::coverage);
    return item.summary(undecided)
        .seconds((double) progress.spent.toMillis() / 1000)
        .engine("sampling")
        .field("seed", progress.seed)
        .field("counts", progress.counts)
        .field("causes", progress.causes)
        .build();
  }

  private static void addLines(Item.Builder item, String heading, Map<String, Long> counts) {
    if (!counts.isEmpty()) {
      item.details(Shapes.lines(heading, counts));
    }
  }
}
