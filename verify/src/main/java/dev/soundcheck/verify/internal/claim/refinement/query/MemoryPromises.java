package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * The promises about memory that the target makes and that the model does not check exactly. Each
 * must follow from what the source promises, or there is no proof. A witness may or may not exist.
 */
final class MemoryPromises {
  final Terms terms;
  final FunctionSummary source;
  final FunctionSummary target;
  final MemoryFrame ours;
  final MemoryFrame theirs;
  final Probe probe;
  private final Map<String, Term> doubts = new LinkedHashMap<>();

  private MemoryPromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.ours = source.frame().orElseThrow();
    this.theirs = target.frame().orElseThrow();
    this.probe = new Probe(ours.caller());
  }

  /** Returns, under the reason that there is then no proof, when each promise may not follow. */
  static Map<String, Term> doubts(Terms terms, FunctionSummary source, FunctionSummary target) {
    if (source.frame().isEmpty()) {
      return Map.of();
    }
    MemoryPromises promises = new MemoryPromises(terms, source, target);
    new BlockPromises(promises).check();
    new ParameterPromises(promises).check();
    new AccessPromises(promises).check();
    promises.add(
        "the target's llvm.invariant.start may promise more than the source's",
        InvariantPromises.mayFail(terms, promises.ours, promises.theirs));
    return promises.doubts;
  }

  void add(String reason, Term condition) {
    if (!condition.isZero()) {
      doubts.merge(reason, condition, terms::or);
    }
  }

  /** Doubts what the target does and the source does not. */
  void onlyInTarget(String reason, Function<MemoryFrame, Term> does) {
    Term made = does.apply(theirs);
    if (!made.isZero()) {
      add(reason, terms.and(made, terms.not(does.apply(ours))));
    }
  }

  /** Returns whether a side makes an access of which a condition holds. */
  Term accessed(MemoryFrame frame, Function<AccessLog.Access, Term> condition) {
    return terms.any(
        frame.log().accesses().stream()
            .map(access -> terms.and(access.guard(), condition.apply(access)))
            .toList());
  }

  /** Returns whether a side makes a call of which a condition holds. */
  Term atCalls(MemoryFrame frame, Function<CallView, Term> condition) {
    return terms.any(
        frame.log().calls().stream()
            .map(call -> terms.and(call.guard(), condition.apply(call.havoc().call())))
            .toList());
  }
}
