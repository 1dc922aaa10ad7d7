package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.refinement.attributes.DefUse;
import dev.soundcheck.verify.internal.claim.refinement.attributes.PointerUses;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Restates the calls of defined functions whose bodies do what the model of a declared one leaves
 * out: return undef, or without a side effect give two results for the same arguments.
 *
 * <p>Only the target's module is read. Its callees refine the source's, so those can do the same.
 */
public final class NondeterministicCallees {
  /** LLVM allows no null character in a name, so names that hold one are fresh. */
  private static final String FRESH = "\0";

  private final IrFunction target;
  private final IrModule module;
  private final Map<String, Optional<IrFunction>> bodies = new HashMap<>();
  private final Set<String> returnUndef = new TreeSet<>();
  private final Set<String> choose = new TreeSet<>();

  /**
   * Finds those among the callees of a target.
   *
   * @param undefInputs whether the target's arguments may be undef
   */
  public NondeterministicCallees(IrFunction target, IrModule module, boolean undefInputs) {
    this.target = target;
    this.module = module;
    DefUse values = new DefUse(target);
    target.instructions().stream()
        .filter(call -> module.definition(UndefFlow.callee(call)).isPresent())
        .collect(Collectors.groupingBy(UndefFlow::callee))
        .forEach(
            (name, calls) -> {
              List<Register> used =
                  calls.stream()
                      .filter(NondeterministicCallees::hasOwnResult)
                      .map(Instruction::result)
                      .filter(result -> !values.users(result).isEmpty())
                      .toList();
              if (!used.isEmpty() && UndefFlow.mayReach(used, target, this::body, undefInputs)) {
                returnUndef.add(name);
              }
              if (calls.stream().anyMatch(NondeterministicCallees::isFunctionOfInputs)
                  && mayChoose(name)) {
                choose.add(name);
              }
            });
  }

  /** Says what one of these callees may do, if there is any. */
  public Optional<String> describe() {
    return Stream.concat(
            returnUndef.stream().map(name -> Names.global(name) + " may return undef"),
            choose.stream().map(name -> "equal calls of " + Names.global(name) + " may differ"))
        .findFirst();
  }

  /**
   * Returns one side of the pair, for a proof and never a witness. A call that chooses takes the
   * choice as a further argument, and a further call says which bits of a result are undef.
   */
  public IrFunction applyTo(IrFunction function) {
    Map<String, Integer> counts = new HashMap<>();
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        String name = UndefFlow.callee(instruction);
        int position = counts.merge(name, 1, Integer::sum) - 1;
        Instruction call =
            choose.contains(name) && isFunctionOfInputs(instruction)
                ? withChoice(instruction, choice(instruction, position, function, instructions))
                : instruction;
        if (!returnUndef.contains(name) || !hasOwnResult(call)) {
          instructions.add(call);
        } else if (call.opcode() == Opcode.CALL) {
          addWithUndef(call, function, instructions);
        } else {
          instructions.add(SharedInstructions.returningUndef(call));
        }
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  private static boolean hasOwnResult(Instruction call) {
    return call.hasResult()
        && call.type().isModelled()
        && (call.opcode() != Opcode.CALL || call.call().returnedArgument().isEmpty());
  }

  private static boolean isFunctionOfInputs(Instruction call) {
    return call.opcode() == Opcode.CALL && !CallAccess.isEvent(call.call());
  }

  private Optional<IrFunction> body(String name) {
    return bodies.computeIfAbsent(
        name,
        unused ->
            module
                .definition(name)
                .filter(callee -> callee.error().isEmpty())
                .map(IrModule.Definition::function));
  }

  private boolean mayChoose(String name) {
    Set<String> seen = new HashSet<>(Set.of(name));
    for (Deque<String> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      IrFunction callee = body(pending.remove()).orElse(null);
      if (callee == null) {
        continue;
      }
      DefUse values = new DefUse(callee);
      if (callee.instructions().stream().anyMatch(each -> chooses(each, values))
          || callee.parameters().stream().anyMatch(each -> showsCopy(each, values))) {
        return true;
      }
      DefinedCallees.calledBy(callee, module).stream().filter(seen::add).forEach(pending::add);
    }
    return false;
  }

  /** The copy of a byval argument may lie elsewhere in each call. */
  private static boolean showsCopy(Parameter parameter, DefUse values) {
    return PointerAttributes.of(parameter).has("byval")
        && !new PointerUses(values, parameter.register()).isOnlyAccessed();
  }

  /** Where an alloca lies is a choice too. */
  private static boolean chooses(Instruction instruction, DefUse values) {
    return instruction.opcode() == Opcode.FREEZE
        || MemoryCall.of(instruction).orElse(null) == MemoryCall.OBJECT_SIZE
        || UndefFlow.isUnread(instruction)
        || Floats.isNondeterministic(instruction)
        || (instruction.opcode() == Opcode.ALLOCA
            && !new PointerUses(values, instruction.result()).isOnlyAccessed());
  }

  /**
   * Returns the choice that a call makes. In a target with no loop each call runs once, so its
   * position can stand for its choice. The source may choose freely, and guesses which call of the
   * target to copy.
   *
   * @param position how many calls of the same callee come before it in {@code caller}
   */
  private Operand choice(
      Instruction call, int position, IrFunction caller, List<Instruction> into) {
    Type type = new Type.Int(Long.SIZE);
    if (new ControlFlow(target).hasCycle()) {
      String site = call.hasResult() ? call.name() : UndefFlow.callee(call) + FRESH + position;
      Instruction frozen =
          Instruction.of(Opcode.FREEZE, site + FRESH + "choice", type, Constant.poison(type));
      into.add(frozen);
      return frozen.result();
    }
    List<Instruction> theirs = callsLike(call, target);
    List<String> names = theirs.stream().map(Instruction::name).toList();
    boolean isNamed = call.hasResult() && !Names.isNumber(call.name());
    if (isNamed && names.contains(call.name())) {
      return Constant.of(type, names.indexOf(call.name()));
    }
    int alike = theirs.stream().map(Instruction::operands).toList().indexOf(call.operands());
    return Constant.of(
        type, callsLike(call, caller).size() == theirs.size() ? position : Math.max(0, alike));
  }

  private static List<Instruction> callsLike(Instruction call, IrFunction function) {
    return function.instructions().stream()
        .filter(each -> UndefFlow.callee(each).equals(UndefFlow.callee(call)))
        .toList();
  }

  /** The choice comes first, as the last arguments may be variadic. */
  private static Instruction withChoice(Instruction call, Operand choice) {
    Detail.Call site = call.call();
    return call.withOperands(prepended(choice, call.operands()))
        .withDetail(
            new Detail.Call(
                site.callee()
                    .withParameters(
                        prepended(Parameter.of("", choice.type()), site.callee().parameters())),
                site.result(),
                prepended(ValueAttributes.NONE, site.arguments()),
                site.attributes()));
  }

  private static <T> List<T> prepended(T first, List<T> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }

  /** The masks are asked for before the call, so that they see the memory that the call sees. */
  private static void addWithUndef(Instruction call, IrFunction caller, List<Instruction> into) {
    Instruction value = call.withName(call.name() + FRESH);
    List<Instruction> after = new ArrayList<>(List.of(value));
    int start = into.size();
    new UndefResults(
            caller, (name, type) -> mask(call, into.size() - start, name, type), into, after)
        .define(value.result(), call.name());
    into.addAll(after);
  }

  /**
   * Returns a call that depends on all that {@code call} does, and may be moved, merged or dropped
   * wherever that may.
   *
   * @param field tells apart the masks of one result
   */
  private static Instruction mask(Instruction call, int field, String name, Type type) {
    Detail.Call site = call.call();
    boolean isEvent = CallAccess.isEvent(site);
    List<Operand> operands = isEvent ? List.of() : call.operands();
    List<Parameter> parameters = new ArrayList<>();
    for (Operand operand : operands) {
      List<String> captures =
          call.operandAttributes(parameters.size()).stream()
              .flatMap(each -> each.others().stream())
              .filter(word -> word.equals("nocapture") || word.startsWith("captures("))
              .limit(1)
              .toList();
      parameters.add(
          new Parameter(
              "", operand.type(), new ValueAttributes(false, List.of(), false, captures)));
    }
    FunctionAttributes attributes =
        site.callee()
            .attributes()
            .withMemory(
                isEvent
                    ? site.memory()
                    : site.memory().intersect(MemoryEffects.of(MemoryEffects.Access.READ)));
    Declaration callee =
        new Declaration(
            site.callee().name() + FRESH + field,
            type,
            ValueAttributes.NOUNDEF,
            parameters,
            false,
            attributes);
    return Instruction.of(Opcode.CALL, name, type)
        .withOperands(operands)
        .withDetail(
            new Detail.Call(
                callee,
                ValueAttributes.NONE,
                Collections.nCopies(operands.size(), ValueAttributes.NONE),
                site.attributes()));
  }
}
