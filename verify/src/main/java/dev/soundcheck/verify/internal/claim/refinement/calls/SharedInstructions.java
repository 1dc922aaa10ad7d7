package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.UnmodelledMeaning;
import dev.soundcheck.verify.internal.claim.refinement.attributes.TailMarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lets the unmodelled instructions of a pair, such as atomics and {@code invoke}, stand as calls of
 * unknown functions, one for each {@link UnmodelledMeaning}. Such a call may read, write and free
 * all that others can reach, keep its operands, unwind, or never return; both sides must make it in
 * the same order, on refined operands and memory. Whatever the instruction does, some callee does
 * too, so a proof holds. A witness would not.
 */
public final class SharedInstructions {
  /** LLVM allows no null character in a name, so names that end in one are fresh. */
  private static final String FRESH = "\0";

  /** A store names its value before its address, and the others after it. */
  private static final Pattern WRITES_REGISTER =
      Pattern.compile("store .* % , ptr |(atomicrmw|cmpxchg) .* , .* %");

  private static final String RETURNS_UNDEF = "(returns undef)";

  private SharedInstructions() {}

  /** Returns the source and the target so rewritten, if that leaves nothing unmodelled. */
  public static Optional<List<IrFunction>> asCalls(IrFunction source, IrFunction target) {
    Set<String> known = meanings(source);
    if (known.isEmpty()
        || !known.containsAll(meanings(target))
        || mayGainProgress(source, target)
        || mayReloadUndef(source)
        || (target.declaration().variadic() && tails(target) > tails(source))) {
      return Optional.empty();
    }
    List<IrFunction> pair = List.of(rewrite(source), rewrite(target));
    return pair.stream()
            .allMatch(side -> side.unmodelled().isEmpty() && Validator.check(side).isEmpty())
        ? Optional.of(pair)
        : Optional.empty();
  }

  /** Marks an {@code invoke} whose result may be undef. */
  static Instruction returningUndef(Instruction invoke) {
    Metadata old = invoke.metadata();
    Map<String, String> carried = new HashMap<>(old.carried());
    carried.put(RETURNS_UNDEF, "");
    return invoke.withMetadata(
        new Metadata(old.result(), old.branchWeights(), old.mustProgress(), carried));
  }

  /** The mark promises not to touch variadic arguments, which are no memory that the model has. */
  private static long tails(IrFunction function) {
    return function.instructions().stream().filter(TailMarks::isOn).count();
  }

  /** No callee writes undef, but an atomic instruction may, and a plain load may read it back. */
  private static boolean mayReloadUndef(IrFunction function) {
    Set<Operand> defined =
        function.parameters().stream()
            .filter(each -> each.attributes().noundef())
            .map(Parameter::register)
            .collect(Collectors.toSet());
    return function.instructions().stream().anyMatch(each -> each.opcode() == Opcode.LOAD)
        && function.instructions().stream()
            .anyMatch(
                each ->
                    UnmodelledMeaning.of(each)
                        .filter(
                            meaning ->
                                meaning.contains(" undef ")
                                    || (WRITES_REGISTER.matcher(meaning).lookingAt()
                                        && !defined.containsAll(each.operands())))
                        .isPresent());
  }

  private static Set<String> meanings(IrFunction function) {
    return function.instructions().stream()
        .flatMap(each -> UnmodelledMeaning.of(each).stream())
        .collect(Collectors.toSet());
  }

  /**
   * A call is a side effect, and the instruction may be none. So a loop that must make progress may
   * be undefined where the model does not see it, which is harmless only if each of the source's
   * is.
   */
  private static boolean mayGainProgress(IrFunction source, IrFunction target) {
    return latchesMustProgress(target).anyMatch(must -> must)
        && !latchesMustProgress(source).allMatch(must -> must);
  }

  private static Stream<Boolean> latchesMustProgress(IrFunction function) {
    ControlFlow flow = new ControlFlow(function);
    boolean all = function.declaration().attributes().has(FunctionAttribute.MUSTPROGRESS);
    return function.blocks().stream()
        .filter(
            block ->
                block.successors().stream().anyMatch(to -> flow.isRetreating(block.label(), to)))
        .map(block -> all || block.terminator().metadata().mustProgress());
  }

  private static IrFunction rewrite(IrFunction function) {
    Set<Operand> used = new HashSet<>();
    function.instructions().forEach(each -> used.addAll(each.operands()));
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        Optional<String> meaning = UnmodelledMeaning.of(instruction);
        if (meaning.isEmpty()) {
          instructions.add(instruction);
          continue;
        }
        // The text of an atomicrmw or a cmpxchg does not state the type of a result that is not
        // used.
        boolean hasValue =
            instruction.hasResult()
                && (used.contains(instruction.result()) || instruction.type().isModelled());
        addCall(
            hasValue ? instruction : instruction.withName("").withType(Type.VOID),
            meaning.get(),
            function,
            instructions);
        if (instruction.isTerminator()) {
          addExit(instruction, block.label(), instructions);
        }
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  /** A callee's result is never undef, but what an instruction reads from memory may be. */
  private static void addCall(
      Instruction instruction, String meaning, IrFunction function, List<Instruction> into) {
    Map<String, String> carried = new HashMap<>(instruction.metadata().carried());
    carried.keySet().removeAll(List.of(UnmodelledMeaning.KEY, UnmodelledMeaning.CALLEE));
    Instruction call =
        call(
                instruction.name(),
                instruction.type(),
                meaning + " " + instruction.metadata().result() + new TreeMap<>(carried),
                instruction.operands(),
                ValueAttributes.NONE)
            .withMetadata(new Metadata(ValueAttributes.NONE, List.of(), false, carried));
    boolean mayBeUndef =
        instruction.hasResult()
            && instruction.type().isModelled()
            && (!meaning.startsWith("invoke") || carried.containsKey(RETURNS_UNDEF))
            && !meaning.startsWith("landingpad");
    if (!mayBeUndef) {
      into.add(call);
      return;
    }
    Instruction value = call.withName(instruction.name() + FRESH);
    into.add(value);
    new UndefResults(
            function,
            (name, type) -> call(name, type, "is undef", List.of(), ValueAttributes.NOUNDEF),
            into,
            into)
        .define(value.result(), instruction.name());
  }

  /** An invoke goes on in either of its successors, as a further callee says. A resume has none. */
  private static void addExit(Instruction terminator, String label, List<Instruction> into) {
    if (terminator.labels().isEmpty()) {
      into.add(Instruction.of(Opcode.UNREACHABLE, "", Type.VOID));
      return;
    }
    Instruction returned =
        call(
            label + ".returned" + FRESH,
            Type.I1,
            "has returned",
            List.of(),
            ValueAttributes.NOUNDEF);
    into.add(returned);
    into.add(
        Instruction.of(Opcode.BR, "", Type.VOID, returned.result())
            .withDetail(new Detail.Labels(terminator.labels()))
            .withMetadata(
                new Metadata(
                    ValueAttributes.NONE, List.of(), terminator.metadata().mustProgress())));
  }

  private static Instruction call(
      String name, Type type, String callee, List<Operand> operands, ValueAttributes result) {
    List<Parameter> parameters =
        operands.stream().map(operand -> Parameter.of("", operand.type())).toList();
    return Instruction.of(Opcode.CALL, name, type)
        .withOperands(operands)
        .withDetail(
            Detail.Call.to(
                new Declaration(
                    callee + FRESH, type, result, parameters, false, FunctionAttributes.NONE)));
  }
}
