package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.format.Linker;
import dev.soundcheck.counterexamples.internal.format.WitnessText;
import dev.soundcheck.counterexamples.internal.shrink.InputPasses;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.structure.BranchWeights;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Branch weights that did not follow a select's arms from {@code @src} to {@code @tgt}. */
final class BranchWeightsKind implements Kind<BranchWeights.Misweighted> {
  @Override
  public String name() {
    return "branch weights";
  }

  @Override
  public Class<BranchWeights.Misweighted> type() {
    return BranchWeights.Misweighted.class;
  }

  @Override
  public String extension() {
    return ".ll";
  }

  @Override
  public String write(BranchWeights.Misweighted wrong, Header header) {
    BranchWeights claim = wrong.claim();
    header.add("claim", "the branch weights follow the arms");
    header.add("from", Names.local(claim.from())).add("to", Names.local(claim.to()));
    WitnessText.write(claim.leaves(), Inputs.of(wrong.arguments()), header);
    return Linker.ofPair(claim.before(), claim.after(), "").text();
  }

  @Override
  public BranchWeights.Misweighted read(Document entry) {
    List<IrFunction> sides = EntryIr.functions(entry, 2);
    String from = entry.field("from").parse(text -> value(text, sides.get(0)));
    BranchWeights claim =
        entry
            .field("to")
            .parse(
                t -> new BranchWeights(sides.get(0), from, sides.get(1), value(t, sides.get(1))));
    return new BranchWeights.Misweighted(
        claim, WitnessText.read(claim.leaves(), entry).arguments());
  }

  @Override
  public BranchWeights.Misweighted shrinkWitness(BranchWeights.Misweighted wrong) {
    Function<Inputs, BranchWeights.Misweighted> on =
        inputs -> new BranchWeights.Misweighted(wrong.claim(), inputs.arguments());
    return on.apply(
        InputPasses.shrink(
            List.of(),
            Inputs.of(wrong.arguments()),
            inputs -> on.apply(inputs).reproduce().isPresent(),
            500));
  }

  @Override
  public List<Graph> graphs(BranchWeights.Misweighted wrong) {
    return List.of(
        Graph.of("source", wrong.claim().before(), Map.of()),
        Graph.of("target", wrong.claim().after(), Map.of()));
  }

  private static String value(String text, IrFunction function) {
    return EntryIr.local(text, function.instructions().stream().map(Instruction::name));
  }
}
