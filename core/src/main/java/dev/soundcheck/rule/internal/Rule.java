package dev.soundcheck.rule.internal;

import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.text.SourceText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A rewrite: where the precondition holds, the target may replace the source. A rule is immutable
 * and well formed, and {@code toString} gives text that reads back as the same rule.
 *
 * <p>In the target, a register name refers to the source's definition until the target redefines
 * it. Preconditions and analyses always refer to the source's definition.
 */
public final class Rule {
  /** Why anything but a proof refuses a rule that {@link #hasMemory()}. */
  public static final String MEMORY_IS_ONLY_PROVED =
      "a rule with pointers or memory can only be proved, and only in LLVM's semantics";

  private final String name;
  private final int line;
  private final Precondition precondition;
  private final List<RuleStatement> source;
  private final List<RuleStatement> target;
  private final Types types;
  private final Semantics semantics;

  Rule(
      String name,
      int line,
      Precondition precondition,
      List<RuleStatement> source,
      List<RuleStatement> target) {
    this.name = name;
    this.line = line;
    this.precondition = precondition;
    this.source = List.copyOf(source);
    this.target = List.copyOf(target);
    Scopes.check(precondition, source, target);
    this.types = TypeInference.infer(precondition, source, target);
    this.semantics = Semantics.LLVM;
    if (types.hasPointers()) {
      rejectAnalysesOfInstructions();
    }
  }

  /** An analysis is modelled by running a register's definition alone, which has no memory. */
  private void rejectAnalysesOfInstructions() {
    Stream.concat(
            precondition
                .atoms()
                .filter(
                    atom ->
                        atom instanceof Precondition.Test test
                            && !test.predicate().isSyntactic()
                            && test.predicate().flag().isEmpty())
                .flatMap(atom -> atom.arguments().stream()),
            expressions()
                .filter(expr -> expr instanceof Expr.Call call && call.asksAnalysis())
                .flatMap(call -> call.parts().stream()))
        .filter(expr -> expr instanceof Expr.Value value && definition(value.name()).isPresent())
        .findFirst()
        .ifPresent(
            expr -> {
              throw RuleError.unsupported(
                  expr, "an analysis of an instruction in a rule with memory");
            });
  }

  /** Returns whether some value of the rule is a pointer. */
  public boolean hasMemory() {
    return types.hasPointers();
  }

  private Rule(Rule rule, Semantics semantics) {
    this.name = rule.name;
    this.line = rule.line;
    this.precondition = rule.precondition;
    this.source = rule.source;
    this.target = rule.target;
    this.types = rule.types;
    this.semantics = semantics;
  }

  /** Returns the same text with another meaning, which {@code toString} does not show. */
  public Rule under(Semantics other) {
    return new Rule(this, other);
  }

  /** Returns whose meaning the statements have. Only an {@link Instance} applies it. */
  public Semantics semantics() {
    return semantics;
  }

  /** Makes a rule from its parts, or says why they are none. The name must be one line. */
  public static RuleEntry of(
      String name, Precondition pre, List<RuleStatement> from, List<RuleStatement> to) {
    return RuleReader.read("rule", RulePrinter.print(name, pre, from, to)).get(0);
  }

  /** Returns the text after {@code Name:}, or else a name made from the file's. */
  public String name() {
    return name;
  }

  /** Returns the line on which the rule starts. */
  public int line() {
    return line;
  }

  /** Returns the precondition, which is {@link Precondition#always()} if none is written. */
  public Precondition precondition() {
    return precondition;
  }

  /** Returns the statements to match. The last is the root. */
  public List<RuleStatement> source() {
    return source;
  }

  /**
   * Returns the statements that replace them. One has the root's name, unless the root is a store.
   */
  public List<RuleStatement> target() {
    return target;
  }

  /** Returns what is known of the types. */
  public Types types() {
    return types;
  }

  /** Returns the name of the source's last statement, which is empty for a store. */
  public String root() {
    return source.get(source.size() - 1).name();
  }

  /** Returns the source's statement that defines {@code register}, unless that is an input. */
  public Optional<RuleStatement> definition(String register) {
    return source.stream().filter(s -> s.name().equals(register)).findFirst();
  }

  /** Returns the registers that the source reads and does not define, in order. */
  public List<String> inputs() {
    return source.stream()
        .flatMap(s -> s.operands().stream())
        .flatMap(e -> e instanceof Expr.Value value ? Stream.of(value.name()) : Stream.empty())
        .filter(register -> definition(register).isEmpty())
        .distinct()
        .toList();
  }

  /** Returns the symbolic constants, in order. */
  public List<String> symbols() {
    return expressions()
        .flatMap(e -> e instanceof Expr.Symbol symbol ? Stream.of(symbol.name()) : Stream.empty())
        .distinct()
        .toList();
  }

  /** Returns the source's registers that the target defines anew, the root last. */
  public List<String> compared() {
    return source.stream()
        .filter(RuleStatement::hasResult)
        .map(RuleStatement::name)
        .filter(register -> target.stream().anyMatch(s -> s.name().equals(register)))
        .toList();
  }

  /** Returns every expression, nested ones too, of the source, the precondition and the target. */
  public Stream<Expr> expressions() {
    return Stream.of(
            source.stream().map(RuleStatement::operands),
            precondition.atoms().map(Precondition::arguments),
            target.stream().map(RuleStatement::operands))
        .flatMap(lists -> lists.flatMap(List::stream))
        .flatMap(Expr::all);
  }

  /** Returns the literals that are floats, in order. */
  public List<Expr> floatLiterals() {
    return types.hasFloats()
        ? expressions().filter(expr -> expr.isLiteral() && types.isFloat(expr)).toList()
        : List.of();
  }

  /** Returns the rule with other parts under the same name, unless that would be malformed. */
  public Optional<Rule> with(Precondition pre, List<RuleStatement> from, List<RuleStatement> to) {
    // Reparsing gives each occurrence of an expression its own object, and so its own type.
    List<RuleEntry> entries =
        RuleReader.readWithMemory(SourceText.of(RulePrinter.print("", pre, from, to), "rule"));
    return entries.size() == 1 && entries.get(0) instanceof RuleEntry.Parsed parsed
        ? Optional.of(parsed.rule().at(name, line).under(semantics))
        : Optional.empty();
  }

  private Rule at(String otherName, int otherLine) {
    return new Rule(otherName, otherLine, precondition, source, target);
  }

  @Override
  public String toString() {
    return RulePrinter.print(name, precondition, source, target);
  }
}
