package dev.soundcheck.verify.internal.claim.value.syntax;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads expressions and ranges as LLVM's ScalarEvolution prints them. */
public final class ExpressionReader {
  private static final int DEEPEST = 100;
  private static final Pattern FOREIGN =
      Pattern.compile("(undef|poison|vscale|sizeof|alignof|offsetof)\\b");
  private static final Pattern GLOBAL = Pattern.compile("@(?:[-a-zA-Z$._0-9]+|\"[^\"]*\")");

  /** Older versions of LLVM print a pointer's type as its pointee's and a star. */
  private static final Pattern TO_INTEGER = Pattern.compile("ptrto(?:int|addr) (?:ptr|\\S+\\*) ");

  private final LineCursor cursor;
  private final Scope scope;
  private int depth;

  public ExpressionReader(LineCursor cursor, Scope scope) {
    this.cursor = cursor;
    this.scope = scope;
  }

  /** Reads an expression, which may have its type in front. */
  public UntypedExpression expression() {
    if (++depth > DEEPEST) {
      throw cursor.error("the expression is more than " + DEEPEST + " levels deep");
    }
    int width = cursor.acceptType();
    UntypedExpression draft = untyped();
    depth--;
    return width == 0 ? draft : draft.ofWidth(width);
  }

  /** Reads {@code [lower,upper)}, {@code full-set} or {@code empty-set}. */
  public Range range(int width) {
    if (cursor.accept("full-set")) {
      return Range.full(width);
    }
    if (cursor.accept("empty-set")) {
      return Range.empty(width);
    }
    int start = cursor.position();
    if (!cursor.accept("[")) {
      throw cursor.expected("a range such as [0,10)");
    }
    BigInteger lower = bound(width);
    cursor.expect(",");
    BigInteger upper = bound(width);
    if (!cursor.accept(")")) {
      throw cursor.expected("')', as a range leaves out its upper bound");
    }
    if (lower.equals(upper)) {
      throw cursor.errorFrom(
          start, "the bounds are equal at i" + width + "; write full-set or empty-set");
    }
    return Range.of(width, new Interval(lower, upper));
  }

  /** Reads a number that fits. An upper bound may also be the one after the greatest. */
  private BigInteger bound(int width) {
    BigInteger value = cursor.number();
    if (!fits(value, width) && !value.equals(BigInteger.ONE.shiftLeft(width))) {
      throw cursor.error(value + " does not fit in i" + width);
    }
    return Lane.of(width, value).unsigned();
  }

  private static boolean fits(BigInteger value, int width) {
    return value.bitLength() <= (value.signum() < 0 ? width - 1 : width);
  }

  private UntypedExpression untyped() {
    int offset = cursor.position();
    if (cursor.accept("(")) {
      return parenthesised(offset);
    }
    if (cursor.accept("{")) {
      return recurrence(offset);
    }
    if (cursor.sees("%")) {
      String name = cursor.name();
      Register register =
          scope
              .register(name)
              .orElseThrow(
                  () -> cursor.error(scope.function() + " has no value " + Names.local(name)));
      if (register.type().equals(Type.POINTER)) {
        return address(register, offset);
      }
      if (!(register.type() instanceof Type.Int type)) {
        throw cursor.error(register + " is " + register.type() + ", not an integer or a pointer");
      }
      return new UntypedExpression(
          type.width(),
          List.of(),
          (width, none) -> new Expression.Read(register),
          List.of(),
          offset);
    }
    Optional<String> global = cursor.accept(GLOBAL);
    if (global.isPresent()) {
      return address(new Operand.Address(LineCursor.unquoted(global.get().substring(1))), offset);
    }
    if (cursor.accept("null")) {
      return literal(scope.width(Type.POINTER), BigInteger.ZERO, offset);
    }
    boolean isTrue = cursor.accept("true");
    if (isTrue || cursor.accept("false")) {
      return literal(1, isTrue ? BigInteger.ONE : BigInteger.ZERO, offset);
    }
    Optional<String> foreign = cursor.accept(FOREIGN);
    if (foreign.isPresent()) {
      throw cursor.error(foreign.get() + " in an expression is not modelled");
    }
    return literal(
        0, cursor.acceptNumber().orElseThrow(() -> cursor.expected("an expression")), offset);
  }

  private UntypedExpression address(Operand pointer, int offset) {
    return new UntypedExpression(
        scope.width(Type.POINTER),
        List.of(),
        (width, none) -> new Expression.Address(pointer, width),
        List.of(),
        offset);
  }

  /** A pointer already stands for its address, so only the width may change. */
  private UntypedExpression toInteger(int offset) {
    int from = scope.width(Type.POINTER);
    UntypedExpression pointer = expression().ofWidth(from);
    int to = resultWidth();
    return to == from ? pointer : cast(to < from ? Opcode.TRUNC : Opcode.ZEXT, pointer, to, offset);
  }

  private int resultWidth() {
    cursor.expect("to");
    int to = cursor.acceptType();
    if (to == 0) {
      throw cursor.expected("a type such as i32");
    }
    cursor.expect(")");
    return to;
  }

  private static UntypedExpression cast(
      Opcode opcode, UntypedExpression operand, int to, int offset) {
    return new UntypedExpression(
        to,
        List.of(operand),
        (width, parts) -> new Expression.Cast(opcode, parts.get(0), width),
        List.of(),
        offset);
  }

  private static UntypedExpression literal(int known, BigInteger value, int offset) {
    return new UntypedExpression(
        known,
        List.of(),
        (width, none) -> {
          if (!fits(value, width)) {
            throw new IllegalArgumentException(value + " does not fit in i" + width);
          }
          return new Expression.Literal(width, value);
        },
        List.of(),
        offset);
  }

  private UntypedExpression parenthesised(int offset) {
    if (cursor.accept(TO_INTEGER).isPresent()) {
      return toInteger(offset);
    }
    Opcode cast =
        cursor
            .accept(new Opcode[] {Opcode.TRUNC, Opcode.ZEXT, Opcode.SEXT}, Opcode::mnemonic)
            .orElse(null);
    List<UntypedExpression> operands = new ArrayList<>(List.of(expression()));
    if (cast != null) {
      return cast(cast, operands.get(0), resultWidth(), offset);
    }
    Expression.Operator operator =
        cursor
            .accept(Expression.Operator.values(), Expression.Operator::toString)
            .orElseThrow(() -> cursor.expected("an operator"));
    do {
      operands.add(expression());
    } while (cursor.accept(operator.toString()));
    cursor.expect(")");
    return new UntypedExpression(
        widthOf(operands),
        operands,
        (width, parts) -> new Expression.Operation(operator, parts),
        flags(),
        offset);
  }

  private UntypedExpression recurrence(int offset) {
    List<UntypedExpression> operands = new ArrayList<>(List.of(expression()));
    do {
      cursor.expect(",+,");
      operands.add(expression());
    } while (!cursor.accept("}"));
    List<Wrap> flags = flags();
    cursor.expect("<");
    String loop = cursor.name();
    cursor.expect(">");
    return new UntypedExpression(
        widthOf(operands),
        operands,
        (width, parts) -> new Expression.Recurrence(parts, loop),
        flags,
        offset);
  }

  private List<Wrap> flags() {
    List<Wrap> flags = new ArrayList<>();
    while (true) {
      Optional<Wrap> flag = cursor.accept(Wrap.values(), wrap -> "<" + wrap + ">");
      if (flag.isEmpty()) {
        return flags;
      }
      flags.add(flag.get());
    }
  }

  private static int widthOf(List<UntypedExpression> operands) {
    return operands.stream()
        .mapToInt(UntypedExpression::width)
        .filter(width -> width != 0)
        .findFirst()
        .orElse(0);
  }
}
