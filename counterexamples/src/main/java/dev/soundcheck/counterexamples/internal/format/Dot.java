package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Draws graphs in Graphviz's language, with the path of an execution marked. */
public final class Dot {
  private static final String MARK = ", color=red, penwidth=2";

  private final StringBuilder text = new StringBuilder();
  private int clusters;

  /** Adds a box. The {@code id} is not shown, and the lines are. */
  public Dot node(String id, List<String> lines, boolean marked) {
    String label = lines.stream().map(line -> escape(line) + "\\l").collect(Collectors.joining());
    text.append(
        "  \"" + escape(id) + "\" [label=\"" + label + "\"" + (marked ? MARK : "") + "];\n");
    return this;
  }

  /** Adds an arrow between two boxes. */
  public Dot edge(String from, String to, String label, boolean marked) {
    text.append("  \"" + escape(from) + "\" -> \"" + escape(to) + "\"");
    text.append(" [label=\"" + escape(label) + "\"" + (marked ? MARK : "") + "];\n");
    return this;
  }

  /** Frames the boxes that {@code content} adds. Frames may nest. */
  public Dot cluster(String title, Runnable content) {
    text.append("  subgraph cluster_" + clusters++ + " {\n  label=\"" + escape(title) + "\";\n");
    content.run();
    text.append("  }\n");
    return this;
  }

  /** Adds a function, and marks where it goes on {@code inputs} within {@code maxSteps}. */
  public Dot execution(IrFunction function, Inputs inputs, long maxSteps) {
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
    return function(function, taken);
  }

  /** Adds a function, and marks its entry and each edge, as two labels, that was {@code taken}. */
  public Dot function(IrFunction function, Map<List<String>, Long> taken) {
    Set<String> visited = new HashSet<>(Set.of(function.entry().label()));
    taken.keySet().forEach(visited::addAll);
    String prefix = clusters + ":";
    return cluster(
        Names.global(function.name()),
        () -> {
          for (Block block : function.blocks()) {
            List<String> lines = new ArrayList<>(List.of(Names.quoted(block.label()) + ":"));
            block.instructions().forEach(instruction -> lines.add("  " + instruction));
            node(prefix + block.label(), lines, visited.contains(block.label()));
          }
          for (Block block : function.blocks()) {
            for (String to : new LinkedHashSet<>(block.successors())) {
              long times = taken.getOrDefault(List.of(block.label(), to), 0L);
              edge(
                  prefix + block.label(),
                  prefix + to,
                  times > 1 ? times + " times" : "",
                  times > 0);
            }
          }
        });
  }

  /** Returns the whole graph. */
  @Override
  public String toString() {
    return "digraph counterexample {\n  node [shape=box, fontname=monospace];\n" + text + "}\n";
  }

  /** Graphviz reads backslashes and entities in a label, and names must stay text. */
  private static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("&", "&amp;")
        .replace('\n', ' ');
  }
}
