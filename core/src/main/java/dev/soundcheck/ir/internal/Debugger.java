package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Register;
import java.util.function.BiConsumer;

/** A tracer that may also overwrite the registers of the interpreter which it is given to. */
public interface Debugger {
  /** Takes the way to overwrite a register. The value must have the register's type. */
  void attach(BiConsumer<Register, Constant> assign);
}
