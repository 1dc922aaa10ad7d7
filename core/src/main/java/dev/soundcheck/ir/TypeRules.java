package dev.soundcheck.ir;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What each {@link Shape} demands of the types of one instruction's operands, and the type that it
 * gives.
 */
final class TypeRules {
  private final Instruction instruction;
  private final List<Operand> operands;

  private TypeRules(Instruction instruction) {
    this.instruction = instruction;
    this.operands = instruction.operands();
  }

  /**
   * Returns the type that an instruction must give, in a function that returns {@code returnType}.
   *
   * @throws Invalid if its operands do not suit it
   */
  static Type resultType(Instruction instruction, Type returnType) {
    return new TypeRules(instruction).resultType(returnType);
  }

  static Invalid mismatch(Instruction user, int operand, Type actual, Object needed) {
    return Invalid.operand(
        operand,
        user.operand(operand)
            + " is "
            + actual
            + ", but this "
            + InstructionRules.name(user)
            + " needs "
            + needed);
  }

  private Type resultType(Type returnType) {
    Type result = instruction.type();
    return switch (instruction.opcode().shape()) {
      case UNARY -> {
        Type type = alike(1);
        boolean swaps = instruction.opcode() != Opcode.BSWAP || type.width() % 16 == 0;
        need(swaps, 0, "a multiple of 16 bits");
        yield type;
      }
      case BINARY -> alike(2);
      case TERNARY -> alike(3);
      case COMPARE -> Type.like(isPointers(count(2).type(0)) ? all(type(0)) : alike(2), 1);
      case THREE_WAY -> Type.like(alike(2), Math.max(2, resultWidth()));
      case WITH_OVERFLOW -> new Type.Struct(List.of(alike(2), Type.like(type(0), 1)));
      case EXTEND -> {
        need(alike(1).width() < resultWidth(), 0, "a type narrower than " + result);
        yield Type.like(type(0), result.width());
      }
      case TRUNCATE -> {
        need(alike(1).width() > resultWidth(), 0, "a type wider than " + result);
        yield Type.like(type(0), result.width());
      }
      case BITCAST -> {
        if (isPointers(result)) {
          need(
              isPointers(count(1).type(0)) && type(0).laneWidths().equals(result.laneWidths()),
              0,
              result);
          yield result;
        }
        if (bits(result) == 0) {
          throw invalid("cannot give " + result);
        }
        need(bits(count(1).type(0)) == bits(result), 0, bits(result) + " bits");
        yield result;
      }
      case REDUCE -> {
        vector(1);
        yield Type.scalarOf(alike(1));
      }
      case SELECT -> select();
      case FREEZE -> count(1).type(0);
      case EXTRACT_ELEMENT -> {
        Type vector = vector(2);
        need(type(1) instanceof Type.Int, 1, "an integer");
        yield Type.scalarOf(vector);
      }
      case INSERT_ELEMENT -> {
        expect(1, Type.scalarOf(vector(3)));
        need(type(2) instanceof Type.Int, 2, "an integer");
        yield type(0);
      }
      case SHUFFLE -> shuffle();
      case EXTRACT_VALUE -> count(1).field();
      case INSERT_VALUE -> count(2).expect(1, field()).type(0);
      case PHI -> count(instruction.labels().size()).all(result);
      case CALL -> call();
      case ASSUME -> count(1 + bundled()).expect(0, Type.I1).none();
      case TRAP, UNREACHABLE -> count(0).none();
      case LOAD -> {
        count(1).pointer(0);
        yield result;
      }
      case STORE -> count(2).pointer(1).none();
      case BRANCH -> {
        count(instruction.labels().size() == 1 ? 0 : 1).all(Type.I1);
        yield labels(operands.size() + 1).none();
      }
      case SWITCH -> cases().none();
      case RETURN -> {
        if (operands.size() != (returnType.equals(Type.VOID) ? 0 : 1)) {
          throw invalid("does not match the function, which returns " + returnType);
        }
        all(returnType);
        yield Type.VOID;
      }
      case OPAQUE -> result;
      case ALLOCA -> {
        need(count(1).type(0) instanceof Type.Int, 0, "an integer");
        yield Type.POINTER;
      }
      case GEP -> address();
      case PTR_TO_INT -> Type.like(count(1).pointers(), resultWidth());
      case INT_TO_PTR -> Type.like(alike(1), Type.POINTER);
      case PTR_MASK -> {
        count(2).need(Type.isIntOrIntVector(type(1)), 1, "an integer for each lane");
        yield expect(1, Type.like(pointers(), type(1).width())).type(0);
      }
      case FLOAT_UNARY -> floats(1);
      case FLOAT_BINARY -> floats(2);
      case FLOAT_TERNARY -> floats(3);
      case FLOAT_COMPARE -> Type.like(floats(2), 1);
      case FLOAT_CLASS -> {
        count(2).format(0);
        boolean mask =
            operands.get(1) instanceof Constant constant
                && constant.lanes().get(0) instanceof Lane.Bits bits
                && bits.unsigned().bitLength() <= 10;
        expect(1, new Type.Int(32)).need(mask, 1, "a constant mask below 1024");
        yield Type.like(type(0), 1);
      }
      case FLOAT_CAST -> {
        int growth = resultFormat().laneWidths().get(0) - count(1).format(0).laneWidths().get(0);
        boolean widens = instruction.opcode() == Opcode.FPEXT;
        need(
            widens ? growth > 0 : growth < 0,
            0,
            "a type " + (widens ? "narrower" : "wider") + " than " + result);
        yield Type.like(type(0), resultFormat());
      }
      case FLOAT_TO_INT -> Type.like(floats(1), resultWidth());
      case INT_TO_FLOAT -> Type.like(alike(1), resultFormat());
      case FLOAT_SCALE -> {
        count(2).format(0);
        need(Type.isIntOrIntVector(type(1)), 1, "an integer for each lane");
        Type lanes = instruction.opcode() == Opcode.POWI ? Type.I1 : type(0);
        yield expect(1, Type.like(lanes, type(1).width())).type(0);
      }
      case FLOAT_SPLIT -> {
        if (instruction.opcode() != Opcode.FREXP) {
          yield new Type.Struct(List.of(floats(1), type(0)));
        }
        Type last =
            result instanceof Type.Struct pair && pair.fields().size() == 2
                ? pair.fields().get(1)
                : result;
        yield new Type.Struct(
            List.of(
                floats(1), Type.like(type(0), Type.isIntOrIntVector(last) ? last.width() : 32)));
      }
      case FLOAT_REDUCE -> {
        vector(1);
        yield format(0);
      }
      case FLOAT_FOLD -> {
        count(2).need(Type.isVector(type(1)), 1, "a vector");
        yield expect(0, format(1)).type(0);
      }
    };
  }

  private int bundled() {
    if (!(instruction.detail() instanceof Detail.Bundles bundles)) {
      return 0;
    }
    if (bundles.tags().isEmpty() || bundles.tags().size() != bundles.sizes().size()) {
      throw invalid("needs a size for each of its bundles");
    }
    return bundles.sizes().stream().mapToInt(size -> size).sum();
  }

  /** The first index of a getelementptr steps over whole values, and each later one goes inside. */
  private Type address() {
    Type result = count(Math.max(1, operands.size())).pointers();
    Type inside = ((Detail.Indexed) instruction.detail()).type();
    for (int i = 1; i < operands.size(); i++) {
      need(Type.isIntOrIntVector(type(i)), i, "an integer or a vector of integers");
      if (Type.isVector(type(i))) {
        Type lanes = Type.like(type(i), Type.POINTER);
        need(!Type.isVector(result) || result.equals(lanes), i, "as many lanes as " + result);
        result = lanes;
      }
      inside = i == 1 ? inside : indexed(inside, i);
    }
    return result;
  }

  private Type indexed(Type whole, int operand) {
    if (whole instanceof Type.Struct struct) {
      if (operands.get(operand) instanceof Constant index
          && index.type().width() == 32
          && Set.copyOf(index.lanes()).size() == 1
          && index.lanes().get(0) instanceof Lane.Bits bits
          && bits.unsigned().longValue() < struct.fields().size()) {
        return struct.fields().get(bits.unsigned().intValue());
      }
      throw Invalid.operand(
          operand, "this index must be an i32 constant that names a field of " + whole);
    }
    if (whole instanceof Type.Array array) {
      return array.element();
    }
    if (!Type.isVector(whole)) {
      throw Invalid.operand(operand, "this index goes into " + whole + ", which has no parts");
    }
    return Type.scalarOf(whole);
  }

  /** Returns the fields of a struct, or the elements of an array or a vector. */
  static List<Type> members(Type type) {
    if (type instanceof Type.Array array) {
      return Collections.nCopies(
          (int) Math.min(Integer.MAX_VALUE, array.length() & Long.MAX_VALUE), array.element());
    }
    return type instanceof Type.Struct struct ? struct.fields() : Type.laneTypes(type);
  }

  private static boolean isAggregate(Type type) {
    return type instanceof Type.Struct || type instanceof Type.Array;
  }

  private static boolean isPointers(Type type) {
    return Type.scalarOf(type) instanceof Type.Pointer;
  }

  private Type pointers() {
    need(isPointers(type(0)), 0, "a pointer or a vector of pointers");
    return type(0);
  }

  private Type select() {
    count(3).expect(2, type(1));
    boolean lanewise =
        type(1) instanceof Type.Opaque
            ? type(0).toString().endsWith(" x i1>")
            : type(0).equals(Type.like(type(1), 1));
    need(lanewise || type(0).equals(Type.I1), 0, "i1, or an i1 for each lane");
    return type(1);
  }

  private Type shuffle() {
    Type vector = vector(2);
    expect(1, vector);
    long lanes = vector.laneWidths().size();
    List<Integer> mask = instruction.indices();
    if (mask.isEmpty() || mask.stream().anyMatch(i -> i < -1 || i >= 2 * lanes)) {
      throw invalid("needs a mask of lanes from 0 to " + (2 * lanes - 1));
    }
    return Type.vector(mask.size(), Type.scalarOf(vector));
  }

  private Type field() {
    need(isAggregate(type(0)), 0, "a struct or an array");
    if (instruction.indices().isEmpty()) {
      throw invalid("needs an index");
    }
    Type type = type(0);
    for (int index : instruction.indices()) {
      if (!isAggregate(type) || index < 0 || index >= members(type).size()) {
        throw invalid("names field " + index + ", which " + type + " does not have");
      }
      type = members(type).get(index);
    }
    return type;
  }

  private Type call() {
    Declaration callee = instruction.call().callee();
    int fixed = callee.parameters().size();
    count(callee.variadic() ? Math.max(fixed, operands.size()) : fixed);
    for (int i = 0; i < fixed; i++) {
      expect(i, callee.parameters().get(i).type());
    }
    AttributeRules.check(callee);
    return callee.returnType();
  }

  private TypeRules cases() {
    count(Math.max(1, operands.size())).labels(operands.size());
    need(type(0) instanceof Type.Int, 0, "an integer");
    all(type(0));
    Set<Operand> seen = new HashSet<>();
    for (int i = 1; i < operands.size(); i++) {
      if (!(operands.get(i) instanceof Constant value) || value.hasPoison() || value.hasUndef()) {
        throw Invalid.operand(i, "a case must be an integer constant");
      }
      if (!seen.add(value)) {
        throw Invalid.operand(i, "this switch already has a case for " + value);
      }
    }
    return this;
  }

  private int resultWidth() {
    if (!Type.isIntOrIntVector(instruction.type())) {
      throw invalid("cannot give " + instruction.type());
    }
    return instruction.type().width();
  }

  /** Returns the one integer or vector type of exactly {@code count} operands. */
  private Type alike(int count) {
    count(count).need(Type.isIntOrIntVector(type(0)), 0, "an integer or a vector of integers");
    return all(type(0));
  }

  /** Returns the type of the first of exactly {@code count} operands. */
  private Type vector(int count) {
    count(count).need(Type.isVector(type(0)) && type(0).isModelled(), 0, "a vector");
    return type(0);
  }

  /** Returns the one float or vector type of exactly {@code count} operands. */
  private Type floats(int count) {
    count(count).format(0);
    return all(type(0));
  }

  private Type format(int operand) {
    Type scalar = Type.scalarOf(type(operand));
    need(scalar instanceof Type.Floating, operand, "a float or a vector of floats");
    return scalar;
  }

  private Type resultFormat() {
    if (!(Type.scalarOf(instruction.type()) instanceof Type.Floating format)) {
      throw invalid("cannot give " + instruction.type());
    }
    return format;
  }

  /**
   * Returns the size of a type that can be bitcast, or 0. An x86_fp80's lane lacks one of its bits.
   */
  private static long bits(Type type) {
    return isAggregate(type)
            || isPointers(type)
            || Type.scalarOf(type).equals(Type.Floating.X86_FP80)
        ? 0
        : type.laneWidths().stream().mapToLong(width -> width).sum();
  }

  private Type all(Type type) {
    for (int i = 0; i < operands.size(); i++) {
      expect(i, type);
    }
    return type;
  }

  private TypeRules pointer(int operand) {
    need(type(operand).toString().startsWith("ptr"), operand, "a pointer");
    return this;
  }

  private TypeRules count(int count) {
    if (operands.size() != count) {
      throw invalid("has " + operands.size() + " operands, but needs " + count);
    }
    return this;
  }

  private TypeRules labels(int count) {
    if (instruction.labels().size() != count) {
      throw invalid("has " + instruction.labels().size() + " labels, but needs " + count);
    }
    return this;
  }

  private TypeRules expect(int operand, Type type) {
    need(type(operand).equals(type), operand, type);
    return this;
  }

  private void need(boolean holds, int operand, Object needed) {
    if (!holds) {
      throw mismatch(instruction, operand, type(operand), needed);
    }
  }

  private Type none() {
    return Type.VOID;
  }

  private Type type(int operand) {
    return operands.get(operand).type();
  }

  private Invalid invalid(String predicate) {
    return InstructionRules.invalid(instruction, predicate);
  }
}
