package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import org.jspecify.annotations.Nullable;

/**
 * A block that the function allocates.
 *
 * @param site the name of the alloca, call or byval parameter that makes it
 * @param guard when it is allocated
 * @param fails when a call that allocates returns null instead
 * @param isMortal whether its lifetime may end before the function does
 * @param partner the target's block with which a source's block shares its number and address
 */
public record LocalBlock(
    int id,
    String site,
    Extent extent,
    boolean onStack,
    boolean isMortal,
    Term guard,
    Term fails,
    @Nullable LocalBlock partner) {

  public PointerTerms pointer(Terms terms) {
    return PointerTerms.into(terms, id, extent.start());
  }

  public Term size(Terms terms) {
    return terms.sub(extent.end(), extent.start());
  }
}
