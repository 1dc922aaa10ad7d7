package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** Two functions whose names are {@link Alignment aligned}, and inputs that may tell them apart. */
record Pair(IrFunction source, IrFunction target, Inputs inputs) {
  /** Makes the same edit on both sides. */
  Pair edit(UnaryOperator<IrFunction> edit) {
    return new Pair(edit.apply(source), edit.apply(target), inputs);
  }

  Pair with(Inputs others) {
    return new Pair(source, target, others);
  }

  boolean hasMemory() {
    return Pointers.occurIn(source) || Pointers.occurIn(target);
  }

  boolean isValid() {
    return Validator.isValid(source) && Validator.isValid(target);
  }

  /** Returns the instructions that both sides have, in the source's order. */
  List<Instruction> shared() {
    List<Instruction> shared = new ArrayList<>(source.instructions());
    shared.retainAll(new HashSet<>(target.instructions()));
    return shared;
  }

  int instructions() {
    return Math.max(source.instructions().size(), target.instructions().size());
  }

  Size size() {
    return Size.of(source, target);
  }
}
