package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a register holds. Any kind but a {@link ValueTerms} may depend on undef, and is expanded
 * anew, with new choices, at each use.
 */
public sealed interface SymbolicValue
    permits ValueTerms,
        SymbolicValue.Open,
        SymbolicValue.Deferred,
        SymbolicValue.Limited,
        SymbolicValue.Combined,
        SymbolicValue.Merged {
  /** A value in which each lane that has an origin may be undef. */
  record Open(ValueTerms base, Map<Integer, UndefSource> origins) implements SymbolicValue {}

  /** An instruction's result. */
  record Deferred(Instruction instruction, List<SymbolicValue> operands, List<Part> parts)
      implements SymbolicValue {
    /** Returns whether no operand depends on undef. */
    boolean isStable() {
      for (SymbolicValue operand : operands) {
        if (!(operand instanceof ValueTerms)) {
          return false;
        }
      }
      return true;
    }
  }

  /**
   * One of the {@link dev.soundcheck.ir.internal.Reads#parts} of a floating-point result.
   *
   * @param readsUndef when the part is computed anew at each use
   * @param chosen the choices that hold otherwise, in the order of asking
   */
  record Part(Term readsUndef, List<Term> chosen) {}

  /** Another value, bitcast to {@code type}, and poison wherever the attributes exclude it. */
  record Limited(SymbolicValue value, Type type, List<ValueAttributes> attributes)
      implements SymbolicValue {}

  /**
   * A value that is made from one reading of each of {@code parts}, as a load's is.
   *
   * @param whens for each part, when it is read at all
   */
  record Combined(
      List<SymbolicValue> parts, List<Term> whens, Function<List<ValueTerms>, ValueTerms> combiner)
      implements SymbolicValue {}

  /** Returns a {@link Combined}, or its value if no part depends on undef. */
  static SymbolicValue combine(
      List<SymbolicValue> parts,
      List<Term> whens,
      Function<List<ValueTerms>, ValueTerms> combiner) {
    return parts.stream().allMatch(ValueTerms.class::isInstance)
        ? combiner.apply(parts.stream().map(ValueTerms.class::cast).toList())
        : new Combined(parts, whens, combiner);
  }

  /** One value where {@code condition} holds, and another elsewhere. */
  record Merged(Term condition, SymbolicValue then, SymbolicValue otherwise)
      implements SymbolicValue {}

  /** Returns the value that is {@code then} where {@code condition} holds. */
  @SuppressWarnings("ReferenceEquality") // Comparing these by value would walk a DAG as a tree.
  static SymbolicValue merge(
      Terms terms, Term condition, SymbolicValue then, SymbolicValue otherwise) {
    if (then == otherwise) {
      return then;
    }
    return then instanceof ValueTerms a && otherwise instanceof ValueTerms b
        ? a.orElse(terms, condition, b)
        : new Merged(condition, then, otherwise);
  }

  /** Returns the value of a literal. */
  static SymbolicValue of(Terms terms, Constant constant) {
    ValueTerms base = ValueTerms.of(terms, constant);
    if (!constant.hasUndef()) {
      return base;
    }
    List<LaneTerms> lanes = new ArrayList<>(base.lanes());
    Map<Integer, UndefSource> origins = new HashMap<>();
    for (int i = 0; i < lanes.size(); i++) {
      if (constant.lanes().get(i) instanceof Lane.Undef undef) {
        int width = lanes.get(i).bits().width();
        List<Term> among =
            undef.among().stream().map(bits -> terms.constant(width, bits.unsigned())).toList();
        if (!among.isEmpty()) {
          lanes.set(i, new LaneTerms(among.get(0), terms.bool(false)));
        }
        UndefSource origin = new UndefSource(lanes.get(i), terms.bool(true), i, !among.isEmpty());
        origin.close(among);
        origins.put(i, origin);
      }
    }
    return new Open(new ValueTerms(constant.type(), lanes), origins);
  }
}
