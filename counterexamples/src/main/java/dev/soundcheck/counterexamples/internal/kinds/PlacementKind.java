package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.rewrite.internal.place.InsertionPoint;
import dev.soundcheck.rewrite.internal.place.Placement;
import dev.soundcheck.rewrite.internal.place.PlacementProblem;
import dev.soundcheck.verify.internal.claim.structure.BestPlacement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A wrong place for new instructions. The body is the function, and then those instructions. */
final class PlacementKind implements Kind<BestPlacement.Misplacement> {
  private static final String NO_PLACE = "no place:";
  private static final Pattern PLACE = Pattern.compile("(%.+) at (%.+):(\\d+)");

  @Override
  public String name() {
    return "placement";
  }

  @Override
  public Class<BestPlacement.Misplacement> type() {
    return BestPlacement.Misplacement.class;
  }

  @Override
  public String extension() {
    return ".ll";
  }

  @Override
  public String write(BestPlacement.Misplacement wrong, Header header) {
    header.add("claim", "the values of @new, which @host takes as parameters, are best placed so");
    if (wrong.claim().answer() instanceof Placement.Impossible impossible) {
      header.add("witness", NO_PLACE + " " + impossible.reason());
    }
    wrong.inputs().forEach((value, point) -> header.add("witness", value + " at " + point));
    return wrong.claim().problem().toString();
  }

  @Override
  public BestPlacement.Misplacement read(Document entry) {
    List<IrFunction> functions = EntryIr.functions(entry, 2);
    List<Instruction> added = functions.get(1).entry().instructions();
    PlacementProblem problem =
        new PlacementProblem(functions.get(0), added.subList(0, added.size() - 1));
    if (!problem.isWellFormed()) {
      throw entry.error("the new instructions do not fit the function");
    }
    if (entry.fields("witness").size() <= 1
        && entry.field("witness").value().startsWith(NO_PLACE)) {
      String reason = entry.field("witness").value().substring(NO_PLACE.length()).strip();
      return new BestPlacement.Misplacement(
          new BestPlacement(problem, new Placement.Impossible(reason)));
    }
    Map<String, InsertionPoint> points = new LinkedHashMap<>();
    for (Document.Field field : entry.fields("witness")) {
      Map.Entry<String, InsertionPoint> place = field.parse(text -> place(text, problem));
      points.put(place.getKey(), place.getValue());
    }
    return new BestPlacement.Misplacement(new BestPlacement(problem, new Placement.Found(points)));
  }

  private static Map.Entry<String, InsertionPoint> place(String text, PlacementProblem problem) {
    Matcher place = PLACE.matcher(text);
    if (!place.matches()) {
      throw new IllegalArgumentException("expected '%value at %block:index' or 'no place: why'");
    }
    String block =
        EntryIr.local(place.group(2), problem.function().blocks().stream().map(Block::label));
    return Map.entry(
        EntryIr.local(place.group(1), problem.instructions().stream().map(Instruction::name)),
        new InsertionPoint(block, Integer.parseInt(place.group(3))));
  }

  @Override
  public List<Graph> graphs(BestPlacement.Misplacement wrong) {
    Graph plain = Graph.of("placement", wrong.claim().problem().function(), Map.of());
    List<Graph.Node> nodes = new ArrayList<>();
    for (Graph.Node node : plain.nodes()) {
      List<String> lines = wrong.claim().listing(node.id());
      nodes.add(new Graph.Node(node.id(), lines, lines.size() > node.lines().size()));
    }
    return List.of(new Graph(plain.title(), nodes, plain.edges(), List.of()));
  }
}
