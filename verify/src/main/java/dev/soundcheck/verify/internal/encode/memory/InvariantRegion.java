package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The bytes that one {@code llvm.invariant.start} promises not to change, until it is ended. */
public final class InvariantRegion {
  private final MemoryFrame frame;
  private final Terms terms;
  private final Instruction marker;
  private final PointerTerms pointer;
  private final Term size;
  private final Memory first;

  /** Each memory since the start, and when it is reached while the promise stands. */
  private final Map<Memory, Term> later = new LinkedHashMap<>();

  /** Whether the promise stands at the instruction that is being encoded. */
  private Term open;

  /** Starts a promise about the contents of {@code first}, wherever {@code guard} holds. */
  public InvariantRegion(
      MemoryFrame frame,
      Instruction marker,
      Term guard,
      PointerTerms pointer,
      Term size,
      Memory first) {
    this.frame = frame;
    this.terms = frame.terms;
    this.marker = marker;
    this.open = guard;
    this.pointer = pointer;
    this.size = size;
    this.first = first;
  }

  /** Returns the bytes, guarded by whether the promise stands after what has been encoded. */
  public AccessLog.Access bytes() {
    return new AccessLog.Access(marker, open, pointer, size, false);
  }

  /** Returns the memory at the start of the promise. */
  public Memory first() {
    return first;
  }

  /** Ends the promise wherever {@code guard} holds. */
  public void end(Term guard) {
    open = terms.and(open, terms.not(guard));
  }

  /** Notes that memory has become {@code contents} wherever {@code guard} holds. */
  void reached(Term guard, Memory contents) {
    later.merge(contents, terms.and(guard, open), terms::or);
  }

  /** Returns whether the byte at {@code place} may have changed against the promise. */
  public Term mayBeBroken(PointerTerms place) {
    return changes(
        place, (then, now) -> terms.or(then.surelyDiffers(terms, now), then.isVague(terms, now)));
  }

  /** Returns whether it has. */
  public Term isBroken(PointerTerms place) {
    return changes(place, (then, now) -> then.surelyDiffers(terms, now));
  }

  private Term changes(PointerTerms place, BiFunction<ByteTerms, ByteTerms, Term> differs) {
    Term covered = pointer.covers(terms, size, place);
    if (covered.isZero()) {
      return covered;
    }
    MemoryReader reader = frame.reader();
    List<Term> cases = new ArrayList<>();
    later.forEach(
        (memory, when) ->
            cases.add(
                terms.all(
                    List.of(
                        when,
                        reader.isLive(memory, place),
                        differs.apply(byteAt(first, place), byteAt(memory, place))))));
    return terms.all(
        List.of(
            covered, frame.isInBounds(place, terms.constant(size.width(), 1)), terms.any(cases)));
  }

  private ByteTerms byteAt(Memory memory, PointerTerms place) {
    return frame.observed(frame.reader().read(memory, place, 1, 1).get(0), 0);
  }
}
