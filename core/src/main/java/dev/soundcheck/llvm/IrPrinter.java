package dev.soundcheck.llvm;

import dev.soundcheck.ir.IrFunction;
import java.util.List;

/** Prints IR as text that LLVM and {@link IrReader} accept. */
public final class IrPrinter {
  private IrPrinter() {}

  /** Returns a module of the given functions: see {@link #print(List)}. */
  public static String print(IrFunction... functions) {
    return print(List.of(functions));
  }

  /**
   * Returns a module that holds the functions, with the declarations, globals and metadata that
   * they need. It is self-contained if everything in them is modelled, for comparison or for
   * claims.
   *
   * <p>Reading it gives the same names back. A number that is out of LLVM's sequence, as after an
   * edit, is written in quotes.
   *
   * @throws IllegalArgumentException if two functions have one name, or differ in byte order or on
   *     a global
   */
  public static String print(List<IrFunction> functions) {
    return new ModuleWriter(functions).text();
  }

  /**
   * Returns the text of {@code module} with the bodies of some functions replaced, and the
   * declarations that they need added. Everything else stays as it was written.
   *
   * <p>Inside a replaced function, an instruction that has kept its line and name keeps what the IR
   * does not hold of it. Numbered values are numbered afresh, debug records of values that are gone
   * say {@code poison}, and comments are dropped.
   *
   * @throws IllegalArgumentException if the module defines no function with a replacement's name,
   *     type and attributes
   */
  public static String print(IrModule module, List<IrFunction> replacements) {
    return new ModuleEditor(module).text(replacements);
  }
}
