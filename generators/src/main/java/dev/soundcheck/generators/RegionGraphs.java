package dev.soundcheck.generators;

import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Region graphs: every small one, and random ones of any size. */
public final class RegionGraphs {
  /**
   * A level is the graph of one region's direct members. Levels are enumerated by their edge lists,
   * which are too many from five nodes on.
   */
  private static final int MAX_LEVEL = 4;

  /** The nodes inside one region, nested ones too, with its entry first. */
  private record Contents(List<Node> nodes, String exit) {}

  /**
   * The ways to join the members of one level, as each member's successors, fewest members first.
   *
   * @param closed those that have one exit, as a region's must
   */
  private record Levels(List<List<List<Integer>>> all, List<List<List<Integer>>> closed) {}

  private RegionGraphs() {}

  /**
   * Returns every graph of up to {@code size} nodes, smallest first and once each apart from names,
   * in which a node has at most two successors and at most three siblings.
   *
   * @throws IllegalArgumentException unless the size is positive
   */
  public static Stream<RegionGraph> all(int size) {
    requireSize(size);
    List<List<List<Integer>>> levels = new ArrayList<>();
    for (int count = 1; count <= Math.min(size, MAX_LEVEL); count++) {
      addLevels(count, new ArrayList<>(), 1, levels);
    }
    Levels both = new Levels(levels, levels.stream().filter(RegionGraphs::hasOneExit).toList());
    return IntStream.rangeClosed(1, size)
        .boxed()
        .flatMap(exactly -> contents("", exactly, both))
        .map(contents -> RegionGraph.of(contents.nodes()));
  }

  /**
   * Returns graphs of up to {@code size} nodes, with loops, forks and regions that end others.
   *
   * @throws IllegalArgumentException unless the size is positive
   */
  public static Generator<RegionGraph> random(int size) {
    requireSize(size);
    return ValueArbitraries.regionGraphs(
        size,
        random -> {
          List<Node> nodes = new ArrayList<>();
          Deque<Map.Entry<Integer, Integer>> unfilled = new ArrayDeque<>();
          unfilled.add(Map.entry(-1, 1 + random.nextInt(size)));
          while (!unfilled.isEmpty()) {
            Map.Entry<Integer, Integer> region = unfilled.remove();
            int count = 1 + random.nextInt(Math.min(region.getValue(), 6));
            int first = nodes.size();
            String parent = region.getKey() < 0 ? "" : "n" + region.getKey();
            for (List<Integer> successors : randomLevel(count, parent.isEmpty(), random)) {
              List<String> names = successors.stream().map(i -> "n" + (first + i)).toList();
              nodes.add(new Node("n" + nodes.size(), parent, "", "", names));
            }
            if (!parent.isEmpty()) {
              Node old = nodes.get(region.getKey());
              String exit = "n" + (nodes.size() - 1);
              nodes.set(
                  region.getKey(),
                  new Node(parent, old.parent(), "n" + first, exit, old.successors()));
            }
            Map<Integer, Integer> shares = new TreeMap<>();
            for (int left = region.getValue() - count; left > 0; ) {
              int share = 1 + random.nextInt(left);
              shares.merge(first + random.nextInt(count), share, Integer::sum);
              left -= share;
            }
            unfilled.addAll(shares.entrySet());
          }
          return RegionGraph.of(nodes);
        });
  }

  private static void requireSize(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("a graph has at least one node, not " + size);
    }
  }

  /**
   * Each node gets an edge from an earlier node and an edge to a later node, so it lies on a path
   * through the level.
   */
  private static List<List<Integer>> randomLevel(int count, boolean top, Random random) {
    List<List<Integer>> level = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      level.add(new ArrayList<>());
      if (i > 0) {
        level.get(random.nextInt(i)).add(i);
      }
    }
    for (int i = 0; i < count; i++) {
      List<Integer> successors = level.get(i);
      if (i < count - 1 && successors.isEmpty()) {
        successors.add(i + 1 + random.nextInt(count - i - 1));
      }
      while ((top || i < count - 1) && random.nextInt(3) == 0) {
        successors.add(random.nextInt(count));
      }
      Collections.shuffle(successors, random);
    }
    return level;
  }

  /**
   * Numbers nodes in order of first mention, so that each level is produced once up to renaming.
   */
  private static void addLevels(
      int count, List<List<Integer>> start, int named, List<List<List<Integer>>> levels) {
    if (start.size() == named) {
      if (named == count) {
        levels.add(List.copyOf(start));
      }
      return;
    }
    for (int a = -1; a < Math.min(count, named + 1); a++) {
      int afterFirst = Math.max(named, a + 1);
      for (int b = -1; b < (a < 0 ? 0 : Math.min(count, afterFirst + 1)); b++) {
        if (b < 0 || b != a) {
          start.add(Stream.of(a, b).filter(successor -> successor >= 0).toList());
          addLevels(count, start, Math.max(afterFirst, b + 1), levels);
          start.remove(start.size() - 1);
        }
      }
    }
  }

  private static Stream<Contents> contents(String parent, int size, Levels levels) {
    return (parent.isEmpty() ? levels.all() : levels.closed())
        .stream()
            .takeWhile(level -> level.size() <= size)
            .flatMap(
                level ->
                    members(parent, level, 0, size - level.size(), levels)
                        .map(nodes -> new Contents(nodes, name(parent, level.indexOf(List.of())))));
  }

  /** Lists the members from {@code index} on, with {@code spare} further nodes inside them. */
  private static Stream<List<Node>> members(
      String parent, List<List<Integer>> level, int index, int spare, Levels levels) {
    if (index == level.size()) {
      return spare == 0 ? Stream.of(List.of()) : Stream.empty();
    }
    String name = name(parent, index);
    List<String> successors = level.get(index).stream().map(i -> name(parent, i)).toList();
    List<List<Node>> all = new ArrayList<>();
    for (int inside = 0; inside <= spare; inside++) {
      List<Contents> choices =
          inside == 0
              ? List.of(new Contents(List.of(), ""))
              : contents(name, inside, levels).toList();
      for (List<Node> rest : members(parent, level, index + 1, spare - inside, levels).toList()) {
        for (Contents choice : choices) {
          String entry = inside == 0 ? "" : choice.nodes().get(0).name();
          List<Node> nodes = new ArrayList<>();
          nodes.add(new Node(name, parent, entry, choice.exit(), successors));
          nodes.addAll(choice.nodes());
          nodes.addAll(rest);
          all.add(nodes);
        }
      }
    }
    return all.stream();
  }

  private static boolean hasOneExit(List<List<Integer>> level) {
    Set<Integer> reaching = new HashSet<>(Set.of(level.indexOf(List.of())));
    for (int round = 0; round < level.size() * level.size(); round++) {
      if (!Collections.disjoint(level.get(round % level.size()), reaching)) {
        reaching.add(round % level.size());
      }
    }
    return level.contains(List.of()) && reaching.size() == level.size();
  }

  private static String name(String parent, int index) {
    return parent + (char) ('a' + index);
  }
}
