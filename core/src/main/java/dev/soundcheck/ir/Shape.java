package dev.soundcheck.ir;

/**
 * The operands and result of an opcode. T and U are integers, F and G floats, or vectors of equally
 * many such lanes.
 */
public enum Shape {
  /** T to T. */
  UNARY,
  /** T, T to T. */
  BINARY,
  /** T, T, T to T. */
  TERNARY,
  /** T, T to i1 in each lane, with a {@link Comparison}. */
  COMPARE,
  /** T, T to U of at least two bits. */
  THREE_WAY,
  /** T, T to a struct of T and i1 in each lane. */
  WITH_OVERFLOW,
  /** T to a wider U. */
  EXTEND,
  /** T to a narrower U. */
  TRUNCATE,
  /** An integer, a float or a vector to another of the same total size. */
  BITCAST,
  /** A vector to its element type. */
  REDUCE,
  /** A condition (i1, or i1 in each lane) and two values of any one type. */
  SELECT,
  /** A value of any type to the same type. */
  FREEZE,
  /** A vector and an index. */
  EXTRACT_ELEMENT,
  /** A vector, an element and an index. */
  INSERT_ELEMENT,
  /** Two vectors, with the mask as {@link Detail.Indices}. */
  SHUFFLE,
  /** A struct, with {@link Detail.Indices}. */
  EXTRACT_VALUE,
  /** A struct and a field, with {@link Detail.Indices}. */
  INSERT_VALUE,
  /** One value for each predecessor in {@link Detail.Labels}. */
  PHI,
  /** The arguments, with a {@link Detail.Call}. */
  CALL,
  /** An i1, and no result. */
  ASSUME,
  /** No operand and no result. */
  TRAP,
  /** A pointer, with a {@link Detail.Access}. */
  LOAD,
  /** A value and a pointer, with a {@link Detail.Access}. */
  STORE,
  /** No operand and one label, or a condition and the labels for true and false. */
  BRANCH,
  /** The value and then each case's constant; the default's label and then each case's. */
  SWITCH,
  /** The result, if there is one. */
  RETURN,
  /** No operand. */
  UNREACHABLE,
  /** The registers that a {@link Detail.Verbatim} mentions. */
  OPAQUE,
  /** A number of elements, with a {@link Detail.Allocation}. */
  ALLOCA,
  /** Pointers and indices, each a scalar or a vector, with a {@link Detail.Indexed}. */
  GEP,
  /** Pointers to T. */
  PTR_TO_INT,
  /** T to pointers. */
  INT_TO_PTR,
  /** Pointers, and a T as wide as an address, to pointers. */
  PTR_MASK,
  /** F to F. */
  FLOAT_UNARY,
  /** F, F to F. */
  FLOAT_BINARY,
  /** F, F, F to F. */
  FLOAT_TERNARY,
  /** F, F to i1 in each lane, with a {@link FloatComparison}. */
  FLOAT_COMPARE,
  /** F and a constant i32 mask of classes, to i1 in each lane. */
  FLOAT_CLASS,
  /** F to a wider or a narrower G. */
  FLOAT_CAST,
  /** F to T. */
  FLOAT_TO_INT,
  /** T to F. */
  INT_TO_FLOAT,
  /** F, T to F. For {@code powi}, T is a scalar. */
  FLOAT_SCALE,
  /** F to a struct of F and T for {@code frexp}, and otherwise of F and F. */
  FLOAT_SPLIT,
  /** A vector of floats to its element type. */
  FLOAT_REDUCE,
  /** A starting float and a vector of that type, to that type. */
  FLOAT_FOLD;

  /** Returns whether this is the shape of a floating-point operation. */
  public boolean isFloatingPoint() {
    return compareTo(FLOAT_UNARY) >= 0;
  }
}
