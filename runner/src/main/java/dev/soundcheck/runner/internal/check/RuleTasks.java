package dev.soundcheck.runner.internal.check;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.infer.RepairHints;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Makes a task of each rule in a file. */
public final class RuleTasks {
  /** The share of the remaining time that the search for a repair hint may take. */
  private static final double HINT_SHARE = 0.2;

  private RuleTasks() {}

  /** Returns tasks that prove the rules, each on the processors that others leave idle. */
  public static List<Task> proving(
      SourceText text, Checker checker, NameFilter names, Cores cores) {
    return tasks(
        text,
        RuleReader.readWithMemory(text),
        names,
        (origin, rule) -> cores.using(() -> prove(origin, rule, checker, cores)));
  }

  /**
   * Returns a task for each rule that {@code names} picks; an unreadable rule gets an item that
   * says why.
   */
  public static List<Task> in(
      SourceText text, NameFilter names, BiFunction<Origin, Rule, Item> work) {
    return tasks(text, RuleReader.read(text), names, work);
  }

  private static List<Task> tasks(
      SourceText text,
      List<RuleEntry> entries,
      NameFilter names,
      BiFunction<Origin, Rule, Item> work) {
    List<Task> tasks = new ArrayList<>();
    for (RuleEntry entry : entries) {
      if (names.matches(entry.name())) {
        Origin origin = new Origin(text.name(), entry.line(), entry.name());
        tasks.add(
            entry instanceof RuleEntry.Parsed parsed
                ? Task.of(origin, () -> work.apply(origin, parsed.rule()))
                : Task.done(unread(origin, entry)));
      }
    }
    return tasks;
  }

  /** Returns the item for a rule that is malformed or not supported. */
  public static Item unread(Origin origin, RuleEntry entry) {
    return entry instanceof RuleEntry.Malformed malformed
        ? Item.error(entry.name(), malformed.error())
        : Item.builder(origin, Result.unsupported(((RuleEntry.Unsupported) entry).reason()))
            .build();
  }

  /** Starts the item for a rule, with the widths that its verdict is about. */
  public static Item.Builder report(
      Origin origin, Rule rule, Proof proof, RuleProver prover, Checker checker) {
    Result result = new RuleClaim(rule).result(prover, proof);
    Item.Builder item = checker.report(origin, result);
    if (proof instanceof Proof.Proved proved) {
      item.field("widths", proved.coverage().toString());
      if (!result.isVacuous() && proved.coverage().hasFreeTypes()) {
        item.qualifier("at " + proved.coverage().describe());
      }
      if (proved.coverage().everyWidth()) {
        item.field("every_width", true);
      } else {
        prover.refuteWider(rule).ifPresent(wider -> warn(item, wider));
      }
    } else if (proof instanceof Proof.Open open) {
      item.field("widths", open.proved().toString());
    } else if (proof instanceof Proof.Refuted refuted) {
      Typing typing = refuted.witness().typing();
      item.field("typing", typing.toString());
      if (typing.widest() > 0) {
        item.field("width", typing.widest());
      }
      if (!typing.free().isEmpty() || !typing.predicates().isEmpty()) {
        boolean smallest =
            refuted.narrowest() && typing.widest() > 0 && prover.options().minWidth() == 1;
        item.qualifier((smallest ? "smallest at " : "at ") + typing);
      }
    }
    return item;
  }

  private static Item prove(Origin origin, Rule rule, Checker checker, Cores cores) {
    RuleProver prover = new RuleProver(checker.verifier(), cores);
    Proof proof = prover.prove(rule);
    Item.Builder item = report(origin, rule, proof, prover, checker);
    if (proof instanceof Proof.Refuted refuted) {
      RepairHints.extent(prover.share(1 - HINT_SHARE), rule, refuted)
          .ifPresent(extent -> item.note("note     " + extent));
      RepairHints.repair(prover.share(HINT_SHARE), rule, refuted)
          .ifPresent(hint -> item.note("hint     " + hint));
    }
    return item.build();
  }

  private static void warn(Item.Builder item, Proof.Refuted wider) {
    Typing typing = wider.witness().typing();
    item.field("fails_at_width", typing.widest())
        .note(
            "warning: it fails beyond these widths, at "
                + typing
                + ": "
                + wider.failure().reason()
                + "; see --max-width "
                + typing.widest());
  }
}
