package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the values for which soundcheck's own analysis has a tighter range than LLVM. */
final class Precision {
  /** A range of ours, and the smallest range that holds the intersection of LLVM's two. */
  record Tighter(Statement.InRange ours, Range theirs) {}

  private Precision() {}

  static List<Tighter> of(IrFunction function, List<ScevStatement> said) {
    if (function.unmodelledForClaims().isPresent()) {
      return List.of();
    }
    Map<String, Range> theirs = new HashMap<>();
    for (ScevStatement each : said) {
      if (each.statement().orElse(null) instanceof Statement.InRange inRange) {
        theirs.merge(inRange.subject(), inRange.range(), Range::intersect);
      }
    }
    FunctionAnalysis analysis = Analyzer.standard().withUndefArguments(false).analyze(function);
    Scope scope = new Scope(function);
    List<Tighter> tighter = new ArrayList<>();
    for (Instruction instruction : function.instructions()) {
      // LLVM classifies every integer but a comparison.
      if (instruction.type() instanceof Type.Int type
          && instruction.opcode() != Opcode.ICMP
          && scope.flow().isReachable(scope.blockOf(instruction.name()))) {
        Range llvm = theirs.getOrDefault(instruction.name(), Range.full(type.width()));
        Range ours = analysis.range(instruction.result());
        if (ours.size().compareTo(llvm.size()) < 0) {
          tighter.add(new Tighter(new Statement.InRange(instruction.name(), ours), llvm));
        }
      }
    }
    return tighter;
  }
}
