package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * The settings that decide what a fuzzing campaign tries. Its functions are numbered from 0 and cut
 * into units. A unit depends on nothing but these settings and its own number, so units may run
 * anywhere and in any order.
 *
 * @param passes what {@code opt} runs; empty to audit its scalar evolution
 * @param corpus for {@link Source#CORPUS}, the functions to mutate, each as a module's text
 * @param cases how many functions there are
 */
public record Campaign(
    String opt,
    String passes,
    Source source,
    List<String> corpus,
    long seed,
    long cases,
    Checking checking)
    implements Serializable {
  /** Where functions come from. */
  public enum Source {
    RANDOM,
    ENUMERATION,
    CORPUS,
    /** As {@link #RANDOM}, with floats. */
    FLOATS,
    /** As {@link #RANDOM}, with memory. */
    MEMORY
  }

  /**
   * How what {@code opt} says is checked.
   *
   * @param optTime for one run of {@code opt}; zero for a time that grows with the batch
   */
  public record Checking(
      Duration timeout,
      Duration optTime,
      boolean undefInputs,
      boolean poisonInputs,
      Engine engine,
      boolean shrink)
      implements Serializable {
    /** Returns what {@code options} say, apart from their seed. */
    public static Checking of(Options options, Duration optTime, boolean shrink) {
      return new Checking(
          options.timeout(),
          optTime,
          options.undefInputs(),
          options.poisonInputs(),
          options.engine(),
          shrink);
    }
  }

  public Campaign {
    corpus = List.copyOf(corpus);
  }

  /** Returns this campaign with another seed. */
  public Campaign withSeed(long other) {
    return new Campaign(opt, passes, source, corpus, other, cases, checking);
  }

  /** Returns this campaign with another number of functions. */
  public Campaign withCases(long count) {
    return new Campaign(opt, passes, source, corpus, seed, count, checking);
  }

  /** Returns how many units there are. */
  public long units() {
    return cases / unitSize() + (cases % unitSize() == 0 ? 0 : 1);
  }

  boolean isAudit() {
    return passes.isEmpty();
  }

  /**
   * A unit is one run of {@code opt}. A loop has dozens of statements, so an audit's units are
   * smaller.
   */
  int unitSize() {
    return isAudit() ? 100 : 2000;
  }

  Options options() {
    return Options.builder()
        .seed(seed)
        .timeout(checking.timeout())
        .undefInputs(checking.undefInputs())
        .poisonInputs(checking.poisonInputs())
        .engine(checking.engine())
        .build();
  }
}
