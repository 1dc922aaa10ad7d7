package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One byte of memory, as {@link dev.soundcheck.interpret.MemoryByte} describes it.
 *
 * @param undef the bits that are undef, for which {@code data} means nothing
 * @param startsPointer whether {@code tag} and {@code block} are a pointer's provenance. In the
 *     later bytes of a pointer that the function stored, they only say whose address the byte
 *     shows.
 * @param origin {@link #STABLE}, {@link #SUPPLIED}, or the number of the store whose value depends
 *     on undef, and so is computed anew for each load
 */
public record ByteTerms(
    Term data, Term undef, Term poison, Term startsPointer, Term tag, Term block, Term origin) {

  public static final int ORIGIN_BITS = 16;

  /** The origin of a byte that the function made, and that each load sees alike. */
  public static final int STABLE = 0;

  /** The origin of a byte from the caller or a callee. */
  public static final int SUPPLIED = 1;

  /** Returns a byte at which no pointer starts. */
  public static ByteTerms of(Terms terms, Term data, Term undef, Term poison) {
    return new ByteTerms(
        data,
        undef,
        poison,
        terms.bool(false),
        terms.constant(Pointers.TAG_BITS, 0),
        terms.constant(Pointers.BLOCK_BITS, 0),
        terms.constant(ORIGIN_BITS, STABLE));
  }

  public static ByteTerms zero(Terms terms) {
    return of(terms, terms.constant(8, 0), terms.constant(8, 0), terms.bool(false));
  }

  public static ByteTerms undef(Terms terms) {
    return of(terms, terms.constant(8, 0), terms.constant(8, -1), terms.bool(false));
  }

  public static ByteTerms poison(Terms terms) {
    return of(terms, terms.constant(8, 0), terms.constant(8, 0), terms.bool(true));
  }

  /** Returns this byte as the first of {@code pointer}. */
  public ByteTerms starting(Terms terms, PointerTerms pointer) {
    return new ByteTerms(
        data, undef, poison, terms.bool(true), pointer.tag(), pointer.block(), origin);
  }

  /** Returns this byte as a later one of {@code pointer}. */
  public ByteTerms continuing(PointerTerms pointer) {
    return new ByteTerms(
        data, undef, poison, startsPointer, pointer.tag(), pointer.block(), origin);
  }

  public ByteTerms from(Term other) {
    return new ByteTerms(data, undef, poison, startsPointer, tag, block, other);
  }

  /** Returns this byte where {@code condition} holds, and {@code other} elsewhere. */
  public ByteTerms orElse(Terms terms, Term condition, ByteTerms other) {
    if (condition.isConstant() || equals(other)) {
      return condition.isZero() ? other : this;
    }
    return new ByteTerms(
        terms.ite(condition, data, other.data),
        terms.ite(condition, undef, other.undef),
        terms.ite(condition, poison, other.poison),
        terms.ite(condition, startsPointer, other.startsPointer),
        terms.ite(condition, tag, other.tag),
        terms.ite(condition, block, other.block),
        terms.ite(condition, origin, other.origin));
  }

  /** Returns this byte with each term but its origin replaced. */
  public ByteTerms map(UnaryOperator<Term> change) {
    return new ByteTerms(
        change.apply(data),
        change.apply(undef),
        change.apply(poison),
        change.apply(startsPointer),
        change.apply(tag),
        change.apply(block),
        origin);
  }

  /** Returns {@code chosen} in the bits of {@code mask}, and {@code data} in the others. */
  public static Term blend(Terms terms, Term mask, Term chosen, Term data) {
    return IteArms.map(
        terms, mask, arm -> terms.or(terms.and(chosen, arm), terms.and(data, terms.not(arm))));
  }

  /**
   * Returns the ways in which {@code target} fails to refine this byte.
   *
   * <p>Copying the caller's bytes as an integer neither gives nor takes provenance that matters: by
   * the LangRef, a pointer made from that integer is based on the pointer that the bytes held.
   *
   * @param chosen what the target's undef bits show
   */
  public List<Term> failures(Terms terms, ByteTerms target, Term chosen) {
    if (equals(target)) {
      return List.of();
    }
    Term shown = blend(terms, target.undef, chosen, target.data);
    Term otherBits =
        IteArms.map(
            terms,
            undef,
            mask -> terms.ne(terms.and(data, terms.not(mask)), terms.and(shown, terms.not(mask))));
    Term bound = terms.and(startsPointer, terms.not(IteArms.is(terms, block, Pointers.NO_BLOCK)));
    Term targetBound =
        terms.and(
            target.startsPointer, terms.not(IteArms.is(terms, target.block, Pointers.NO_BLOCK)));
    Term lost =
        terms.and(
            bound,
            terms.ite(
                target.startsPointer,
                terms.ne(block, target.block),
                terms.not(IteArms.is(terms, origin, SUPPLIED))));
    Term narrowed =
        terms.all(
            List.of(
                terms.not(startsPointer),
                IteArms.is(terms, undef, 0),
                targetBound,
                terms.not(IteArms.is(terms, target.origin, SUPPLIED))));
    Term matters = terms.not(poison);
    Term shownAtAll = terms.and(matters, terms.not(target.poison));
    return List.of(
        terms.and(shownAtAll, otherBits),
        terms.and(matters, target.poison),
        terms.and(shownAtAll, terms.or(lost, narrowed)));
  }

  /** Returns whether both bytes are free of undef, and differ. */
  public Term surelyDiffers(Terms terms, ByteTerms other) {
    Term values =
        terms.or(
            terms.ne(data, other.data),
            terms.all(List.of(startsPointer, other.startsPointer, terms.ne(block, other.block))));
    return terms.all(
        List.of(
            isFixed(terms),
            other.isFixed(terms),
            terms.or(terms.xor(poison, other.poison), terms.and(terms.not(poison), values))));
  }

  /** Returns whether the bytes are not the same, and one depends on undef. */
  Term isVague(Terms terms, ByteTerms other) {
    Term same =
        terms.all(
            List.of(
                terms.eq(origin, other.origin),
                terms.eq(undef, other.undef),
                terms.eq(data, other.data),
                terms.eq(poison, other.poison)));
    return terms.not(terms.or(same, terms.and(isFixed(terms), other.isFixed(terms))));
  }

  private Term isFixed(Terms terms) {
    return terms.and(terms.is(undef, 0), terms.ule(origin, terms.constant(ORIGIN_BITS, SUPPLIED)));
  }
}
