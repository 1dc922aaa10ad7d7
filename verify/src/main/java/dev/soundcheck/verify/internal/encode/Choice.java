package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One point at which the interpreter would ask its oracle to choose.
 *
 * @param variable what is chosen: a new variable or, when a value's base is computed, an existing
 *     term
 * @param free whether {@code variable} is new
 * @param guard when the interpreter gets to ask
 * @param origin the undef lane that is used, or null for any other choice
 * @param site the use for which the choice is made
 * @param context the values being computed from the choice, innermost first; for frozen poison, the
 *     operand
 * @param floating what a floating-point operation leaves open, or null for any other choice
 */
public record Choice(
    Term variable,
    boolean free,
    Term guard,
    @Nullable UndefSource origin,
    Site site,
    Context context,
    @Nullable FloatChoice floating) {
  /**
   * A use of a value.
   *
   * @param index the position of a call's argument
   * @param reading 0, or 1 when the same value is used a second time
   */
  public record Site(Purpose purpose, int index, int reading) {}

  /** Why a value is used. */
  public enum Purpose {
    /** To see whether the execution is undefined. */
    CHECK,
    /** To fix it for good, as a freeze does, or a floating-point operation that reads no undef. */
    FREEZE,
    ARGUMENT,
    RESULT
  }

  /** A chain of values, each computed from the one before. */
  public static final class Context {
    private final @Nullable Context outer;
    private @Nullable ValueTerms value;

    Context(@Nullable Context outer) {
      this.outer = outer;
    }

    void complete(ValueTerms result) {
      value = result;
    }

    /** Returns the values, innermost first. */
    public List<ValueTerms> values() {
      List<ValueTerms> values = new ArrayList<>();
      for (Context context = this; context != null; context = context.outer) {
        if (context.value != null) {
          values.add(context.value);
        }
      }
      return values;
    }
  }

  /** Returns whether this choice holds for all later uses of the value. */
  public boolean isFrozen() {
    return site.purpose() == Purpose.FREEZE;
  }

  /** Returns whether this is what a freeze makes of poison. */
  public boolean isOfPoison() {
    return origin == null && floating == null;
  }

  /** Returns what the interpreter's oracle must answer, in order, to follow {@code model}. */
  public static List<BigInteger> answers(List<Choice> choices, Model model) {
    List<BigInteger> answers = new ArrayList<>();
    for (Choice choice : choices) {
      if (!model.holds(choice.guard)) {
        continue;
      }
      BigInteger value = model.value(choice.variable);
      UndefSource origin = choice.origin;
      answers.add(
          origin != null && origin.isPartial()
              ? BigInteger.valueOf(Math.max(0, Argument.members(origin, model).indexOf(value)))
              : value);
    }
    return answers;
  }
}
