package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.runner.internal.audit.Audit;
import dev.soundcheck.runner.internal.audit.ScevOutput;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.List;
import java.util.Optional;

/** LLVM's analysis of recurrences, each of whose printed statements is a claim. */
final class ScalarEvolution implements FuzzTarget {
  @Override
  public String name() {
    return Audit.SUBJECT;
  }

  @Override
  public OptResult run(Opt opt, String module) {
    return opt.print(module, ScevOutput.PASS);
  }

  @Override
  public List<Claims> read(List<IrFunction> functions, OptResult result) {
    ScevOutput output = new ScevOutput(result.err());
    return functions.stream().<Claims>map(function -> new Statements(function, output)).toList();
  }

  private record Statements(IrFunction function, ScevOutput output) implements Claims {
    @Override
    public List<Result> checkWith(Verifier verifier) {
      return output
          .about(function)
          .map(
              said ->
                  Audit.check(verifier, function, said).stream()
                      .map(Audit.Finding::result)
                      .toList())
          .orElse(List.of(Result.unsupported("opt said nothing of the function")));
    }

    /**
     * Proving the true statements would cost far more than adapting the witness to the false
     * statement.
     */
    @Override
    public Optional<Refutation> failLike(Refutation known, Verifier verifier) {
      ValueWitness witness = (ValueWitness) known;
      List<Statement> alike =
          output.about(function).orElse(List.of()).stream()
              .flatMap(said -> said.statement().stream())
              .filter(witness.claim().statement().getClass()::isInstance)
              .toList();
      return witness
          .adaptedTo(function, alike, verifier.options().toBuilder().undefInputs(false).build())
          .filter(adapted -> !adapted.readsUndef())
          .map(Refutation.class::cast);
    }
  }
}
