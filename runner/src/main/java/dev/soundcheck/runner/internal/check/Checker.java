package dev.soundcheck.runner.internal.check;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Shrinker;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.IoErrors;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.hint.MissingFlags;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** The one path from a claim to its item: check it, then shrink and store its counterexample. */
public final class Checker {
  private final Verifier verifier;
  private final StorePolicy keeping;

  /** Makes a checker, which many threads may share. The caller closes {@code verifier}. */
  public Checker(Verifier verifier, StorePolicy keeping) {
    this.verifier = verifier;
    this.keeping = keeping;
  }

  /** Returns the verifier. */
  public Verifier verifier() {
    return verifier;
  }

  /** Returns what becomes of a refutation. */
  public StorePolicy keeping() {
    return keeping;
  }

  /** Checks a claim that was given as text. */
  public Item.Builder check(Origin origin, Claim claim) {
    Result result = verifier.check(claim);
    Item.Builder item = report(origin, result);
    Claim plain =
        claim instanceof ModulePair pair
            ? new Refinement(pair.source().function(), pair.target().function())
            : claim;
    if (plain instanceof Refinement pair) {
      MissingFlags.hint(pair, result, verifier).ifPresent(hint -> item.note("hint     " + hint));
    }
    return item;
  }

  /** Starts the item for the result on a claim that was given as text. */
  public Item.Builder report(Origin origin, Result result) {
    return report(origin, result, found -> Entry.builder(Shrinker.shrink(found, verifier)), "");
  }

  /**
   * Starts the item for a result. A refutation shows the witness for the user's own text first, and
   * then the smaller form, which is also what is stored.
   *
   * @param shrink makes a refutation small, unless shrinking is off, and starts its entry
   * @param subject what made the claim, for an entry that is not shrunk; empty if nothing did
   */
  public Item.Builder report(
      Origin origin, Result result, Function<Refutation, Entry.Builder> shrink, String subject) {
    Refutation found = result.refutation().orElse(null);
    if (found == null || Kinds.of(found).isEmpty()) {
      return Item.builder(origin, result);
    }
    if (!keeping.shrink()) {
      Entry entry = finish(Entry.builder(found).subject(subject), origin);
      return keep(Item.builder(origin, result), entry).field("inputs", found.inputs());
    }
    try {
      Refutation own = Kinds.shrinkWitness(found);
      Entry entry = finish(shrink.apply(own), origin);
      Item.Builder item = Item.builder(origin, withWitness(result, own));
      Refutation small = entry.refutation();
      confirm(small);
      List<String> lines = small.claim().equals(own.claim()) ? List.of() : small.explain();
      return keep(item, entry, lines.equals(item.build().details()) ? List.of() : lines, own)
          .field("inputs", own.inputs());
    } catch (RuntimeException | StackOverflowError e) {
      // The refutation stands without its smaller form.
      Item fault = Item.failure(origin, e);
      Entry entry = finish(Entry.builder(found).subject(subject), origin);
      Item.Builder item = keep(Item.builder(origin, result), entry);
      fault.fields().forEach(item::field);
      return item.note("not shrunk: " + fault.reason())
          .status(fault.status().and(ExitStatus.REFUTED));
    }
  }

  /** Stores an entry that the caller has made small, and gives it to {@code item} as evidence. */
  public Item.Builder keep(Item.Builder item, Entry entry) {
    return keep(item, entry, List.of(), entry.refutation());
  }

  private Item.Builder keep(
      Item.Builder item, Entry entry, List<String> explanation, Refutation original) {
    String storedAt = "";
    if (keeping.store().isPresent()) {
      try {
        storedAt = new Store(keeping.store().get()).add(entry).toString();
      } catch (IOException e) {
        item.note("warning: not stored: " + IoErrors.describe(e));
      }
    }
    return item.evidence(Evidence.of(entry, explanation, storedAt).shrunkFrom(original));
  }

  private Entry finish(Entry.Builder entry, Origin origin) {
    String place = (origin.position() + " " + origin.name()).strip();
    return entry.seed(verifier.options().seed()).field("origin", place).build();
  }

  private static Result withWitness(Result result, Refutation witness) {
    if (witness.equals(result.refutation().orElseThrow())) {
      return result;
    }
    Result other = Result.refuted(result.engine(), confirm(witness), witness);
    for (String note : result.notes()) {
      other = other.withNote(note);
    }
    return other;
  }

  private static String confirm(Refutation shrunk) {
    return shrunk
        .reproduce()
        .orElseThrow(() -> new SoundcheckFault("the shrunk witness does not break its claim"));
  }
}
