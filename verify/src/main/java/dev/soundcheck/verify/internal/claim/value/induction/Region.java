package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.internal.StronglyConnected;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A strongly connected set of blocks, or the whole function. Its headers are the blocks that are
 * entered from outside. Removing the edges to the headers splits the region into smaller regions
 * and single blocks, as in Steensgaard's loop forest. A region with one header is a natural loop.
 */
final class Region {
  private static final int DEEPEST = 64;

  private final @Nullable Region parent;
  private final Set<String> blocks;
  private final List<String> headers;
  private final List<Part> parts = new ArrayList<>();
  private final Map<String, Integer> ranks;

  /** A block that is in no smaller region, or else a smaller region. */
  record Part(String label, @Nullable Region inner) {}

  private Region(@Nullable Region parent, Set<String> blocks, List<String> headers) {
    this.parent = parent;
    this.blocks = blocks;
    this.headers = headers;
    this.ranks = parent == null ? new HashMap<>() : parent.ranks;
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

  /** Returns the parts in the topological order of one iteration. */
  List<Part> parts() {
    return parts;
  }

  /** Returns a block's position in a weak topological order. A region's headers share theirs. */
  int rank(String label) {
    return Objects.requireNonNull(ranks.get(label));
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

  private void split(Scope scope, int depth) {
    if (depth > DEEPEST) {
      throw new TooLong();
    }
    int first = ranks.size();
    headers.forEach(header -> ranks.put(header, first));
    for (StronglyConnected<String> component :
        StronglyConnected.components(List.copyOf(blocks), label -> successors(scope, label))) {
      List<String> members = component.members();
      String root = members.get(0);
      if (!component.isCyclic()) {
        ranks.putIfAbsent(root, ranks.size());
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

  private List<String> successors(Scope scope, String label) {
    return scope.function().block(label).successors().stream()
        .filter(to -> !headers.contains(to))
        .toList();
  }
}
