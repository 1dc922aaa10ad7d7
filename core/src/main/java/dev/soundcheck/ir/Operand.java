package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;
import java.util.List;

/** What an instruction reads. Its {@code toString} is what LLVM writes after its type. */
public sealed interface Operand
    permits Register,
        Constant,
        Operand.Address,
        Operand.Expression,
        Operand.Aggregate,
        Operand.Opaque {
  /** Returns the type of the value. */
  Type type();

  /** The address of one of the function's {@link IrFunction#globals()}. */
  record Address(String global) implements Operand {
    @Override
    public Type type() {
      return Type.POINTER;
    }

    @Override
    public String toString() {
      return Names.global(global);
    }
  }

  /** A constant expression: an instruction that only computes a value, and reads no register. */
  record Expression(Instruction operation) implements Operand {
    @Override
    public Type type() {
      return operation.type();
    }

    @Override
    public String toString() {
      return Syntax.of(this);
    }
  }

  /**
   * A struct, array or vector that is no {@link Constant}, as it holds an address or is too large.
   *
   * @param members one for each field or element, or none for {@code zeroinitializer}
   */
  record Aggregate(Type type, List<Operand> members) implements Operand {
    /** Copies the list. */
    public Aggregate {
      members = List.copyOf(members);
    }

    @Override
    public String toString() {
      return Syntax.of(this);
    }
  }

  /** A constant that is not modelled, kept as its text. */
  record Opaque(Type type, String text) implements Operand {
    @Override
    public String toString() {
      return text;
    }
  }
}
