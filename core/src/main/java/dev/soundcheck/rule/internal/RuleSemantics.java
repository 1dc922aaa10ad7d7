package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.semantics.Semantics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** What a rule's {@link Semantics} changes: its typings, and the functions of an instance. */
public final class RuleSemantics {
  /** Each free type doubles the choices of widths, which are made without a look at the clock. */
  private static final int MOST_FREE_TYPES = 12;

  private RuleSemantics() {}

  /**
   * Returns the typings whose free integers are from {@code min} to {@code max} bits wide,
   * narrowest first. A language with widths of its own gets only those, unless one width is asked
   * for.
   */
  public static Stream<Typing> typings(Rule rule, int min, int max) {
    List<Integer> own = rule.semantics().widths();
    return own.isEmpty() || min == max
        ? StreamSupport.stream(rule.types().typings(min, max).spliterator(), false)
        : rule.types().typingsAmong(own.stream().filter(w -> w >= min && w <= max).toList());
  }

  /** Returns why the rule's semantics gives it no meaning, if that is so. */
  public static Optional<String> obstacle(Rule rule) {
    Semantics semantics = rule.semantics();
    if (semantics == Semantics.LLVM) {
      return Optional.empty();
    }
    if (rule.hasMemory()) {
      return Optional.of(Rule.MEMORY_IS_ONLY_PROVED);
    }
    if (rule.types().freeCount() > MOST_FREE_TYPES) {
      return Optional.of("the rule has over " + MOST_FREE_TYPES + " free types; write some out");
    }
    // What stands in the way is the same at every typing.
    return rule.types()
        .solve(Map.of(), Map.of())
        .map(typing -> new Instance(rule.under(Semantics.LLVM), typing))
        .flatMap(
            plain ->
                semantics
                    .obstacle(zeroFilled(plain.source()))
                    .or(() -> semantics.obstacle(zeroFilled(plain.target()))));
  }

  /** Returns a function of an instance as LLVM's IR. */
  static IrFunction lower(Rule rule, IrFunction function) {
    return rule.semantics() == Semantics.LLVM
        ? function
        : rule.semantics().lower(zeroFilled(function));
  }

  /**
   * As {@link #lower}, but returns poison in place of a trap. An analysis says nothing of poison,
   * nor of a value that is never computed.
   */
  static IrFunction lowerForAnalysis(Rule rule, IrFunction function) {
    IrFunction lowered = lower(rule, function);
    Constant poison = Constant.poison(function.declaration().returnType());
    List<Block> blocks = new ArrayList<>(lowered.blocks());
    blocks.replaceAll(
        block ->
            block.instructions().get(0).opcode() == Opcode.TRAP
                ? new Block(
                    block.label(), List.of(Instruction.of(Opcode.RET, "", Type.VOID, poison)))
                : block);
    return lowered.withBlocks(blocks);
  }

  /** An instance gathers its results by overwriting every field of a poison struct. */
  private static IrFunction zeroFilled(IrFunction function) {
    List<Instruction> body = new ArrayList<>(function.instructions());
    body.replaceAll(
        each ->
            each.opcode() == Opcode.INSERT_VALUE && each.operand(0) instanceof Constant
                ? each.withOperands(List.of(Constant.of(each.type(), 0), each.operand(1)))
                : each);
    return function.withBlocks(List.of(new Block(function.entry().label(), body)));
  }
}
