package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.CutPoints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Guesses where each loop of the target is in the source. A poor guess only loses a proof.
 *
 * <p>The target is cut at its headers. A pass that rotates, unswitches or copies a loop keeps the
 * names of its blocks, with suffixes, so the source is cut at the block that a header is named
 * after.
 */
final class LoopAlignment {
  /** The suffixes that LLVM gives to the copies of a loop's blocks. */
  private static final Pattern COPY = Pattern.compile("\\.(peel|prol|epil|\\d+$)");

  private final Map<String, String> counterparts = new HashMap<>();
  private final Set<String> sourceCuts = new HashSet<>();
  private final Set<String> targetCuts = new HashSet<>();
  private final Set<String> lacking = new HashSet<>();
  private final Set<String> joins = new HashSet<>();
  private final boolean hasGrown;

  LoopAlignment(Scope source, Scope target) {
    hasGrown =
        target.function().blocks().stream()
                .anyMatch(
                    block -> COPY.matcher(block.label()).find() && !source.isLabel(block.label()))
            || target.function().instructions().size()
                > 1.5 * source.function().instructions().size();
    List<Loop> unmatched = new ArrayList<>(source.forest().loops());
    source.forest().loops().forEach(loop -> sourceCuts.add(loop.header()));

    for (Loop loop : target.forest().loops()) {
      if (target.flow().predecessors(loop.header()).stream()
          .filter(from -> target.flow().isRetreating(from, loop.header()))
          .allMatch(
              latch -> neverGoes(target.function().block(latch).terminator(), loop.header()))) {

        continue;
      }
      targetCuts.add(loop.header());
      namesake(source, loop.header()).ifPresent(label -> counterparts.put(loop.header(), label));
    }
    for (String label : counterparts.values()) {
      Loop loop = source.forest().loopOf(label).orElseThrow();
      unmatched.remove(loop);
      if (!counterparts.containsValue(loop.header())
          && loop.latches().stream().allMatch(latch -> source.flow().dominates(label, latch))) {
        sourceCuts.remove(loop.header());
      }
    }
    sourceCuts.addAll(counterparts.values());
    // A cycle with several entries is no loop, and is cut wherever it closes.
    for (String label : new CutPoints(target.function()).labels()) {
      if (target.forest().headedBy(label).isEmpty()
          && targetCuts.add(label)
          && source.isLabel(label)) {
        counterparts.put(label, label);
        sourceCuts.add(label);
      }
    }
    for (String label : new CutPoints(source.function()).labels()) {
      if (source.forest().headedBy(label).isEmpty()
          && sourceCuts.add(label)
          && !target.isLabel(label)) {
        lacking.add(label);
      }
    }
    int lost = unmatched.size() - (targetCuts.size() - counterparts.size());
    // Without names to go by, the innermost loops are the likeliest to have gone.
    unmatched.stream()
        .sorted(Comparator.comparingInt(loop -> -loop.depth()))
        .limit(Math.max(0, lost))
        .forEach(loop -> lacking.add(loop.header()));
    findJoins(source, target);
  }

  /** A pass that finds a loop needless first makes its back edge a branch on a constant. */
  private static boolean neverGoes(Instruction branch, String to) {
    return branch.opcode() == Opcode.BR
        && branch.labels().size() == 2
        && IntStream.of(0, 1)
            .anyMatch(
                i ->
                    branch.operand(0).equals(Constant.of(Type.I1, 1 - i))
                        && !branch.labels().get(i).equals(to));
  }

  private static Optional<String> namesake(Scope source, String header) {
    String name = header;
    while (!name.isEmpty() && !Names.isNumber(name)) {
      if (source.isLabel(name)) {
        return Optional.of(name).filter(label -> source.forest().loopOf(label).isPresent());
      }
      name = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }
    return Optional.empty();
  }

  /** Returns whether the target may have copies of some iterations outside its loops. */
  boolean hasGrown() {
    return hasGrown;
  }

  /** Returns whether the target may do several iterations of a loop of the source at once. */
  boolean mayBeUnrolled(String cut) {
    return hasGrown || !counterparts.containsValue(cut);
  }

  Set<String> cuts(boolean isSource) {
    return isSource ? sourceCuts : targetCuts;
  }

  /**
   * Returns the blocks of both sides at which a path that had an event or a loop may meet another.
   */
  Set<String> joins() {
    return joins;
  }

  private void findJoins(Scope source, Scope target) {
    // For each block, the latest block with an event or a cut on some path to it, in reverse
    // post-order.
    Map<String, Integer> ranks = new HashMap<>();
    Map<String, Integer> latest = new HashMap<>();
    for (Block block : target.flow().reversePostOrder()) {
      String label = block.label();
      List<String> predecessors = target.flow().predecessors(label);
      int before =
          predecessors.stream().mapToInt(from -> latest.getOrDefault(from, -1)).max().orElse(-1);
      int dominator = target.flow().immediateDominator(label).map(ranks::get).orElse(0);
      if (predecessors.size() > 1
          && before > dominator
          && source.isLabel(label)
          && !targetCuts.contains(label)
          && !sourceCuts.contains(label)) {
        joins.add(label);
      }
      boolean stops =
          targetCuts.contains(label) || block.instructions().stream().anyMatch(Events::isEvent);
      latest.put(label, stops ? ranks.size() : before);
      ranks.put(label, ranks.size());
    }
  }

  /** Returns the headers of the source's loops that the target seems to lack. */
  Set<String> lacking() {
    return lacking;
  }

  /** Returns whether a cut of the source may go with a header of the target. */
  boolean goesWith(String cut, String header) {
    return counterparts.containsKey(header)
        ? cut.equals(counterparts.get(header))
        : !lacking.contains(cut);
  }
}
