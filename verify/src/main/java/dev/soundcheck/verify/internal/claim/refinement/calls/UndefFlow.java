package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.UnmodelledMeaning;
import dev.soundcheck.verify.internal.claim.refinement.attributes.DefUse;
import dev.soundcheck.verify.internal.claim.refinement.attributes.PointerUses;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds whether undef may flow into a value, by a backward slice that follows calls into the
 * functions that a module defines. Undef starts at a literal, at an argument, in a promotable
 * alloca that is read before it is written, or in any other that does not escape. Other memory is
 * taken to hold none: most C functions read some.
 */
final class UndefFlow {
  /** A function that the slice has entered, the calls that led there, and the values reached. */
  private record Frame(DefUse values, ControlFlow flow, List<Site> sites, Set<Operand> seen) {
    Frame(IrFunction function) {
      this(new DefUse(function), new ControlFlow(function), new ArrayList<>(), new HashSet<>());
    }
  }

  /** The arguments of a call that may be undef, by position. */
  private record Site(Frame caller, Map<Integer, Operand> arguments) {}

  private record Use(Frame frame, Operand value) {}

  private static final Pattern UNDEF = Pattern.compile("\\bundef\\b");

  private final Function<String, Optional<IrFunction>> bodies;
  private final boolean undefInputs;
  private final Map<String, Frame> entered = new HashMap<>();
  private final Deque<Use> pending = new ArrayDeque<>();

  private UndefFlow(Function<String, Optional<IrFunction>> bodies, boolean undefInputs) {
    this.bodies = bodies;
    this.undefInputs = undefInputs;
  }

  /**
   * Returns whether any of {@code values} may be undef in {@code function}.
   *
   * @param bodies gives the definition of a callee, by its name
   * @param undefInputs whether the function's own arguments may be undef
   */
  static boolean mayReach(
      List<? extends Operand> values,
      IrFunction function,
      Function<String, Optional<IrFunction>> bodies,
      boolean undefInputs) {
    UndefFlow slice = new UndefFlow(bodies, undefInputs);
    slice.follow(new Frame(function), values);
    while (!slice.pending.isEmpty()) {
      Use use = slice.pending.remove();
      if (slice.startsUndef(use.frame(), use.value())) {
        return true;
      }
    }
    return false;
  }

  /** Returns the unknown function that a call or an invoke names, or else the empty string. */
  static String callee(Instruction instruction) {
    return CallAccess.callsUnknown(instruction)
        ? instruction.call().callee().name()
        : UnmodelledMeaning.callee(instruction).orElse("");
  }

  private void follow(Frame frame, List<? extends Operand> values) {
    values.stream().filter(frame.seen()::add).forEach(each -> pending.add(new Use(frame, each)));
  }

  /** Returns whether a value may be undef by itself, and follows what else it is made from. */
  private boolean startsUndef(Frame frame, Operand value) {
    Instruction made = frame.values().definition(value);
    if (value instanceof Constant constant) {
      return constant.hasUndef();
    } else if (value instanceof Operand.Opaque constant) {
      return spellsUndef(constant.text());
    } else if (value instanceof Operand.Aggregate aggregate) {
      follow(frame, aggregate.members());
    } else if (made == null) {
      List<Parameter> parameters = frame.values().function().parameters();
      int index = parameters.stream().map(Parameter::register).toList().indexOf(value);
      frame.sites().forEach(site -> followArgument(site, index));
      // Only the root is entered by no call.
      return undefInputs
          && frame.sites().isEmpty()
          && index >= 0
          && !parameters.get(index).attributes().noundef();
    } else if (made.opcode() == Opcode.FREEZE || isNoundef(made.resultAttributes())) {
      return false;
    } else if (isUnread(made)) {
      return true;
    } else if (made.opcode() == Opcode.LOAD) {
      return loadsUndef(frame, made);
    } else if (CallAccess.callsUnknown(made) && made.call().returnedArgument().isEmpty()) {
      bodyWithoutNoundef(made).ifPresent(callee -> enter(frame, made, callee));
    } else if (callee(made).isEmpty() || made.opcode() == Opcode.CALL) {
      follow(frame, made.operands());
      return hasUndefInText(made) || (mayLoad(made) && reachesPrivateAlloca(frame.values(), made));
    } else {
      // An invoke keeps its literals in its text, so its operands are not its callee's parameters.
      Optional<IrFunction> callee = bodyWithoutNoundef(made);
      callee.ifPresent(found -> enter(frame, made, found));
      if (callee.stream()
          .flatMap(found -> found.parameters().stream())
          .anyMatch(each -> !each.attributes().noundef())) {
        follow(frame, made.operands());
        return hasUndefInText(made);
      }
    }
    return false;
  }

  private static boolean hasUndefInText(Instruction instruction) {
    return UnmodelledMeaning.of(instruction).filter(UndefFlow::spellsUndef).isPresent();
  }

  private static boolean spellsUndef(String text) {
    return UNDEF.matcher(text).find();
  }

  /** Returns whether a result may come from memory, as that of a gather or an atomic does. */
  private static boolean mayLoad(Instruction instruction) {
    return instruction.opcode() == Opcode.OPAQUE
        || MemoryCall.of(instruction).orElse(null) == MemoryCall.MASKED_LOAD;
  }

  private Optional<IrFunction> bodyWithoutNoundef(Instruction call) {
    return bodies.apply(callee(call)).filter(callee -> !callee.declaration().result().noundef());
  }

  private void enter(Frame caller, Instruction call, IrFunction callee) {
    Frame frame = entered.computeIfAbsent(callee.name(), unused -> new Frame(callee));
    Site site = new Site(caller, new HashMap<>());
    frame.sites().add(site);
    for (int i = 0; i < Math.min(call.operands().size(), callee.parameters().size()); i++) {
      Parameter parameter = callee.parameters().get(i);
      if (!parameter.attributes().noundef() && !isNoundef(call.operandAttributes(i))) {
        site.arguments().put(i, call.operand(i));
      }
      if (frame.seen().contains(parameter.register())) {
        followArgument(site, i);
      }
    }
    callee.instructions().stream()
        .filter(each -> each.opcode() == Opcode.RET)
        .forEach(each -> follow(frame, each.operands()));
  }

  private void followArgument(Site site, int index) {
    follow(site.caller(), Stream.ofNullable(site.arguments().get(index)).toList());
  }

  private static boolean isNoundef(List<ValueAttributes> attributes) {
    return attributes.stream().anyMatch(ValueAttributes::noundef);
  }

  private boolean loadsUndef(Frame frame, Instruction load) {
    Instruction address = frame.values().definition(load.operand(0));
    if (address != null
        && address.opcode() == Opcode.ALLOCA
        && frame.values().users(load.operand(0)).stream()
            .allMatch(user -> isPlainUse(user, load))) {
      return mayPrecedeStores(frame, load);
    }
    return reachesPrivateAlloca(frame.values(), load);
  }

  /** Returns whether an operand of an access may be based on an alloca that does not escape. */
  private static boolean reachesPrivateAlloca(DefUse values, Instruction access) {
    Set<Operand> seen = new HashSet<>(access.operands());
    for (Deque<Operand> pointers = new ArrayDeque<>(seen); !pointers.isEmpty(); ) {
      Instruction made = values.definition(pointers.remove());
      if (made == null || !made.type().mayHoldPointer()) {
        continue;
      }
      if (made.opcode() == Opcode.ALLOCA
          && !new PointerUses(values, made.result()).isSurelyHandedOut()) {
        return true;
      }
      if (passesOnOperand(made)) {
        made.operands().stream().filter(seen::add).forEach(pointers::add);
      }
    }
    return false;
  }

  /** Any pointer is taken to be made from its operands, unless memory or a callee supplies it. */
  private static boolean passesOnOperand(Instruction instruction) {
    return CallAccess.callsUnknown(instruction)
        ? instruction.call().returnedArgument().isPresent()
        : instruction.opcode() != Opcode.LOAD && callee(instruction).isEmpty();
  }

  /** Returns whether nothing is known of an instruction, not even its literals. */
  static boolean isUnread(Instruction instruction) {
    return instruction.opcode() == Opcode.OPAQUE && UnmodelledMeaning.of(instruction).isEmpty();
  }

  /** Returns whether a user of the address of a load at most replaces all that the load reads. */
  private static boolean isPlainUse(Instruction user, Instruction load) {
    return user.opcode() == Opcode.STORE
        ? user.operand(0).type().equals(load.type()) && !user.operand(0).equals(load.operand(0))
        : user.opcode() == Opcode.LOAD
            || MemoryCall.of(user)
                .filter(it -> it == MemoryCall.LIFETIME_START || it == MemoryCall.LIFETIME_END)
                .isPresent();
  }

  /** Follows the stores that reach a load, and returns whether some path to it has none. */
  private boolean mayPrecedeStores(Frame frame, Instruction load) {
    IrFunction function = frame.values().function();
    Operand slot = load.operand(0);
    Block home =
        function.blocks().stream()
            .filter(block -> block.instructions().contains(load))
            .findFirst()
            .orElseThrow();
    Set<String> visited = new HashSet<>();
    Deque<Block> blocks = new ArrayDeque<>();
    blocks.add(
        new Block(home.label(), home.instructions().subList(0, home.instructions().indexOf(load))));
    while (!blocks.isEmpty()) {
      Block block = blocks.remove();
      Optional<Instruction> last =
          block.instructions().stream()
              .filter(
                  each ->
                      each.result().equals(slot)
                          || (each.opcode() != Opcode.LOAD && each.operands().contains(slot)))
              .reduce((earlier, later) -> later);
      if (last.isEmpty()) {
        frame.flow().predecessors(block.label()).stream()
            .filter(visited::add)
            .forEach(label -> blocks.add(function.block(label)));
      } else if (last.get().opcode() == Opcode.STORE) {
        follow(frame, List.of(last.get().operand(0)));
      } else {
        return true;
      }
    }
    return false;
  }
}
