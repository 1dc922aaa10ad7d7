package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A greedy search, one flag at a time, for flags to drop from a rule's target, to require of its
 * source, or to add to its target.
 */
final class FlagSearch {
  private static final int MOST_SUBSETS = 128;

  private record FlagSite(boolean inTarget, int index, Flag flag) {}

  private final RuleProver prover;

  FlagSearch(RuleProver prover) {
    this.prover = prover;
  }

  /** Returns a wrong rule with as few of its target's flags dropped as make it right. */
  Optional<CandidateRule> dropFromTarget(Rule rule) {
    List<FlagSite> flags = sites(rule, true, true);
    return whereRight(rule, flags, false)
        .map(bare -> greedily(bare, flags, true))
        .map(
            fixed ->
                new CandidateRule(
                    Suggestion.Kind.DROP_TARGET_FLAGS,
                    "holds without " + changes(rule, fixed, flags),
                    fixed));
  }

  /** Returns a wrong rule with as few flags added to its source as make it right. */
  Optional<CandidateRule> requireOfSource(Rule rule) {
    List<FlagSite> flags = sites(rule, false, false);
    return whereRight(rule, flags, true)
        .map(full -> fewest(full, flags))
        .filter(fixed -> CandidateRule.isLive(prover, fixed))
        .map(
            fixed ->
                new CandidateRule(
                    Suggestion.Kind.REQUIRE_SOURCE_FLAGS,
                    "holds with " + changes(rule, fixed, flags),
                    fixed));
  }

  /**
   * Returns a right rule without the source's needless flags, and then with all that the target may
   * have. The target's flags are part of the fold, so the source keeps those that they need.
   * Fast-math flags are an exception unless they are the whole fold, as a compiler passes them all
   * on.
   */
  Rule strongest(Rule rule) {
    List<FlagSite> passedOn =
        sites(rule, true, true).stream().filter(site -> site.flag().isFastMath()).toList();
    Rule bare =
        set(
            rule,
            Stream.concat(passedOn.stream(), sites(rule, false, true).stream()).toList(),
            false);
    Rule looser = changesOnlyFlags(bare) ? rule : whereRight(rule, passedOn, false).orElse(rule);
    // A whole group of flags can often go in one step: all of them, or all of one kind.
    looser = whereRight(looser, sites(looser, false, true), false).orElse(looser);
    for (Flag flag :
        List.of(Flag.AFN, Flag.CONTRACT, Flag.ARCP, Flag.REASSOC, Flag.NINF, Flag.NNAN, Flag.NSZ)) {
      looser =
          whereRight(
                  looser,
                  sites(looser, false, true).stream().filter(site -> site.flag() == flag).toList(),
                  false)
              .orElse(looser);
    }
    looser = fewest(looser, sites(looser, false, true));
    return greedily(looser, sites(looser, true, false), true);
  }

  private static boolean changesOnlyFlags(Rule bare) {
    Function<List<RuleStatement>, List<Operation>> operations =
        side -> side.stream().map(RuleStatement::operation).toList();
    List<Operation> source = operations.apply(bare.source());
    List<Operation> target = operations.apply(bare.target());
    return target.size() <= source.size()
        && source.subList(source.size() - target.size(), source.size()).equals(target)
        && bare.target()
            .get(0)
            .operands()
            .equals(bare.source().get(source.size() - target.size()).operands());
  }

  /** Returns stronger versions of a right rule: with more target flags, or fewer source flags. */
  List<CandidateRule> improvements(Rule rule) {
    List<CandidateRule> found = new ArrayList<>();
    List<FlagSite> absent = sites(rule, true, false);
    Rule richer = greedily(rule, absent, true);
    String kept = changes(rule, richer, absent);
    if (!kept.isEmpty()) {
      found.add(new CandidateRule(Suggestion.Kind.KEEP_TARGET_FLAGS, "can keep " + kept, richer));
    }
    List<FlagSite> present = sites(rule, false, true);
    Rule looser = fewest(rule, present);
    String needless = changes(rule, looser, present);
    if (!needless.isEmpty()) {
      found.add(
          new CandidateRule(
              Suggestion.Kind.DROP_SOURCE_FLAGS, "does not need " + needless, looser));
    }
    for (Flag flag : Flag.values()) {
      carry(richer, flag).ifPresent(found::add);
    }
    return found;
  }

  private Optional<CandidateRule> carry(Rule rule, Flag flag) {
    List<FlagSite> asked =
        sites(rule, false, false).stream().filter(p -> p.flag() == flag).toList();
    List<FlagSite> absent = sites(rule, true, false);
    if (asked.isEmpty() || absent.isEmpty()) {
      return Optional.empty();
    }
    Rule richer = greedily(set(rule, asked, true), absent, true);
    String kept = changes(rule, richer, absent);
    if (kept.isEmpty()) {
      return Optional.empty();
    }
    Rule least = greedily(richer, asked, false);
    String given = changes(rule, least, asked);
    return given.isEmpty() || !CandidateRule.isLive(prover, least)
        ? Optional.empty()
        : Optional.of(
            new CandidateRule(
                Suggestion.Kind.CARRY_FLAGS, "can keep " + kept + ", given " + given, least));
  }

  private Optional<Rule> whereRight(Rule rule, List<FlagSite> sites, boolean present) {
    return sites.isEmpty()
        ? Optional.empty()
        : Optional.of(set(rule, sites, present)).filter(this::passesScreening);
  }

  /**
   * Returns a right rule with few of the flags at {@code sites}, all of which it has. One fast-math
   * flag can often do the work of several, so smaller sets than the greedy one are tried too.
   */
  private Rule fewest(Rule full, List<FlagSite> sites) {
    // While a rewrite flag stays, dropping a flag that is needed gives no quick refutation.
    List<FlagSite> ordered =
        sites.stream().sorted(Comparator.comparing(site -> !isRewriteFlag(site.flag()))).toList();
    Rule least = greedily(full, ordered, false);
    List<FlagSite> kept = sites.stream().filter(site -> has(least, site)).toList();
    List<FlagSite> useful =
        sites.stream()
            .filter(
                site ->
                    site.flag().isFastMath()
                        && kept.stream().anyMatch(k -> k.flag() == site.flag()))
            .toList();
    Rule bare = set(full, sites, false);
    List<List<FlagSite>> subsets = new ArrayList<>(List.of(List.of()));
    for (int i = 0;
        i < subsets.size() && i < MOST_SUBSETS && subsets.get(i).size() < kept.size();
        i++) {
      List<FlagSite> subset = subsets.get(i);
      if (i > 0 && passesScreening(set(bare, subset, true))) {
        return set(bare, subset, true);
      }
      int next = i == 0 ? 0 : useful.indexOf(subset.get(subset.size() - 1)) + 1;
      for (FlagSite site : useful.subList(next, useful.size())) {
        subsets.add(Stream.concat(subset.stream(), Stream.of(site)).toList());
      }
    }
    return least;
  }

  private static boolean isRewriteFlag(Flag flag) {
    return flag.isFastMath() && flag != Flag.NNAN && flag != Flag.NINF && flag != Flag.NSZ;
  }

  /** Returns whether a flag that a statement may carry would mean something there. */
  private static boolean matters(Rule rule, RuleStatement statement, Flag flag) {
    if (!(statement.operation() instanceof Operation.Apply apply)) {
      return !isRewriteFlag(flag) && flag != Flag.NSZ;
    }
    return isRewriteFlag(flag)
        ? RewriteFlags.rounds(apply.opcode())
        : !flag.isFastMath() || rule.types().isFloat(new Expr.Value(statement.name()));
  }

  private Rule greedily(Rule start, List<FlagSite> sites, boolean present) {
    Rule rule = start;
    for (FlagSite site : sites) {
      Rule next = set(rule, List.of(site), present);
      rule = passesScreening(next) ? next : rule;
    }
    return rule;
  }

  private boolean passesScreening(Rule rule) {
    return CandidateRule.passesScreening(prover, rule) && !prover.solver().deadline().hasPassed();
  }

  private static List<FlagSite> sites(Rule rule, boolean inTarget, boolean present) {
    List<RuleStatement> side = inTarget ? rule.target() : rule.source();
    List<FlagSite> sites = new ArrayList<>();
    for (int i = 0; i < side.size(); i++) {
      for (Flag flag : side.get(i).operation().legalFlags()) {
        if (present || matters(rule, side.get(i), flag)) {
          sites.add(new FlagSite(inTarget, i, flag));
        }
      }
    }
    sites.removeIf(site -> has(rule, site) != present);
    return sites;
  }

  private static Rule set(Rule rule, List<FlagSite> sites, boolean present) {
    List<RuleStatement> source = new ArrayList<>(rule.source());
    List<RuleStatement> target = new ArrayList<>(rule.target());
    for (FlagSite site : sites) {
      List<RuleStatement> side = site.inTarget() ? target : source;
      Set<Flag> flags = new HashSet<>(side.get(site.index()).operation().flags());
      if (present) {
        flags.add(site.flag());
      } else {
        flags.remove(site.flag());
      }
      side.set(site.index(), side.get(site.index()).withFlags(flags));
    }
    return rule.with(rule.precondition(), source, target).orElse(rule);
  }

  /** Describes the flags in which two rules differ, as in {@code nsw on the target's %r}. */
  private static String changes(Rule before, Rule after, List<FlagSite> sites) {
    Map<String, List<String>> byRegister = new LinkedHashMap<>();
    for (FlagSite site : sites) {
      if (has(before, site) != has(after, site)) {
        String register =
            (site.inTarget() ? "the target's %" : "the source's %")
                + statement(before, site).name();
        byRegister
            .computeIfAbsent(register, unused -> new ArrayList<>())
            .add(site.flag().keyword());
      }
    }
    return byRegister.entrySet().stream()
        .map(entry -> String.join(" ", entry.getValue()) + " on " + entry.getKey())
        .collect(Collectors.joining(" and "));
  }

  private static boolean has(Rule rule, FlagSite site) {
    return statement(rule, site).operation().flags().contains(site.flag());
  }

  private static RuleStatement statement(Rule rule, FlagSite site) {
    return (site.inTarget() ? rule.target() : rule.source()).get(site.index());
  }
}
