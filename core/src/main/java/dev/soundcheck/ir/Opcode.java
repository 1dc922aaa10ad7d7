package dev.soundcheck.ir;

import static dev.soundcheck.ir.Flag.DISJOINT;
import static dev.soundcheck.ir.Flag.EXACT;
import static dev.soundcheck.ir.Flag.MIN_IS_POISON;
import static dev.soundcheck.ir.Flag.NNEG;
import static dev.soundcheck.ir.Flag.NSW;
import static dev.soundcheck.ir.Flag.NUW;
import static dev.soundcheck.ir.Flag.SAMESIGN;
import static dev.soundcheck.ir.Flag.ZERO_IS_POISON;

import java.util.List;

/**
 * The table of operations, which drives the reader, the printer, the type checker and the
 * generators. A modelled intrinsic is an opcode like any other, though it is written as a call.
 */
public enum Opcode {
  /** The wrapping sum. */
  ADD("add", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS, NUW, NSW),
  /** The wrapping difference. */
  SUB("sub", Shape.BINARY, false, Effect.PURE, Poison.BY_FLAGS, NUW, NSW),
  /** The wrapping product. */
  MUL("mul", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS, NUW, NSW),
  /** The unsigned quotient. */
  UDIV("udiv", Shape.BINARY, false, Effect.DIVIDES, Poison.BY_FLAGS, EXACT),
  /** The signed quotient, rounded towards zero. */
  SDIV("sdiv", Shape.BINARY, false, Effect.DIVIDES, Poison.BY_FLAGS, EXACT),
  /** The unsigned remainder. */
  UREM("urem", Shape.BINARY, false, Effect.DIVIDES, Poison.BY_FLAGS),
  /** The signed remainder, with the sign of the dividend. */
  SREM("srem", Shape.BINARY, false, Effect.DIVIDES, Poison.BY_FLAGS),
  /** A shift left. Like every shift, it is poison if the amount is the width or more. */
  SHL("shl", Shape.BINARY, false, Effect.PURE, Poison.POSSIBLE, NUW, NSW),
  /** A shift right that fills with zeros. */
  LSHR("lshr", Shape.BINARY, false, Effect.PURE, Poison.POSSIBLE, EXACT),
  /** A shift right that fills with the sign. */
  ASHR("ashr", Shape.BINARY, false, Effect.PURE, Poison.POSSIBLE, EXACT),
  /** The bits that are set in both operands. */
  AND("and", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The bits that are set in either operand. */
  OR("or", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS, DISJOINT),
  /** The bits in which the operands differ. */
  XOR("xor", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** Whether a {@link Comparison} holds. */
  ICMP("icmp", Shape.COMPARE, false, Effect.PURE, Poison.BY_FLAGS, SAMESIGN),
  /** The low bits. */
  TRUNC("trunc", Shape.TRUNCATE, false, Effect.PURE, Poison.BY_FLAGS, NUW, NSW),
  /** The value, widened with zeros. */
  ZEXT("zext", Shape.EXTEND, false, Effect.PURE, Poison.BY_FLAGS, NNEG),
  /** The value, widened with its sign. */
  SEXT("sext", Shape.EXTEND, false, Effect.PURE, Poison.BY_FLAGS),
  /** The same bits, in other lanes. */
  BITCAST("bitcast", Shape.BITCAST, false, Effect.PURE, Poison.BY_FLAGS),
  /** The second operand if the first is true, and otherwise the third. */
  SELECT("select", Shape.SELECT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The operand, with one arbitrary value fixed for each undef or poison lane. */
  FREEZE("freeze", Shape.FREEZE, false, Effect.PURE, Poison.BY_FLAGS),
  /** One lane of a vector. */
  EXTRACT_ELEMENT("extractelement", Shape.EXTRACT_ELEMENT, false, Effect.PURE, Poison.POSSIBLE),
  /** A vector with one lane replaced. */
  INSERT_ELEMENT("insertelement", Shape.INSERT_ELEMENT, false, Effect.PURE, Poison.POSSIBLE),
  /** The lanes of two vectors that a mask names. */
  SHUFFLE("shufflevector", Shape.SHUFFLE, false, Effect.PURE, Poison.POSSIBLE),
  /** One field of a struct. */
  EXTRACT_VALUE("extractvalue", Shape.EXTRACT_VALUE, false, Effect.PURE, Poison.BY_FLAGS),
  /** A struct with one field replaced. */
  INSERT_VALUE("insertvalue", Shape.INSERT_VALUE, false, Effect.PURE, Poison.BY_FLAGS),

  /** The signed minimum. */
  SMIN("llvm.smin", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The signed maximum. */
  SMAX("llvm.smax", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The unsigned minimum. */
  UMIN("llvm.umin", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The unsigned maximum. */
  UMAX("llvm.umax", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping absolute value. */
  ABS("llvm.abs", Shape.UNARY, false, Effect.PURE, Poison.BY_FLAGS, MIN_IS_POISON),
  /** The number of set bits. */
  CTPOP("llvm.ctpop", Shape.UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The number of leading zeros. */
  CTLZ("llvm.ctlz", Shape.UNARY, false, Effect.PURE, Poison.BY_FLAGS, ZERO_IS_POISON),
  /** The number of trailing zeros. */
  CTTZ("llvm.cttz", Shape.UNARY, false, Effect.PURE, Poison.BY_FLAGS, ZERO_IS_POISON),
  /** The bytes in reverse order, at a width that is a multiple of 16. */
  BSWAP("llvm.bswap", Shape.UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The bits in reverse order. */
  BITREVERSE("llvm.bitreverse", Shape.UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The high half of two operands, joined and shifted left by the third modulo the width. */
  FSHL("llvm.fshl", Shape.TERNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The low half of two operands, joined and shifted right by the third modulo the width. */
  FSHR("llvm.fshr", Shape.TERNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The sum, held within the unsigned limits. */
  UADD_SAT("llvm.uadd.sat", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The sum, held within the signed limits. */
  SADD_SAT("llvm.sadd.sat", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The difference, held within the unsigned limits. */
  USUB_SAT("llvm.usub.sat", Shape.BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The difference, held within the signed limits. */
  SSUB_SAT("llvm.ssub.sat", Shape.BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The shift left, held within the unsigned limits. */
  USHL_SAT("llvm.ushl.sat", Shape.BINARY, false, Effect.PURE, Poison.POSSIBLE),
  /** The shift left, held within the signed limits. */
  SSHL_SAT("llvm.sshl.sat", Shape.BINARY, false, Effect.PURE, Poison.POSSIBLE),
  /** The wrapping sum, and whether it overflows as an unsigned number. */
  UADD_OVERFLOW("llvm.uadd.with.overflow", Shape.WITH_OVERFLOW, true, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping sum, and whether it overflows as a signed number. */
  SADD_OVERFLOW("llvm.sadd.with.overflow", Shape.WITH_OVERFLOW, true, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping difference, and whether it overflows as an unsigned number. */
  USUB_OVERFLOW(
      "llvm.usub.with.overflow", Shape.WITH_OVERFLOW, false, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping difference, and whether it overflows as a signed number. */
  SSUB_OVERFLOW(
      "llvm.ssub.with.overflow", Shape.WITH_OVERFLOW, false, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping product, and whether it overflows as an unsigned number. */
  UMUL_OVERFLOW("llvm.umul.with.overflow", Shape.WITH_OVERFLOW, true, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping product, and whether it overflows as a signed number. */
  SMUL_OVERFLOW("llvm.smul.with.overflow", Shape.WITH_OVERFLOW, true, Effect.PURE, Poison.BY_FLAGS),
  /** -1, 0 or 1, as the first operand is less, equal or greater as an unsigned number. */
  UCMP("llvm.ucmp", Shape.THREE_WAY, false, Effect.PURE, Poison.BY_FLAGS),
  /** -1, 0 or 1, as the first operand is less, equal or greater as a signed number. */
  SCMP("llvm.scmp", Shape.THREE_WAY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping sum of the lanes. */
  REDUCE_ADD("llvm.vector.reduce.add", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The wrapping product of the lanes. */
  REDUCE_MUL("llvm.vector.reduce.mul", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The bits that are set in every lane. */
  REDUCE_AND("llvm.vector.reduce.and", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The bits that are set in some lane. */
  REDUCE_OR("llvm.vector.reduce.or", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The bits that are set in an odd number of lanes. */
  REDUCE_XOR("llvm.vector.reduce.xor", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The least lane, as a signed number. */
  REDUCE_SMIN("llvm.vector.reduce.smin", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The greatest lane, as a signed number. */
  REDUCE_SMAX("llvm.vector.reduce.smax", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The least lane, as an unsigned number. */
  REDUCE_UMIN("llvm.vector.reduce.umin", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The greatest lane, as an unsigned number. */
  REDUCE_UMAX("llvm.vector.reduce.umax", Shape.REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** Yields its first operand; the second is only a hint. */
  EXPECT("llvm.expect", Shape.BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** Undefined behaviour unless its operand is true. */
  ASSUME("llvm.assume", Shape.ASSUME, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** Ends the execution, which is not undefined behaviour. */
  TRAP("llvm.trap", Shape.TRAP, false, Effect.IMPURE, Poison.BY_FLAGS),

  /** The operand for the block that control came from. */
  PHI("phi", Shape.PHI, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** A call to a declared function. */
  CALL("call", Shape.CALL, false, Effect.IMPURE, Poison.POSSIBLE),
  /** The value that memory holds at a pointer. */
  LOAD("load", Shape.LOAD, false, Effect.IMPURE, Poison.POSSIBLE),
  /** Writes a value to memory. */
  STORE("store", Shape.STORE, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** A branch, with or without a condition. */
  BR("br", Shape.BRANCH, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** A branch to the case that matches, or else to the default. */
  SWITCH("switch", Shape.SWITCH, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** Returns from the function. */
  RET("ret", Shape.RETURN, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** Undefined behaviour. */
  UNREACHABLE("unreachable", Shape.UNREACHABLE, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** Valid IR that is not modelled, kept as text. */
  OPAQUE("", Shape.OPAQUE, false, Effect.IMPURE, Poison.POSSIBLE),

  /** The operand with its sign bit flipped. */
  FNEG("fneg", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The rounded sum. */
  FADD("fadd", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The rounded difference. */
  FSUB("fsub", Shape.FLOAT_BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The rounded product. */
  FMUL("fmul", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The rounded quotient. */
  FDIV("fdiv", Shape.FLOAT_BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The remainder, with the sign of the dividend, as C's {@code fmod}. */
  FREM("frem", Shape.FLOAT_BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** Whether a {@link FloatComparison} holds. */
  FCMP("fcmp", Shape.FLOAT_COMPARE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The value, rounded to a narrower format. */
  FPTRUNC("fptrunc", Shape.FLOAT_CAST, false, Effect.PURE, Poison.BY_FLAGS),
  /** The value in a wider format. */
  FPEXT("fpext", Shape.FLOAT_CAST, false, Effect.PURE, Poison.BY_FLAGS),
  /** The unsigned integer part, or poison if that does not fit. */
  FPTOUI("fptoui", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.POSSIBLE),
  /** The signed integer part, or poison if that does not fit. */
  FPTOSI("fptosi", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.POSSIBLE),
  /** The float nearest to an unsigned integer. */
  UITOFP("uitofp", Shape.INT_TO_FLOAT, false, Effect.PURE, Poison.BY_FLAGS, NNEG),
  /** The float nearest to a signed integer. */
  SITOFP("sitofp", Shape.INT_TO_FLOAT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The operand with its sign bit cleared. */
  FABS("llvm.fabs", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The first operand with the sign bit of the second. */
  COPYSIGN("llvm.copysign", Shape.FLOAT_BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The operand, across which nothing may be reassociated. */
  ARITHMETIC_FENCE("llvm.arithmetic.fence", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The operand, quieted if it is NaN, and flushed as the denormal mode says. */
  CANONICALIZE("llvm.canonicalize", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The rounded square root. */
  SQRT("llvm.sqrt", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The product of two operands plus the third, rounded once. */
  FMA("llvm.fma", Shape.FLOAT_TERNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** As {@link #FMA}, but the product may be rounded too. */
  FMULADD("llvm.fmuladd", Shape.FLOAT_TERNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The lesser operand. A quiet NaN is ignored, and a signaling one may be. */
  MINNUM("llvm.minnum", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The greater operand. A quiet NaN is ignored, and a signaling one may be. */
  MAXNUM("llvm.maxnum", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The lesser operand, or NaN if either is. */
  MINIMUM("llvm.minimum", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The greater operand, or NaN if either is. */
  MAXIMUM("llvm.maximum", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The lesser operand. Any NaN is ignored. */
  MINIMUMNUM("llvm.minimumnum", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The greater operand. Any NaN is ignored. */
  MAXIMUMNUM("llvm.maximumnum", Shape.FLOAT_BINARY, true, Effect.PURE, Poison.BY_FLAGS),
  /** The integer at or below the operand. */
  FLOOR("llvm.floor", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The integer at or above the operand. */
  CEIL("llvm.ceil", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The integer part. */
  FTRUNC("llvm.trunc", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The nearest integer, ties away from zero. */
  ROUND("llvm.round", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The nearest integer, ties to even. */
  ROUNDEVEN("llvm.roundeven", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** As {@link #ROUNDEVEN}, in the default environment. */
  RINT("llvm.rint", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** As {@link #ROUNDEVEN}, in the default environment. */
  NEARBYINT("llvm.nearbyint", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** {@link #RINT} as a signed integer, or any value if that does not fit. */
  LRINT("llvm.lrint", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** As {@link #LRINT}. */
  LLRINT("llvm.llrint", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** {@link #ROUND} as a signed integer, or any value if that does not fit. */
  LROUND("llvm.lround", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** As {@link #LROUND}. */
  LLROUND("llvm.llround", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The integer part, held within the unsigned limits; zero for NaN. */
  FPTOUI_SAT("llvm.fptoui.sat", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The integer part, held within the signed limits; zero for NaN. */
  FPTOSI_SAT("llvm.fptosi.sat", Shape.FLOAT_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** Whether the operand is in one of the classes of a mask. */
  IS_FPCLASS("llvm.is.fpclass", Shape.FLOAT_CLASS, false, Effect.PURE, Poison.BY_FLAGS),
  /** The first operand times two to the power of the second. */
  LDEXP("llvm.ldexp", Shape.FLOAT_SCALE, false, Effect.PURE, Poison.BY_FLAGS),
  /** A fraction whose magnitude is in [0.5, 1), and the power of two that restores the operand. */
  FREXP("llvm.frexp", Shape.FLOAT_SPLIT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The start plus each lane in order. */
  REDUCE_FADD("llvm.vector.reduce.fadd", Shape.FLOAT_FOLD, false, Effect.PURE, Poison.BY_FLAGS),
  /** The start times each lane in order. */
  REDUCE_FMUL("llvm.vector.reduce.fmul", Shape.FLOAT_FOLD, false, Effect.PURE, Poison.BY_FLAGS),
  /** The least lane, as {@link #MINNUM} finds it. */
  REDUCE_FMIN("llvm.vector.reduce.fmin", Shape.FLOAT_REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The greatest lane, as {@link #MAXNUM} finds it. */
  REDUCE_FMAX("llvm.vector.reduce.fmax", Shape.FLOAT_REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The least lane, as {@link #MINIMUM} finds it. */
  REDUCE_FMINIMUM(
      "llvm.vector.reduce.fminimum", Shape.FLOAT_REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The greatest lane, as {@link #MAXIMUM} finds it. */
  REDUCE_FMAXIMUM(
      "llvm.vector.reduce.fmaximum", Shape.FLOAT_REDUCE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The sine. */
  SIN("llvm.sin", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The cosine. */
  COS("llvm.cos", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The tangent. */
  TAN("llvm.tan", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The arcsine. */
  ASIN("llvm.asin", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The arccosine. */
  ACOS("llvm.acos", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The arctangent. */
  ATAN("llvm.atan", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The angle of the point whose ordinate is the first operand, and abscissa the second. */
  ATAN2("llvm.atan2", Shape.FLOAT_BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The hyperbolic sine. */
  SINH("llvm.sinh", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The hyperbolic cosine. */
  COSH("llvm.cosh", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The hyperbolic tangent. */
  TANH("llvm.tanh", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The number e to the power of the operand. */
  EXP("llvm.exp", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** Two to the power of the operand. */
  EXP2("llvm.exp2", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** Ten to the power of the operand. */
  EXP10("llvm.exp10", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The natural logarithm. */
  LOG("llvm.log", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The logarithm to base two. */
  LOG2("llvm.log2", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The logarithm to base ten. */
  LOG10("llvm.log10", Shape.FLOAT_UNARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** The first operand to the power of the second. */
  POW("llvm.pow", Shape.FLOAT_BINARY, false, Effect.PURE, Poison.BY_FLAGS),
  /** A power with one integer exponent for all lanes, multiplied out in any order. */
  POWI("llvm.powi", Shape.FLOAT_SCALE, false, Effect.PURE, Poison.BY_FLAGS),
  /** The sine and the cosine. */
  SINCOS("llvm.sincos", Shape.FLOAT_SPLIT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The fractional part and the integer part, each with the sign of the operand. */
  MODF("llvm.modf", Shape.FLOAT_SPLIT, false, Effect.PURE, Poison.BY_FLAGS),

  /** A new block on the stack, which holds undef. */
  ALLOCA("alloca", Shape.ALLOCA, false, Effect.IMPURE, Poison.BY_FLAGS),
  /** A pointer into the same block, at the offset that the indices give. */
  GEP(
      "getelementptr",
      Shape.GEP,
      false,
      Effect.PURE,
      Poison.BY_FLAGS,
      Flag.INBOUNDS,
      Flag.NUSW,
      NUW),
  /** The address, after which an integer may be turned into a pointer to the block. */
  PTRTOINT("ptrtoint", Shape.PTR_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** The address alone. */
  PTRTOADDR("ptrtoaddr", Shape.PTR_TO_INT, false, Effect.PURE, Poison.BY_FLAGS),
  /** A pointer with this address. */
  INTTOPTR("inttoptr", Shape.INT_TO_PTR, false, Effect.PURE, Poison.BY_FLAGS),
  /** A pointer into the same block, with some bits of the address cleared. */
  PTRMASK("llvm.ptrmask", Shape.PTR_MASK, false, Effect.PURE, Poison.BY_FLAGS),

  /** The low half of the carry-less product, whose partial products are joined by xor. */
  CLMUL("llvm.clmul", Shape.BINARY, true, Effect.PURE, Poison.BY_FLAGS);

  /** What an instruction does besides giving a result. */
  private enum Effect {
    /** Nothing: the result depends on the operands alone. */
    PURE,
    /** As {@link #PURE}, but some operands are undefined behaviour. */
    DIVIDES,
    /** It touches memory, calls, or takes part in control flow, so it stays where it is. */
    IMPURE
  }

  /** When the result may be poison although no operand is. */
  private enum Poison {
    /** Only where a flag or an attribute is broken. */
    BY_FLAGS,
    /** Even with no flag. */
    POSSIBLE
  }

  private final String mnemonic;
  private final Shape shape;
  private final boolean commutative;
  private final Effect effect;
  private final Poison poison;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Flag> legalFlags;

  Opcode(
      String mnemonic,
      Shape shape,
      boolean commutative,
      Effect effect,
      Poison poison,
      Flag... legalFlags) {
    this.mnemonic = mnemonic;
    this.shape = shape;
    this.commutative = commutative;
    this.effect = effect;
    this.poison = poison;
    this.legalFlags = List.of(legalFlags);
  }

  /** Returns the instruction's keyword, or the intrinsic's name without its type suffixes. */
  public String mnemonic() {
    return mnemonic;
  }

  /** Returns the operands and result that the opcode has. */
  public Shape shape() {
    return shape;
  }

  /** Returns whether the two operands may change places. */
  public boolean isCommutative() {
    return commutative;
  }

  /** Returns the flags that the opcode may carry, apart from fast-math flags. */
  public List<Flag> legalFlags() {
    return legalFlags;
  }

  /** Returns whether the opcode is written as a call. */
  public boolean isIntrinsic() {
    return mnemonic.startsWith("llvm.");
  }

  /** Returns whether this is a division or remainder, which some operands make undefined. */
  public boolean isDivision() {
    return effect == Effect.DIVIDES;
  }

  /** Returns whether the result depends on the operands alone, and nothing else is changed. */
  public boolean isPure() {
    return effect != Effect.IMPURE;
  }

  /** Returns whether the result may be poison with no flag, no attribute and no poison operand. */
  public boolean canCreatePoison() {
    return poison == Poison.POSSIBLE;
  }

  /**
   * Returns the binary opcode that a reduction or an overflow intrinsic applies.
   *
   * @throws IllegalStateException for any other opcode
   */
  public Opcode underlying() {
    return switch (this) {
      case REDUCE_ADD, UADD_OVERFLOW, SADD_OVERFLOW -> ADD;
      case USUB_OVERFLOW, SSUB_OVERFLOW -> SUB;
      case REDUCE_MUL, UMUL_OVERFLOW, SMUL_OVERFLOW -> MUL;
      case REDUCE_AND -> AND;
      case REDUCE_OR -> OR;
      case REDUCE_XOR -> XOR;
      case REDUCE_SMIN -> SMIN;
      case REDUCE_SMAX -> SMAX;
      case REDUCE_UMIN -> UMIN;
      case REDUCE_UMAX -> UMAX;
      case REDUCE_FADD -> FADD;
      case REDUCE_FMUL -> FMUL;
      case REDUCE_FMIN -> MINNUM;
      case REDUCE_FMAX -> MAXNUM;
      case REDUCE_FMINIMUM -> MINIMUM;
      case REDUCE_FMAXIMUM -> MAXIMUM;
      default -> throw new IllegalStateException(this + " applies no other opcode");
    };
  }
}
