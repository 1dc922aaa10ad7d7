package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Reads;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.MemoryUndef;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the uses at which a value that depends on undef must be given a new value.
 *
 * <p>The verification condition gives each register one value, among the many that its uses may
 * see. All those values take the same branches in an execution without undefined behaviour. One
 * evaluation of a claim's subject is a tree of uses, each with its own choices for undef. If no
 * register occurs twice in that tree, one value for each register covers it. So every use of a
 * register but one is reread, that is, evaluated anew. The remaining use is reread too if it can
 * run again before the register is recomputed.
 */
final class Rereads {
  private final Scope scope;
  private final boolean undefLoads;
  private final Set<String> tainted = new HashSet<>();
  private final Map<String, Region> innermost = new HashMap<>();
  private final Map<String, BitSet> uses = new HashMap<>();

  /**
   * Finds the registers that may depend on undef. At first only the operands of freezes are reread.
   *
   * @param undefLoads whether a load may yield undef
   */
  Rereads(Scope scope, Region whole, InputSpace inputs, boolean undefLoads) {
    this.undefLoads = undefLoads;
    this.scope = scope;
    for (Region region : whole.descendants()) {
      region.blocks().forEach(label -> innermost.put(label, region));
    }
    Deque<String> work = new ArrayDeque<>();
    Map<Operand, List<String>> users = new HashMap<>();
    for (Parameter parameter : scope.function().parameters()) {
      if (inputs.undefInputs()
          && parameter.type().isModelled()
          && !parameter.attributes().noundef()) {
        work.add(parameter.name());
      }
    }
    for (Instruction instruction : scope.function().instructions()) {
      if (!inputs.fixedUndef() && bringsUndef(instruction)) {
        work.add(instruction.name());
      }
      for (Operand operand : passedOn(instruction)) {
        users.computeIfAbsent(operand, unused -> new ArrayList<>()).add(instruction.name());
      }
    }
    while (!work.isEmpty()) {
      String name = work.pop();
      if (tainted.add(name)) {
        work.addAll(users.getOrDefault(scope.register(name).orElseThrow(), List.of()));
      }
    }
    // A freeze keeps one value of its operand, which is independent of every other use.
    for (Instruction instruction : scope.function().instructions()) {
      if (instruction.opcode() == Opcode.FREEZE && isTainted(instruction.operand(0))) {
        mark(uses, instruction, 0);
      }
    }
  }

  /** Returns whether the function may write to memory something that depends on undef. */
  boolean storesUndef() {
    return scope.function().instructions().stream()
        .flatMap(each -> MemoryUndef.written(each).stream())
        .anyMatch(value -> isTainted(value) || MemoryUndef.occursIn(value));
  }

  /** Returns whether a result may depend on undef even if no register does. */
  boolean bringsUndef(Instruction instruction) {
    boolean loads =
        instruction.opcode() == Opcode.LOAD
            || MemoryCall.of(instruction).orElse(null) == MemoryCall.MASKED_LOAD;
    return (loads
            && undefLoads
            && instruction.resultAttributes().stream().noneMatch(ValueAttributes::noundef))
        || passedOn(instruction).stream().anyMatch(MemoryUndef::occursIn);
  }

  boolean isTainted(Operand operand) {
    return operand instanceof Register register && tainted.contains(register.name());
  }

  /** Returns whether the operand at {@code index} is reread. */
  boolean isReread(Instruction instruction, int index) {
    BitSet marked = uses.get(instruction.name());
    return marked != null && marked.get(index);
  }

  /** Returns whether some use is reread. */
  boolean hasAny() {
    return !uses.isEmpty();
  }

  /** Returns whether a shuffle copies a lane that may be undef, so that the copies may differ. */
  boolean isScrambled(Instruction instruction) {
    return instruction.opcode() == Opcode.SHUFFLE
        && tainted.contains(instruction.name())
        && Reads.of(instruction, Reads.ALL).size() > 1;
  }

  /**
   * Returns whether one value for each register covers every evaluation of a statement's subject.
   */
  boolean isLinear(Statement statement) {
    return needs(statement.subject()).isEmpty();
  }

  /** Marks the uses that must be reread for a statement. */
  void cover(Statement statement) {
    needs(statement.subject())
        .forEach((name, more) -> uses.computeIfAbsent(name, unused -> new BitSet()).or(more));
  }

  private Map<String, BitSet> needs(String subject) {
    Map<String, BitSet> needed = new HashMap<>();
    if (!tainted.contains(subject)) {
      return needed;
    }
    Map<String, List<Use>> kept = new HashMap<>();
    Set<String> seen = new HashSet<>(List.of(subject));
    Deque<String> work = new ArrayDeque<>(seen);
    while (!work.isEmpty()) {
      Instruction user = scope.definition(work.pop()).orElse(null);
      for (int i = 0; user != null && i < user.operands().size(); i++) {
        if (!isTainted(user.operand(i))) {
          continue;
        }
        String name = ((Register) user.operand(i)).name();
        Use use = new Use(user, i);
        List<Use> others = kept.computeIfAbsent(name, unused -> new ArrayList<>());
        if (repeats(name, use) || others.stream().anyMatch(other -> !other.excludes(use))) {
          mark(needed, user, i);
        } else {
          others.add(use);
          if (seen.add(name)) {
            work.add(name);
          }
        }
      }
    }
    return needed;
  }

  /** A use of a register. */
  private record Use(Instruction user, int index) {
    /** One execution of a phi uses one operand, and one evaluation of a select only one arm. */
    boolean excludes(Use other) {
      return user.name().equals(other.user.name())
          && (user.opcode() == Opcode.PHI
              || (user.opcode() == Opcode.SELECT
                  && index > 0
                  && other.index > 0
                  && user.type() instanceof Type.Int));
    }
  }

  /**
   * Returns whether a use lies on a cycle that may bypass the definition. Every cycle through the
   * use passes a header of the smallest region that contains it, and so any definition in that
   * region.
   */
  private boolean repeats(String name, Use use) {
    String block = scope.blockOf(use.user.name());
    String from = use.user.opcode() == Opcode.PHI ? use.user.labels().get(use.index) : block;
    Region region = innermost.get(block);
    while (region != null && !region.blocks().contains(from)) {
      region = region.parent();
    }
    if (region == null || region.parent() == null) {
      return false;
    }
    return scope.definition(name).isEmpty() || !region.blocks().contains(scope.blockOf(name));
  }

  /** Returns the operands whose undef the result inherits. */
  private static List<Operand> passedOn(Instruction instruction) {
    boolean opaque =
        !instruction.hasResult()
            || instruction.opcode() == Opcode.FREEZE
            || instruction.opcode() == Opcode.LOAD
            || instruction.opcode() == Opcode.ALLOCA
            || instruction.resultAttributes().stream().anyMatch(ValueAttributes::noundef)
            || (CallAccess.callsUnknown(instruction)
                && instruction.call().returnedArgument().isEmpty());
    return opaque ? List.of() : instruction.operands();
  }

  static boolean isExternal(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL && LibraryFunction.calledBy(instruction).isEmpty();
  }

  private static void mark(Map<String, BitSet> uses, Instruction user, int index) {
    uses.computeIfAbsent(user.name(), unused -> new BitSet()).set(index);
  }
}
