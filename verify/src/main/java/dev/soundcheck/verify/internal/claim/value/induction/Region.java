package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A strongly connected set of blocks, or the whole function. Its headers are the blocks that are
 * entered from outside. Without the edges to them, it falls into smaller regions and single blocks,
 * as in Steensgaard's loop forest. A region with one header is a natural loop.
 */
final class Region {
  private static final int DEEPEST = 64;

  private final @Nullable Region parent;
  private final Set<String> blocks;
  private final List<String> headers;
  private final List<Part> parts = new ArrayList<>();

  /** A block that is in no smaller region, or else a smaller region. */
  record Part(String label, @Nullable Region inner) {}

  private Region(@Nullable Region parent, Set<String> blocks, List<String> headers) {
    this.parent = parent;
    this.blocks = blocks;
    this.headers = headers;
  }

  /** Returns the region of all reachable blocks, which has no header. */
  static Region of(Scope scope) {
    Set<String> blocks = new LinkedHashSet<>();
    scope.flow().reversePostOrder().forEach(block -> blocks.add(block.label()));
    Region whole = new Region(null, blocks, List.of());
    whole.split(scope, 0);
    return whole;
  }

  @Nullable Region parent() {
    return parent;
  }

  Set<String> blocks() {
    return blocks;
  }

  List<String> headers() {
    return headers;
  }

  /** Returns the parts, each before those that it leads to within one iteration. */
  List<Part> parts() {
    return parts;
  }

  /** Returns every region inside this one. */
  List<Region> descendants() {
    List<Region> all = new ArrayList<>();
    for (Part part : parts) {
      if (part.inner != null) {
        all.add(part.inner);
        all.addAll(part.inner.descendants());
      }
    }
    return all;
  }

  /** Kosaraju's algorithm, which yields the components in topological order. */
  private void split(Scope scope, int depth) {
    if (depth > DEEPEST) {
      throw new TooLong();
    }
    Set<String> placed = new HashSet<>();
    for (String root : reversePostOrder(scope)) {
      if (!placed.add(root)) {
        continue;
      }
      List<String> members = new ArrayList<>(List.of(root));
      for (int i = 0; i < members.size(); i++) {
        if (!headers.contains(members.get(i))) {
          for (String from : scope.flow().predecessors(members.get(i))) {
            if (blocks.contains(from) && placed.add(from)) {
              members.add(from);
            }
          }
        }
      }
      if (members.size() == 1 && !successors(scope, root).contains(root)) {
        parts.add(new Part(root, null));
        continue;
      }
      Set<String> inside = new LinkedHashSet<>(members);
      Predicate<String> outside = from -> scope.flow().isReachable(from) && !inside.contains(from);
      List<String> entered =
          members.stream()
              .filter(label -> scope.flow().predecessors(label).stream().anyMatch(outside))
              .toList();
      Region inner = new Region(this, inside, entered);
      inner.split(scope, depth + 1);
      parts.add(new Part(root, inner));
    }
  }

  private List<String> reversePostOrder(Scope scope) {
    record Open(String label, Iterator<String> successors) {}
    List<String> order = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<Open> path = new ArrayDeque<>();
    for (String start : blocks) {
      if (seen.add(start)) {
        path.push(new Open(start, successors(scope, start).iterator()));
      }
      while (!path.isEmpty()) {
        Iterator<String> successors = path.element().successors;
        if (!successors.hasNext()) {
          order.add(path.pop().label);
          continue;
        }
        String next = successors.next();
        if (seen.add(next)) {
          path.push(new Open(next, successors(scope, next).iterator()));
        }
      }
    }
    Collections.reverse(order);
    return order;
  }

  private List<String> successors(Scope scope, String label) {
    return scope.function().block(label).successors().stream()
        .filter(to -> blocks.contains(to) && !headers.contains(to))
        .toList();
  }
}
