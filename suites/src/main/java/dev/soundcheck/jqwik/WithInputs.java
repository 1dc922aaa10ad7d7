package dev.soundcheck.jqwik;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;

/**
 * A function, and inputs on which the interpreter can run it. They shrink together.
 *
 * @param function as {@link Ir} describes it
 * @param inputs with no poison or undef, though they may lead to undefined behaviour
 */
public record WithInputs(IrFunction function, Inputs inputs) {
  @Override
  public String toString() {
    return IrPrinter.print(function) + "on " + inputs;
  }
}
