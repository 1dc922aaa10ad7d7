package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns a short formula that rejects every bad example and accepts as many good examples as
 * possible. This is sequential covering, as in FOIL: conjunctions are added one at a time, each
 * found by a beam search.
 */
final class Learner {
  private static final int MOST_ATOMS = 4;
  private static final int BEAM = 3;

  /** The share of the good examples that one more unit of cost must gain. */
  private static final double COST_PENALTY = 0.004;

  private static final double ANCHORED_COST_PENALTY = 0.2;

  /** The most that an alternative may cost which does not hold at the anchor. */
  private static final int MOST_FURTHER_COST = 4;

  private record Conjunction(List<Atoms.Row> rows, LongBuffer holds, int good, int bad, int cost) {}

  private final List<Atoms.Row> rows;
  private final long[][] holds;
  private final long[] bad;
  private final int words;
  private final int goodCount;
  private final boolean anchored;
  private final long anchors;
  private final Deadline deadline;

  /**
   * The rows are over {@code goodCount} good examples, and then {@code badCount} bad ones.
   *
   * @param anchors how many of the first good examples the formula must accept; at most 63
   */
  Learner(List<Atoms.Row> rows, int goodCount, int badCount, int anchors, Deadline deadline) {
    this.anchored = anchors > 0;
    this.anchors = (1L << anchors) - 1;
    this.rows = rows;
    this.goodCount = goodCount;
    this.deadline = deadline;
    this.words = (goodCount + badCount + 63) / 64;
    this.bad = range(goodCount, goodCount + badCount);
    this.holds = new long[rows.size()][];
    Arrays.setAll(holds, i -> Arrays.copyOf(rows.get(i).holds().toLongArray(), words));
  }

  Optional<Formula> learn(int mostAlternatives) {
    long[] uncovered = range(0, goodCount);
    List<List<Atom>> alternatives = new ArrayList<>();
    Set<Atom> usedAtoms = new HashSet<>();
    while (alternatives.size() < mostAlternatives && count(uncovered, uncovered) > 0) {
      Conjunction best = best(uncovered, usedAtoms);
      boolean worthIt =
          best != null
              && (alternatives.isEmpty()
                  || (best.good() == count(uncovered, uncovered)
                      && (!anchored || best.cost() <= MOST_FURTHER_COST))
                  || score(best) > 0);
      if (best == null || !worthIt) {
        break;
      }
      alternatives.add(
          best.rows().stream()
              .sorted(Comparator.comparingInt(Atoms.Row::cost))
              .map(Atoms.Row::atom)
              .toList());
      usedAtoms.addAll(alternatives.get(alternatives.size() - 1));
      for (int i = 0; i < words; i++) {
        uncovered[i] &= ~best.holds().get(i);
      }
    }
    return alternatives.isEmpty() ? Optional.empty() : Optional.of(new Formula(alternatives));
  }

  private @Nullable Conjunction best(long[] uncovered, Set<Atom> usedAtoms) {
    long[] all = new long[words];
    Arrays.setAll(all, i -> uncovered[i] | bad[i]);
    int wanted = count(uncovered, uncovered);
    Conjunction start =
        new Conjunction(List.of(), LongBuffer.wrap(all), wanted, count(bad, bad), 0);
    if (start.bad() == 0) {
      return start;
    }
    int[] costs =
        rows.stream().mapToInt(row -> usedAtoms.contains(row.atom()) ? 1 : row.cost()).toArray();

    Comparator<Conjunction> byScore =
        Comparator.comparingDouble(c -> score(c) + (c.good() == wanted ? bonus(anchored) : 0));
    Comparator<Conjunction> byGain = Comparator.comparingDouble(c -> gain(start, c));
    Comparator<Conjunction> byCoverage =
        Comparator.comparingDouble(
            c -> c.good() - (double) c.bad() / start.bad() - c.cost() * COST_PENALTY);
    Conjunction best = null;
    List<Conjunction> beam = List.of(start);
    for (int depth = 0; depth < MOST_ATOMS && !deadline.hasPassed(); depth++) {
      List<Conjunction> bestByGain = new ArrayList<>();
      List<Conjunction> bestByCoverage = new ArrayList<>();
      for (Conjunction base : beam) {
        long[] goods = and(base.holds().array(), uncovered);
        long[] bads = and(base.holds().array(), bad);
        for (int i = 0; i < holds.length; i++) {
          if ((uncovered[0] & ~holds[i][0] & anchors) != 0) {
            continue;
          }
          int good = count(goods, holds[i]);
          int wrong = good == 0 ? base.bad() : count(bads, holds[i]);
          // The set of accepted examples is computed only for conjunctions that are kept.
          Conjunction next =
              new Conjunction(base.rows(), base.holds(), good, wrong, base.cost() + costs[i]);
          if (wrong == base.bad() || (best != null && byScore.compare(next, best) <= 0)) {
            continue;
          }
          if (wrong == 0) {
            best = extended(base, i, next);
          } else {
            keep(bestByGain, byGain, base, i, next);
            keep(bestByCoverage, byCoverage, base, i, next);
          }
        }
      }
      beam = Stream.concat(bestByCoverage.stream(), bestByGain.stream()).toList();
    }
    return best == null ? null : pruned(best, all, uncovered);
  }

  private void keep(
      List<Conjunction> kept,
      Comparator<Conjunction> order,
      Conjunction base,
      int row,
      Conjunction next) {
    if (kept.size() == BEAM && order.compare(next, kept.get(BEAM - 1)) <= 0) {
      return;
    }
    Conjunction whole = extended(base, row, next);
    if (kept.stream().noneMatch(other -> other.holds().equals(whole.holds()))) {
      kept.add(whole);
      kept.sort(order.reversed());
      kept.subList(Math.min(BEAM, kept.size()), kept.size()).clear();
    }
  }

  private Conjunction extended(Conjunction base, int row, Conjunction counts) {
    List<Atoms.Row> longer = new ArrayList<>(base.rows());
    longer.add(rows.get(row));
    return new Conjunction(
        longer,
        LongBuffer.wrap(and(base.holds().array(), holds[row])),
        counts.good(),
        counts.bad(),
        counts.cost());
  }

  /** Drops each atom that the other atoms make redundant. */
  private Conjunction pruned(Conjunction conjunction, long[] all, long[] uncovered) {
    Conjunction result = conjunction;
    for (Atoms.Row row : conjunction.rows()) {
      List<Atoms.Row> others = new ArrayList<>(result.rows());
      others.remove(row);
      long[] accepted = all;
      for (Atoms.Row other : others) {
        accepted = and(accepted, Arrays.copyOf(other.holds().toLongArray(), words));
      }
      if (count(accepted, bad) == 0) {
        result =
            new Conjunction(
                others,
                LongBuffer.wrap(accepted),
                count(accepted, uncovered),
                0,
                result.cost() - row.cost());
      }
    }
    return result;
  }

  private double score(Conjunction conjunction) {
    return score((double) conjunction.good() / goodCount, conjunction.cost(), anchored);
  }

  /**
   * Rates a formula that accepts {@code share} of the good examples. Around one fold there are many
   * degenerate examples, which a long formula can gather, so there each unit of cost weighs far
   * more.
   */
  static double score(double share, int cost, boolean anchored) {
    return anchored ? Math.log(share) - ANCHORED_COST_PENALTY * cost : share - COST_PENALTY * cost;
  }

  /** Returns what accepting every good example earns, as a weakest precondition does so. */
  static double bonus(boolean anchored) {
    return anchored ? 0.7 : 0.1;
  }

  /** The information gain of Quinlan's FOIL, with a small penalty for cost. */
  private static double gain(Conjunction start, Conjunction next) {
    double before = (double) start.good() / (start.good() + start.bad());
    double after = (double) next.good() / (next.good() + next.bad());
    return next.good() * Math.log(after / before) * (1 - 0.02 * next.cost());
  }

  private long[] range(int from, int to) {
    BitSet bits = new BitSet();
    bits.set(from, to);
    return Arrays.copyOf(bits.toLongArray(), words);
  }

  private static long[] and(long[] first, long[] second) {
    long[] both = new long[first.length];
    Arrays.setAll(both, i -> first[i] & second[i]);
    return both;
  }

  private static int count(long[] first, long[] second) {
    int count = 0;
    for (int i = 0; i < first.length; i++) {
      count += Long.bitCount(first[i] & second[i]);
    }
    return count;
  }
}
