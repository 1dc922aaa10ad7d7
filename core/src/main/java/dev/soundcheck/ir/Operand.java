package dev.soundcheck.ir;

/** What an instruction reads. Its {@code toString} is what LLVM writes after its type. */
public sealed interface Operand permits Register, Constant, Operand.Opaque {
  /** Returns the type of the value. */
  Type type();

  /** A global, a float, a constant expression or any other constant that is kept as its text. */
  record Opaque(Type type, String text) implements Operand {
    @Override
    public String toString() {
      return text;
    }
  }
}
