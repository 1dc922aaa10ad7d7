package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.internal.StronglyConnected;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a lexicographic ranking function, which shows that the loops that the target lacks
 * terminate.
 *
 * <p>Take the stuttering edges that lie on cycles. If some unsigned measure rises on no edge of a
 * strongly connected component, the edges on which it falls are taken only finitely often, and can
 * be removed. When no cycle remains, the target stutters only finitely.
 */
final class RankingFunctions {
  private final Terms terms;
  private final Predicate<Term> isImpossible;
  private final Function<ProductNode, Term> invariant;

  RankingFunctions(
      Terms terms, Predicate<Term> isImpossible, Function<ProductNode, Term> invariant) {
    this.terms = terms;
    this.isImpossible = isImpossible;
    this.invariant = invariant;
  }

  boolean holds(ProductProgram product) {
    List<ProductNode.Edge> edges = new ArrayList<>();
    product
        .nodes()
        .forEach(
            node ->
                node.edges().stream()
                    .filter(edge -> edge.waits() && !never(edge, terms.bool(true)))
                    .forEach(edges::add));
    while (true) {
      Map<ProductNode, List<ProductNode>> components = new HashMap<>();
      StronglyConnected.components(product.nodes(), node -> successors(node, edges))
          .forEach(each -> each.members().forEach(node -> components.put(node, each.members())));
      edges.removeIf(
          edge -> !Objects.equals(components.get(edge.from()), components.get(edge.to())));
      if (edges.isEmpty()) {
        return true;
      }
      // The first node of a component is its outermost loop, whose counters the inner loops hold
      // too.
      ProductNode head = edges.get(0).from();
      List<ProductNode> part = Objects.requireNonNull(components.get(head));
      List<ProductNode.Edge> inside =
          edges.stream().filter(edge -> part.contains(edge.from())).toList();
      Optional<List<ProductNode.Edge>> falling =
          new InvariantTemplates(terms, product, head)
              .measures().stream()
                  .filter(measure -> product.isAboutState(head, measure))
                  .map(measure -> falling(head, measure, inside))
                  .filter(found -> !found.isEmpty())
                  .findFirst();
      if (falling.isEmpty()) {
        return false;
      }
      edges.removeAll(falling.get());
    }
  }

  /** Returns the edges on which the measure falls, or none if it may rise on any. */
  private List<ProductNode.Edge> falling(
      ProductNode head, Term measure, List<ProductNode.Edge> edges) {
    List<ProductNode.Edge> falling = new ArrayList<>();
    for (ProductNode.Edge edge : edges) {
      Term before = at(head, measure, edge.from());
      Term there = at(head, measure, edge.to());
      if (before == null || there == null) {
        return List.of();
      }
      Term after = terms.substitute(there, edge.next());
      if (never(edge, terms.ule(before, after))) {
        falling.add(edge);
      } else if (edges.size() == 1 || !never(edge, terms.ult(before, after))) {
        return List.of();
      }
    }
    return falling;
  }

  /**
   * Returns the measure in terms of another node's state, unless that lacks a register it needs.
   */
  private @Nullable Term at(ProductNode head, Term measure, ProductNode node) {
    Map<Term, Term> renamed = new HashMap<>();
    for (Function<ProductNode, CutPointState> side :
        List.<Function<ProductNode, CutPointState>>of(ProductNode::source, ProductNode::target)) {
      if (!side.apply(node).held().keySet().containsAll(side.apply(head).held().keySet())) {
        return null;
      }
      side.apply(head).bind(side.apply(node).state(), renamed);
    }
    return terms.substitute(measure, renamed);
  }

  private boolean never(ProductNode.Edge edge, Term condition) {
    return isImpossible.test(
        terms.all(List.of(invariant.apply(edge.from()), edge.guard(), condition)));
  }

  private static List<ProductNode> successors(ProductNode node, List<ProductNode.Edge> edges) {
    return edges.stream()
        .filter(edge -> edge.from().equals(node))
        .map(ProductNode.Edge::to)
        .toList();
  }
}
