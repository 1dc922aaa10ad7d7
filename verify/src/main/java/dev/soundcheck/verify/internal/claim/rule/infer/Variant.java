package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A commuted form or a conjugate of a rule, and what became of it.
 *
 * @param summary how it differs from the rule, such as {@code eq/ne exchanged}
 */
public record Variant(String summary, Rule rule, Proof proof) {
  private static final int MOST_COMMUTED = 6;
  private static final String EQUALITY = "eq ne";
  private static final String LOGIC = "and or";
  private static final String INVERSES = "eq ne ult uge ugt ule slt sge sgt sle";
  private static final String SIGNS =
      "ult slt ule sle ugt sgt uge sge umin smin umax smax zext sext lshr ashr udiv sdiv urem srem ucmp scmp nuw nsw"
          + " uadd_sat sadd_sat usub_sat ssub_sat uadd_overflow sadd_overflow usub_overflow ssub_overflow umul_overflow smul_overflow"
          + " nuw_add nsw_add nuw_sub nsw_sub nuw_mul nsw_mul nuw_shl nsw_shl";

  /** Decides the variants of a proved rule, within the prover's time. */
  public static List<Variant> of(RuleProver prover, Rule rule, Proof.Proved proof) {
    List<Variant> variants = new ArrayList<>();
    Map<String, Rule> open = new LinkedHashMap<>();
    for (RuleStatement statement :
        rule.source()
            .subList(Math.max(0, rule.source().size() - MOST_COMMUTED), rule.source().size())) {
      String summary = "%" + statement.name() + " commuted";
      // An operation that commutes has the same meaning either way, so the rule's proof serves.
      boolean commutes = !is(statement, Opcode.SELECT);
      commuted(statement)
          .filter(other -> !other.equals(statement))
          .flatMap(
              other ->
                  rule.with(
                      rule.precondition(),
                      rule.source().stream().map(s -> s.equals(statement) ? other : s).toList(),
                      rule.target()))
          .ifPresent(
              other -> {
                if (commutes) {
                  variants.add(new Variant(summary, other, proof));
                } else {
                  open.put(summary, other);
                }
              });
    }
    Map<String, Optional<Rule>> conjugates = new LinkedHashMap<>();
    conjugates.put("eq/ne exchanged", exchanged(rule, EQUALITY, false));
    conjugates.put("and/or exchanged", exchanged(rule, LOGIC, false));
    conjugates.put("each icmp inverted (De Morgan)", dual(rule));
    Optional<Rule> signs = exchanged(rule, SIGNS, true);
    // A range check stays unsigned, whatever the signs of the comparisons that it replaces.
    Optional<Rule> sameTarget =
        signs
            .filter(other -> !CandidateRule.passesScreening(prover, other))
            .flatMap(other -> rule.with(other.precondition(), other.source(), rule.target()))
            .filter(other -> CandidateRule.passesScreening(prover, other));
    conjugates.put(
        "signed/unsigned exchanged" + (sameTarget.isPresent() ? ", but not in the target" : ""),
        sameTarget.or(() -> signs));
    Set<String> seen = new HashSet<>(Set.of(rule.toString()));
    conjugates.forEach(
        (summary, conjugate) ->
            conjugate
                .filter(other -> seen.add(other.toString()))
                .ifPresent(other -> open.put(summary, other)));
    int left = open.size();
    for (Map.Entry<String, Rule> entry : open.entrySet()) {
      variants.add(
          new Variant(
              entry.getKey(),
              entry.getValue(),
              prover.share(1.0 / left--).prove(entry.getValue())));
    }
    return variants;
  }

  /** Commutes an operation, a comparison, or a select that is a logical and or or. */
  private static Optional<RuleStatement> commuted(RuleStatement statement) {
    List<Expr> operands = new ArrayList<>(statement.operands());
    Operation operation = statement.operation();
    if (is(statement, Opcode.SELECT)) {
      int other =
          operands.get(2).equals(new Expr.Bool(false))
              ? 1
              : operands.get(1).equals(new Expr.Bool(true)) ? 2 : 0;
      Collections.swap(operands, 0, other);
      return Optional.of(statement.withOperands(operands));
    }
    if (operation instanceof Operation.Compare compare && compare.opcode() == Opcode.ICMP) {
      operation =
          new Operation.Compare(
              Opcode.ICMP,
              compare.fixed().map(c -> c.swapped().keyword()).orElseThrow(),
              compare.flags());
    } else if (!(operation instanceof Operation.Apply apply && apply.opcode().isCommutative())) {
      return Optional.empty();
    }
    // LLVM keeps a constant on the right.
    if (operands.get(1).isConstant()) {
      return Optional.empty();
    }
    Collections.swap(operands, 0, 1);
    return Optional.of(with(statement.withOperands(operands), operation));
  }

  /** Returns the rule whose i1 values are all the complements of this one's. */
  private static Optional<Rule> dual(Rule rule) {

    Set<Integer> bits =
        IntStream.range(0, rule.types().variables().size())
            .filter(v -> rule.types().variables().get(v).fixed() == 1)
            .boxed()
            .collect(Collectors.toSet());
    UnaryOperator<RuleStatement> edit =
        statement -> {
          boolean isBit = bits.contains(rule.types().variable(new Expr.Value(statement.name())));
          List<Expr> operands = new ArrayList<>(statement.operands());
          operands.replaceAll(
              e ->
                  e instanceof Expr.Bool bool && !is(statement, Opcode.XOR)
                      ? new Expr.Bool(!bool.value())
                      : e);
          if (is(statement, Opcode.SELECT)) {
            Collections.swap(operands, 1, 2);
          }
          return exchanged(
              statement.withOperands(operands), isBit ? INVERSES + " " + LOGIC : INVERSES);
        };
    boolean compares =
        rule.source().stream()
            .anyMatch(
                s ->
                    s.operation() instanceof Operation.Compare compare
                        && compare.opcode() == Opcode.ICMP);
    return compares
        ? rule.with(
            rule.precondition(),
            rule.source().stream().map(edit).toList(),
            rule.target().stream().map(edit).toList())
        : Optional.empty();
  }

  /** Exchanges each of some pairs of words, unless the source has none of them. */
  private static Optional<Rule> exchanged(Rule rule, String pairs, boolean inConstants) {
    List<RuleStatement> source = rule.source().stream().map(s -> exchanged(s, pairs)).toList();
    List<RuleStatement> target = rule.target().stream().map(s -> exchanged(s, pairs)).toList();
    if (source.equals(rule.source())) {
      return Optional.empty();
    }
    if (!inConstants) {
      return rule.with(rule.precondition(), source, target);
    }
    UnaryOperator<Expr> edit = expr -> exchanged(expr, pairs);
    return rule.with(
        RuleEdits.map(rule.precondition(), edit, c -> partner(c, pairs), p -> partner(p, pairs)),
        RuleEdits.mapOperands(source, edit),
        RuleEdits.mapOperands(target, edit));
  }

  private static Expr exchanged(Expr expr, String pairs) {
    return expr instanceof Expr.Call call
        ? new Expr.Call(
            partner(call.function(), pairs),
            call.arguments().stream().map(e -> exchanged(e, pairs)).toList())
        : expr;
  }

  private static RuleStatement exchanged(RuleStatement statement, String pairs) {
    if (statement.operation() instanceof Operation.Compare compare
        && compare.opcode() == Opcode.ICMP) {
      return with(
          statement,
          new Operation.Compare(
              Opcode.ICMP,
              partner(compare.fixed().orElseThrow(), pairs).keyword(),
              compare.flags()));
    }
    if (!(statement.operation() instanceof Operation.Apply apply)) {
      return statement;
    }
    Operation bare = new Operation.Apply(partner(apply.opcode(), pairs), Set.of());
    return with(statement, bare)
        .withFlags(
            apply.flags().stream()
                .map(flag -> partner(flag, pairs))
                .filter(bare.legalFlags()::contains)
                .collect(Collectors.toSet()));
  }

  /** Returns the constant whose name is paired with this one's, or else this one. */
  private static <E extends Enum<E>> E partner(E constant, String pairs) {
    List<String> words = List.of(pairs.toUpperCase(Locale.ROOT).split(" "));
    int at = words.indexOf(constant.name());
    return at < 0 ? constant : Enum.valueOf(constant.getDeclaringClass(), words.get(at ^ 1));
  }

  private static RuleStatement with(RuleStatement statement, Operation operation) {
    return new RuleStatement(
        statement.name(),
        operation,
        statement.operands(),
        statement.operandTypes(),
        statement.resultType());
  }

  private static boolean is(RuleStatement statement, Opcode opcode) {
    return statement.operation() instanceof Operation.Apply apply && apply.opcode() == opcode;
  }
}
