package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Goals that are settled together. How goals are grouped decides only what is proved and how fast,
 * since a goal that is not yet proved is never assumed outside its own stage.
 *
 * @param mutual whether the goals are assumed of earlier moments, which takes rounds of Houdini
 */
record Stage(List<Goal> goals, boolean mutual) {
  /** The most goals that are asked about at once without being assumed. */
  private static final int MOST = 16;

  /**
   * Groups goals by outermost loop, in order. For each, those about the state that is carried round
   * come first, and then those that should follow from them.
   *
   * @param allMutual whether to assume every goal in a loop, whatever it is about
   */
  static List<Stage> of(VcGenerator main, Set<Goal> goals, boolean allMutual) {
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
    Map<Goal, Integer> ranks = new HashMap<>();
    for (AssertionPoint point : main.points) {
      int here = rankOfBlock.getOrDefault(point.block(), 0);
      for (Goal goal : point.goals()) {
        ranks.put(goal, here % 2 == 1 && !allMutual && !isCarried(context, goal) ? here + 1 : here);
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
    return statement instanceof Statement.Backedges || (ofPhi && !Sites.isOnExit(statement));
  }
}
