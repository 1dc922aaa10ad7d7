package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.JumpLines;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.format.Linker;
import dev.soundcheck.counterexamples.internal.format.WitnessText;
import dev.soundcheck.counterexamples.internal.pair.PairShrinker;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A target that does not refine its source, as {@code @src} and {@code @tgt} in one module. */
final class PairKind implements Kind<Mismatch> {

  private static final long DRAWN_STEPS = 100_000;

  @Override
  public String name() {
    return "pair";
  }

  @Override
  public Class<Mismatch> type() {
    return Mismatch.class;
  }

  @Override
  public String extension() {
    return ".ll";
  }

  @Override
  public String write(Mismatch mismatch, Header header) {
    header.add("claim", "@tgt refines @src");
    mismatch.reproduce().ifPresent(reason -> header.add("failure", reason));
    IrFunction source = mismatch.claim().source();
    Linker module = Linker.ofPair(source, mismatch.claim().target(), "");
    WitnessText.write(source.parameters(), module.inputs(mismatch.witness()), header);
    JumpLines.write(Jump.of(mismatch), header);
    if (Pointers.occurIn(source) || Pointers.occurIn(mismatch.claim().target())) {
      header.requireMemory();
    }
    return module.text();
  }

  @Override
  public Mismatch read(Document entry) {
    IrModule module = EntryIr.module(entry);
    IrFunction source = side(module, "src", entry);
    IrFunction target = side(module, "tgt", entry);
    Optional<String> obstacle = PairCompatibility.obstacleToRunning(source, target);
    if (obstacle.isPresent()) {
      throw entry.error("the pair cannot be replayed: " + obstacle.get());
    }
    return Jump.attach(
        new Mismatch(new Refinement(source, target), WitnessText.read(source.parameters(), entry)),
        JumpLines.read(entry));
  }

  @Override
  public Mismatch shrinkWitness(Mismatch mismatch) {
    return PairShrinker.shrinkWitness(mismatch);
  }

  @Override
  public Mismatch shrink(Mismatch mismatch, Verifier verifier) {
    return PairShrinker.shrink(mismatch, verifier.options());
  }

  /** Two pairs are one failure if they differ only in the names of values and blocks. */
  @Override
  public String identity(Mismatch mismatch) {
    UnaryOperator<IrFunction> canonical = f -> Edits.rename(f, Edits.canonicalNames(f));
    return Linker.ofPair(
            canonical.apply(mismatch.claim().source()),
            canonical.apply(mismatch.claim().target()),
            "")
        .text();
  }

  @Override
  public List<Graph> graphs(Mismatch mismatch) {
    Inputs witness = mismatch.witness();
    long steps = Jump.stepsBefore(Jump.of(mismatch), Math.max(DRAWN_STEPS, mismatch.steps()));
    return List.of(
        Graph.of("source", mismatch.claim().source(), witness.withChoices(List.of()), steps),
        Graph.of("target", mismatch.claim().target(), witness, steps));
  }

  private static IrFunction side(IrModule module, String name, Document entry) {
    return module
        .function(name)
        .orElseThrow(() -> entry.error("the pair has no function @" + name));
  }
}
