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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The shortcut by which a proof without undef arguments is a proof with them.
 *
 * <p>Take inputs, some undef, on which no choice makes the source undefined. Fix each undef lane at
 * any one value: call that a concretisation. The source may choose that value at every use, so what
 * it does on a concretisation is among its behaviours. It takes the same path on all of them, since
 * a branch that could go either way is undefined, and with no freeze or pure call nothing else
 * carries a choice onwards. Its readings choose independently, so each may use another
 * concretisation.
 *
 * <p>Suppose that the target freezes no undef argument, calls no pure function, and neither
 * branches on one nor requires it to be {@code noundef}. Then its path is the same on all of them
 * too. If each thing that it shows, and each condition that makes it undefined, reads each lane at
 * most once, that thing is what the target gives on some concretisation. There the first proof
 * applies.
 */
final class SingleUseShortcut {
  private SingleUseShortcut() {}

  /** Returns whether the argument above holds, given the target encoded with undef arguments. */
  static boolean applies(
      IrFunction source, IrFunction target, List<Argument> arguments, FunctionSummary encoded) {
    if (PairCompatibility.holdsChoices(source, target)
        || encoded.calls().stream().anyMatch(CallTerms::isPure)) {
      return false;
    }
    Set<UndefSource> origins = new HashSet<>();
    for (int i = 0; i < arguments.size(); i++) {
      origins.addAll(arguments.get(i).origins());
      if (target.parameters().get(i).attributes().noundef()
          && !arguments.get(i).origins().isEmpty()) {
        return false;
      }
    }
    Map<Term, UndefSource> readings = new HashMap<>();
    for (Choice choice : encoded.choices()) {
      UndefSource origin = choice.origin();
      if (origin != null && origins.contains(origin)) {
        if (!choice.free() || choice.isFrozen()) {
          return false;
        }
        readings.put(choice.variable(), origin);
      }
    }
    List<List<Term>> shown = new ArrayList<>();
    encoded.undefinedWhen().forEach(condition -> shown.add(List.of(condition)));
    encoded.result().ifPresent(result -> shown.addAll(parts(source, result.first())));
    encoded
        .calls()
        .forEach(call -> call.arguments().forEach(argument -> shown.add(argument.first().terms())));
    for (List<Term> roots : shown) {
      Set<UndefSource> read = new HashSet<>();
      for (Term variable : Dag.variables(roots)) {
        UndefSource origin = readings.get(variable);
        if (origin != null && !read.add(origin)) {
          return false;
        }
      }
    }
    return true;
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
