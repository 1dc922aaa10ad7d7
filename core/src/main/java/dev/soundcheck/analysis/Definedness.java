package dev.soundcheck.analysis;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.MemoryCall;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Says which values may be undef or poison in an execution that is free of undefined behaviour. */
final class Definedness {
  /** How many operands are searched for one whose poison would spread to a value. */
  private static final int MOST_SEARCHED = 32;

  private final Definitions definitions;
  private final MustExecute mustExecute;
  private final Map<String, List<Instruction>> users = new HashMap<>();
  private final Set<String> mustNotBePoison = new HashSet<>();
  private final Set<String> undef;
  private final Set<String> poison;

  Definedness(
      Definitions definitions,
      MustExecute mustExecute,
      Addresses addresses,
      boolean undefArguments) {
    this.definitions = definitions;
    this.mustExecute = mustExecute;
    List<Definitions.Site> sites = definitions.sites();
    for (int i = sites.size() - 1; i >= 0; i--) {
      noteUses(sites.get(i));
    }
    undef = spread(undefArguments, Definedness::makesUndef, Set.of());
    poison =
        spread(true, each -> addresses.isAdded(each.name()) || makesPoison(each), mustNotBePoison);
  }

  boolean mayBeUndef(Operand operand) {
    return operand instanceof Register register
        ? undef.contains(register.name())
        : !(operand instanceof Constant constant) || constant.hasUndef();
  }

  boolean mayBePoison(Operand operand) {
    return operand instanceof Register register
        ? poison.contains(register.name())
        : !(operand instanceof Constant constant) || constant.hasPoison();
  }

  /**
   * Returns whether {@code other}, of the same loop, is computed and not poison in every iteration
   * in which {@code value} is. Only then can facts about {@code other} be used for {@code value}.
   */
  boolean impliesNotPoison(Register other, Register value) {
    if (propagatesPoisonTo(other, value)) {
      return true;
    }
    Definitions.Site from = definitions.site(other).orElseThrow();
    Definitions.Site to = definitions.site(value).orElseThrow();
    boolean before =
        from.block().equals(to.block())
            ? from.number() < to.number()
            : definitions.flow().dominates(from.block(), to.block());
    return !mayBePoison(other) && (before || mustExecute.reaches(value, from));
  }

  private boolean propagatesPoisonTo(Register source, Register value) {
    Deque<Operand> work = new ArrayDeque<>(List.of(value));
    for (int searched = 0; searched < MOST_SEARCHED && !work.isEmpty(); searched++) {
      Instruction instruction = definitions.operation(work.remove()).orElse(null);
      for (int i = 0; instruction != null && i < instruction.operands().size(); i++) {
        if (passesPoison(instruction, i)) {
          if (instruction.operand(i).equals(source)) {
            return true;
          }
          work.add(instruction.operand(i));
        }
      }
    }
    return false;
  }

  /**
   * Instructions are visited in reverse, so it is already known whether poison in this result is
   * undefined behaviour.
   */
  private void noteUses(Definitions.Site site) {
    Instruction instruction = site.instruction();
    for (int i = 0; i < instruction.operands().size(); i++) {
      if (instruction.operand(i) instanceof Register register) {
        users.computeIfAbsent(register.name(), name -> new ArrayList<>()).add(instruction);
        boolean fatal =
            rejectsPoison(instruction, i)
                || (mustNotBePoison.contains(instruction.name()) && passesPoison(instruction, i));
        if (fatal && mustExecute.reaches(register, site)) {
          mustNotBePoison.add(register.name());
        }
      }
    }
  }

  /**
   * Propagates a taint from the sources along def-use edges, stopping at a freeze, at noundef and
   * at {@code stops}.
   */
  private Set<String> spread(
      boolean fromArguments, Predicate<Instruction> isSource, Set<String> stops) {
    Deque<String> work = new ArrayDeque<>();
    for (Parameter parameter : definitions.loops().function().parameters()) {
      if (fromArguments && !parameter.attributes().noundef()) {
        work.add(parameter.name());
      }
    }
    for (Definitions.Site site : definitions.sites()) {
      if (isExposed(site.instruction()) && isSource.test(site.instruction())) {
        work.add(site.instruction().name());
      }
    }
    Set<String> reached = new HashSet<>();
    while (!work.isEmpty()) {
      String name = work.remove();
      if (!stops.contains(name) && reached.add(name)) {
        for (Instruction user : users.getOrDefault(name, List.of())) {
          if (isExposed(user)) {
            work.add(user.name());
          }
        }
      }
    }
    return reached;
  }

  private static boolean isExposed(Instruction instruction) {
    return instruction.hasResult()
        && instruction.opcode() != Opcode.FREEZE
        && instruction.resultAttributes().stream().noneMatch(ValueAttributes::noundef);
  }

  /** A call returns undef only by passing an argument on, or by loading it. */
  private static boolean makesUndef(Instruction instruction) {
    return instruction.opcode() == Opcode.LOAD
        || instruction.opcode() == Opcode.OPAQUE
        || MemoryCall.of(instruction).equals(Optional.of(MemoryCall.MASKED_LOAD))
        || instruction.operands().stream()
            .anyMatch(o -> isComposite(o) || (o instanceof Constant c && c.hasUndef()));
  }

  /** Returns whether this is a constant that may have undef or poison somewhere inside it. */
  private static boolean isComposite(Operand operand) {
    return !(operand instanceof Register
        || operand instanceof Constant
        || operand instanceof Operand.Address);
  }

  private static boolean makesPoison(Instruction instruction) {
    if (!instruction.flags().isEmpty()
        || instruction.detail() instanceof Detail.Call
        || !instruction.resultAttributes().isEmpty()
        || instruction.operands().stream()
            .anyMatch(o -> isComposite(o) || (o instanceof Constant c && c.hasPoison()))) {
      return true;
    }
    return switch (instruction.opcode()) {
      case SHL, LSHR, ASHR, USHL_SAT, SSHL_SAT ->
          Definitions.number(instruction.operand(1))
              .map(by -> by.compareTo(BigInteger.valueOf(instruction.type().width())) >= 0)
              .orElse(true);
      default -> instruction.opcode().canCreatePoison();
    };
  }

  /** Returns whether a scalar result is poison whenever that operand is. */
  private static boolean passesPoison(Instruction instruction, int operand) {
    return switch (instruction.opcode().shape()) {
      case UNARY, BINARY, TERNARY, COMPARE, THREE_WAY, EXTEND, TRUNCATE, WITH_OVERFLOW ->
          Definitions.isInteger(instruction.operand(operand))
              && (instruction.opcode() != Opcode.EXPECT || operand == 0);
      case SELECT -> operand == 0 && instruction.type() instanceof Type.Int;
      default -> false;
    };
  }

  /** Returns whether the instruction is undefined when that operand is poison. */
  private boolean rejectsPoison(Instruction instruction, int operand) {
    return switch (instruction.opcode()) {
      case BR, SWITCH, ASSUME -> operand == 0;
      case UDIV, SDIV, UREM, SREM -> operand == 1;
      case RET -> definitions.loops().function().declaration().result().noundef();
      default -> instruction.operandAttributes(operand).stream().anyMatch(ValueAttributes::noundef);
    };
  }
}
