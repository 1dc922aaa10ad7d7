package dev.soundcheck.verify.internal.claim.refinement.hint;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.Licence;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says which fast-math flags, on which instructions, stand between a pair and its proof. Edits that
 * disarm the witness are tried greedily, and a hint is given only if the edited pair is proved.
 */
public final class MissingFlags {
  private static final List<Flag> VALUE_FLAGS = List.of(Flag.NSZ, Flag.NNAN, Flag.NINF);
  private static final int MOST_EDITS = 3;
  private static final int PROOFS_PER_WITNESS = 2;
  private static final int MOST_INSTRUCTIONS = 40;
  private static final long WITNESS_STEPS = 10_000;
  private static final double TIME_SHARE = 0.1;

  private final Verifier verifier;
  private final Deadline deadline;

  /** Takes a flag from the target's instructions of these names, or gives it to the source's. */
  private record FlagEdit(boolean inTarget, Flag flag, List<String> names) {
    Refinement applyTo(Refinement pair) {
      return inTarget
          ? new Refinement(pair.source(), applyTo(pair.target()))
          : new Refinement(applyTo(pair.source()), pair.target());
    }

    private IrFunction applyTo(IrFunction function) {
      return function.withBlocks(
          function.blocks().stream()
              .map(b -> new Block(b.label(), b.instructions().stream().map(this::applyTo).toList()))
              .toList());
    }

    private Instruction applyTo(Instruction instruction) {
      Set<Flag> flags = new HashSet<>(instruction.flags());
      flags.remove(flag);
      flags.addAll(inTarget ? Set.of() : Set.of(flag));
      return names.contains(instruction.name()) ? instruction.withFlags(flags) : instruction;
    }

    @Override
    public String toString() {
      return (inTarget ? "without %s on the target's %s" : "with %s on the source's %s")
          .formatted(
              flag.keyword(), names.stream().map(Names::local).collect(Collectors.joining(", ")));
    }
  }

  private MissingFlags(Verifier verifier) {
    this.verifier = verifier;
    this.deadline = Deadline.after(verifier.options().timeout()).share(TIME_SHARE);
  }

  /** Returns a hint for a pair whose check gave {@code result}, if flags are all that it lacks. */
  public static Optional<String> hint(Refinement pair, Result result, Verifier verifier) {
    if (!Floats.occurIn(pair.source())
        || Math.max(pair.source().instructions().size(), pair.target().instructions().size())
            > MOST_INSTRUCTIONS) {
      return Optional.empty();
    }
    MissingFlags search = new MissingFlags(verifier);
    if (result.refutation().orElse(null) instanceof Mismatch mismatch) {
      return search.repair(mismatch, List.of()).or(() -> search.grantLicence(pair));
    }
    return result.verdict() == Verdict.UNKNOWN && RewriteFlags.occurIn(pair.source())
        ? search.completeLicence(pair, List.of())
        : Optional.empty();
  }

  private Optional<String> repair(Mismatch mismatch, List<FlagEdit> earlier) {
    Refinement pair = mismatch.claim();
    Iterator<FlagEdit> edits =
        edits(pair).stream()
            .filter(edit -> !deadline.hasPassed())
            .filter(
                edit ->
                    new Mismatch(edit.applyTo(pair), mismatch.witness(), WITNESS_STEPS)
                        .reproduce()
                        .isEmpty())
            .limit(PROOFS_PER_WITNESS)
            .iterator();
    Supplier<Optional<String>> deeper = Optional::empty;
    for (boolean first = true; edits.hasNext(); first = false) {
      FlagEdit edit = edits.next();
      List<FlagEdit> all = Stream.concat(earlier.stream(), Stream.of(edit)).toList();
      Result result = check(edit.applyTo(pair));
      if (holds(result)) {
        return Optional.of(describe(all));
      }
      if (first
          && all.size() < MOST_EDITS
          && result.refutation().orElse(null) instanceof Mismatch next) {
        deeper = () -> repair(next, all);
      }
    }
    return deeper.get();
  }

  /** Gives the source the flags that a rewrite to the target lacks. */
  private Optional<String> grantLicence(Refinement pair) {
    List<FlagEdit> edits = new ArrayList<>();
    Licence.of(pair.source(), pair.target())
        .missing()
        .forEach((flag, names) -> edits.add(new FlagEdit(false, flag, List.copyOf(names))));
    return edits.isEmpty()
        ? Optional.empty()
        : ifProved(pair, edits).or(() -> completeLicence(pair, edits));
  }

  /** A licensed rewrite still needs nsz to change a zero's sign, and ninf to change a limit. */
  private Optional<String> completeLicence(Refinement pair, List<FlagEdit> earlier) {
    IrFunction source = apply(earlier, pair).source();
    Licence licence = Licence.of(source, pair.target());
    if (licence.gain().isPresent() || !licence.missing().isEmpty()) {
      return Optional.empty();
    }
    List<FlagEdit> edits = new ArrayList<>(earlier);
    for (Flag flag : List.of(Flag.NSZ, Flag.NINF)) {
      List<String> names =
          source.instructions().stream()
              .filter(i -> licence.rewritten().contains(i.name()) && !i.has(flag))
              .map(Instruction::name)
              .toList();
      if (names.isEmpty() || (flag == Flag.NINF && !licence.flags().contains(Flag.AFN))) {
        continue;
      }
      edits.add(new FlagEdit(false, flag, names));
      Optional<String> hint = ifProved(pair, edits);
      if (hint.isPresent()) {
        return hint;
      }
    }
    return Optional.empty();
  }

  private Optional<String> ifProved(Refinement pair, List<FlagEdit> edits) {
    return holds(check(apply(edits, pair))) ? Optional.of(describe(edits)) : Optional.empty();
  }

  private static Refinement apply(List<FlagEdit> edits, Refinement pair) {
    Refinement edited = pair;
    for (FlagEdit edit : edits) {
      edited = edit.applyTo(edited);
    }
    return edited;
  }

  /**
   * Returns the edits of one flag: the target's first, and on each side the last instruction first.
   */
  private static List<FlagEdit> edits(Refinement pair) {
    List<FlagEdit> edits = new ArrayList<>();
    for (boolean inTarget : List.of(false, true)) {
      for (Instruction instruction : (inTarget ? pair.target() : pair.source()).instructions()) {
        for (Flag flag : VALUE_FLAGS) {
          if (instruction.acceptsFastMath() && instruction.has(flag) == inTarget) {
            edits.add(new FlagEdit(inTarget, flag, List.of(instruction.name())));
          }
        }
      }
    }
    Collections.reverse(edits);
    return edits;
  }

  private Result check(Refinement pair) {
    if (deadline.hasPassed()) {
      return Result.unknown(TimeLimit.RAN_OUT);
    }
    Duration left = Duration.ofMillis(Math.max(1, deadline.millisLeft()));
    return verifier.withOptions(verifier.options().toBuilder().timeout(left).build()).check(pair);
  }

  private static boolean holds(Result result) {
    return result.verdict() == Verdict.PROVED && !result.isVacuous();
  }

  private static String describe(List<FlagEdit> edits) {
    return edits.stream()
        .map(FlagEdit::toString)
        .collect(Collectors.joining(" and ", "holds ", ""));
  }
}
