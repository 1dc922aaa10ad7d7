package dev.soundcheck.runner.internal.opt;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Shrinker;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A pipeline of {@code opt}, which claims that each function it outputs refines the input. */
public final class OptPasses {
  /** How many shrinking candidates share a run of {@code opt}, since each run costs a process. */
  private static final int BATCH = 16;

  private final Opt opt;
  private final String passes;
  private final Verifier verifier;

  public OptPasses(Opt opt, String passes, Verifier verifier) {
    this.opt = opt;
    this.passes = passes;
    this.verifier = verifier;
  }

  /** Returns the name under which this pipeline's failures are stored. */
  public String name() {
    return "opt --passes " + passes;
  }

  public OptResult run(String module) {
    return opt.transform(module, passes);
  }

  /** Returns whether the passes fail in the same way on the refuted source alone. */
  public boolean repeats(Refutation found) {
    return found instanceof Mismatch mismatch && isLike(mismatch, ask(mismatch.claim().source()));
  }

  /**
   * Shrinks the source, asking {@code opt} again at each step. A function that {@code opt} treats
   * otherwise once it is out of its module is shrunk as a fixed pair instead.
   */
  public Entry.Builder shrink(Refutation found) {
    if (found instanceof Mismatch mismatch && repeats(found)) {
      IrFunction small =
          InputShrinker.inBatches(
              mismatch.claim().source(), BATCH, all -> firstLike(mismatch, all));
      Refutation last = ask(small).refutation().orElse(found);
      return Entry.builder(Kinds.shrinkWitness(last))
          .subject(name())
          .field("llvm", opt.version().text());
    }
    return Entry.builder(Shrinker.shrink(found, verifier));
  }

  private int firstLike(Mismatch mismatch, List<IrFunction> candidates) {
    List<Supplier<Result>> answers = ask(candidates);
    return IntStream.range(0, answers.size())
        .filter(i -> isLike(mismatch, answers.get(i).get()))
        .findFirst()
        .orElse(-1);
  }

  private static boolean isLike(Mismatch mismatch, Result result) {
    return result.refutation().orElse(null) instanceof Mismatch other
        && other.kind().equals(mismatch.kind());
  }

  private Result ask(IrFunction source) {
    return ask(List.of(source)).get(0).get();
  }

  /** Runs {@code opt} once, and leaves each check until its answer is wanted. */
  private List<Supplier<Result>> ask(List<IrFunction> sources) {
    List<IrFunction> named = new ArrayList<>();
    for (IrFunction source : sources) {
      String name = named.isEmpty() ? source.name() : source.name() + "." + named.size();
      named.add(source.withDeclaration(source.declaration().withName(name)));
    }
    OptResult result = run(IrPrinter.print(named));
    if (!result.succeeded()) {
      return Collections.nCopies(sources.size(), () -> Result.unknown(result.problem()));
    }
    IrModule module = IrReader.read(result.out(), "the output of " + opt);
    return named.stream().<Supplier<Result>>map(source -> () -> check(source, module)).toList();
  }

  private Result check(IrFunction source, IrModule module) {
    return module
        .function(source.name())
        .map(target -> verifier.check(new Refinement(source, target)))
        .orElseGet(() -> Result.unknown(opt + " removed " + source));
  }
}
