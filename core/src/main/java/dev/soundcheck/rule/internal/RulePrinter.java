package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the rule language. */
final class RulePrinter {
  private RulePrinter() {}

  static String print(
      String name, Precondition pre, List<RuleStatement> source, List<RuleStatement> target) {
    StringBuilder text = new StringBuilder(name.isEmpty() ? "" : "Name: " + name + "\n");
    if (!pre.equals(Precondition.always())) {
      text.append("Pre: ").append(pre).append('\n');
    }
    source.forEach(statement -> text.append(statement).append('\n'));
    text.append("  =>\n");
    target.forEach(statement -> text.append(statement).append('\n'));
    return text + (target.isEmpty() ? "skip\n" : "");
  }

  static String print(RuleStatement statement) {
    List<String> words = new ArrayList<>();
    List<String> operands = new ArrayList<>();
    for (int i = 0; i < statement.operands().size(); i++) {
      operands.add((statement.operandTypes().get(i) + " " + statement.operands().get(i)).strip());
    }
    Operation operation = statement.operation();
    if (operation instanceof Operation.Apply apply) {
      words.add(Mnemonics.of(apply.opcode()));
    } else if (operation instanceof Operation.Compare compare) {
      words.add(Mnemonics.of(compare.opcode()));
    } else if (operation instanceof Operation.ZExtOrTrunc) {
      words.add("ZExtOrTrunc");
    } else if (operation instanceof Operation.Extract extract) {
      words.add("extractvalue");
      operands.add(String.valueOf(extract.index()));
    } else if (operation instanceof Operation.Memory memory) {
      words.add(Mnemonics.of(memory.opcode()));
      if (!memory.element().isEmpty()) {
        operands.add(0, memory.element());
      }
      if (memory.alignment() != 0) {
        operands.add("align " + memory.alignment());
      }
    }
    boolean fast =
        Arrays.stream(Flag.values()).filter(Flag::isFastMath).allMatch(operation.flags()::contains);
    if (fast) {
      words.add(Mnemonics.FAST);
    }
    for (Flag flag : operation.flags()) {
      if (Mnemonics.isArgument(flag)) {
        operands.add("true");
      } else if (!fast) {
        words.add(flag.keyword());
      }
    }
    if (operation instanceof Operation.Compare compare && !compare.predicate().startsWith("%")) {
      words.add(compare.predicate());
    }
    words.add(String.join(", ", operands));
    if (!statement.resultType().isEmpty()) {
      words.add("to " + statement.resultType());
    }
    return (statement.hasResult() ? "%" + statement.name() + " = " : "")
        + String.join(" ", words).strip();
  }

  static String print(Expr.Call call) {
    Builtin function = call.function();
    if (function.precedence() == 0) {
      return call(function.spelling(), call.arguments());
    }
    Expr first = call.arguments().get(0);
    if (function.arity() == 1) {
      // -(1) and -1 differ in the widths that they fit.
      boolean bracket =
          isBinary(first)
              || (function == Builtin.NEG
                  && (first instanceof Expr.Literal || first instanceof Expr.FloatLiteral));
      return function.spelling() + bracketed(first, bracket);
    }
    // People disagree on the precedence of shifts and bitwise operators, so mixes get brackets.
    boolean chain = first instanceof Expr.Call inner && inner.function() == function;
    Expr second = call.arguments().get(1);
    String gap = function == Builtin.ADD || function == Builtin.SUB ? "" : " ";
    return bracketed(first, isBinary(first) && !chain)
        + gap
        + function.spelling()
        + gap
        + bracketed(second, isBinary(second) || (gap.isEmpty() && startsWithMinus(second)));
  }

  static String print(Precondition condition) {
    if (condition instanceof Precondition.Not not) {
      return "!" + bracketed(not.operand(), !(not.operand() instanceof Precondition.Test));
    }
    if (condition instanceof Precondition.And and) {
      return bracketed(and.left(), and.left() instanceof Precondition.Or)
          + " && "
          + bracketed(and.right(), isJoined(and.right()));
    }
    if (condition instanceof Precondition.Or or) {
      return bracketed(or.left(), or.left() instanceof Precondition.And)
          + " || "
          + bracketed(or.right(), isJoined(or.right()));
    }
    if (condition instanceof Precondition.Compare compare) {
      return compared(compare.left())
          + " "
          + sign(compare.comparison())
          + " "
          + compared(compare.right());
    }
    Precondition.Test test = (Precondition.Test) condition;
    return call(test.predicate().spelling(), test.arguments());
  }

  static String sign(Comparison comparison) {
    return switch (comparison) {
      case EQ -> "==";
      case NE -> "!=";
      case UGT -> "u>";
      case UGE -> "u>=";
      case ULT -> "u<";
      case ULE -> "u<=";
      case SGT -> ">";
      case SGE -> ">=";
      case SLT -> "<";
      case SLE -> "<=";
    };
  }

  private static String compared(Expr side) {
    return bracketed(
        side,
        isBinary(side) && ((Expr.Call) side).function().precedence() < Builtin.ADD.precedence());
  }

  private static String call(String name, List<Expr> arguments) {
    return arguments.stream()
        .map(Expr::toString)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static boolean startsWithMinus(Expr expr) {
    return expr.isLiteral()
        ? expr.toString().startsWith("-")
        : expr instanceof Expr.Call call && call.function() == Builtin.NEG;
  }

  private static boolean isBinary(Expr expr) {
    return expr instanceof Expr.Call call
        && call.function().arity() == 2
        && call.function().precedence() > 0;
  }

  private static boolean isJoined(Precondition condition) {
    return condition instanceof Precondition.And || condition instanceof Precondition.Or;
  }

  private static String bracketed(Object part, boolean needed) {
    return needed ? "(" + part + ")" : part.toString();
  }
}
