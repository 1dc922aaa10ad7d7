package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A path condition, as a node in the tree of all that a proof has made. Equal sequences of
 * conditions are one object, and what two paths share is their common ancestor.
 */
final class Path {
  /** Makes one item that is {@code then} where {@code selector} holds. */
  interface Merger<T> {
    T merge(Path path, Term selector, T then, T otherwise);
  }

  private final Terms terms;
  private final @Nullable Path parent;
  private final Term condition;
  private final int depth;

  /** A far ancestor, placed as in Myers's random-access stack, so that searches are logarithmic. */
  private final Path jump;

  private final Map<Term, Path> children = new HashMap<>(2);

  /** For the whole tree, the nodes at which each condition is added. */
  private final Map<Term, List<Path>> nodes;

  /** Makes the path that every execution is on. */
  Path(Terms terms) {
    this.terms = terms;
    this.parent = null;
    this.condition = terms.bool(true);
    this.depth = 0;
    this.jump = this;
    this.nodes = new HashMap<>();
  }

  private Path(Path parent, Term condition) {
    this.terms = parent.terms;
    this.parent = parent;
    this.condition = condition;
    this.depth = parent.depth + 1;
    Path far = parent.jump;
    this.jump = parent.depth - far.depth == far.depth - far.jump.depth ? far.jump : parent;
    this.nodes = parent.nodes;
  }

  /** Returns the path on which {@code more} holds too, unless that is plainly impossible. */
  Optional<Path> and(Term more) {
    Path path = this;
    for (Term part : Dag.conjuncts(terms, more)) {
      if (path.has(terms.not(part))) {
        return Optional.empty();
      }
      path = path.has(part) ? path : path.child(part);
    }
    return Optional.of(path);
  }

  Optional<Path> and(Path other) {
    return and(other.given(this));
  }

  private Path orImpossible(Term more) {
    return and(more).orElseGet(() -> child(terms.bool(false)));
  }

  private Path child(Term part) {
    Path child = children.get(part);
    if (child == null) {
      child = new Path(this, part);
      children.put(part, child);
      nodes.computeIfAbsent(part, unused -> new ArrayList<>(1)).add(child);
    }
    return child;
  }

  /** Returns whether a condition is true, or is one of this path's. */
  boolean has(Term part) {
    for (Path node : nodes.getOrDefault(part, List.of())) {
      if (startsWith(node)) {
        return true;
      }
    }
    return part.isOnes();
  }

  boolean startsWith(Path prefix) {
    return ancestor(prefix.depth).equals(prefix);
  }

  /** Returns whether each condition of {@code other} is one of this path's. */
  boolean implies(Path other) {
    for (Path at = other; !startsWith(at); at = at.up()) {
      if (!has(at.condition)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether an execution that is on {@code other} is on this path too. */
  Term given(Path other) {
    List<Term> missing = new ArrayList<>();
    for (Path at = this; !other.startsWith(at); at = at.up()) {
      if (other.has(terms.not(at.condition))) {
        return terms.bool(false);
      }
      if (!other.has(at.condition)) {
        missing.add(at.condition);
      }
    }
    Collections.reverse(missing);
    return terms.all(missing);
  }

  /** Returns the conditions, the latest first. */
  List<Term> conditions() {
    List<Term> conditions = new ArrayList<>();
    for (Path at = this; at.depth > 0; at = at.up()) {
      conditions.add(at.condition);
    }
    return conditions;
  }

  Term lastCondition() {
    return condition;
  }

  /** Returns the path without its last condition, if it has any. */
  Path up() {
    return parent == null ? this : parent;
  }

  private Path ancestor(int wanted) {
    Path at = this;
    while (at.depth > wanted) {
      at = at.jump.depth >= wanted ? at.jump : at.up();
    }
    return at;
  }

  /**
   * Merges items whose paths exclude one another, the closest relatives first. A selector thus has
   * only the conditions that tell its two arms apart, whatever the order of the items.
   */
  static <T> T merge(List<T> items, Function<T, Path> pathOf, Merger<T> merger) {
    if (items.size() == 1) {
      return items.get(0);
    }
    Path common = pathOf.apply(items.get(0));
    for (T item : items) {
      while (!pathOf.apply(item).startsWith(common)) {
        common = common.up();
      }
    }
    SortedMap<Term, List<T>> branches = new TreeMap<>(Term.BY_ID);
    for (T item : items) {
      Path path = pathOf.apply(item);
      if (path.equals(common)) {
        return item; // It excludes the others, which are therefore impossible.
      }
      branches
          .computeIfAbsent(path.ancestor(common.depth + 1).condition, unused -> new ArrayList<>())
          .add(item);
    }
    T merged = null;
    Term any = common.terms.bool(false);
    for (List<T> branch : branches.values()) {
      T item = merge(branch, pathOf, merger);
      Term selector = pathOf.apply(item).given(common);
      any = common.terms.or(any, selector);
      merged =
          merged == null ? item : merger.merge(common.orImpossible(any), selector, item, merged);
    }
    return Objects.requireNonNull(merged);
  }
}
