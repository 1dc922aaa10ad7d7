package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the arguments for which a proof that they are not undef also covers their being undef.
 *
 * <p>Take inputs, some undef, on which no choice makes the source undefined. Fix each undef lane of
 * some arguments at any one value: call that a concretisation. The source may choose that value at
 * every use, so what it does on a concretisation is among its behaviours. It takes the same path on
 * all concretisations, since a branch that could go either way is undefined, and with no freeze or
 * pure call nothing else carries a choice onwards. Its uses of undef are independent, so each
 * result, and each argument of a call, may come from another concretisation.
 *
 * <p>Suppose that the target calls no pure function, and does not freeze those arguments, branch on
 * them or require them to be {@code noundef}. Then it too takes one path on all concretisations. If
 * each value that it shows, and each condition that makes it undefined, uses each of their lanes at
 * most once, it is what the target gives on some concretisation. There the other proof applies.
 */
final class SingleUseShortcut {
  private SingleUseShortcut() {}

  /**
   * Returns the arguments, with undef left out of those to which the reasoning above applies.
   *
   * @param encoded the target, encoded with {@code arguments}
   */
  static List<Argument> remaining(
      IrFunction source, IrFunction target, List<Argument> arguments, FunctionSummary encoded) {
    if (PairCompatibility.holdsChoices(source, target)
        || encoded.calls().stream().anyMatch(CallTerms::isPure)) {
      return arguments;
    }
    Set<UndefSource> unsettled = usedMoreThanOnce(source, encoded);
    List<Argument> remaining = new ArrayList<>();
    for (Argument argument : arguments) {
      boolean settled =
          !target.parameters().get(remaining.size()).attributes().noundef()
              && Collections.disjoint(unsettled, argument.origins());
      remaining.add(settled && !argument.origins().isEmpty() ? argument.withoutUndef() : argument);
    }
    return remaining;
  }

  /** A freeze or a branch counts as many uses, since all that follows may depend on it. */
  private static Set<UndefSource> usedMoreThanOnce(IrFunction source, FunctionSummary encoded) {
    Set<UndefSource> repeated = new HashSet<>();
    Map<Term, UndefSource> uses = new HashMap<>();
    for (Choice choice : encoded.choices()) {
      UndefSource origin = choice.origin();
      if (origin != null && (!choice.free() || choice.isFrozen())) {
        repeated.add(origin);
      } else if (origin != null) {
        uses.put(choice.variable(), origin);
      }
    }
    List<List<Term>> shown = new ArrayList<>();
    encoded.undefinedWhen().forEach(condition -> shown.add(List.of(condition)));
    // Others read the stored values together, as one load may span several.
    shown.add(encoded.stored().stream().flatMap(value -> value.first().terms().stream()).toList());
    encoded.result().ifPresent(result -> shown.addAll(parts(source, result.first())));
    encoded
        .calls()
        .forEach(call -> call.arguments().forEach(argument -> shown.add(argument.first().terms())));
    for (List<Term> roots : shown) {
      Set<UndefSource> read = new HashSet<>();
      for (Term variable : Dag.variables(roots)) {
        UndefSource origin = uses.get(variable);
        if (origin != null && !read.add(origin)) {
          repeated.add(origin);
        }
      }
    }
    return repeated;
  }

  /** Returns the terms of a result, field by field if the source reads each field apart. */
  private static List<List<Term>> parts(IrFunction source, ValueTerms result) {
    if (!(result.type() instanceof Type.Struct struct) || !insertsEachField(source)) {
      return List.of(result.terms());
    }
    List<List<Term>> fields = new ArrayList<>();
    int start = 0;
    for (Type field : struct.fields()) {
      int end = start + field.laneWidths().size();
      fields.add(new ValueTerms(field, result.lanes().subList(start, end)).terms());
      start = end;
    }
    return fields;
  }

  /** Returns whether all that it returns is built up from a literal, as a rule's results are. */
  private static boolean insertsEachField(IrFunction source) {
    Set<Operand> built = new HashSet<>();
    for (Instruction instruction : source.instructions()) {
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.INSERT_VALUE || opcode == Opcode.RET) {
        Operand whole = instruction.operand(0);
        boolean apart = whole instanceof Constant || built.contains(whole);
        if (opcode == Opcode.RET && !apart) {
          return false;
        }
        if (opcode == Opcode.INSERT_VALUE && apart) {
          built.add(instruction.result());
        }
      }
    }
    return true;
  }
}
