package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The results of one function's statements, by index, while a search settles them. A proof is held
 * back from the listener for as long as it may turn out to be vacuous.
 */
final class StatementResults {
  private final List<Statement> statements;
  private final Set<Integer> open = new TreeSet<>();
  private final Map<Integer, Result> results = new HashMap<>();
  private final Set<Integer> unannounced = new TreeSet<>();
  private ObjIntConsumer<Result> listener = (result, index) -> {};
  private boolean hasDefinedRun;

  StatementResults(List<Statement> statements) {
    this.statements = statements;
    IntStream.range(0, statements.size()).forEach(open::add);
  }

  void announceTo(ObjIntConsumer<Result> told) {
    listener = told;
  }

  /** Returns a copy of the indices that have no result yet, in order. */
  Set<Integer> open() {
    return new TreeSet<>(open);
  }

  Set<Integer> openAmong(Set<Integer> indices) {
    return indices.stream().filter(open::contains).collect(Collectors.toCollection(TreeSet::new));
  }

  boolean isOpen(int index) {
    return open.contains(index);
  }

  boolean areSettled(Set<Integer> indices) {
    return indices.stream().noneMatch(open::contains);
  }

  boolean isProved(int index) {
    return result(index).verdict() == Verdict.PROVED;
  }

  /** Returns every result, once none is open. */
  List<Result> all() {
    return IntStream.range(0, statements.size()).mapToObj(this::result).toList();
  }

  void proved(int index, String engine) {
    if (isOpen(index)) {
      close(index, Result.proved(engine));
    } else if (result(index).verdict() == Verdict.REFUTED) {
      throw new SoundcheckFault(statements.get(index) + " is both proved and refuted");
    }
  }

  void close(int index, Result result) {
    open.remove(index);
    results.put(index, result);
    unannounced.add(index);
    if (hasDefinedRun || !isProved(index)) {
      announce(index);
    }
  }

  /** Notes that a run was free of undefined behaviour, so that no proof is vacuous. */
  void noteDefinedRun() {
    hasDefinedRun = true;
    announceAll();
  }

  /** Returns whether one of these settled statements has a proof that may be vacuous. */
  boolean mayBeVacuous(Set<Integer> indices) {
    return !hasDefinedRun && indices.stream().anyMatch(this::isProved);
  }

  void markVacuous(Set<Integer> indices) {
    for (int index : indices) {
      if (isProved(index)) {
        results.put(index, Result.vacuous(result(index).engine()));
      }
    }
  }

  /** Tells the listener of the proofs that were held back. */
  void announceAll() {
    List.copyOf(unannounced).forEach(this::announce);
  }

  private void announce(int index) {
    unannounced.remove(index);
    listener.accept(result(index), index);
  }

  private Result result(int index) {
    return Objects.requireNonNull(results.get(index));
  }
}
