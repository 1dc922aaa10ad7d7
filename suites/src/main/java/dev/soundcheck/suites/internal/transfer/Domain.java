package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Ranges;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;

/**
 * A kind of set of integers.
 *
 * @param <D> a set
 */
public interface Domain<D> {
  /** Returns the name, which is also the start of each property's. */
  String name();

  /** Returns every set of a narrow width, smallest first. */
  List<D> all(int width);

  /** Returns sets that are not empty. */
  Generator<D> sets(int width);

  /** Returns members of a set that is not empty. */
  Generator<BigInteger> members(D set);

  /** Returns the number of bits in each member. */
  int width(D set);

  /** Returns whether {@code value} is a member. */
  boolean contains(D set, BigInteger value);

  /** Returns the number of members. */
  BigInteger size(D set);

  /** Returns a smallest set that holds {@code values}. */
  D hull(int width, Collection<BigInteger> values);

  /** Returns a set as a failure shows it. */
  String describe(D set);

  /** Returns two smaller sets that share out the members, or none if there is at most one. */
  List<D> parts(D set);

  /** Returns the statement that a register is poison or in the set. */
  Statement statement(String register, D set);

  /** Adds a parameter, and any instructions, whose result {@code name} takes just the members. */
  void define(String name, D set, List<Parameter> parameters, List<Instruction> body);

  /** Returns the set for which {@link #define} made an operand. */
  D recover(FunctionAnalysis analysis, Operand operand);

  /** Returns the domain of wrapped ranges. */
  static Domain<Range> ranges() {
    return new Domain<>() {
      @Override
      public String name() {
        return "ranges";
      }

      @Override
      public List<Range> all(int width) {
        return Ranges.all(width);
      }

      @Override
      public Generator<Range> sets(int width) {
        return Ranges.ranges(width);
      }

      @Override
      public Generator<BigInteger> members(Range set) {
        return Ranges.members(set);
      }

      @Override
      public int width(Range set) {
        return set.width();
      }

      @Override
      public boolean contains(Range set, BigInteger value) {
        return set.contains(value);
      }

      @Override
      public BigInteger size(Range set) {
        return set.size();
      }

      @Override
      public Range hull(int width, Collection<BigInteger> values) {
        return Range.union(width, values.stream().map(value -> Range.of(width, value)).toList());
      }

      @Override
      public String describe(Range set) {
        return "in " + set;
      }

      @Override
      public List<Range> parts(Range set) {
        BigInteger half = set.size().shiftRight(1);
        return half.signum() == 0
            ? List.of()
            : List.of(
                Range.ofSize(set.width(), set.lower(), half),
                Range.ofSize(set.width(), set.lower().add(half), set.size().subtract(half)));
      }

      @Override
      public Statement statement(String register, Range set) {
        return new Statement.InRange(register, set);
      }

      @Override
      public void define(
          String name, Range set, List<Parameter> parameters, List<Instruction> body) {
        List<Interval> limits =
            set.isFull() ? List.of() : List.of(new Interval(set.lower(), set.upper()));
        parameters.add(
            new Parameter(
                name,
                new Type.Int(set.width()),
                new ValueAttributes(false, limits, false, List.of())));
      }

      @Override
      public Range recover(FunctionAnalysis analysis, Operand operand) {
        return analysis.range(operand);
      }
    };
  }

  /** Returns the domain of known bits. */
  static Domain<KnownBits> knownBits() {
    return new Domain<>() {
      @Override
      public String name() {
        return "bits";
      }

      @Override
      public List<KnownBits> all(int width) {
        return Ranges.allKnownBits(width);
      }

      @Override
      public Generator<KnownBits> sets(int width) {
        return Ranges.knownBits(width);
      }

      @Override
      public Generator<BigInteger> members(KnownBits set) {
        return Ranges.members(set);
      }

      @Override
      public int width(KnownBits set) {
        return set.width();
      }

      @Override
      public boolean contains(KnownBits set, BigInteger value) {
        return set.contains(value);
      }

      @Override
      public BigInteger size(KnownBits set) {
        return set.isEmpty()
            ? BigInteger.ZERO
            : BigInteger.ONE.shiftLeft(set.width() - set.zeros().or(set.ones()).bitCount());
      }

      @Override
      public KnownBits hull(int width, Collection<BigInteger> values) {
        return values.stream()
            .map(value -> KnownBits.of(width, value))
            .reduce(KnownBits.empty(width), KnownBits::union);
      }

      @Override
      public String describe(KnownBits set) {
        return "has bits " + set;
      }

      @Override
      public List<KnownBits> parts(KnownBits set) {
        int bit = set.zeros().or(set.ones()).not().getLowestSetBit();
        return bit == set.width()
            ? List.of()
            : List.of(
                KnownBits.of(set.width(), set.zeros().setBit(bit), set.ones()),
                KnownBits.of(set.width(), set.zeros(), set.ones().setBit(bit)));
      }

      @Override
      public Statement statement(String register, KnownBits set) {
        return new Statement.HasBits(register, set);
      }

      @Override
      public void define(
          String name, KnownBits set, List<Parameter> parameters, List<Instruction> body) {
        Type type = new Type.Int(set.width());
        Parameter any = Parameter.of(name + ".any", type);
        Constant mayBeSet = Constant.of(type, set.zeros().not());
        Instruction cleared =
            Instruction.of(Opcode.AND, name + ".cleared", type, any.register(), mayBeSet);
        parameters.add(any);
        body.add(cleared);
        body.add(
            Instruction.of(Opcode.OR, name, type, cleared.result(), Constant.of(type, set.ones())));
      }

      @Override
      public KnownBits recover(FunctionAnalysis analysis, Operand operand) {
        return analysis.knownBits(operand);
      }
    };
  }
}
