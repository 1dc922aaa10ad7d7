package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.encode.QuerySize;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The forms in which a pair with calls is checked, the cheapest first. */
public final class CallViews {
  /** For an exact view that is unlikely to be proved. A witness is found soon or never. */
  private static final double WITNESS_SHARE = 0.25;

  private static final double OPAQUE_SHARE = 0.3;
  private static final double SUMMARY_SHARE = 0.6;
  private static final double LARGE_SHARE = 0.85;

  /**
   * A pair whose proof is a proof of the original.
   *
   * @param share how much of the remaining time it is worth
   * @param inlined the functions whose bodies it has in place of calls
   */
  public record View(IrFunction source, IrFunction target, double share, Set<String> inlined) {}

  private final List<View> proofs = new ArrayList<>();
  private View exact;

  public CallViews(IrFunction source, IrFunction target) {
    exact = new View(source, target, 1, Set.of());
    if ((isPlain(source) && isPlain(target))
        || source.unmodelled().isPresent()
        || target.unmodelled().isPresent()
        || DataLayout.of(source).isEmpty()
        || DataLayout.of(target).isEmpty()) {
      return;
    }
    IrFunction ours = promoted(PointerNormalization.withoutRoundTrips(source), target);
    IrFunction theirs = promoted(CallSlots.restored(source, target), source);
    CLibrary library =
        (knownCallees(source).isEmpty() && knownCallees(target).isEmpty())
                || namesHelper(source)
                || namesHelper(target)
            ? null
            : CLibrary.of(source).orElse(null);
    if (library != null) {
      addLibraryViews(library, ours, theirs);
    } else if (!ours.equals(source) || !theirs.equals(target)) {
      proofs.add(new View(ours, theirs, SUMMARY_SHARE, Set.of()));
    }
  }

  /** Returns the note on a refutation of a pair that has these functions inlined. */
  public static String note(Set<String> inlined) {
    return "the pair is shown with these functions inlined: "
        + inlined.stream().map(Names::global).collect(Collectors.joining(", "));
  }

  /** Returns the views that may only prove, to be tried in order before the {@link #exact} one. */
  public List<View> proofs() {
    return proofs;
  }

  /** Returns the view whose witnesses are those of the original pair. */
  public View exact() {
    return exact;
  }

  private void addLibraryViews(CLibrary library, IrFunction source, IrFunction target) {
    boolean normalized = !source.equals(exact.source()) || !target.equals(exact.target());
    // A pass seldom touches the library calls of a large function, so the first view is likely.
    boolean isLarge = QuerySize.isLarge(source, target);
    LibraryLowering summaries = new LibraryLowering(library, source, target, false);
    IrFunction ours = summaries.lowerSource(source);
    IrFunction theirs = summaries.lower(target);
    if (summaries.inlined().isEmpty()) {
      View described = described(library, source, target, isLarge ? LARGE_SHARE : SUMMARY_SHARE);
      if (!described.source().blocks().equals(exact.source().blocks())
          || !described.target().blocks().equals(exact.target().blocks())) {
        proofs.add(described);
        exact =
            new View(
                exact.source(), exact.target(), hasWitnesses(source) ? 1 : WITNESS_SHARE, Set.of());
      }
      return;
    }
    if (knownCallees(source).equals(knownCallees(target))) {
      proofs.add(described(library, source, target, isLarge ? LARGE_SHARE : OPAQUE_SHARE));
    }
    if (normalized
        || summaries.isApproximate()
        || !knownCallees(ours).isEmpty()
        || !knownCallees(theirs).isEmpty()) {
      proofs.add(described(library, ours, theirs, SUMMARY_SHARE));
    }
    LibraryLowering definitions = new LibraryLowering(library, source, target, true);
    exact =
        new View(
            definitions.lower(exact.source()),
            definitions.lower(exact.target()),
            summaries.metUnboundedLoop() || !hasWitnesses(ours) ? WITNESS_SHARE : 1,
            definitions.inlined());
  }

  /** No witness counts in which the source gives a pointer to an opaque function of the library. */
  private static boolean hasWitnesses(IrFunction source) {
    return source.entry().instructions().stream()
        .noneMatch(call -> KnownFunctions.mayMatter(call, source));
  }

  private static View described(
      CLibrary library, IrFunction source, IrFunction target, double share) {
    return new View(
        KnownFacts.addTo(source, target, library),
        KnownFacts.addTo(target, source, library),
        share,
        Set.of());
  }

  private static IrFunction promoted(IrFunction function, IrFunction other) {
    return Pointers.occurIn(function)
        ? PointerNormalization.withPromotedCalls(function, other)
        : function;
  }

  private static boolean isPlain(IrFunction function) {
    return function.instructions().stream()
        .noneMatch(each -> each.opcode() == Opcode.CALL || each.opcode() == Opcode.INTTOPTR);
  }

  /** A function of the user's must not be taken for one of the library's helpers. */
  private static boolean namesHelper(IrFunction function) {
    return function.instructions().stream()
        .filter(CallAccess::callsUnknown)
        .anyMatch(call -> CLibrary.name(call).startsWith(CLibrary.HELPER));
  }

  private static Set<String> knownCallees(IrFunction function) {
    return function.instructions().stream()
        .filter(call -> KnownFunctions.isDeclaredBy(call, function))
        .map(CLibrary::name)
        .collect(Collectors.toSet());
  }
}
