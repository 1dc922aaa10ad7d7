package dev.soundcheck.verify.internal.lockstep;

import dev.soundcheck.verify.internal.encode.Behaviour;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cut point of the source together with one of the target, and the step that leaves them. */
final class Node {
  /**
   * A way to another node.
   *
   * @param guard when it is taken, the source not being undefined on the way
   * @param next what each of the other node's variables then is
   * @param waits whether the target stays where it is
   */
  record Edge(Node from, Node to, Term guard, Map<Term, Term> next, boolean waits) {}

  private final Frame source;
  private final Frame target;
  private final List<Edge> edges = new ArrayList<>();
  private final List<Term> failures = new ArrayList<>();
  private final List<Behaviour.Decision> sourcePath = new ArrayList<>();
  private final List<Behaviour.Decision> targetPath = new ArrayList<>();
  private final List<Term> undefined = new ArrayList<>();

  Node(Frame source, Frame target) {
    this.source = source;
    this.target = target;
  }

  Frame source() {
    return source;
  }

  Frame target() {
    return target;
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
  List<Behaviour.Decision> sourcePath() {
    return sourcePath;
  }

  /** Returns the same for the target. */
  List<Behaviour.Decision> targetPath() {
    return targetPath;
  }

  /** Returns the state, lane by lane. */
  List<LaneTerms> lanes() {
    return Stream.concat(source.held().values().stream(), target.held().values().stream())
        .flatMap(value -> value.lanes().stream())
        .toList();
  }
}
