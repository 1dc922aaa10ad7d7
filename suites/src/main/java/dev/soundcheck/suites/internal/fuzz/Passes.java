package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptOutput;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Optional;

/** A pipeline, which claims that each function it outputs refines the input. */
record Passes(String passes) implements FuzzTarget {
  private static final String PREFIX = "opt --passes ";

  /** Returns the passes in a stored entry's subject, if that is a pipeline. */
  static Optional<String> namedBy(String subject) {
    return Optional.of(subject)
        .filter(s -> s.startsWith(PREFIX))
        .map(s -> s.substring(PREFIX.length()));
  }

  @Override
  public String name() {
    return PREFIX + passes;
  }

  @Override
  public OptResult run(Opt opt, String module) {
    return opt.transform(module, passes);
  }

  @Override
  public List<Claims> read(List<IrFunction> functions, OptResult result) {
    IrModule module = IrReader.read(result.out(), "the output of opt");
    return functions.stream().<Claims>map(source -> new Transformed(source, module)).toList();
  }

  private record Transformed(IrFunction source, IrModule module) implements Claims {
    @Override
    public Optional<IrFunction> target() {
      return module
          .definition(source.name())
          .filter(definition -> definition.error().isEmpty())
          .map(IrModule.Definition::function);
    }

    @Override
    public List<Result> checkWith(Verifier verifier) {
      IrFunction target = target().orElse(null);
      if (target == null) {
        return List.of(Result.unsupported("the output of opt has no valid function of this name"));
      }
      if (SameCode.in(source, target)) {
        return List.of();
      }
      Result result = verifier.check(new Refinement(source, target));
      return List.of(OptOutput.quoting(result, source, module.source()));
    }
  }
}
