package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.analysis.TransferFunction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tries a transfer function on every choice of operand sets of up to four bits. A set of results is
 * held as a mask with a bit for each value.
 */
final class ExhaustiveTransferCheck<D> {
  /**
   * Operands on which the answer is not the best.
   *
   * @param vacuous whether they have no result at all, which makes a poor example
   * @param size how many members they have in all
   */
  record Loss<D>(Question<D> question, boolean vacuous, int size) {
    boolean isSmallerThan(@Nullable Loss<D> other) {
      return other == null || (vacuous == other.vacuous ? size < other.size : other.vacuous);
    }
  }

  private final Domain<D> domain;
  private final TransferFunction<D> subject;
  private final ScalarOperation operation;
  private final List<List<D>> sets = new ArrayList<>();
  private final List<int[]> members = new ArrayList<>();
  private final Map<D, Integer> answers = new HashMap<>();
  private final Map<Integer, Integer> bestSizes = new HashMap<>();
  private final List<D> chosen = new ArrayList<>();
  private long tried;
  private long best;
  private @Nullable Loss<D> loss;

  ExhaustiveTransferCheck(
      Domain<D> domain, TransferFunction<D> subject, ScalarOperation operation) {
    this.domain = domain;
    this.subject = subject;
    this.operation = operation;
    for (int width : operation.operandWidths()) {
      List<D> all = domain.all(width);
      sets.add(all);
      members.add(all.stream().mapToInt(this::mask).toArray());
    }
    domain.all(operation.described().type().width()).forEach(set -> answers.put(set, mask(set)));
  }

  /** Returns the first operand sets for which the answer leaves out a result, if there are any. */
  Optional<List<D>> run() {
    return sweep(0, results(), 0) ? Optional.empty() : Optional.of(List.copyOf(chosen));
  }

  /** Returns the number of answers asked for. */
  long tried() {
    return tried;
  }

  /** Returns the number of answers that were as small as a sound one can be. */
  long best() {
    return best;
  }

  /** Returns the smallest operands on which the answer was not the best. */
  Optional<Loss<D>> loss() {
    return Optional.ofNullable(loss);
  }

  /** Returns the interpreter's result for all operands, with the first as the highest digit. */
  private int[] results() {
    List<Integer> widths = operation.operandWidths();
    int bits = widths.stream().mapToInt(Integer::intValue).sum();
    int[] table = new int[1 << bits];
    Function<List<BigInteger>, Optional<BigInteger>> interpreter = operation.interpreter();
    for (int index = 0; index < table.length; index++) {
      List<BigInteger> operands = new ArrayList<>();
      int below = bits;
      for (int width : widths) {
        below -= width;
        operands.add(BigInteger.valueOf((index >> below) & ((1 << width) - 1)));
      }
      table[index] = interpreter.apply(operands).map(result -> 1 << result.intValue()).orElse(0);
    }
    return table;
  }

  /** Each set for this operand merges its members' rows into a table for the operands after it. */
  private boolean sweep(int operand, int[] table, int size) {
    if (operand == sets.size()) {
      return judge(table[0], size);
    }
    int row = table.length >> operation.instruction().operand(operand).type().width();
    for (int i = 0; i < sets.get(operand).size(); i++) {
      int[] merged = new int[row];
      for (int rest = members.get(operand)[i]; rest != 0; rest &= rest - 1) {
        for (int column = 0; column < row; column++) {
          merged[column] |= table[Integer.numberOfTrailingZeros(rest) * row + column];
        }
      }
      chosen.add(sets.get(operand).get(i));
      if (!sweep(operand + 1, merged, size + Integer.bitCount(members.get(operand)[i]))) {
        return false;
      }
      chosen.remove(operand);
    }
    return true;
  }

  private boolean judge(int results, int size) {
    Integer answer = answers.get(subject.apply(operation.instruction(), List.copyOf(chosen)));
    if (answer == null || (results & ~answer) != 0) {
      return false;
    }
    tried++;
    if (Integer.bitCount(answer) == bestSizes.computeIfAbsent(results, this::bestSize)) {
      best++;
    } else {
      Loss<D> found =
          new Loss<>(new Question<>(domain, operation, List.copyOf(chosen)), results == 0, size);
      loss = found.isSmallerThan(loss) ? found : loss;
    }
    return true;
  }

  private int bestSize(int results) {
    return answers.values().stream()
        .filter(mask -> (results & ~mask) == 0)
        .mapToInt(Integer::bitCount)
        .min()
        .orElseThrow();
  }

  private int mask(D set) {
    int mask = 0;
    for (int value = 0; value < 1 << domain.width(set); value++) {
      mask |= domain.contains(set, BigInteger.valueOf(value)) ? 1 << value : 0;
    }
    return mask;
  }
}
