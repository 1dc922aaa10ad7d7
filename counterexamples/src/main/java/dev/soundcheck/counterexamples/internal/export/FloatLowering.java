package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.softfloat.internal.FloatClass;

/** Lowers the constant expressions and tests that {@link FloatConstants} defines to IR. */
final class FloatLowering {
  private final StraightLineBuilder body;

  FloatLowering(StraightLineBuilder body) {
    this.body = body;
  }

  /** Applies a function whose argument or result is a float, and whose result is a {@code to}. */
  Operand apply(Builtin function, Type to, Operand a, Operand b) {
    Opcode opcode = FloatConstants.opcode(function);
    Operand result =
        function.arity() == 2
            ? body.apply(opcode, a, b)
            : body.add(
                Instruction.of(opcode, opcode.mnemonic().replace("llvm.", ""), body.type(to), a));
    return switch (function) {
      case ADD, SUB, MUL, SDIV, SREM, FPEXT, FPTRUNC -> canonical(result);
      default -> result;
    };
  }

  Operand property(Predicate predicate, Operand a, Operand b) {
    return switch (predicate) {
      case NOT_NEGATIVE_ZERO -> isClass(a, FloatClass.ALL & ~FloatClass.NZERO.mask());
      case FP_IDENTICAL -> {
        int zero = FloatClass.NZERO.mask();
        Operand sameSign = body.compare(Comparison.EQ, isClass(a, zero), isClass(b, zero));
        Operand same = body.apply(Opcode.AND, body.compare(FloatComparison.OEQ, a, b), sameSign);
        yield body.apply(Opcode.OR, same, body.apply(Opcode.AND, isNaN(a), isNaN(b)));
      }
      case FP_INTEGER -> body.compare(FloatComparison.UEQ, body.apply(Opcode.FTRUNC, a), a);
      default -> throw new IllegalArgumentException(predicate + " is no test of floats");
    };
  }

  /** An instruction may yield one of many NaNs, and a constant expression yields just one. */
  private Operand canonical(Operand x) {
    Constant nan = Constant.of(x.type(), Floats.encoding(Floats.format(x.type())).nan().bits());
    return body.apply(Opcode.SELECT, isNaN(x), nan, x);
  }

  private Operand isNaN(Operand x) {
    return body.compare(FloatComparison.UNO, x, Constant.of(x.type(), 0));
  }

  private Operand isClass(Operand x, int mask) {
    Constant classes = Constant.of(new Type.Int(Integer.SIZE), mask);
    return body.add(Instruction.of(Opcode.IS_FPCLASS, "class", body.type(1), x, classes));
  }
}
