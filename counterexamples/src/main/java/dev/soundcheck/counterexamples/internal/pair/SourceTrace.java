package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.ValueAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A trace of the source on the witness, used to adapt the witness after an edit. */
final class SourceTrace {
  private final Pair pair;
  private final Map<String, Constant> values = new HashMap<>();
  private final Set<String> unstable = new HashSet<>();
  private final Set<Operand> defined = new HashSet<>();
  private final List<CallEvent> calls;

  SourceTrace(Pair pair, long maxSteps) {
    this.pair = pair;
    Inputs inputs = pair.inputs();
    Interpreter interpreter =
        new Interpreter(
            pair.source(),
            inputs.arguments(),
            inputs.oracle(),
            (instruction, value, note) -> values.put(instruction.name(), value));
    calls = interpreter.run(maxSteps).calls();
    values.keySet().stream()
        .filter(name -> interpreter.value(name).isEmpty())
        .forEach(unstable::add);
    pair.source().parameters().stream()
        .filter(p -> p.attributes().noundef())
        .forEach(p -> defined.add(p.register()));
    for (Instruction instruction : pair.source().instructions()) {
      if (instruction.opcode() == Opcode.FREEZE
          || instruction.resultAttributes().stream().anyMatch(ValueAttributes::noundef)
          || (instruction.flags().isEmpty()
              && instruction.opcode() != Opcode.CALL
              && instruction.opcode() != Opcode.LOAD
              && instruction.operands().stream().allMatch(this::isDefined))) {
        defined.add(instruction.result());
      }
    }
  }

  /** Returns the last value of {@code instruction}: undef if it varied, and zero if it had none. */
  Constant value(Instruction instruction) {
    return unstable.contains(instruction.name())
        ? Constant.undef(instruction.type())
        : values.getOrDefault(instruction.name(), Constant.of(instruction.type(), 0));
  }

  /** Returns whether a fold might rely on the result's being neither undef nor poison. */
  boolean isSurelyDefined(Instruction instruction) {
    return defined.contains(instruction.result());
  }

  /** Returns the witness without the replies that went to the calls among {@code removed}. */
  Inputs inputsWithout(List<Instruction> removed) {
    Inputs inputs = pair.inputs();
    List<CallEvent> effects = calls.stream().filter(call -> !call.isPure()).toList();
    List<Reply> replies =
        IntStream.range(0, inputs.replies().size())
            .filter(i -> i >= effects.size() || !removed.contains(effects.get(i).instruction()))
            .mapToObj(inputs.replies()::get)
            .toList();
    return new Inputs(
        inputs.arguments(),
        replies,
        inputs.pureReplies(),
        inputs.loads(),
        inputs.choices(),
        inputs.memory());
  }

  private boolean isDefined(Operand operand) {
    return operand instanceof Constant c
        ? !c.hasPoison() && !c.hasUndef()
        : defined.contains(operand);
  }
}
