package dev.soundcheck.runner.internal.report;

import static dev.soundcheck.runner.internal.report.Markup.escape;

import dev.soundcheck.counterexamples.internal.format.Graph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Draws a graph as one column of boxes, in the order of its text. An edge to the next box runs
 * straight down; other forward edges pass on the right, and backward edges on the left.
 */
final class Svg {
  /** A graph with more nodes is too large to read, and is not drawn. */
  private static final int MOST_NODES = 200;

  private static final int LONGEST_LINE = 100;
  private static final int LETTER = 8;
  private static final int LINE = 18;
  private static final int PAD = 8;
  private static final int GAP = 28;
  private static final int LANE = 14;

  private record Box(Graph.Node node, int position, int top, int bottom) {}

  private record Frame(String title, int depth, int top, int bottom) {}

  private final Map<String, Box> boxes = new LinkedHashMap<>();
  private final List<Frame> frames = new ArrayList<>();
  private final List<Graph.Edge> edges = new ArrayList<>();
  private final StringBuilder shapes = new StringBuilder();
  private final List<BitSet> leftLanes = new ArrayList<>();
  private final List<BitSet> rightLanes = new ArrayList<>();
  private int height = PAD;
  private int width;
  private int margin;

  private Svg() {}

  static String of(Graph graph) {
    Svg svg = new Svg();
    svg.place(graph, 0);
    return svg.boxes.size() + svg.frames.size() > MOST_NODES
        ? "<p>The graph is too large to show; <code>replay --dot</code> prints it.</p>\n"
        : svg.draw(graph.title());
  }

  private void place(Graph graph, int depth) {
    edges.addAll(graph.edges());
    for (Graph.Node node : graph.nodes()) {
      int bottom = height + node.lines().size() * LINE + PAD;
      boxes.put(node.id(), new Box(node, boxes.size(), height, bottom));
      height = bottom + GAP;
      node.lines().forEach(this::fit);
    }
    for (Graph part : graph.parts()) {
      int top = height - PAD;
      height += LINE;
      fit(part.title() + "    ");
      if (depth <= MOST_NODES) {
        place(part, depth + 1);
      }
      frames.add(new Frame(part.title(), depth, top, height - GAP + PAD));
      height += PAD;
      margin = Math.max(margin, (depth + 1) * PAD);
    }
  }

  private void fit(String line) {
    width = Math.max(width, cut(line).length() * LETTER + 2 * PAD);
  }

  private String draw(String title) {
    for (Frame frame : frames) {
      int x = frame.depth() * PAD - margin;
      add(
          "<rect class=\"frame\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"/>",
          x, frame.top(), width - 2 * x, frame.bottom() - frame.top());
      text(x + PAD / 2, frame.top() + LINE - 3, frame.title());
    }
    for (Box box : boxes.values()) {
      open(box.node().onPath());
      add(
          "<rect y=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\"/>",
          box.top(), width, box.bottom() - box.top());
      for (int i = 0; i < box.node().lines().size(); i++) {
        text(PAD, box.top() + (i + 1) * LINE, box.node().lines().get(i));
      }
      shapes.append("</g>\n");
    }
    for (Graph.Edge edge : edges) {
      Box from = boxes.get(edge.from());
      Box to = boxes.get(edge.to());
      if (from != null && to != null) {
        open(edge.onPath());
        arrow(from, to, edge.label());
        shapes.append("</g>\n");
      }
    }
    int left = margin + (leftLanes.size() + 1) * LANE;
    int whole = left + width + margin + (rightLanes.size() + 1) * LANE;
    return String.format(
        Locale.ROOT,
        "<svg role=\"img\" aria-label=\"%s\" width=\"%d\" viewBox=\"%d 0 %d %d\">\n%s</svg>\n",
        escape(title),
        whole,
        -left,
        whole,
        height,
        shapes);
  }

  private void arrow(Box from, Box to, String label) {
    if (to.position() == from.position() + 1) {
      int x = width / 2;
      add("<path d=\"M%d %dV%d\"/>", x, from.bottom(), to.top() - PAD);
      add(
          "<polygon points=\"%d,%d %d,%d %d,%d\"/>",
          x, to.top(), x - 4, to.top() - PAD, x + 4, to.top() - PAD);
      text(x + PAD, from.bottom() + LINE, label);
      return;
    }
    boolean forward = to.position() > from.position();
    int side = forward ? width : 0;
    int outward = forward ? 1 : -1;
    int lane =
        side + outward * (margin + LANE * (1 + lane(forward ? rightLanes : leftLanes, from, to)));
    int y = to.top() + PAD;
    int tail = side + outward * PAD;
    add("<path d=\"M%d %dH%dV%dH%d\"/>", side, from.bottom() - PAD, lane, y, tail);
    add("<polygon points=\"%d,%d %d,%d %d,%d\"/>", side, y, tail, y - 4, tail, y + 4);
    text(forward ? width - label.length() * LETTER : 0, from.bottom() + LINE - 3, label);
  }

  /** Takes the innermost lane that is free beside all the boxes from one end to the other. */
  private static int lane(List<BitSet> lanes, Box from, Box to) {
    BitSet span = new BitSet();
    span.set(
        Math.min(from.position(), to.position()), Math.max(from.position(), to.position()) + 1);
    int lane = 0;
    while (lane < lanes.size() && lanes.get(lane).intersects(span)) {
      lane++;
    }
    if (lane == lanes.size()) {
      lanes.add(new BitSet());
    }
    lanes.get(lane).or(span);
    return lane;
  }

  private void open(boolean taken) {
    shapes.append(taken ? "<g class=\"taken\">" : "<g>");
  }

  private void text(int x, int y, String text) {
    if (!text.isEmpty()) {
      add("<text x=\"%d\" y=\"%d\">", x, y);
      shapes.append(escape(cut(text))).append("</text>");
    }
  }

  /** Takes numbers only, so that no user's text can reach the page by this way. */
  private void add(String template, int... numbers) {
    Iterator<Integer> next = Arrays.stream(numbers).iterator();
    shapes.append(
        Pattern.compile("%d").matcher(template).replaceAll(hole -> next.next().toString()));
  }

  private static String cut(String line) {
    return line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line;
  }
}
