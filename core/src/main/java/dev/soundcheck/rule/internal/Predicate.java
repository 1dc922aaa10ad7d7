package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Flag;
import java.util.Optional;

/** The named tests of a precondition. All arguments of a test have the same type. */
public enum Predicate {
  POWER_OF_2("isPowerOf2", 1),
  POWER_OF_2_OR_ZERO("isPowerOf2OrZero", 1),
  SIGN_BIT("isSignBit", 1),
  SHIFTED_MASK("isShiftedMask", 1),
  MASKED_ZERO("MaskedValueIsZero", 2),
  NSW_ADD("WillNotOverflowSignedAdd", 2),
  NUW_ADD("WillNotOverflowUnsignedAdd", 2),
  NSW_SUB("WillNotOverflowSignedSub", 2),
  NUW_SUB("WillNotOverflowUnsignedSub", 2),
  NSW_MUL("WillNotOverflowSignedMul", 2),
  NUW_MUL("WillNotOverflowUnsignedMul", 2),
  NSW_SHL("WillNotOverflowSignedShl", 2),
  NUW_SHL("WillNotOverflowUnsignedShl", 2),
  ONE_USE("hasOneUse", 1),
  CONSTANT("isConstant", 1),
  FREE_TO_INVERT("isFreeToInvert", 1),
  NOT_NEGATIVE_ZERO("CannotBeNegativeZero", 1),
  /** The same bits, or two NaNs. */
  FP_IDENTICAL("fpIdentical", 2),
  /** No fractional part, which infinities and NaNs do not have either. */
  FP_INTEGER("fpInteger", 1),
  HAS_NNAN("hasNoNaN", 1),
  HAS_NINF("hasNoInf", 1),
  HAS_NSZ("hasNSZ", 1);

  private final String spelling;
  private final int arity;

  Predicate(String spelling, int arity) {
    this.spelling = spelling;
    this.arity = arity;
  }

  /** Returns the name in the rule language. */
  public String spelling() {
    return spelling;
  }

  /** Returns the number of arguments. */
  public int arity() {
    return arity;
  }

  /** Returns whether the test is about the values of floats. */
  public boolean isOfFloats() {
    return this == NOT_NEGATIVE_ZERO || this == FP_IDENTICAL || this == FP_INTEGER;
  }

  /** Returns the flag that the test looks for on an instruction of the source, if it does. */
  public Optional<Flag> flag() {
    return switch (this) {
      case HAS_NNAN -> Optional.of(Flag.NNAN);
      case HAS_NINF -> Optional.of(Flag.NINF);
      case HAS_NSZ -> Optional.of(Flag.NSZ);
      default -> Optional.empty();
    };
  }

  /** Returns whether the test is about the program's text, and says nothing of any value. */
  public boolean isSyntactic() {
    return this == ONE_USE || this == CONSTANT || this == FREE_TO_INVERT;
  }
}
