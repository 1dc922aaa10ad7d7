package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells, without a solver, which changes to memory cannot touch a place. */
final class AliasAnalysis {
  /** The tags of an access that has no alias metadata. */
  static final Instruction UNTAGGED = Instruction.of(Opcode.LOAD, "", Type.VOID);

  private final Terms terms;
  private final Provenance provenance;
  private final Function<Object, Set<Change>> changesOfLoop;

  AliasAnalysis(Terms terms, Provenance provenance, Function<Object, Set<Change>> changesOfLoop) {
    this.terms = terms;
    this.provenance = provenance;
    this.changesOfLoop = changesOfLoop;
  }

  /** Returns an instruction that has only the metadata that an access carries. */
  static Instruction tagsOf(Instruction access) {
    return UNTAGGED.withMetadata(
        new Metadata(ValueAttributes.NONE, List.of(), false, access.metadata().carried()));
  }

  /**
   * Returns whether a change leaves a place as it was, unless the source is undefined.
   *
   * @param tags those of an access to the place that the source makes, or null if it may make none
   */
  boolean spares(Change change, Place place, @Nullable Instruction tags) {
    Term based = place.provenance();
    if (change instanceof Change.Store store) {
      return areApart(store.place().provenance(), store.tags(), based, tags)
          || (place.offsetFrom(terms, store.place()).isPresent()
              && place.isBeside(terms, store.place()).isOnes());
    } else if (change instanceof Change.VaryingStore store) {
      return areApart(store.provenance(), store.tags(), based, tags);
    } else if (change instanceof Change.Lifetime lifetime) {
      return provenance.areApart(lifetime.provenance(), based, false);
    } else if (change instanceof Change.Call call) {
      return (!call.writesOthers()
              || provenance.isSurely(based, root -> isHidden(call, root, tags != null)))
          && call.written().stream()
              .allMatch(passed -> provenance.areApart(passed, based, tags != null));
    }
    return changesOfLoop.apply(((Change.Iterations) change).loop()).stream()
        .allMatch(each -> spares(each, place, tags));
  }

  /** Returns whether a change leaves a whole block as it was. */
  boolean sparesBlock(Change change, Term based) {
    if (change instanceof Change.Iterations iterations) {
      return changesOfLoop.apply(iterations.loop()).stream()
          .allMatch(each -> sparesBlock(each, based));
    }
    return change instanceof Change.Store store
        ? provenance.areApart(store.place().provenance(), based, false)
        : spares(change, new Place(based, based, 1), null);
  }

  /** Returns whether two accesses of the source, of which one writes, promise to share no byte. */
  boolean areApart(Term written, Instruction writeTags, Term other, @Nullable Instruction tags) {
    return provenance.areApart(written, other, tags != null)
        || (tags != null && AliasMetadata.areDisjoint(writeTags, tags));
  }

  /** Returns whether a callee may see bytes that the source writes, or else is undefined. */
  boolean maySee(Change.Call call, Term based) {
    return (call.seesOthers() && !provenance.isSurely(based, root -> isHidden(call, root, true)))
        || !call.seen().stream().allMatch(passed -> provenance.areApart(passed, based, true));
  }

  /**
   * A foreign pointer may have been made later, to an alloca that was still hidden from the call.
   */
  boolean isSurelySeen(Change.Call call, Term based) {
    return call.seen().contains(based)
        || (call.seesOthers()
            && IteArms.of(based).stream()
                .allMatch(
                    arm ->
                        (provenance.isForeign(arm) && call.uncaptured().isEmpty())
                            || provenance.isSurely(arm, root -> !isHidden(call, root, true))));
  }

  /** Returns whether a callee can change an object only through an argument. */
  private static boolean isHidden(Change.Call call, Provenance.Root root, boolean byNoalias) {
    return (root.isPrivate() || call.uncaptured().contains(root))
        && (root.kind() == Provenance.Kind.ALLOCA || (byNoalias && root.isNoalias()));
  }
}
