package dev.soundcheck.verify.internal.claim.value.induction;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ClaimComment;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.engine.Solver;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Shows the prover claims that are only just false. A whole check refutes them by running the
 * function, and so would hide a prover that accepts them.
 */
class FalseClaimsTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  static Stream<String> functions() throws IOException {
    return module().definitions().stream().map(IrModule.Definition::name);
  }

  @ParameterizedTest
  @MethodSource("functions")
  void exactlyTheTrueClaimsAreProved(String name) throws IOException {
    IrModule module = module();
    IrModule.Definition definition = module.definition(name).orElseThrow();
    List<ClaimComment> comments = ClaimComment.read(module, definition);
    List<Statement> statements =
        comments.stream()
            .map(comment -> comment.statement().orElseThrow(() -> comment.error().orElseThrow()))
            .toList();
    List<String> lines =
        comments.stream().map(comment -> module.source().line(comment.line()).strip()).toList();
    assertEquals(
        lines.stream().filter(line -> line.endsWith("; true")).toList(),
        proved(new Scope(definition.function()), statements).stream().map(lines::get).toList());
  }

  /** The loop runs four times, and only the last iteration breaks the second claim. */
  @Test
  void unrollingProvesOnlyWhatHoldsToTheEndOfEveryExecution() throws IOException {
    IrFunction function =
        module().definition("leaves_at_once_or_after_three").orElseThrow().function();
    List<Statement> statements =
        Stream.of("%i in [0,4)", "%i in [0,3)")
            .map(text -> ValueClaim.read(function, text).statement())
            .toList();
    Solver solver = Solver.of(VERIFIER);
    InductionProver prover =
        Provers.shareOut(new Scope(function), statements, new InputSpace(true, true, 0))
            .get(0)
            .prover()
            .apply(solver.deadline())
            .orElseThrow();
    assertEquals(Set.of(), prover.suggester().unroll(Set.of(0, 1), 3, solver, lead -> Set.of()));
    assertEquals(Set.of(0), prover.suggester().unroll(Set.of(0, 1), 4, solver, lead -> Set.of()));
  }

  /** Returns the indices of the statements that the closed forms, induction or unrolling prove. */
  private static Set<Integer> proved(Scope scope, List<Statement> statements) {
    Solver solver = Solver.of(VERIFIER);
    Set<Integer> proved = new TreeSet<>();
    for (Provers.Share share : Provers.shareOut(scope, statements, new InputSpace(true, true, 0))) {
      if (share.statements().isEmpty()) {
        continue;
      }
      InductionProver prover = share.prover().apply(solver.deadline()).orElseThrow();
      Set<Integer> open = new TreeSet<>(share.statements());
      proved.addAll(prover.local().evident(open, solver.deadline()));
      for (Effort effort :
          List.of(Effort.QUICK, Effort.WIDE, Effort.WIDE_LINEAR, Effort.DEEP_LINEAR, Effort.DEEP)) {
        open.removeAll(proved);
        proved.addAll(prover.prove(open, effort, solver, Long.MAX_VALUE).keySet());
      }
      for (int iterations : new int[] {1, WitnessSuggester.SHALLOW + 1}) {
        proved.addAll(prover.suggester().unroll(open, iterations, solver, lead -> Set.of()));
      }
    }
    return proved;
  }

  private static IrModule module() throws IOException {
    try (InputStream in =
        Objects.requireNonNull(FalseClaimsTest.class.getResourceAsStream("near-misses.ll"))) {
      return IrReader.read(SourceText.read(in, "near-misses.ll"));
    }
  }
}
