package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.ValueNumbering.Graph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the source's rewrite flags allow on the way to the target.
 *
 * @param source the source with the licensed rewrites made; a target that refines it exactly is
 *     proved, unless there is a {@code gain}
 * @param flags the rewrite flags that those rewrites need, or none if there is no rewrite
 * @param rewritten the names of the instructions whose values they replace
 * @param movesMathFunction whether a rewrite, licensed or not, involves a function such as sin
 * @param gain why the target may not have the rewrite flags that it has, after those rewrites
 * @param missing for each flag that a further rewrite would need, the instructions that lack it
 */
public record Licence(
    IrFunction source,
    Set<Flag> flags,
    Set<String> rewritten,
    boolean movesMathFunction,
    Optional<String> gain,
    Map<Flag, Set<String>> missing) {
  /** Finds the rewrites between two valid functions that are modelled, and have one signature. */
  public static Licence of(IrFunction source, IrFunction target) {
    if (source.instructions().stream().noneMatch(RewriteFlags::rounds)) {
      return new Licence(
          source, Set.of(), Set.of(), false, gainWithoutRewrites(source, target), Map.of());
    }
    ValueNumbering numbering = new ValueNumbering();
    Graph theirs = numbering.graph(target, node -> node);
    RewriteMatcher matcher = new RewriteMatcher(theirs);
    Graph ours = numbering.graph(source, matcher::visit);
    Collection<FloatRewrite> rewrites = matcher.licensed().values();
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    rewrites.forEach(rewrite -> flags.addAll(rewrite.flags()));
    return new Licence(
        rewrites.isEmpty() ? source : SourceRewriter.rewrite(source, rewrites),
        flags,
        rewrites.stream()
            .map(r -> r.from().node().instruction().name())
            .collect(Collectors.toSet()),
        Stream.concat(rewrites.stream(), matcher.unlicensed().stream())
            .flatMap(rewrite -> rewrite.from().rounding().stream())
            .anyMatch(node -> MathCalls.isUninterpreted(node.instruction())),
        FlagGain.between(ours, theirs, matcher.licensed())
            .or(() -> FlagGain.onUnknownCall(source, target)),
        missing(matcher.unlicensed()));
  }

  /** Returns the {@link #gain} for a proof that ignores the rewrite flags. */
  public static Optional<String> gainWithoutRewrites(IrFunction source, IrFunction target) {
    Optional<String> onCall = FlagGain.onUnknownCall(source, target);
    if (onCall.isPresent() || !RewriteFlags.occurIn(target)) {
      return onCall;
    }
    ValueNumbering numbering = new ValueNumbering();
    Graph theirs = numbering.graph(target, node -> node);
    return FlagGain.between(numbering.graph(source, node -> node), theirs, Map.of());
  }

  /** Returns flags as they are written, in the order in which LLVM prints them. */
  public static List<String> keywords(Set<Flag> flags) {
    return flags.stream().sorted().map(Flag::keyword).toList();
  }

  private static Map<Flag, Set<String>> missing(List<FloatRewrite> unlicensed) {
    Map<Flag, Set<String>> lacking = new EnumMap<>(Flag.class);
    for (FloatRewrite rewrite : unlicensed) {
      rewrite
          .lacking()
          .forEach((flag, at) -> lacking.computeIfAbsent(flag, f -> new TreeSet<>()).addAll(at));
    }
    return lacking;
  }

  /** Describes what is {@link #missing}, if anything is. */
  public Optional<String> lacking() {
    List<String> parts = new ArrayList<>();
    missing.forEach(
        (flag, at) ->
            parts.add(
                flag.keyword()
                    + " on the source's "
                    + at.stream().map(Names::local).collect(Collectors.joining(", "))));
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of("the rewrite needs " + String.join(" and ", parts));
  }
}
