package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Builds invariants with their constants folded and in front. */
final class Invariants {
  private Invariants() {}

  /** Returns the expression for a register or a plain number, and none for any other operand. */
  static Optional<Invariant> of(Operand operand) {
    if (operand instanceof Register register) {
      return Optional.of(new Invariant.Read(register));
    }
    return Definitions.number(operand)
        .map(value -> new Invariant.Literal(operand.type().width(), value));
  }

  /** Returns an add, sub or mul, or a shl by a number less than the width. */
  static Invariant apply(Opcode opcode, Invariant a, Invariant b) {
    return switch (opcode) {
      case ADD -> combine(opcode, a, b, BigInteger::add, BigInteger.ZERO);
      case SUB -> apply(Opcode.ADD, a, apply(Opcode.MUL, b, literal(b, ONE.negate())));
      case MUL -> combine(opcode, a, b, BigInteger::multiply, ONE);
      case SHL ->
          apply(
              Opcode.MUL, a, literal(a, ONE.shiftLeft(((Invariant.Literal) b).value().intValue())));
      default -> throw new IllegalArgumentException(opcode + " is not linear");
    };
  }

  static Invariant cast(Opcode opcode, Invariant a, int width) {
    if (a instanceof Invariant.Literal number) {
      BigInteger value = number.value();
      return new Invariant.Literal(
          width, opcode == Opcode.SEXT ? Range.signed(a.width(), value) : value);
    }
    return new Invariant.Cast(opcode, a, width);
  }

  static Invariant literal(Invariant like, BigInteger value) {
    return new Invariant.Literal(like.width(), value);
  }

  /** Returns the number of nodes. Callers keep that small, so the recursion is shallow. */
  static int size(Invariant a) {
    if (a instanceof Invariant.Binary binary) {
      return 1 + size(binary.left()) + size(binary.right());
    }
    return a instanceof Invariant.Cast cast ? 1 + size(cast.operand()) : 1;
  }

  private static Invariant combine(
      Opcode opcode,
      Invariant a,
      Invariant b,
      BinaryOperator<BigInteger> fold,
      BigInteger identity) {
    if (!(a instanceof Invariant.Literal x)) {
      return b instanceof Invariant.Literal
          ? combine(opcode, b, a, fold, identity)
          : new Invariant.Binary(opcode, a, b);
    }
    if (b instanceof Invariant.Literal y) {
      return literal(a, fold.apply(x.value(), y.value()));
    }
    if (b instanceof Invariant.Binary inner
        && inner.opcode() == opcode
        && inner.left() instanceof Invariant.Literal y) {
      return combine(
          opcode, literal(a, fold.apply(x.value(), y.value())), inner.right(), fold, identity);
    }
    if (x.value().equals(identity)) {
      return b;
    }
    return opcode == Opcode.MUL && x.value().signum() == 0 ? a : new Invariant.Binary(opcode, a, b);
  }
}
