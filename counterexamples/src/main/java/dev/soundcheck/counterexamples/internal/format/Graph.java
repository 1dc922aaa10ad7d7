package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A drawing of a counterexample, with the witness's path marked.
 *
 * @param parts the graphs that are framed inside this one, such as the regions of a region
 */
public record Graph(String title, List<Node> nodes, List<Edge> edges, List<Graph> parts) {
  /** A box. Its {@code id} is not shown, and is unique in the outermost graph. */
  public record Node(String id, List<String> lines, boolean onPath) {}

  /** An arrow, which may enter or leave a part. */
  public record Edge(String from, String to, String label, boolean onPath) {}

  /** Draws a function, and marks where it goes on {@code inputs} within {@code maxSteps}. */
  public static Graph of(String title, IrFunction function, Inputs inputs, long maxSteps) {
    Map<List<String>, Long> taken = new HashMap<>();
    Tracer tracer =
        new Tracer() {
          @Override
          public void computed(Instruction instruction, Constant value, String note) {}

          @Override
          public void branched(Block from, Block to) {
            taken.merge(List.of(from.label(), to.label()), 1L, Long::sum);
          }
        };
    new Interpreter(function, inputs.arguments(), inputs.oracle(), tracer).run(maxSteps);
    return of(title, function, taken);
  }

  /** Draws a function, and marks its entry and each edge, as two labels, that was {@code taken}. */
  public static Graph of(String title, IrFunction function, Map<List<String>, Long> taken) {
    Set<String> visited = new HashSet<>(Set.of(function.entry().label()));
    taken.keySet().forEach(visited::addAll);
    List<Node> nodes = new ArrayList<>();
    List<Edge> edges = new ArrayList<>();
    for (Block block : function.blocks()) {
      String from = block.label();
      List<String> lines = new ArrayList<>(List.of(Names.quoted(from) + ":"));
      block.instructions().forEach(instruction -> lines.add("  " + instruction));
      nodes.add(new Node(from, lines, visited.contains(from)));
      for (String to : new LinkedHashSet<>(block.successors())) {
        long times = taken.getOrDefault(List.of(from, to), 0L);
        edges.add(new Edge(from, to, times > 1 ? times + " times" : "", times > 0));
      }
    }
    return new Graph(title, nodes, edges, List.of());
  }
}
