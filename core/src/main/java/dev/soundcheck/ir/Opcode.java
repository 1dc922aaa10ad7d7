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
  ADD("add", Shape.BINARY, true, NUW, NSW),
  SUB("sub", Shape.BINARY, false, NUW, NSW),
  MUL("mul", Shape.BINARY, true, NUW, NSW),
  UDIV("udiv", Shape.BINARY, false, EXACT),
  SDIV("sdiv", Shape.BINARY, false, EXACT),
  UREM("urem", Shape.BINARY, false),
  SREM("srem", Shape.BINARY, false),
  SHL("shl", Shape.BINARY, false, NUW, NSW),
  LSHR("lshr", Shape.BINARY, false, EXACT),
  ASHR("ashr", Shape.BINARY, false, EXACT),
  AND("and", Shape.BINARY, true),
  OR("or", Shape.BINARY, true, DISJOINT),
  XOR("xor", Shape.BINARY, true),
  ICMP("icmp", Shape.COMPARE, false, SAMESIGN),
  TRUNC("trunc", Shape.TRUNCATE, false, NUW, NSW),
  ZEXT("zext", Shape.EXTEND, false, NNEG),
  SEXT("sext", Shape.EXTEND, false),
  BITCAST("bitcast", Shape.BITCAST, false),
  SELECT("select", Shape.SELECT, false),
  FREEZE("freeze", Shape.FREEZE, false),
  EXTRACT_ELEMENT("extractelement", Shape.EXTRACT_ELEMENT, false),
  INSERT_ELEMENT("insertelement", Shape.INSERT_ELEMENT, false),
  SHUFFLE("shufflevector", Shape.SHUFFLE, false),
  EXTRACT_VALUE("extractvalue", Shape.EXTRACT_VALUE, false),
  INSERT_VALUE("insertvalue", Shape.INSERT_VALUE, false),

  SMIN("llvm.smin", Shape.BINARY, true),
  SMAX("llvm.smax", Shape.BINARY, true),
  UMIN("llvm.umin", Shape.BINARY, true),
  UMAX("llvm.umax", Shape.BINARY, true),
  ABS("llvm.abs", Shape.UNARY, false, MIN_IS_POISON),
  CTPOP("llvm.ctpop", Shape.UNARY, false),
  CTLZ("llvm.ctlz", Shape.UNARY, false, ZERO_IS_POISON),
  CTTZ("llvm.cttz", Shape.UNARY, false, ZERO_IS_POISON),
  /** Only at widths that are a multiple of 16. */
  BSWAP("llvm.bswap", Shape.UNARY, false),
  BITREVERSE("llvm.bitreverse", Shape.UNARY, false),
  FSHL("llvm.fshl", Shape.TERNARY, false),
  FSHR("llvm.fshr", Shape.TERNARY, false),
  UADD_SAT("llvm.uadd.sat", Shape.BINARY, true),
  SADD_SAT("llvm.sadd.sat", Shape.BINARY, true),
  USUB_SAT("llvm.usub.sat", Shape.BINARY, false),
  SSUB_SAT("llvm.ssub.sat", Shape.BINARY, false),
  USHL_SAT("llvm.ushl.sat", Shape.BINARY, false),
  SSHL_SAT("llvm.sshl.sat", Shape.BINARY, false),
  UADD_OVERFLOW("llvm.uadd.with.overflow", Shape.WITH_OVERFLOW, true),
  SADD_OVERFLOW("llvm.sadd.with.overflow", Shape.WITH_OVERFLOW, true),
  USUB_OVERFLOW("llvm.usub.with.overflow", Shape.WITH_OVERFLOW, false),
  SSUB_OVERFLOW("llvm.ssub.with.overflow", Shape.WITH_OVERFLOW, false),
  UMUL_OVERFLOW("llvm.umul.with.overflow", Shape.WITH_OVERFLOW, true),
  SMUL_OVERFLOW("llvm.smul.with.overflow", Shape.WITH_OVERFLOW, true),
  UCMP("llvm.ucmp", Shape.THREE_WAY, false),
  SCMP("llvm.scmp", Shape.THREE_WAY, false),
  REDUCE_ADD("llvm.vector.reduce.add", Shape.REDUCE, false),
  REDUCE_MUL("llvm.vector.reduce.mul", Shape.REDUCE, false),
  REDUCE_AND("llvm.vector.reduce.and", Shape.REDUCE, false),
  REDUCE_OR("llvm.vector.reduce.or", Shape.REDUCE, false),
  REDUCE_XOR("llvm.vector.reduce.xor", Shape.REDUCE, false),
  REDUCE_SMIN("llvm.vector.reduce.smin", Shape.REDUCE, false),
  REDUCE_SMAX("llvm.vector.reduce.smax", Shape.REDUCE, false),
  REDUCE_UMIN("llvm.vector.reduce.umin", Shape.REDUCE, false),
  REDUCE_UMAX("llvm.vector.reduce.umax", Shape.REDUCE, false),
  /** Yields its first operand; the second is only a hint. */
  EXPECT("llvm.expect", Shape.BINARY, false),
  ASSUME("llvm.assume", Shape.ASSUME, false),
  TRAP("llvm.trap", Shape.TRAP, false),

  PHI("phi", Shape.PHI, false),
  CALL("call", Shape.CALL, false),
  /** Modelled for claims about values only: it yields any value that its metadata allows. */
  LOAD("load", Shape.LOAD, false),
  /** Modelled for claims about values only. */
  STORE("store", Shape.STORE, false),
  BR("br", Shape.BRANCH, false),
  SWITCH("switch", Shape.SWITCH, false),
  RET("ret", Shape.RETURN, false),
  UNREACHABLE("unreachable", Shape.UNREACHABLE, false),
  /** Valid IR that is not modelled, kept as text. */
  OPAQUE("", Shape.OPAQUE, false);

  private final String mnemonic;
  private final Shape shape;
  private final boolean commutative;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Flag> legalFlags;

  Opcode(String mnemonic, Shape shape, boolean commutative, Flag... legalFlags) {
    this.mnemonic = mnemonic;
    this.shape = shape;
    this.commutative = commutative;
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

  /** Returns the flags that the opcode may carry. */
  public List<Flag> legalFlags() {
    return legalFlags;
  }

  /** Returns whether the opcode is written as a call. */
  public boolean isIntrinsic() {
    return mnemonic.startsWith("llvm.");
  }

  /** Returns whether this is a division or remainder, which some operands make undefined. */
  public boolean isDivision() {
    return this == UDIV || this == SDIV || this == UREM || this == SREM;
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
      default -> throw new IllegalStateException(this + " applies no other opcode");
    };
  }
}
