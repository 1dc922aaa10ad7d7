package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * To load a type such as {@code i1} is undefined unless it was stored as that type. The model reads
 * the low bits, so the target may make such a load only where the source does.
 */
final class PartialBytePromises extends PromiseCheck {
  PartialBytePromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    super(terms, source, target);
  }

  @Override
  void check() {
    List<AccessLog.Access> accesses = theirs.log().accesses();
    Set<Type> types = new LinkedHashSet<>();
    for (int i = 0; i < accesses.size(); i++) {
      Instruction made = accesses.get(i).instruction();
      if (made.opcode() == Opcode.LOAD && hasPartialBytes(made.type())) {
        types.add(made.type());
        load(accesses.get(i), accesses.subList(0, i));
      }
    }
    types.forEach(type -> onlyInTarget(reason(type), frame -> loadsMistypedLocal(frame, type)));
  }

  private void load(AccessLog.Access load, List<AccessLog.Access> before) {
    Type type = load.instruction().type();
    Predicate<AccessLog.Access> isAlike =
        other -> other.instruction().type().equals(type) || stores(other, type);
    unless(reason(type), load, isAlike);
    if (ours.log().accesses().stream().dropWhile(other -> !other.writes()).noneMatch(isAlike)) {
      doubt(
          reason(type), terms.and(load.touches(terms, place), isWritten(before, isAlike.negate())));
    }
    // How copied bytes were first stored is not known, so the source must load them too.
    Term copied = isLastWrite(load, before, write -> terms.bool(isCopy(write)));
    unlessLocal(
        reason(type), load.where(terms, copied), other -> other.instruction().type().equals(type));
  }

  /**
   * Returns whether a side loads {@code type} from one of its own blocks, where it surely stored
   * something else. The two sides' own blocks need not correspond for that.
   */
  private Term loadsMistypedLocal(MemoryFrame frame, Type type) {
    List<AccessLog.Access> accesses = frame.log().accesses();
    List<Term> mistyped = new ArrayList<>();
    for (int i = 0; i < accesses.size(); i++) {
      AccessLog.Access load = accesses.get(i);
      Term isLocal = IteArms.isLocal(terms, load.pointer().block());
      if (load.instruction().opcode() == Opcode.LOAD
          && load.instruction().type().equals(type)
          && !isLocal.isZero()) {
        Term other =
            isLastWrite(
                load,
                accesses.subList(0, i),
                write ->
                    stores(write, type)
                        ? terms.ne(write.pointer().address(), load.pointer().address())
                        : terms.bool(!isCopy(write)));
        mistyped.add(terms.all(List.of(load.guard(), isLocal, other)));
      }
    }
    return terms.any(mistyped);
  }

  /** Returns whether a condition holds of the last write to any of the bytes that are loaded. */
  private Term isLastWrite(
      AccessLog.Access load,
      List<AccessLog.Access> before,
      Function<AccessLog.Access, Term> condition) {
    Term holds = terms.bool(false);
    for (AccessLog.Access write : before) {
      if (write.writes()) {
        holds = terms.ite(write.overlaps(terms, load), condition.apply(write), holds);
      }
    }
    return holds;
  }

  private static boolean stores(AccessLog.Access access, Type type) {
    return access.instruction().opcode() == Opcode.STORE
        && access.instruction().operand(0).type().equals(type);
  }

  /**
   * Returns whether a write may hold values of any type: it is a copy, or a store of an aggregate.
   */
  private static boolean isCopy(AccessLog.Access write) {
    Instruction made = write.instruction();
    return made.opcode() == Opcode.STORE
        ? made.operand(0).type() instanceof Type.Struct
            || made.operand(0).type() instanceof Type.Array
        : MemoryCall.of(made).orElse(null) != MemoryCall.MEMSET;
  }

  private boolean hasPartialBytes(Type type) {
    DataLayout layout = ours.caller().layout();
    return layout.leaves(type).stream()
        .anyMatch(leaf -> layout.sizeInBits(leaf.type()) % Byte.SIZE != 0);
  }

  private static String reason(Type type) {
    return "only the target loads some bytes as "
        + type
        + ", which is undefined unless they were stored so";
  }
}
