package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.Retyping;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps some lanes of every vector that has {@code count} of them. One lane becomes a scalar.
 *
 * @param kept the positions that stay, in order
 */
public record LaneChoice(int count, List<Integer> kept) implements Retyping {
  private static final int MOST_SINGLES = 16;

  /**
   * Returns the choices to try on {@code functions}: single lanes, then halves, then all but one.
   */
  public static List<LaneChoice> of(IrFunction... functions) {
    Set<Integer> counts = new TreeSet<>();
    for (IrFunction function : functions) {
      Stream.concat(
              function.parameters().stream().map(Parameter::type),
              function.instructions().stream()
                  .flatMap(i -> i.operands().stream().map(Operand::type)))
          .filter(type -> Type.isVector(type) && type.isModelled() && !type.mayHoldPointer())
          .forEach(type -> counts.add(type.laneWidths().size()));
    }
    Set<LaneChoice> choices = new LinkedHashSet<>();
    for (int count : counts) {
      List<Integer> all = IntStream.range(0, count).boxed().toList();
      all.stream()
          .limit(MOST_SINGLES)
          .forEach(lane -> choices.add(new LaneChoice(count, List.of(lane))));
      for (int size : new int[] {(count + 1) / 2, count - 1}) {
        if (size > 1) {
          choices.add(new LaneChoice(count, all.subList(0, size)));
          choices.add(new LaneChoice(count, all.subList(count - size, count)));
        }
      }
    }
    return List.copyOf(choices);
  }

  @Override
  public Type leaf(Type type) {
    if (!applies(type)) {
      return type;
    }
    return kept.size() == 1 ? Type.scalarOf(type) : Type.vector(kept.size(), Type.scalarOf(type));
  }

  @Override
  public List<Lane> lanes(Constant value) {
    return applies(value.type()) ? kept.stream().map(value.lanes()::get).toList() : value.lanes();
  }

  @Override
  public Type floatLeaf(Type type) {
    return leaf(type);
  }

  @Override
  public List<Lane> floatLanes(Constant value) {
    return lanes(value);
  }

  /**
   * A reference to a dropped lane gets an invalid index, so that the validator rejects the
   * candidate.
   */
  @Override
  public Instruction adjust(Instruction old, Instruction changed) {
    if (old.opcode() == Opcode.SHUFFLE) {
      List<Integer> mask =
          new ArrayList<>(
              applies(old.type()) ? kept.stream().map(old.indices()::get).toList() : old.indices());
      if (applies(old.operand(0).type())) {
        mask.replaceAll(
            i ->
                i < 0
                    ? i
                    : kept.contains(i % count)
                        ? i / count * kept.size() + kept.indexOf(i % count)
                        : Integer.MAX_VALUE);
      }
      return changed.withDetail(new Detail.Indices(mask));
    }
    int last = old.operands().size() - 1;
    if ((old.opcode() == Opcode.EXTRACT_ELEMENT || old.opcode() == Opcode.INSERT_ELEMENT)
        && applies(old.operand(0).type())
        && old.operand(last) instanceof Constant index
        && index.lanes().get(0) instanceof Lane.Bits bits
        && bits.unsigned().compareTo(BigInteger.valueOf(count)) < 0) {
      int position = kept.indexOf(bits.unsigned().intValue());
      return Edits.withOperand(
          changed, last, position < 0 ? Constant.VOID : Constant.of(index.type(), position));
    }
    return changed;
  }

  private boolean applies(Type type) {
    return Type.isVector(type) && !type.mayHoldPointer() && type.laneWidths().size() == count;
  }
}
