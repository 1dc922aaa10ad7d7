package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Compares two memories at one byte, whose place is a variable. A condition that they differ
 * somewhere is thus free of quantifiers.
 */
public final class Probe {
  /**
   * A memory, and which of its bytes are compared.
   *
   * @param needs the bytes that must be alive, though they may not be shown
   */
  public record View(
      MemoryFrame frame,
      Memory memory,
      Function<PointerTerms, Term> shows,
      Function<PointerTerms, Term> needs) {}

  private final CallerMemory caller;
  private final Terms terms;
  private final PointerTerms anywhere;
  private final Term offset;
  private final List<Term> undefReadings;

  public Probe(CallerMemory caller) {
    this.caller = caller;
    this.terms = caller.terms;
    this.offset = terms.address("probe.offset", caller.width());
    this.anywhere =
        new PointerTerms(
            terms.constant(Pointers.TAG_BITS, 0),
            terms.zext(terms.variable("probe.block", Pointers.BLOCK_BITS - 1), Pointers.BLOCK_BITS),
            terms.address("probe", caller.width()));
    this.undefReadings =
        List.of(terms.variable("probe.undef", 8), terms.variable("probe.undef'", 8));
    caller.probeVariables.addAll(List.of(offset, anywhere.address()));
  }

  /** Returns the place in a block that is not local. */
  public PointerTerms anywhere() {
    return anywhere;
  }

  /** Returns that place, and one in each local block that both frames have. */
  public List<PointerTerms> places(MemoryFrame a, MemoryFrame b) {
    List<PointerTerms> places = new ArrayList<>(List.of(anywhere));
    for (LocalBlock local : a.locals()) {
      if (b.local(caller.block(local.id())) != null) {
        places.add(local.pointer(terms).at(terms.add(local.extent().start(), offset)));
      }
    }
    return places;
  }

  /**
   * Returns the ways in which what a callee sees of the target's memory fails to refine the
   * source's.
   */
  public List<Term> failures(CallView source, CallView target) {
    List<Term> failures = failures(view(source), view(target));
    for (int i = 0; i < Math.min(source.copies().size(), target.copies().size()); i++) {
      CallView.ByValue ours = source.copies().get(i);
      PointerTerms theirs = target.copies().get(i).pointer();
      Term inside = terms.ult(offset, terms.constant(offset.width(), ours.size()));
      differences(view(source), shifted(ours.pointer()), view(target), shifted(theirs))
          .forEach(difference -> failures.add(terms.and(inside, difference)));
    }
    return failures;
  }

  /** Returns the ways in which the bytes that both views show differ, or the lifetimes do. */
  public List<Term> failures(View source, View target) {
    List<Term> failures = new ArrayList<>();
    for (PointerTerms place : places(source.frame(), target.frame())) {
      Term shown = source.shows().apply(place);
      shown = shown.isZero() ? shown : terms.and(shown, target.shows().apply(place));
      Term needed = terms.and(source.needs().apply(place), target.needs().apply(place));
      if (shown.isZero() && needed.isZero()) {
        continue;
      }
      LocalBlock local = source.frame().local(place.block());
      Term ours = source.frame().reader().isLive(source.memory(), place);
      Term theirs = target.frame().reader().isLive(target.memory(), place);
      List<Term> found = new ArrayList<>();
      for (Term difference :
          shown.isZero() ? List.<Term>of() : differences(source, place, target, place)) {
        found.add(terms.and(shown, difference));
      }
      Term dies =
          local != null && local.onStack()
              ? terms.and(ours, terms.not(theirs))
              : terms.xor(ours, theirs);
      found.add(terms.and(terms.or(shown, needed), dies));
      found.removeIf(Term::isZero);
      if (!found.isEmpty()) {
        Term inside = source.frame().isInBounds(place, terms.constant(offset.width(), 1));
        Term counts =
            terms.and(inside, terms.not(source.frame().log().isWrittenAgainstNoalias(place)));
        found.forEach(difference -> failures.add(terms.and(counts, difference)));
      }
    }
    return failures;
  }

  /** Returns whether the byte that is {@link #anywhere} is poison. */
  public Term isPoison(View view) {
    return view.frame()
        .observed(view.frame().reader().read(view.memory(), anywhere, 1, 1).get(0), 0)
        .poison();
  }

  /** A callee may not read what is written through a noalias parameter of which it has no copy. */
  private View view(CallView call) {
    MemoryFrame frame = call.frame();
    IntFunction<Term> isPrivate =
        tag ->
            frame.parameter(tag).has("noalias") ? terms.not(call.hasSeen(tag)) : terms.bool(false);
    BiFunction<Term, PointerTerms, Term> unlessPrivate =
        (reaches, place) ->
            reaches.isZero()
                ? reaches
                : terms.and(reaches, terms.not(frame.log().isWrittenThrough(isPrivate, place)));
    return new View(
        frame,
        call.memory(),
        place -> unlessPrivate.apply(call.reads(place), place),
        place -> unlessPrivate.apply(call.mayWrite(place), place));
  }

  private PointerTerms shifted(PointerTerms pointer) {
    return pointer.at(terms.add(pointer.address(), offset));
  }

  private List<Term> differences(View source, PointerTerms from, View target, PointerTerms to) {
    ByteTerms ours = source.frame().reader().read(source.memory(), from, 1, 1).get(0);
    ByteTerms theirs = target.frame().reader().read(target.memory(), to, 1, 1).get(0);
    List<Term> found = new ArrayList<>();
    for (int reading = 0; reading < (source.frame().isObservedTwice() ? 2 : 1); reading++) {
      found.addAll(
          source
              .frame()
              .observed(ours, reading)
              .failures(
                  terms, target.frame().observed(theirs, reading), undefReadings.get(reading)));
    }
    return found;
  }
}
