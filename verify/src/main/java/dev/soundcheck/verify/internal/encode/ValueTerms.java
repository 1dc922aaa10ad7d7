package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A value that is free of undef, lane by lane. Every use sees the same bits. */
public record ValueTerms(Type type, List<LaneTerms> lanes) implements SymbolicValue {
  public ValueTerms {
    lanes = List.copyOf(lanes);
  }

  /** Returns an integer. */
  public static ValueTerms of(Term bits, Term poison) {
    return new ValueTerms(new Type.Int(bits.width()), List.of(new LaneTerms(bits, poison)));
  }

  /** Returns a constant, with zero for each undef lane. */
  public static ValueTerms of(Terms terms, Constant constant) {
    List<Integer> widths = constant.type().laneWidths();
    List<LaneTerms> lanes = new ArrayList<>();
    for (Lane lane : constant.lanes()) {
      BigInteger bits = lane instanceof Lane.Bits known ? known.unsigned() : BigInteger.ZERO;
      lanes.add(
          new LaneTerms(
              terms.constant(widths.get(lanes.size()), bits),
              terms.bool(lane instanceof Lane.Poison)));
    }
    return new ValueTerms(constant.type(), lanes);
  }

  /** Returns a value made of new variables. */
  public static ValueTerms fresh(Terms terms, String name, Type type, boolean mayBePoison) {
    List<LaneTerms> lanes = new ArrayList<>();
    List<Type> types = Type.laneTypes(type);
    for (Type scalar : types) {
      String lane = types.size() == 1 ? name : name + "[" + lanes.size() + "]";
      lanes.add(
          new LaneTerms(
              variable(terms, lane, scalar),
              mayBePoison ? terms.variable(lane + ".poison", 1) : terms.bool(false)));
    }
    return new ValueTerms(type, lanes);
  }

  static Term variable(Terms terms, String name, Type scalar) {
    return scalar instanceof Type.Floating format
        ? terms.variable(name, FloatLaneEncoder.floats(terms, format).sort())
        : terms.variable(name, scalar.laneWidths().get(0));
  }

  /** Returns this value where {@code condition} holds, and {@code other} elsewhere. */
  public ValueTerms orElse(Terms terms, Term condition, ValueTerms other) {
    List<LaneTerms> merged = new ArrayList<>();
    for (int i = 0; i < lanes.size(); i++) {
      merged.add(choose(terms, condition, lanes.get(i), other.lanes.get(i)));
    }
    return new ValueTerms(type, merged);
  }

  /** A lane that is surely poison lends no bits, which keeps the terms small. */
  static LaneTerms choose(Terms terms, Term condition, LaneTerms a, LaneTerms b) {
    Term bits =
        a.poison().isOnes()
            ? b.bits()
            : b.poison().isOnes() ? a.bits() : terms.ite(condition, a.bits(), b.bits());
    return new LaneTerms(bits, terms.ite(condition, a.poison(), b.poison()));
  }

  /** Returns the bits of the first lane, which for an integer is the only one. */
  public Term bits() {
    return lanes.get(0).bits();
  }

  /** Returns the lanes that are pointers. */
  public List<LaneTerms> pointerLanes() {
    List<Type> types = type.mayHoldPointer() ? Type.laneTypes(type) : List.of();
    return IntStream.range(0, types.size())
        .filter(i -> types.get(i).equals(Type.POINTER))
        .mapToObj(lanes::get)
        .toList();
  }

  /** Returns this value with the bits of each pointer replaced. */
  public ValueTerms mapPointers(UnaryOperator<Term> replacement) {
    List<LaneTerms> mapped = new ArrayList<>(lanes);
    List<Type> types = type.mayHoldPointer() ? Type.laneTypes(type) : List.of();
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i).equals(Type.POINTER)) {
        mapped.set(i, new LaneTerms(replacement.apply(lanes.get(i).bits()), lanes.get(i).poison()));
      }
    }
    return new ValueTerms(type, mapped);
  }

  /** Returns whether some lane is poison. */
  public Term hasPoison(Terms terms) {
    Term any = terms.bool(false);
    for (LaneTerms lane : lanes) {
      any = terms.or(any, lane.poison());
    }
    return any;
  }

  /** Returns, for each lane, whether {@code target} fails to refine it. */
  public List<Term> lanesNotRefinedBy(Terms terms, ValueTerms target) {
    List<Term> failures = new ArrayList<>();
    for (int i = 0; i < lanes.size(); i++) {
      LaneTerms ours = lanes.get(i);
      LaneTerms theirs = target.lanes.get(i);
      failures.add(
          terms.and(
              terms.not(ours.poison()), terms.or(theirs.poison(), differsIn(terms, i, target))));
    }
    return failures;
  }

  /** Returns whether the bits of one of {@code target}'s lanes fail to refine this value's. */
  public Term differsIn(Terms terms, int lane, ValueTerms target) {
    Term ours = lanes.get(lane).bits();
    Term theirs = target.lanes.get(lane).bits();
    if (ours.equals(theirs)
        || !type.mayHoldPointer()
        || !Aggregates.laneType(type, lane).equals(Type.POINTER)) {
      return terms.ne(ours, theirs);
    }
    return PointerTerms.of(terms, ours, Pointers.ADDRESS_BITS)
        .isNotRefinedBy(terms, PointerTerms.of(terms, theirs, Pointers.ADDRESS_BITS));
  }

  /** Returns whether every lane is poison here or the same in {@code target}. */
  public Term isRefinedBy(Terms terms, ValueTerms target) {
    return terms.not(terms.any(lanesNotRefinedBy(terms, target)));
  }

  /** Returns every term of the value. */
  public List<Term> terms() {
    List<Term> all = new ArrayList<>();
    for (LaneTerms lane : lanes) {
      all.add(lane.bits());
      all.add(lane.poison());
    }
    return all;
  }

  /** Returns the value that {@code model} gives. */
  public Constant in(Model model) {
    List<Lane> values = new ArrayList<>();
    for (LaneTerms lane : lanes) {
      values.add(
          model.holds(lane.poison()) ? Lane.POISON : new Lane.Bits(model.value(lane.bits())));
    }
    return new Constant(type, values);
  }
}
