package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ObservedTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Lists the ways in which a target can fail to refine a source that is not undefined. */
public final class Obligations {
  private final Terms terms;
  private final IdentityHashMap<Instruction, CallPromises> promises = new IdentityHashMap<>();
  private final Set<Term> failures = new LinkedHashSet<>();

  private record Place(int epoch, String signature) {}

  /** The calls to one callee at one epoch, merged. At most one of them is made. */
  private record Merged(Term guard, List<ObservedTerms> arguments) {}

  private Obligations(Terms terms) {
    this.terms = terms;
  }

  /**
   * Returns conditions, one of which holds exactly when the target fails. A side that ends in a
   * call needs none of its own: both sides get the same replies, and must make the same calls.
   */
  public static List<Term> of(Terms terms, FunctionSummary source, FunctionSummary target) {
    return with(terms, source, target, MemoryObligations.contents(terms, source, target));
  }

  /** Returns the same, with other conditions in place of those on the contents of memory. */
  static List<Term> with(
      Terms terms, FunctionSummary source, FunctionSummary target, List<Term> memory) {
    Obligations obligations = new Obligations(terms);
    target.undefinedWhen().forEach(obligations::add);
    obligations
        .effects(source, target)
        .values()
        .forEach(failures -> failures.forEach(obligations::add));
    obligations.pureCalls(source, target, false);
    obligations.add(terms.xor(source.returns(), target.returns()));
    obligations.add(terms.xor(source.traps(), target.traps()));
    obligations.add(terms.xor(source.stops(), target.stops()));
    if (source.result().isPresent() && target.result().isPresent()) {
      values(
              terms,
              terms.and(source.returns(), target.returns()),
              source.result().get(),
              target.result().get())
          .forEach(obligations::add);
    }
    memory.forEach(obligations::add);
    // No witness can show a broken promise, so these come after the failures that one can show.
    obligations.pureCalls(source, target, true);
    obligations.gainedPromises(source, target);
    return new ArrayList<>(obligations.failures);
  }

  /** Returns, for each epoch, the ways in which the calls with side effects can differ there. */
  static SortedMap<Integer, List<Term>> effects(
      Terms terms, FunctionSummary source, FunctionSummary target) {
    return new Obligations(terms).effects(source, target);
  }

  private SortedMap<Integer, List<Term>> effects(FunctionSummary source, FunctionSummary target) {
    SortedMap<Integer, List<Term>> byEpoch = new TreeMap<>();
    Map<Place, Merged> ours = merge(source);
    Map<Place, Merged> theirs = merge(target);
    ours.forEach(
        (place, call) -> {
          List<Term> here = byEpoch.computeIfAbsent(place.epoch(), unused -> new ArrayList<>());
          Merged other = theirs.remove(place);
          here.add(other == null ? call.guard() : terms.xor(call.guard(), other.guard()));
          for (int i = 0; other != null && i < call.arguments().size(); i++) {
            here.addAll(
                values(
                    terms,
                    terms.and(call.guard(), other.guard()),
                    call.arguments().get(i),
                    other.arguments().get(i)));
          }
        });
    theirs.forEach(
        (place, call) ->
            byEpoch.computeIfAbsent(place.epoch(), unused -> new ArrayList<>()).add(call.guard()));
    return byEpoch;
  }

  private Map<Place, Merged> merge(FunctionSummary side) {
    Map<Place, Merged> merged = new LinkedHashMap<>();
    for (CallTerms call : side.calls()) {
      if (!call.isPure()) {
        call.epoch()
            .cases()
            .forEach(
                (epoch, when) ->
                    merged.merge(
                        new Place(epoch, call.signature()),
                        new Merged(terms.and(call.guard(), when), call.arguments()),
                        this::either));
      }
    }
    return merged;
  }

  private Merged either(Merged a, Merged b) {
    List<ObservedTerms> arguments = new ArrayList<>();
    for (int i = 0; i < a.arguments().size(); i++) {
      arguments.add(a.arguments().get(i).orElse(terms, a.guard(), b.arguments().get(i)));
    }
    return new Merged(terms.or(a.guard(), b.guard()), arguments);
  }

  /** A pure callee may still be undefined for some arguments, so the target may not add a call. */
  private void pureCalls(FunctionSummary source, FunctionSummary target, boolean speculatable) {
    for (CallTerms call : target.calls()) {
      if (call.isPure()
          && call.instruction().call().has(FunctionAttribute.SPECULATABLE) == speculatable
          && !mayAdd(call, source)) {
        Term alone = call.guard();
        for (CallTerms other : source.calls()) {
          Term same = terms.and(other.guard(), other.isRefinedBy(terms, call));
          if (!same.isZero() && promises(call).followFrom(promises(other))) {
            alone = terms.and(alone, terms.not(same));
          }
        }
        add(alone);
      }
    }
  }

  /**
   * A callee that the source also calls is taken to keep the caller's promises, as LLVM takes it.
   */
  private static boolean mayAdd(CallTerms call, FunctionSummary source) {
    return isHarmless(call.instruction())
        && (!CallPromises.mayBreak(call.caller(), call.instruction().call())
            || source.calls().stream()
                .anyMatch(other -> other.signature().equals(call.signature())));
  }

  /** A call with side effects may promise no more than the source's call at the same epoch. */
  private void gainedPromises(FunctionSummary source, FunctionSummary target) {
    if (source.calls().isEmpty()) {
      return;
    }
    Map<String, Map<CallPromises, List<CallTerms>>> ours = new HashMap<>();
    for (CallTerms call : source.calls()) {
      if (!call.isPure()) {
        ours.computeIfAbsent(call.signature(), unused -> new LinkedHashMap<>())
            .computeIfAbsent(promises(call), unused -> new ArrayList<>())
            .add(call);
      }
    }
    for (CallTerms call : target.calls()) {
      ours.getOrDefault(call.signature(), Map.of())
          .forEach(
              (promised, others) -> {
                if (!call.isPure() && !promises(call).followFrom(promised)) {
                  others.forEach(other -> add(call.isMadeWith(terms, other)));
                }
              });
    }
  }

  private CallPromises promises(CallTerms call) {
    return promises.computeIfAbsent(call.instruction(), CallPromises::of);
  }

  /** Returns whether a pure call may be made where the source makes none. */
  public static boolean isHarmless(Instruction call) {
    return call.call().has(FunctionAttribute.SPECULATABLE)
        && CallPromises.siteAddsNothing(call)
        && IntStream.range(0, call.operands().size()).noneMatch(i -> mayDereferencePoison(call, i));
  }

  /**
   * A callee that is safe on every pointer need not be on the poison that an attribute makes of
   * one.
   */
  private static boolean mayDereferencePoison(Instruction call, int argument) {
    CallAccess access = new CallAccess(call);
    return access.argument(argument).excludesAddresses() && access.readsThrough(argument);
  }

  /**
   * Poison and a wrong value are asked about apart, as the question about the value may then assume
   * the target's flags.
   */
  static List<Term> values(Terms terms, Term guard, ObservedTerms source, ObservedTerms target) {
    List<Term> found = new ArrayList<>();
    int readings = Math.max(source.values().size(), target.values().size());
    for (int reading = 0; reading < readings; reading++) {
      ValueTerms before = source.values().get(reading % source.values().size());
      ValueTerms after = target.values().get(reading % target.values().size());
      List<LaneTerms> ours = before.lanes();
      List<LaneTerms> theirs = after.lanes();
      for (int i = 0; i < ours.size(); i++) {
        Term matters = terms.and(guard, terms.not(ours.get(i).poison()));
        Term poison = theirs.get(i).poison();
        found.add(terms.and(matters, poison));
        found.add(
            terms.and(terms.and(matters, terms.not(poison)), before.differsIn(terms, i, after)));
      }
    }
    return found;
  }

  private void add(Term failure) {
    if (!failure.isZero()) {
      failures.add(failure);
    }
  }
}
