package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Tells whether a pair is miscompiled only under today's rules. Some results were other ones, or
 * less constrained, in older releases, so both sides are rewritten to spell out the old semantics,
 * and checked again.
 */
final class OlderSemantics {
  private record Change(int release, String what, Function<Instruction, List<Instruction>> old) {}

  private static final List<Change> CHANGES =
      List.of(
          new Change(
              14, "a zero count of zero is poison, where it was undef", OlderSemantics::zeroCount),
          new Change(
              17,
              "a hole in a shuffle's mask is poison, where it was undef",
              OlderSemantics::shuffle),
          new Change(
              17,
              "a value outside its !range is poison, where it was undefined behaviour",
              OlderSemantics::range),
          new Change(
              18,
              "a NaN result has one of a few payloads, where it had any",
              OlderSemantics::anyNaN),
          new Change(
              21,
              "minnum and maxnum order the zeros, where they gave either",
              OlderSemantics::eitherZero));

  private OlderSemantics() {}

  /** Returns the changes since {@code dialect} on which the failure of {@code pair} may depend. */
  static Optional<String> excuse(Refinement pair, Dialect dialect, Verifier verifier) {
    Refinement old = pair;
    List<String> applied = new ArrayList<>();
    for (Change change : CHANGES) {
      Refinement next =
          new Refinement(rewrite(old.source(), change), rewrite(old.target(), change));
      boolean differs =
          !next.source().blocks().equals(old.source().blocks())
              || !next.target().blocks().equals(old.target().blocks());
      if (dialect.major() < change.release() && differs) {
        old = next;
        applied.add("since LLVM " + change.release() + " " + change.what());
      }
    }
    return applied.isEmpty() || verifier.check(old).verdict() == Verdict.REFUTED
        ? Optional.empty()
        : Optional.of(String.join("; ", applied));
  }

  private static IrFunction rewrite(IrFunction function, Change change) {
    return function.withBlocks(
        function.blocks().stream()
            .map(
                b ->
                    new Block(
                        b.label(),
                        b.instructions().stream()
                            .flatMap(i -> change.old().apply(i).stream())
                            .toList()))
            .toList());
  }

  private static List<Instruction> zeroCount(Instruction count) {
    if (!count.has(Flag.ZERO_IS_POISON)) {
      return List.of(count);
    }
    Type type = count.type();
    Instruction zero =
        Instruction.of(
                Opcode.ICMP,
                count.name() + " is zero",
                Type.like(type, 1),
                count.operand(0),
                Constant.of(type, 0))
            .withDetail(Comparison.EQ);
    return undefWhere(zero.result(), List.of(zero), count.withFlags(Set.of()));
  }

  private static List<Instruction> shuffle(Instruction shuffle) {
    if (shuffle.opcode() != Opcode.SHUFFLE || !shuffle.indices().contains(-1)) {
      return List.of(shuffle);
    }
    List<Lane> holes =
        shuffle.indices().stream()
            .<Lane>map(i -> new Lane.Bits(i < 0 ? BigInteger.ONE : BigInteger.ZERO))
            .toList();
    return undefWhere(new Constant(Type.like(shuffle.type(), 1), holes), List.of(), shuffle);
  }

  private static List<Instruction> undefWhere(
      Operand condition, List<Instruction> before, Instruction value) {
    Instruction inner = value.withName(value.name() + " today");
    List<Instruction> all = new ArrayList<>(before);
    all.add(inner);
    all.add(
        Instruction.of(
            Opcode.SELECT,
            value.name(),
            value.type(),
            condition,
            Constant.undef(value.type()),
            inner.result()));
    return all;
  }

  private static List<Instruction> anyNaN(Instruction operation) {
    Type type = operation.type();
    if (!(Type.scalarOf(type) instanceof Type.Floating)
        || !Floats.isNondeterministic(operation.withFlags(Set.of()))) {
      return List.of(operation);
    }
    String name = operation.name();
    Instruction today = operation.withName(name + " as a number");
    Instruction any = Instruction.of(Opcode.FREEZE, name + " any", type, Constant.poison(type));
    Instruction first =
        compare(FloatComparison.UNO, name + " is NaN", today.result(), today.result());
    Instruction second =
        compare(FloatComparison.UNO, name + " any NaN", any.result(), any.result());
    Instruction both =
        Instruction.of(
            Opcode.AND, name + " both NaN", first.type(), first.result(), second.result());
    return List.of(
        today,
        any,
        first,
        second,
        both,
        Instruction.of(Opcode.SELECT, name, type, both.result(), any.result(), today.result()));
  }

  /** Of two equal operands, which may be zeros of either sign, the result is any one. */
  private static List<Instruction> eitherZero(Instruction limit) {
    if (limit.opcode() != Opcode.MINNUM && limit.opcode() != Opcode.MAXNUM) {
      return List.of(limit);
    }
    String name = limit.name();
    Type type = limit.type();
    Operand a = limit.operand(0);
    Operand b = limit.operand(1);
    Instruction today = limit.withName(name + " in order");
    Instruction equal = compare(FloatComparison.OEQ, name + " equal", a, b);
    Instruction coin =
        Instruction.of(Opcode.FREEZE, name + " coin", equal.type(), Constant.poison(equal.type()));
    Instruction either = Instruction.of(Opcode.SELECT, name + " either", type, coin.result(), a, b);
    return List.of(
        today,
        equal,
        coin,
        either,
        Instruction.of(Opcode.SELECT, name, type, equal.result(), either.result(), today.result())
            .withFlags(limit.flags()));
  }

  private static Instruction compare(FloatComparison predicate, String name, Operand a, Operand b) {
    return Instruction.of(Opcode.FCMP, name, Type.like(a.type(), 1), a, b).withDetail(predicate);
  }

  private static List<Instruction> range(Instruction instruction) {
    Metadata metadata = instruction.metadata();
    if (metadata.result().ranges().isEmpty()) {
      return List.of(instruction);
    }
    ValueAttributes strict =
        new ValueAttributes(true, metadata.result().ranges(), false, List.of());
    return List.of(
        instruction.withMetadata(
            new Metadata(strict, metadata.branchWeights(), metadata.mustProgress())));
  }
}
