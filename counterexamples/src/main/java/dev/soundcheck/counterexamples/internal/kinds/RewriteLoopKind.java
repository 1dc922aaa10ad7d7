package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.shrink.FunctionPasses;
import dev.soundcheck.counterexamples.internal.shrink.GreedyReducer;
import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.structure.RewriteTermination;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An input on which rules rewrite for ever. The rules are in the header, so the body is IR. */
final class RewriteLoopKind implements Kind<RewriteTermination.Loop> {
  @Override
  public String name() {
    return "rewrite loop";
  }

  @Override
  public Class<RewriteTermination.Loop> type() {
    return RewriteTermination.Loop.class;
  }

  @Override
  public String extension() {
    return ".ll";
  }

  @Override
  public String write(RewriteTermination.Loop loop, Header header) {
    header.add("claim", "rewriting with these rules comes to an end");
    loop.claim().rules().forEach(rule -> header.add("rule", rule.toString().strip()));
    loop.round().forEach(name -> header.add("witness", name));
    return IrPrinter.print(loop.claim().input());
  }

  @Override
  public RewriteTermination.Loop read(Document entry) {
    List<Document.Field> lines = entry.fields("rule");
    String text = lines.stream().map(Document.Field::value).collect(Collectors.joining("\n"));
    List<Rule> rules = new ArrayList<>();
    for (RuleEntry read : RuleReader.read("rule", text)) {
      Document.Field first = lines.get(Math.max(0, read.line() - 1));
      if (!(read instanceof RuleEntry.Parsed parsed)) {
        throw first.error(
            read instanceof RuleEntry.Malformed malformed
                ? malformed.error().reason()
                : ((RuleEntry.Unsupported) read).reason());
      }
      first.parse(unused -> Rewrite.of(parsed.rule()));
      rules.add(parsed.rule());
    }
    List<String> round = entry.fields("witness").stream().map(Document.Field::value).toList();
    if (rules.isEmpty() || round.isEmpty()) {
      throw entry.error("the header needs lines '; rule: ...' and '; witness: ...'");
    }
    return new RewriteTermination.Loop(
        new RewriteTermination(rules, EntryIr.functions(entry, 1).get(0)), round);
  }

  @Override
  public RewriteTermination.Loop shrink(RewriteTermination.Loop loop, Verifier verifier) {
    List<Rule> rules = loop.claim().rules();
    Function<IrFunction, RewriteTermination.Loop> on =
        input -> new RewriteTermination.Loop(new RewriteTermination(rules, input), loop.round());
    // Keep the types: at narrow widths, rules that are meant for wide types match by accident.
    return on.apply(
        new GreedyReducer<>(FunctionPasses.keepingTypes(Set.of()), Size::of, 500)
            .run(loop.claim().input(), input -> on.apply(input).reproduce().isPresent()));
  }

  @Override
  public List<Graph> graphs(RewriteTermination.Loop loop) {
    List<Graph.Node> nodes = new ArrayList<>();
    List<Graph.Edge> edges = new ArrayList<>();
    int count = loop.round().size();
    for (int i = 0; i < count; i++) {
      nodes.add(new Graph.Node(String.valueOf(i), List.of(loop.round().get(i)), true));
      edges.add(new Graph.Edge(String.valueOf(i), String.valueOf((i + 1) % count), "", true));
    }
    return List.of(
        Graph.of("input", loop.claim().input(), Map.of()),
        new Graph("rules", nodes, edges, List.of()));
  }
}
