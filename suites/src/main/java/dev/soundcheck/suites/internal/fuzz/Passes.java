package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Optional;

/** A pipeline, which claims that what it makes of a function refines that function. */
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
    return functions.stream()
        .<Claims>map(source -> verifier -> check(source, module, verifier))
        .toList();
  }

  private static List<Result> check(IrFunction source, IrModule module, Verifier verifier) {
    Optional<IrModule.Definition> definition = module.definition(source.name());
    if (definition.isEmpty() || definition.get().error().isPresent()) {
      return List.of(Result.unsupported("the output of opt has no valid function of this name"));
    }
    IrFunction target = definition.get().function();
    return SameCode.in(source, target)
        ? List.of()
        : List.of(verifier.check(new Refinement(source, target)));
  }
}
