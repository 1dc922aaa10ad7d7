package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the flags that a rule must lose, must ask for, or may have, one flag at a time. */
final class FlagSearch {
  private record Place(boolean inTarget, int index, Flag flag) {}

  private final RuleProver prover;

  FlagSearch(RuleProver prover) {
    this.prover = prover;
  }

  /** Returns a wrong rule with as few of its target's flags dropped as make it right. */
  Optional<CandidateRule> dropFromTarget(Rule rule) {
    List<Place> flags = places(rule, true, true);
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
    List<Place> flags = places(rule, false, false);
    return whereRight(rule, flags, true)
        .map(full -> greedily(full, flags, false))
        .filter(fixed -> CandidateRule.isLive(prover, fixed))
        .map(
            fixed ->
                new CandidateRule(
                    Suggestion.Kind.REQUIRE_SOURCE_FLAGS,
                    "holds with " + changes(rule, fixed, flags),
                    fixed));
  }

  /** Returns the ways in which a right rule can say more. */
  List<CandidateRule> improvements(Rule rule) {
    List<CandidateRule> found = new ArrayList<>();
    List<Place> absent = places(rule, true, false);
    Rule richer = greedily(rule, absent, true);
    String kept = changes(rule, richer, absent);
    if (!kept.isEmpty()) {
      found.add(new CandidateRule(Suggestion.Kind.KEEP_TARGET_FLAGS, "can keep " + kept, richer));
    }
    List<Place> present = places(rule, false, true);
    Rule looser = greedily(rule, present, false);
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
    List<Place> asked = places(rule, false, false).stream().filter(p -> p.flag() == flag).toList();
    List<Place> absent = places(rule, true, false);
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

  private Optional<Rule> whereRight(Rule rule, List<Place> places, boolean present) {
    return places.isEmpty()
        ? Optional.empty()
        : Optional.of(set(rule, places, present)).filter(this::seemsRight);
  }

  private Rule greedily(Rule start, List<Place> places, boolean present) {
    Rule rule = start;
    for (Place place : places) {
      Rule next = set(rule, List.of(place), present);
      rule = seemsRight(next) ? next : rule;
    }
    return rule;
  }

  private boolean seemsRight(Rule rule) {
    return CandidateRule.screen(prover, rule).isEmpty() && !prover.solver().deadline().hasPassed();
  }

  private static List<Place> places(Rule rule, boolean inTarget, boolean present) {
    List<RuleStatement> side = inTarget ? rule.target() : rule.source();
    List<Place> places = new ArrayList<>();
    for (int i = 0; i < side.size(); i++) {
      for (Flag flag : side.get(i).operation().legalFlags()) {
        places.add(new Place(inTarget, i, flag));
      }
    }
    places.removeIf(place -> has(rule, place) != present);
    return places;
  }

  private static Rule set(Rule rule, List<Place> places, boolean present) {
    List<RuleStatement> source = new ArrayList<>(rule.source());
    List<RuleStatement> target = new ArrayList<>(rule.target());
    for (Place place : places) {
      List<RuleStatement> side = place.inTarget() ? target : source;
      Set<Flag> flags = new HashSet<>(side.get(place.index()).operation().flags());
      if (present) {
        flags.add(place.flag());
      } else {
        flags.remove(place.flag());
      }
      side.set(place.index(), side.get(place.index()).withFlags(flags));
    }
    return rule.with(rule.precondition(), source, target).orElse(rule);
  }

  /** Returns the like of {@code nsw on the target's %r}, for each place where the two differ. */
  private static String changes(Rule before, Rule after, List<Place> places) {
    Map<String, List<String>> byRegister = new LinkedHashMap<>();
    for (Place place : places) {
      if (has(before, place) != has(after, place)) {
        String register =
            (place.inTarget() ? "the target's %" : "the source's %")
                + statement(before, place).name();
        byRegister
            .computeIfAbsent(register, unused -> new ArrayList<>())
            .add(place.flag().keyword());
      }
    }
    return byRegister.entrySet().stream()
        .map(entry -> String.join(" ", entry.getValue()) + " on " + entry.getKey())
        .collect(Collectors.joining(" and "));
  }

  private static boolean has(Rule rule, Place place) {
    return statement(rule, place).operation().flags().contains(place.flag());
  }

  private static RuleStatement statement(Rule rule, Place place) {
    return (place.inTarget() ? rule.target() : rule.source()).get(place.index());
  }
}
