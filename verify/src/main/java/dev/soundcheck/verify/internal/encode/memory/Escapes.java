package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Who may have a pointer to each of the function's own blocks, or one that is based on a parameter.
 * It may say too much, which only lets callees do more: on both sides they may also do nothing.
 *
 * <p>A <em>subject</em> is a local block's number, or a parameter's tag, which is smaller than any.
 */
public final class Escapes {
  public static final Escapes NONE = new Escapes(Map.of());

  /** The holder that stands for callees, the caller, and all memory but the function's own. */
  static final int OUTSIDE = 0;

  /** The holder that stands for callees that may only read through the pointers that they keep. */
  static final int READERS = 1;

  private record Holding(int holder, int subject) {}

  private final Map<Holding, Term> facts;

  private Escapes(Map<Holding, Term> facts) {
    this.facts = facts;
  }

  /** Returns whether others may reach {@code subject} without being passed a pointer. */
  public Term hasEscaped(Terms terms, int subject) {
    return terms.or(
        mayBeWritten(terms, subject),
        facts.getOrDefault(new Holding(READERS, subject), terms.bool(false)));
  }

  /** Returns whether others may also write through such a pointer. */
  Term mayBeWritten(Terms terms, int subject) {
    return facts.getOrDefault(new Holding(OUTSIDE, subject), terms.bool(false));
  }

  /** Returns when a block may hold a pointer to each subject. */
  Map<Integer, Term> heldBy(int holder) {
    Map<Integer, Term> held = new LinkedHashMap<>();
    facts.forEach(
        (holding, when) -> {
          if (holding.holder() == holder) {
            held.put(holding.subject(), when);
          }
        });
    return held;
  }

  /** Adds that, where {@code when} holds, a holder has each of the subjects under its condition. */
  Escapes with(Terms terms, int holder, Term when, Map<Integer, Term> subjects) {
    if (when.isZero() || subjects.isEmpty()) {
      return this;
    }
    Map<Holding, Term> more = new LinkedHashMap<>(facts);
    subjects.forEach(
        (subject, condition) ->
            more.merge(new Holding(holder, subject), terms.and(when, condition), terms::or));
    return new Escapes(more);
  }

  /** Adds that whatever an escaped block holds has escaped too. */
  public Escapes closed(Terms terms) {
    List<Integer> holders =
        facts.keySet().stream().map(Holding::holder).filter(Pointers::isLocal).distinct().toList();
    Escapes closed = this;
    // A block is reached along a path through each holder at most once.
    for (int round = 0; round < holders.size(); round++) {
      Escapes before = closed;
      for (int holder : holders) {
        closed = closed.with(terms, OUTSIDE, closed.hasEscaped(terms, holder), heldBy(holder));
      }
      if (closed.facts.equals(before.facts)) {
        break;
      }
    }
    return closed;
  }

  /** Returns these facts where {@code condition} holds, and the other's elsewhere. */
  public Escapes orElse(Terms terms, Term condition, Escapes other) {
    if (facts.equals(other.facts)) {
      return this;
    }
    Term never = terms.bool(false);
    Map<Holding, Term> merged = new LinkedHashMap<>(facts);
    merged.putAll(other.facts);
    merged.replaceAll(
        (key, unused) ->
            terms.ite(
                condition, facts.getOrDefault(key, never), other.facts.getOrDefault(key, never)));
    return new Escapes(merged);
  }
}
