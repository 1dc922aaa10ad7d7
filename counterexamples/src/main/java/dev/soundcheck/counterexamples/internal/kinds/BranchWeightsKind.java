package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.shrink.InputPasses;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.structure.BranchWeights;
import java.util.ArrayList;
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
    wrong.inputs().forEach((name, value) -> header.add("witness", name + " = " + value));
    return IrPrinter.print(named(claim.before(), "src"), named(claim.after(), "tgt"));
  }

  @Override
  public BranchWeights.Misweighted read(Document entry) {
    List<IrFunction> sides = Bodies.functions(entry, 2);
    String from = entry.field("from").parse(text -> value(text, sides.get(0)));
    BranchWeights claim =
        entry
            .field("to")
            .parse(
                t -> new BranchWeights(sides.get(0), from, sides.get(1), value(t, sides.get(1))));
    List<Constant> arguments = new ArrayList<>();
    for (Parameter leaf : claim.leaves()) {
      String start = leaf.register() + " = ";
      Document.Field field =
          entry.fields("witness").stream()
              .filter(line -> line.value().startsWith(start))
              .findFirst()
              .orElseThrow(() -> entry.error("the witness has no value for " + leaf.register()));
      arguments.add(field.parse(t -> IrReader.constant(t.substring(start.length()), leaf.type())));
    }
    return new BranchWeights.Misweighted(claim, arguments);
  }

  @Override
  public BranchWeights.Misweighted shrinkWitness(BranchWeights.Misweighted wrong) {
    Function<Inputs, BranchWeights.Misweighted> on =
        inputs -> new BranchWeights.Misweighted(wrong.claim(), inputs.arguments());
    return on.apply(
        InputPasses.shrink(
            Inputs.of(wrong.arguments()), inputs -> on.apply(inputs).reproduce().isPresent(), 500));
  }

  @Override
  public List<Graph> graphs(BranchWeights.Misweighted wrong) {
    return List.of(
        Graph.of("source", wrong.claim().before(), Map.of()),
        Graph.of("target", wrong.claim().after(), Map.of()));
  }

  private static String value(String text, IrFunction function) {
    return Bodies.local(text, function.instructions().stream().map(Instruction::name));
  }

  private static IrFunction named(IrFunction function, String name) {
    return function.withDeclaration(function.declaration().withName(name));
  }
}
