package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Computes expressions from a running interpreter's registers. Null stands for no value. */
final class ExpressionEvaluator {
  private final RegisterInspector registers;
  private final Counters counters;
  private final IdentityHashMap<Expression.Recurrence, Chain> chains = new IdentityHashMap<>();

  /** The state of a chain of recurrences, advanced lazily within one entry to its loop. */
  private static final class Chain {
    final long entry;
    final BigInteger[] values;
    final Map<Wrap, String> wraps = new EnumMap<>(Wrap.class);
    BigInteger distance = BigInteger.ZERO;
    BigInteger steps = BigInteger.ZERO;

    Chain(long entry, List<BigInteger> operands) {
      this.entry = entry;
      this.values = operands.toArray(new BigInteger[0]);
    }
  }

  ExpressionEvaluator(RegisterInspector registers, Counters counters) {
    this.registers = registers;
    this.counters = counters;
  }

  /** Returns the value as an unsigned number. */
  @Nullable BigInteger value(Expression expression) {
    if (expression instanceof Expression.Literal literal) {
      return literal.value();
    }
    if (expression instanceof Expression.Read read) {
      return registers.one(read.register().name());
    }
    if (expression instanceof Expression.Address address) {
      return address.pointer() instanceof Operand.Address global
          ? registers.global(global.global())
          : registers.one(((Register) address.pointer()).name());
    }
    if (expression instanceof Expression.Recurrence recurrence) {
      return at(recurrence);
    }
    if (expression instanceof Expression.Cast cast) {
      BigInteger operand = value(cast.operand());
      return operand == null
          ? null
          : wrapped(
              cast.opcode() == Opcode.SEXT ? signed(operand, cast.operand().width()) : operand,
              cast.width());
    }
    return apply((Expression.Operation) expression);
  }

  /**
   * Returns how a sum, product or recurrence wraps; empty if it does not; null if it has no value.
   */
  @Nullable String wrapping(Expression expression, Wrap wrap) {
    if (expression instanceof Expression.Recurrence recurrence) {
      Chain chain = chain(recurrence);
      return chain == null ? null : chain.wraps.getOrDefault(wrap, "");
    }
    List<BigInteger> operands = values(expression.operands());
    if (operands == null) {
      return null;
    }
    int width = expression.width();
    Expression.Operator operator = ((Expression.Operation) expression).operator();
    List<BigInteger> numbers =
        operands.stream().map(x -> wrap == Wrap.NSW ? signed(x, width) : x).toList();
    BigInteger exact =
        numbers.stream()
            .reduce(operator == Expression.Operator.ADD ? BigInteger::add : BigInteger::multiply)
            .orElseThrow();
    return fits(exact, width, wrap == Wrap.NSW)
        ? ""
        : numbers.stream().map(String::valueOf).collect(Collectors.joining(" " + operator + " "))
            + " is "
            + exact;
  }

  /** Returns whether a premise has a value and is true. */
  boolean holds(Premise premise) {
    if (premise instanceof Premise.NoWrap noWrap) {
      return "".equals(wrapping(noWrap.recurrence(), noWrap.wrap()));
    }
    List<BigInteger> sides = values(premise.expressions());
    if (sides == null) {
      return false;
    }
    Premise.Compares compares = (Premise.Compares) premise;
    int width = compares.left().width();
    return ConstantEvaluator.holds(compares.comparison(), width, sides.get(0), sides.get(1));
  }

  static BigInteger signed(BigInteger value, int width) {
    return new Lane.Bits(value).signed(width);
  }

  static BigInteger wrapped(BigInteger value, int width) {
    return Lane.of(width, value).unsigned();
  }

  static boolean fits(BigInteger exact, int width, boolean signed) {
    return signed ? exact.bitLength() < width : exact.signum() >= 0 && exact.bitLength() <= width;
  }

  /**
   * Evaluates by Newton's formula: after k iterations, operand i has the coefficient k-choose-i.
   */
  private @Nullable BigInteger at(Expression.Recurrence recurrence) {
    List<BigInteger> operands = values(recurrence.operands());
    if (operands == null) {
      return null;
    }
    BigInteger steps = counters.of(recurrence.loop()).backedges();
    BigInteger sum = operands.get(0);
    BigInteger times = BigInteger.ONE;
    for (int i = 1; i < operands.size(); i++) {
      times =
          times.multiply(steps.subtract(BigInteger.valueOf(i - 1L))).divide(BigInteger.valueOf(i));
      sum = sum.add(times.multiply(operands.get(i)));
    }
    return wrapped(sum, recurrence.width());
  }

  private @Nullable BigInteger apply(Expression.Operation operation) {
    int width = operation.width();
    Expression.Operator operator = operation.operator();
    BigInteger a = value(operation.operands().get(0));
    for (Expression operand : operation.operands().subList(1, operation.operands().size())) {
      if (a == null || (operator == Expression.Operator.UMIN_SEQ && a.signum() == 0)) {
        return a;
      }
      BigInteger b = value(operand);
      if (b == null || (operator == Expression.Operator.UDIV && b.signum() == 0)) {
        return null;
      }
      a =
          wrapped(
              switch (operator) {
                case ADD -> a.add(b);
                case MUL -> a.multiply(b);
                case UDIV -> a.divide(b);
                case UMAX -> a.max(b);
                case UMIN, UMIN_SEQ -> a.min(b);
                case SMAX -> signed(a, width).max(signed(b, width));
                case SMIN -> signed(a, width).min(signed(b, width));
              },
              width);
    }
    return a;
  }

  private @Nullable List<BigInteger> values(List<Expression> expressions) {
    List<BigInteger> values = new ArrayList<>();
    for (Expression expression : expressions) {
      BigInteger value = value(expression);
      if (value == null) {
        return null;
      }
      values.add(value);
    }
    return values;
  }

  /**
   * Returns the chain, advanced to the current iteration. Its operands are defined before the loop
   * header, so at a point that the header dominates they change only when the loop is entered
   * again.
   */
  private @Nullable Chain chain(Expression.Recurrence recurrence) {
    Counters.Count count = counters.of(recurrence.loop());
    Chain chain = chains.get(recurrence);
    if (chain == null || chain.entry != count.entries()) {
      List<BigInteger> operands = values(recurrence.operands());
      if (operands == null) {
        return null;
      }
      chain = new Chain(count.entries(), operands);
      chains.put(recurrence, chain);
    }
    if (!recurrence.isAffine()
        && count.backedges().subtract(chain.steps).compareTo(BigInteger.valueOf(Monitor.MOST_STEPS))
            > 0) {
      return null; // Only a jump gets this far, and the steps are too many to take.
    }
    while (chain.steps.compareTo(count.backedges()) < 0) {
      BigInteger left = count.backedges().subtract(chain.steps);
      if (recurrence.isAffine() && !left.equals(BigInteger.ONE)) {
        glide(chain, left.subtract(BigInteger.ONE), recurrence.width());
      }
      step(chain, recurrence.width());
    }
    return chain;
  }

  /** Takes up to {@code most} steps of an affine chain at once, but none that first wraps. */
  private static void glide(Chain chain, BigInteger most, int width) {
    BigInteger value = chain.values[0];
    BigInteger step = signed(chain.values[1], width);
    BigInteger top = BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
    // Flipping the sign bit puts signed numbers in unsigned order.
    BigInteger biased = value.flipBit(width - 1);
    boolean down = step.signum() < 0;
    BigInteger steps = most;
    for (Wrap wrap : Wrap.values()) {
      if (step.signum() != 0 && !chain.wraps.containsKey(wrap)) {
        BigInteger room =
            switch (wrap) {
              case NUW -> top.subtract(value);
              case NSW -> down ? biased : top.subtract(biased);
              case NUSW -> down ? value : top.subtract(value);
              case NW -> top.subtract(chain.distance);
            };
        steps = steps.min(room.divide(wrap == Wrap.NUW ? chain.values[1] : step.abs()));
      }
    }
    chain.steps = chain.steps.add(steps);
    chain.distance = chain.distance.add(steps.multiply(step.abs()));
    chain.values[0] = wrapped(value.add(steps.multiply(step)), width);
  }

  private static void step(Chain chain, int width) {
    BigInteger[] values = chain.values;
    BigInteger signedStep = signed(values[1], width);
    chain.steps = chain.steps.add(BigInteger.ONE);
    note(chain, Wrap.NUW, values[0], values[1], width);
    note(chain, Wrap.NSW, signed(values[0], width), signedStep, width);
    note(chain, Wrap.NUSW, values[0], signedStep, width);
    chain.distance = chain.distance.add(signedStep.abs());
    if (!fits(chain.distance, width, false)) {
      chain.wraps.computeIfAbsent(
          Wrap.NW, wrap -> "it has moved by " + chain.distance + " in " + chain.steps + " steps");
    }
    for (int i = 0; i + 1 < values.length; i++) {
      values[i] = wrapped(values[i].add(values[i + 1]), width);
    }
  }

  private static void note(Chain chain, Wrap wrap, BigInteger value, BigInteger step, int width) {
    if (!chain.wraps.containsKey(wrap) && !fits(value.add(step), width, wrap == Wrap.NSW)) {
      chain.wraps.put(wrap, "its step " + chain.steps + " is " + value + " + " + step);
    }
  }
}
