package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A width for each type of one rule, and a predicate for each {@code icmp} that has none. */
public final class Typing {
  private final Types types;
  private final int[] widths;
  private final Map<String, Comparison> comparisons;

  Typing(Types types, int[] widths, Map<String, Comparison> comparisons) {
    this.types = types;
    this.widths = widths;
    this.comparisons = Collections.unmodifiableMap(comparisons);
  }

  /** Returns the width of an expression, which must be the very object that the rule holds. */
  public int width(Expr expr) {
    return widths[types.variable(expr)];
  }

  /** Returns the width of a register or a symbolic constant, named as written: {@code %x}. */
  public int width(String name) {
    return widths[types.variable(name)];
  }

  /** Returns the type of a statement's result. */
  public Type type(RuleStatement statement) {
    Type type = new Type.Int(width("%" + statement.name()));
    return statement.isPair() ? new Type.Struct(List.of(type, Type.I1)) : type;
  }

  /** Returns the predicate of an {@code icmp}. */
  public Comparison comparison(Operation.Compare compare) {
    Comparison chosen = comparisons.get(compare.predicate());
    return chosen != null ? chosen : compare.fixed().orElseThrow();
  }

  /** Returns the width of each free type, by the name of a value that has it. */
  public Map<String, Integer> widths() {
    Map<String, Integer> free = new LinkedHashMap<>();
    for (int i = 0; i < widths.length; i++) {
      if (types.variables().get(i).isFree()) {
        free.put(types.variables().get(i).label(), widths[i]);
      }
    }
    return free;
  }

  /** Returns the choice for each predicate variable. */
  public Map<String, Comparison> comparisons() {
    return comparisons;
  }

  /** Returns the width of the widest free type, or 0 if no type is free. */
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
      opcode = Opcode.ICMP;
      detail = comparison(compare);
    } else if (operation instanceof Operation.Extract extract) {
      opcode = Opcode.EXTRACT_VALUE;
      detail = new Detail.Indices(List.of(extract.index()));
    } else if (!operands.get(0).type().equals(type)) {
      opcode = operands.get(0).type().width() < type.width() ? Opcode.ZEXT : Opcode.TRUNC;
    }
    return new Instruction(
        opcode, name, type, operands, operation.flags(), detail, Metadata.NONE, 0);
  }

  /** Returns {@code i8} if one type is free, or the like of {@code %x: i4, %r: i8, %c: ult}. */
  @Override
  public String toString() {
    Map<String, Integer> free = widths();
    List<String> parts = new ArrayList<>();
    free.forEach((name, width) -> parts.add((free.size() == 1 ? "i" : name + ": i") + width));
    comparisons.forEach((name, comparison) -> parts.add(name + ": " + comparison.keyword()));
    return parts.isEmpty() ? "the types written" : String.join(", ", parts);
  }
}
