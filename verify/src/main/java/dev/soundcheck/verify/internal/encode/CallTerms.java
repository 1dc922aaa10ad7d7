package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.Abi;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call to a declared function.
 *
 * @param guard when it is made
 * @param epoch as in {@link CallEvent}
 * @param caller the attributes of the function that makes the call
 * @param view what the callee can reach, unless there is no memory
 */
public record CallTerms(
    Instruction instruction,
    Term guard,
    Epoch epoch,
    List<ObservedTerms> arguments,
    FunctionAttributes caller,
    @Nullable CallView view) {
  /** The key under which the reader carries the type of a call that differs from its callee's. */
  public static final String MISTYPED = "type";

  /** Makes a call whose caller promises nothing. */
  public CallTerms(
      Instruction instruction, Term guard, Epoch epoch, List<ObservedTerms> arguments) {
    this(instruction, guard, epoch, arguments, FunctionAttributes.NONE, null);
  }

  /** Returns the attributes that say how a call passes its result, and then each argument. */
  public static List<Set<String>> passingAttributes(Instruction call) {
    return Stream.concat(
            Stream.of(call.resultAttributes()),
            IntStream.range(0, call.operands().size()).mapToObj(call::operandAttributes))
        .map(all -> PointerAttributes.of(all).passing())
        .toList();
  }

  /**
   * Returns whether a callee that is given equal values by this call and by {@code other} sees the
   * same bits in the same places.
   *
   * @param mayBeRetyped whether {@code other} may be this call with its callee's type
   */
  boolean passesLike(CallTerms other, boolean mayBeRetyped) {
    String otherType = other.instruction.metadata().carried().get(MISTYPED);
    return passingAttributes(instruction).equals(passingAttributes(other.instruction))
        && Abi.of(instruction.call()).equals(Abi.of(other.instruction.call()))
        && ((mayBeRetyped && otherType == null)
            || Objects.equals(instruction.metadata().carried().get(MISTYPED), otherType));
  }

  /** Returns what two calls must share to be the same call: the callee and the types. */
  public String signature() {
    StringBuilder text =
        new StringBuilder(
            instruction.type() + " " + Names.global(instruction.call().callee().name()));
    for (Operand operand : instruction.operands()) {
      text.append(' ').append(operand.type());
    }
    return text.toString();
  }

  public boolean isPure() {
    return !CallAccess.isEvent(instruction.call());
  }

  /** Returns whether this call and {@code other} are made, to one callee and at one epoch. */
  public Term isMadeWith(Terms terms, CallTerms other) {
    Term together = epoch.sameAs(terms, other.epoch);
    return together.isZero() || !signature().equals(other.signature())
        ? terms.bool(false)
        : terms.and(terms.and(guard, other.guard), together);
  }

  /**
   * Returns whether {@code target} is the same call, at the same epoch, with refined arguments and
   * memory.
   */
  public Term isRefinedBy(Terms terms, CallTerms target) {
    if (!signature().equals(target.signature())) {
      return terms.bool(false);
    }
    Term result = epoch.sameAs(terms, target.epoch);
    for (int i = 0; i < arguments.size(); i++) {
      result =
          terms.and(
              result,
              terms.not(terms.any(arguments.get(i).failures(terms, target.arguments.get(i)))));
    }
    if (view != null && target.view != null && !result.isZero()) {
      List<Term> failures =
          view.frame().caller().probe(view, target.view).failures(view, target.view);
      result = terms.and(result, terms.not(terms.any(failures)));
    }
    return result;
  }
}
