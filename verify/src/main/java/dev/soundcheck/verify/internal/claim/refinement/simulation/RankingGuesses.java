package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.claim.refinement.simulation.Guesses.Guess;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Makes the candidate ranking functions of a loop that only the source has. */
final class RankingGuesses {
  private final Terms terms;
  private final Context context;
  private final Evaluator source;
  private final Joint entry;
  private final List<Slot> changing;
  private final Inductions inductions;

  RankingGuesses(
      Context context, Evaluator source, Joint entry, List<Slot> changing, Inductions inductions) {
    this.terms = context.terms;
    this.context = context;
    this.source = source;
    this.entry = entry;
    this.changing = changing;
    this.inductions = inductions;
  }

  /**
   * Returns unsigned numbers that may fall in each iteration: counters, and their distances to
   * bounds.
   */
  List<Guess> all() {
    List<Guess> guesses = new ArrayList<>();
    for (Slot slot :
        changing.stream().filter(each -> each.isSource() && Scope.isNumber(each.type())).toList()) {
      int width = context.widthOf(slot.type());
      Term sign = terms.constant(width, Bits.signBit(width));
      List<UnaryOperator<Term>> forms =
          List.of(
              terms::not,
              bits -> terms.not(terms.xor(bits, sign)),
              bits -> bits,
              bits -> terms.xor(bits, sign));
      for (Instruction test : source.side().loopAround(entry.source().label())) {
        for (Operand bound :
            test.opcode() == Opcode.ICMP && test.operand(0).type().equals(slot.type())
                ? test.operands()
                : List.<Operand>of()) {
          boolean isInvariant =
              !(bound instanceof Register register)
                  || changing.stream().noneMatch(each -> each.register().equals(register));
          Optional<Scalar> limit =
              new Peek(context, source, entry).valueOf(bound).map(lanes -> lanes.get(0));
          for (int offset = -1; offset <= 0 && isInvariant && limit.isPresent(); offset++) {
            Term extra = terms.constant(width, offset);
            boolean rises = inductions.constantStep(slot) >= 0;
            guesses.add(
                measure(
                    List.of(slot, bound, offset),
                    slot,
                    bits ->
                        terms.add(
                            extra,
                            rises
                                ? terms.sub(limit.get().bits(), bits)
                                : terms.sub(bits, limit.get().bits()))));
          }
        }
      }
      forms.forEach(form -> guesses.add(measure(List.of(slot, forms.indexOf(form)), slot, form)));
    }
    return guesses;
  }

  private Guess measure(Object key, Slot slot, UnaryOperator<Term> form) {
    return new Guess(
        List.of("measure", key),
        state ->
            Optional.of(slot.in(state))
                .filter(Scalar::isStable)
                .map(it -> it.withBits(form.apply(it.bits()))));
  }
}
