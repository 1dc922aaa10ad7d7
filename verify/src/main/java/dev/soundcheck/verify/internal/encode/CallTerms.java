package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;

/**
 * A call to a declared function.
 *
 * @param guard when it is made
 * @param epoch as in {@link CallEvent}
 */
public record CallTerms(
    Instruction instruction, Term guard, Epoch epoch, List<ObservedTerms> arguments) {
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
    return instruction.call().isPure();
  }

  /** Returns whether {@code target} is the same call, at the same epoch, with refined arguments. */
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
    return result;
  }
}
