package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Statements;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Ranges and known bits from which candidate invariants are made. None of them is trusted. */
final class RangeHints {
  private static final int MOST_CLAIMED = 12;

  private final Scope scope;
  private final FunctionAnalysis analysis;
  private final List<Statement> statements;

  RangeHints(Scope scope, List<Statement> statements) {
    this.scope = scope;
    this.analysis = Analyzer.standard().withUndefArguments(false).analyze(scope.function());
    this.statements = statements;
  }

  /**
   * Returns ranges from the analysis, from signs, from the constants that enter the region, and
   * from the claims.
   */
  Set<Range> ranges(Instruction phi, Set<String> region) {
    int width = scope.width(phi.type());
    boolean isInteger = phi.type() instanceof Type.Int;
    Set<Range> ranges = new LinkedHashSet<>();
    if (isInteger) {
      ranges.add(analysis.range(phi.result()));
      ranges.add(Range.nonNegative(width));
    }
    ranges.add(Range.of(width, 0).complement());
    List<Range> constants = new ArrayList<>();
    for (String label : region) {
      for (Instruction other : scope.function().block(label).phis()) {
        for (Operand operand : other.operands()) {
          if (isInteger
              && operand.type().equals(phi.type())
              && operand instanceof Constant constant
              && constant.lanes().get(0) instanceof Lane.Bits bits) {
            constants.add(Range.of(width, bits.unsigned()));
          }
        }
      }
    }
    ranges.add(Range.union(width, constants));
    statements.stream()
        .flatMap(
            statement ->
                statement instanceof Statement.InRange inRange
                    ? Stream.of(inRange.range())
                    : Stream.empty())
        .filter(range -> range.width() == width)
        .distinct()
        .limit(MOST_CLAIMED)
        .forEach(ranges::add);
    ranges.removeIf(range -> range.isFull() || range.isEmpty());
    return ranges;
  }

  Set<KnownBits> bits(Instruction phi) {
    Set<KnownBits> bits = new LinkedHashSet<>();
    if (phi.type() instanceof Type.Int) {
      bits.add(analysis.knownBits(phi.result()));
    }
    bits.removeIf(KnownBits::isUnknown);
    for (Statement statement : statements) {
      if (statement instanceof Statement.HasBits hasBits
          && hasBits.bits().width() == scope.width(phi.type())
          && bits.size() < MOST_CLAIMED) {
        bits.add(hasBits.bits());
      }
    }
    return bits;
  }

  /** Returns the affine recurrence that a phi of a loop's header seems to be. */
  Optional<Expression.Recurrence> recurrence(Instruction phi) {
    String header = scope.blockOf(phi.name());
    return analysis
        .recurrence(phi.result())
        .map(Statements::of)
        .filter(found -> found.loop().equals(header))
        .filter(found -> scope.problem(new Statement.Equal(phi.name(), false, found)).isEmpty());
  }

  Optional<BigInteger> maxBackedges(String header) {
    return analysis.maxBackedges(header);
  }
}
