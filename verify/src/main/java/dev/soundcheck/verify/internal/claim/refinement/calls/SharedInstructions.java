package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  private SharedInstructions() {}

  /** Returns the source and the target so rewritten, if that leaves nothing unmodelled. */
  public static Optional<List<IrFunction>> asCalls(IrFunction source, IrFunction target) {
    Set<String> known = meanings(source);
    if (known.isEmpty()
        || !known.containsAll(meanings(target))
        || mayGainProgress(source, target)) {
      return Optional.empty();
    }
    List<IrFunction> pair = List.of(rewrite(source), rewrite(target));
    return pair.stream()
            .allMatch(side -> side.unmodelled().isEmpty() && Validator.check(side).isEmpty())
        ? Optional.of(pair)
        : Optional.empty();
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
  private static void addCall(Instruction instruction, String meaning, List<Instruction> into) {
    Map<String, String> carried = new HashMap<>(instruction.metadata().carried());
    carried.keySet().removeAll(List.of(UnmodelledMeaning.KEY, UnmodelledMeaning.CALLEE));
    Instruction call =
        call(
                instruction.name(),
                instruction.type(),
                meaning + " " + instruction.metadata().result(),
                instruction.operands(),
                ValueAttributes.NONE)
            .withMetadata(new Metadata(ValueAttributes.NONE, List.of(), false, carried));
    boolean mayBeUndef =
        instruction.hasResult()
            && instruction.type().isModelled()
            && !meaning.startsWith("invoke")
            && !meaning.startsWith("landingpad");
    if (!mayBeUndef) {
      into.add(call);
      return;
    }
    Instruction value = call.withName(instruction.name() + FRESH);
    Instruction isUndef =
        call(
            instruction.name() + ".undef" + FRESH,
            Type.I1,
            "is undef",
            List.of(),
            ValueAttributes.NOUNDEF);
    into.add(value);
    into.add(isUndef);
    into.add(
        Instruction.of(
            Opcode.SELECT,
            instruction.name(),
            instruction.type(),
            isUndef.result(),
            Constant.undef(instruction.type()),
            value.result()));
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
