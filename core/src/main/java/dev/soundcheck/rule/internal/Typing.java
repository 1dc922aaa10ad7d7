package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A width or a format for each type of one rule, a predicate for each comparison that has none, and
 * an answer to each test for a flag that is not written.
 */
public final class Typing {
  /** The order in which formats are tried. */
  public static final Comparator<Type.Floating> FORMAT_ORDER =
      Comparator.comparingInt(FloatTypes.FORMATS::indexOf);

  private final Types types;
  private final int[] widths;
  private final Map<Integer, Type.Floating> formats;
  private final Map<String, String> predicates;

  Typing(
      Types types,
      int[] widths,
      Map<Integer, Type.Floating> formats,
      Map<String, String> predicates) {
    this.types = types;
    this.widths = widths;
    this.formats = formats;
    this.predicates = Collections.unmodifiableMap(predicates);
  }

  /**
   * Returns the bits in a lane of an expression, which must be the very object that the rule holds.
   */
  public int width(Expr expr) {
    return width(types.variable(expr));
  }

  /**
   * Returns the bits in a lane of a register or a symbolic constant, named as written: {@code %x}.
   */
  public int width(String name) {
    return width(types.variable(name));
  }

  private int width(int variable) {
    Type.Floating format = formats.get(variable);
    return format == null ? widths[variable] : format.laneWidths().get(0);
  }

  /** Returns the type of an expression, which must be the very object that the rule holds. */
  public Type type(Expr expr) {
    return type(types.variable(expr));
  }

  /** Returns the type of a register or a symbolic constant, named as written. */
  public Type type(String name) {
    return type(types.variable(name));
  }

  private Type type(int variable) {
    if (types.isPointer(variable)) {
      return Type.POINTER;
    }
    Type.Floating format = formats.get(variable);
    return format == null ? new Type.Int(widths[variable]) : format;
  }

  /** Returns the type of a statement's result. */
  public Type type(RuleStatement statement) {
    if (!statement.hasResult()) {
      return Type.VOID;
    }
    Type type = type("%" + statement.name());
    if (!statement.isPair()) {
      return type;
    }
    int second = Mnemonics.secondWidth(((Operation.Apply) statement.operation()).opcode());
    return new Type.Struct(List.of(type, second == 0 ? type : new Type.Int(second)));
  }

  /**
   * Returns what {@code width} gives for a value of {@code format}. A lane lacks x87's integer bit.
   */
  public static int size(Type.Floating format) {
    return format.equals(Type.Floating.X86_FP80) ? 80 : format.laneWidths().get(0);
  }

  /** Returns the bits of a literal. An integer's are yet to be wrapped to its width. */
  public BigInteger bits(Expr literal) {
    if (type(literal) instanceof Type.Floating format) {
      return FloatConstants.nearest(literal, format).bits();
    }
    return literal instanceof Expr.Bool bool
        ? BigInteger.valueOf(bool.value() ? 1 : 0)
        : ((Expr.Literal) literal).value();
  }

  /** Returns the value of a function that {@link Builtin#isOfType()}. */
  public int measure(Expr.Call call) {
    int variable = types.variable(call.arguments().get(0));
    return call.function() == Builtin.WIDTH
        ? widths[variable]
        : ((Type.Floating) type(variable)).precision();
  }

  /** Returns whether the arguments or the result of a call are floats. */
  public boolean isOnFloats(Expr.Call call) {
    return !formats.isEmpty() && (types.isFloat(call) || types.isFloat(call.arguments().get(0)));
  }

  /** Returns the answer to a test for a flag. Only a flag that is written has no open answer. */
  public boolean hasFlag(Precondition.Test test) {
    return Boolean.parseBoolean(predicates.getOrDefault(test.toString(), "true"));
  }

  /** Returns each free type, by the name of a value that has it. */
  public Map<String, Type> free() {
    Map<String, Type> free = new LinkedHashMap<>();
    for (int i = 0; i < widths.length; i++) {
      if (types.variables().get(i).isFree() || types.floats().free().contains(i)) {
        free.put(types.variables().get(i).label(), type(i));
      }
    }
    return free;
  }

  /** Returns the formats of the free float types, each once and in {@link #FORMAT_ORDER}. */
  public List<Type.Floating> formats() {
    return types.floats().free().stream()
        .map(v -> (Type.Floating) type(v))
        .distinct()
        .sorted(FORMAT_ORDER)
        .toList();
  }

  /** Returns the last of {@link #formats()}. Typings of one {@link #widest()} come in its order. */
  public Optional<Type.Floating> largestFormat() {
    return formats().stream().max(FORMAT_ORDER);
  }

  /** Returns the width of each free integer type, by the name of a value that has it. */
  public Map<String, Integer> widths() {
    Map<String, Integer> free = new LinkedHashMap<>();
    for (int i = 0; i < widths.length; i++) {
      if (types.variables().get(i).isFree()) {
        free.put(types.variables().get(i).label(), widths[i]);
      }
    }
    return free;
  }

  /**
   * Returns the keyword chosen for each predicate variable, and {@code true} or {@code false} for
   * the text of each open test for a flag.
   */
  public Map<String, String> predicates() {
    return predicates;
  }

  /** Returns the width of the widest free integer type, or 0 if there is none. */
  public int widest() {
    int widest = 0;
    for (int i = 0; i < widths.length; i++) {
      widest = Math.max(widest, types.variables().get(i).isFree() ? widths[i] : 0);
    }
    return widest;
  }

  /**
   * Returns a statement as an instruction. A copy becomes a {@code bitcast} to the same type.
   *
   * @param operands one for each of the statement's, of the types that this typing gives them
   */
  public Instruction instruction(RuleStatement statement, String name, List<Operand> operands) {
    Operation operation = statement.operation();
    Type type = type(statement);
    Opcode opcode = Opcode.BITCAST;
    Detail detail = Detail.NONE;
    if (operation instanceof Operation.Apply apply) {
      opcode = apply.opcode();
    } else if (operation instanceof Operation.Compare compare) {
      opcode = compare.opcode();
      String keyword =
          (compare.isOpen()
                  ? Objects.requireNonNull(predicates.get(compare.predicate()))
                  : compare.predicate())
              .toUpperCase(Locale.ROOT);
      detail =
          opcode == Opcode.ICMP ? Comparison.valueOf(keyword) : FloatComparison.valueOf(keyword);
    } else if (operation instanceof Operation.Extract extract) {
      opcode = Opcode.EXTRACT_VALUE;
      detail = new Detail.Indices(List.of(extract.index()));
    } else if (operation instanceof Operation.Memory memory) {
      opcode = memory.opcode();
      detail =
          switch (opcode) {
            case ALLOCA ->
                new Detail.Allocation(type(Types.elementOf(statement)), memory.alignment());
            case GEP -> new Detail.Indexed(type(Types.elementOf(statement)));
            case LOAD, STORE -> new Detail.Access(false, memory.alignment());
            default -> Detail.NONE;
          };
    } else if (!operands.get(0).type().equals(type)) {
      opcode = operands.get(0).type().width() < type.width() ? Opcode.ZEXT : Opcode.TRUNC;
    }
    Set<Flag> flags = new HashSet<>(operation.flags());
    types.flagTests(statement).stream()
        .filter(this::hasFlag)
        .forEach(test -> flags.add(test.predicate().flag().orElseThrow()));
    // Only an alloca of one element has no operand.
    List<Operand> all = operands.isEmpty() ? List.of(Constant.of(new Type.Int(32), 1)) : operands;
    return new Instruction(opcode, name, type, all, flags, detail, Metadata.NONE, 0);
  }

  /** Returns {@code i8} if one type is free, or the like of {@code %x: i4, %r: i8, %c: ult}. */
  @Override
  public String toString() {
    Map<String, Type> free = free();
    List<String> parts = new ArrayList<>();
    free.forEach((name, type) -> parts.add((free.size() == 1 ? "" : name + ": ") + type));
    predicates.forEach((name, choice) -> parts.add(name + ": " + choice));
    return parts.isEmpty() ? "the types written" : String.join(", ", parts);
  }
}
