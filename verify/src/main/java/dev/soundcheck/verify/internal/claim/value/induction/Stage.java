package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Goals that are proved together. The grouping affects only which goals are proved and how fast,
 * since an unproved goal is never assumed outside its own stage.
 *
 * @param mutual whether the goals serve as one another's induction hypotheses, which takes rounds
 *     of Houdini
 */
record Stage(List<Goal> goals, boolean mutual) {
  /** The most goals that are asked about at once without being assumed. */
  private static final int MOST = 16;

  /**
   * Groups goals by outermost loop, in order. For each loop, the goals about loop-carried state
   * come first, and then those that should follow from them.
   *
   * @param allMutual whether every goal in a loop is an induction hypothesis, whatever it is about
   * @param byLoop whether each inner loop has stages of its own, after those of the loops around
   *     it. That keeps queries small, and misses what an outer loop needs of an inner one.
   */
  static List<Stage> of(VcGenerator main, Set<Goal> goals, boolean allMutual, boolean byLoop) {
    VcContext context = main.context;
    Map<String, Integer> rankOfBlock = new HashMap<>();
    int rank = 0;
    for (Region.Part part : context.whole.parts()) {
      Region loop = part.inner();
      rank += loop == null ? 0 : 2;
      for (String label : loop == null ? Set.of(part.label()) : loop.blocks()) {
        rankOfBlock.put(label, loop == null ? rank : rank - 1);
      }
    }
    List<Region> loops = byLoop ? context.whole.descendants() : List.of();
    int last = 2 * loops.size();
    if (byLoop) {
      rankOfBlock.replaceAll((label, unused) -> 2 * last + 2);
    }
    for (int i = 0; i < loops.size(); i++) {
      for (String label : loops.get(i).blocks()) {
        rankOfBlock.put(label, 2 * i + 1);
      }
    }
    Map<Goal, Integer> ranks = new HashMap<>();
    for (AssertionPoint point : main.points) {
      int here = rankOfBlock.getOrDefault(point.block(), 0);
      for (Goal goal : point.goals()) {
        ranks.put(
            goal,
            here % 2 == 1 && !allMutual && !isCarried(context, goal) ? last + here + 1 : here);
      }
    }
    SortedMap<Integer, List<Goal>> groups = new TreeMap<>();
    goals.forEach(
        goal ->
            groups
                .computeIfAbsent(ranks.getOrDefault(goal, 0), unused -> new ArrayList<>())
                .add(goal));
    List<Stage> stages = new ArrayList<>();
    groups.forEach(
        (place, group) -> {
          int size = place % 2 == 1 ? group.size() : MOST;
          for (int from = 0; from < group.size(); from += size) {
            stages.add(
                new Stage(
                    group.subList(from, Math.min(group.size(), from + size)), place % 2 == 1));
          }
        });
    return stages;
  }

  private static boolean isCarried(VcContext context, Goal goal) {
    if (!goal.isStatement()) {
      return true;
    }
    Statement statement = context.statements.get(goal.statement());
    boolean ofPhi =
        context
            .scope
            .definition(statement.subject())
            .filter(each -> each.opcode() == Opcode.PHI)
            .isPresent();
    return statement instanceof Statement.Backedges
        || ((ofPhi || hasVariableStep(statement)) && !Sites.isOnExit(statement));
  }

  /** With its product hidden, such a recurrence is known only by induction on the statement. */
  private static boolean hasVariableStep(Statement statement) {
    return statement instanceof Statement.Equal equal
        && equal.expression() instanceof Expression.Recurrence recurrence
        && !(recurrence.step() instanceof Expression.Literal);
  }
}
