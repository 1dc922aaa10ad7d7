package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cut point of the source together with one of the target, and the step that leaves them. */
final class ProductNode {
  /**
   * A transition to another node.
   *
   * @param guard when it is taken with no undefined behaviour in the source
   * @param next the value of each of the other node's variables afterwards
   * @param waits whether the target stutters, that is, stays where it is
   */
  record Edge(ProductNode from, ProductNode to, Term guard, Map<Term, Term> next, boolean waits) {}

  private final CutPointState source;
  private final CutPointState target;
  private final Map<String, String> twins;
  private final List<Edge> edges = new ArrayList<>();
  private final List<Term> failures = new ArrayList<>();
  private final List<FunctionSummary.Decision> sourcePath = new ArrayList<>();
  private final List<FunctionSummary.Decision> targetPath = new ArrayList<>();
  private final List<Term> targetFloatChoices = new ArrayList<>();
  private final List<Term> undefined = new ArrayList<>();

  ProductNode(CutPointState source, CutPointState target, Map<String, String> twins) {
    this.twins = twins;
    this.source = source;
    this.target = target;
  }

  CutPointState source() {
    return source;
  }

  CutPointState target() {
    return target;
  }

  /** Returns the source's register for each of the target's that has {@link SharedState}. */
  Map<String, String> twins() {
    return twins;
  }

  List<Edge> edges() {
    return edges;
  }

  /** Returns the ways in which the target can fail in this step, if the source is not undefined. */
  List<Term> failures() {
    return failures;
  }

  /** Returns when the source is undefined in this step. */
  List<Term> undefined() {
    return undefined;
  }

  /** Returns, in order, the decisions that the source may make in this step. */
  List<FunctionSummary.Decision> sourcePath() {
    return sourcePath;
  }

  /** Returns the same for the target. */
  List<FunctionSummary.Decision> targetPath() {
    return targetPath;
  }

  /** Returns the variables for what the target's float operations choose in this step. */
  List<Term> targetFloatChoices() {
    return targetFloatChoices;
  }

  /** Returns the state, lane by lane. */
  List<LaneTerms> lanes() {
    return Stream.concat(source.held().values().stream(), target.held().values().stream())
        .flatMap(value -> value.lanes().stream())
        .toList();
  }
}
