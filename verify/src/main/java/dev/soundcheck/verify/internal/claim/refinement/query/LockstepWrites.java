package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.ObservedTerms;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A shortcut for comparing memories. If both sides make the same changes that others can see, in
 * the same order, with refined values, then their memories are refined wherever they are compared.
 * That asks nothing about which pointers alias, and compares whole values rather than bytes.
 */
final class LockstepWrites {
  private final Terms terms;
  private final FunctionSummary source;
  private final FunctionSummary target;
  private final MemoryFrame ours;
  private final MemoryFrame theirs;
  private final Set<Integer> shown = new HashSet<>();
  private final List<Term> failures = new ArrayList<>();

  private LockstepWrites(Terms terms, FunctionSummary source, FunctionSummary target) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.ours = source.frame().orElseThrow();
    this.theirs = target.frame().orElseThrow();
  }

  /**
   * Returns conditions that, if none can hold, make the comparison of contents needless. One that
   * can hold shows nothing. There are none to give if the two sides' changes do not line up.
   */
  static Optional<List<Term>> failures(
      Terms terms, FunctionSummary source, FunctionSummary target) {
    LockstepWrites lockstep = new LockstepWrites(terms, source, target);
    return lockstep.linesUp() ? Optional.of(lockstep.failures) : Optional.empty();
  }

  private boolean linesUp() {
    for (FunctionSummary side : List.of(source, target)) {
      MemoryFrame frame = side.frame().orElseThrow();
      Escapes escapes = side.memory().escapes().closed(terms);
      for (LocalBlock local : frame.locals()) {
        if (frame.log().mayShow(local.id()) || !escapes.hasEscaped(terms, local.id()).isZero()) {
          shown.add(local.id());
        }
      }
    }
    boolean leavesPoison =
        theirs.caller().trackedTags().stream()
            .anyMatch(
                tag ->
                    theirs.parameter(tag).has("dead_on_return")
                        || theirs.parameter(tag).has("dead_on_unwind"));
    List<AccessLog.Step> first = visible(ours);
    List<AccessLog.Step> second = visible(theirs);
    return !leavesPoison
        && first.size() == second.size()
        && IntStream.range(0, first.size()).allMatch(i -> match(first.get(i), second.get(i)));
  }

  private List<AccessLog.Step> visible(MemoryFrame frame) {
    return frame.log().steps().stream()
        .filter(step -> !step.guard().isZero())
        .filter(
            step ->
                step.change() instanceof Memory.Havoc havoc
                    ? !havoc.call().isInert()
                    : !isHidden(frame, step.change().block()))
        .toList();
  }

  private boolean isHidden(MemoryFrame frame, Term block) {
    return IteArms.of(block).stream()
        .allMatch(arm -> frame.local(arm) != null && !shown.contains(arm.value().intValue()));
  }

  private boolean match(AccessLog.Step step, AccessLog.Step other) {
    Term guard = step.guard();
    failures.add(terms.xor(guard, other.guard()));
    Memory.Change theirChange = other.change();
    if (step.change() instanceof Memory.Store a && theirChange instanceof Memory.Store b) {
      same(guard, a.to(), b.to());
      ObservedTerms value = source.storedBy(a);
      ObservedTerms otherValue = target.storedBy(b);
      if (value != null
          && otherValue != null
          && value.first().type().equals(otherValue.first().type())) {
        failures.addAll(Obligations.values(terms, guard, value, otherValue));
        return true;
      }
      return a.bytes().size() == b.bytes().size()
          && IntStream.range(0, a.bytes().size())
              .allMatch(i -> refined(guard, a.bytes().get(i), b.bytes().get(i)));
    } else if (step.change() instanceof Memory.Fill a && theirChange instanceof Memory.Fill b) {
      same(guard, a.to(), b.to());
      failures.add(terms.and(guard, terms.ne(a.length(), b.length())));
      return refined(guard, a.value(), b.value())
          && (a.value().undef().isZero() || a.value().equals(b.value()));
    } else if (step.change() instanceof Memory.Copy a && theirChange instanceof Memory.Copy b) {
      same(guard, a.to(), b.to());
      same(guard, a.from(), b.from());
      failures.add(terms.and(guard, terms.ne(a.length(), b.length())));
      return a.fromInitial() == b.fromInitial()
          && IteArms.of(a.from().block()).stream().noneMatch(arm -> isHidden(ours, arm));
    } else if (step.change() instanceof Memory.Lifetime a
        && theirChange instanceof Memory.Lifetime b) {
      failures.add(terms.and(guard, terms.ne(a.block(), b.block())));
      return a.isLive() == b.isLive() && a.value().equals(b.value());
    } else if (step.change() instanceof Memory.Havoc a && theirChange instanceof Memory.Havoc b) {
      failures.add(terms.and(guard, terms.ne(a.identity(), b.identity())));
      return a.call().copies().isEmpty() && b.call().copies().isEmpty();
    }
    return false;
  }

  private void same(Term guard, PointerTerms pointer, PointerTerms other) {
    failures.add(terms.and(guard, terms.ne(pointer.block(), other.block())));
    failures.add(terms.and(guard, terms.ne(pointer.address(), other.address())));
  }

  /**
   * Returns false for bytes that depend on undef, of which a second reading would be needed too.
   */
  private boolean refined(Term guard, ByteTerms held, ByteTerms other) {
    held.failures(terms, other, terms.variable("undef", Byte.SIZE))
        .forEach(failure -> failures.add(terms.and(guard, failure)));
    return ours.observed(held, 0).equals(held)
        && theirs.observed(other, 0).equals(other)
        && other.undef().isConstant()
        && (other.undef().isZero() || other.undef().equals(held.undef()));
  }
}
