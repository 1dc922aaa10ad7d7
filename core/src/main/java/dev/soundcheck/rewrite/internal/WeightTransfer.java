package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rewrite.internal.match.PatternMatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Carries branch weights from the selects that a rule matched to those that it makes.
 *
 * <p>Weights say how often the condition is true. So they are kept where the new condition is the
 * old one, swapped where it is the opposite, and dropped where neither is evident.
 */
final class WeightTransfer {
  /** A value as the innermost operand of a run of nots, and whether their number is odd. */
  private record Signed(Operand base, boolean inverted) {
    Signed not() {
      return new Signed(base, !inverted);
    }
  }

  private final RewriteContext context;
  private final Map<Operand, Instruction> added = new HashMap<>();

  private WeightTransfer(RewriteContext context) {
    this.context = context;
  }

  static List<Instruction> apply(
      List<Instruction> matched, List<Instruction> added, RewriteContext context) {
    List<Instruction> weighted =
        matched.stream()
            .filter(i -> i.opcode() == Opcode.SELECT && i.metadata().branchWeights().size() == 2)
            .toList();
    if (weighted.isEmpty()) {
      return added;
    }
    WeightTransfer transfer = new WeightTransfer(context);
    added.forEach(instruction -> transfer.added.put(instruction.result(), instruction));
    return added.stream().map(i -> transfer.weigh(i, weighted)).toList();
  }

  private Instruction weigh(Instruction instruction, List<Instruction> weighted) {
    for (Instruction old :
        instruction.opcode() == Opcode.SELECT ? weighted : List.<Instruction>of()) {
      Optional<Boolean> same = agrees(old.operand(0), instruction.operand(0));
      if (same.isPresent()) {
        List<Long> weights = old.metadata().branchWeights();
        weights = same.get() ? weights : List.of(weights.get(1), weights.get(0));
        return instruction.withMetadata(new Metadata(ValueAttributes.NONE, weights, false));
      }
    }
    return instruction;
  }

  /** Returns true if two conditions are the same, false if opposite, and else nothing. */
  private Optional<Boolean> agrees(Operand first, Operand second) {
    Signed one = strip(first);
    Signed other = strip(second);
    boolean same = one.inverted() == other.inverted();
    if (one.base().equals(other.base())) {
      return Optional.of(same);
    }
    Instruction old = definition(one.base());
    Instruction made = definition(other.base());
    if (old == null
        || made == null
        || old.opcode() != Opcode.ICMP
        || made.opcode() != Opcode.ICMP) {
      return Optional.empty();
    }
    Signed a = strip(old.operand(0));
    Signed b = strip(old.operand(1));
    List<Signed> operands = List.of(strip(made.operand(0)), strip(made.operand(1)));
    // Inverting both sides reverses their order, signed and unsigned, as swapping them does.
    // Both readings fit if the old operands are one value, and then either may be the rule's.
    List<Comparison> expected = new ArrayList<>();
    if (operands.equals(List.of(a, b)) || operands.equals(List.of(b.not(), a.not()))) {
      expected.add(old.comparison());
    }
    if (operands.equals(List.of(b, a)) || operands.equals(List.of(a.not(), b.not()))) {
      expected.add(old.comparison().swapped());
    }
    if (expected.contains(made.comparison())) {
      return Optional.of(same);
    }
    return expected.contains(made.comparison().inverse()) ? Optional.of(!same) : Optional.empty();
  }

  /** Weights are on scalar conditions only. A constant counts as the not of its inverse if odd. */
  private Signed strip(Operand operand) {
    Signed value = new Signed(operand, false);
    for (int depth = 0; depth < 4 * PatternMatch.DEPTH; depth++) {
      Instruction definition = definition(value.base());
      Optional<Operand> inner = Optional.ofNullable(definition).flatMap(PatternMatch::inverted);
      if (inner.isEmpty()) {
        break;
      }
      value = new Signed(inner.get(), !value.inverted());
    }
    if (value.base() instanceof Constant constant
        && constant.type() instanceof Type.Int
        && constant.lanes().get(0) instanceof Lane.Bits bits
        && bits.unsigned().testBit(0)) {
      return new Signed(Constant.of(constant.type(), bits.unsigned().not()), !value.inverted());
    }
    return value;
  }

  private @Nullable Instruction definition(Operand operand) {
    return added.containsKey(operand)
        ? added.get(operand)
        : context.definition(operand).orElse(null);
  }
}
