package dev.soundcheck.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.Ranges;
import dev.soundcheck.generators.Values;
import dev.soundcheck.jqwik.Ir;
import dev.soundcheck.jqwik.WithMember;
import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

/** The laws of ranges and of known bits, at widths that the suite {@code ranges} cannot sweep. */
@PropertyDefaults(tries = 300)
class SetLawsTest {
  @Provide
  Arbitrary<List<Range>> twoRanges() {
    return Values.widths()
        .arbitrary()
        .flatMap(width -> Ranges.ranges(width).arbitrary().list().ofSize(2));
  }

  @Property(seed = "1")
  void aUnionHoldsBothAndAnIntersectionIsNoLargerThanEither(@ForAll("twoRanges") List<Range> two) {
    Range a = two.get(0);
    Range b = two.get(1);
    assertTrue(a.union(b).contains(a) && a.union(b).contains(b));
    assertEquals(a.union(b).size(), b.union(a).size());
    assertTrue(a.intersect(b).size().compareTo(a.size().min(b.size())) <= 0);
    assertEquals(a.contains(b), a.union(b).equals(a));
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  void arithmeticHoldsItsResultsAndNoMore(
      @ForAll @Ir(widths = 65) WithMember<Range> a, @ForAll @Ir(widths = 65) WithMember<Range> b) {
    BigInteger all = Range.full(65).size();
    Range sum = a.set().add(b.set());
    assertTrue(sum.contains(a.member().add(b.member()).mod(all)));
    assertTrue(a.set().subtract(b.set()).contains(a.member().subtract(b.member()).mod(all)));
    assertEquals(a.set().size().add(b.set().size()).subtract(BigInteger.ONE).min(all), sum.size());
    assertTrue(!b.set().contains(a.member()) || a.set().intersect(b.set()).contains(a.member()));
  }

  @Property(seed = "1")
  void aComplementHoldsJustTheRest(@ForAll @Ir(widths = {1, 8, 64, 65}) WithMember<Range> pair) {
    Range range = pair.set();
    assertTrue(range.contains(pair.member()));
    assertFalse(range.complement().contains(pair.member()));
    assertEquals(Range.full(range.width()).size(), range.size().add(range.complement().size()));
    assertEquals(range, range.complement().complement());
    assertEquals(range, range.negate().negate());
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  void knownBitsFormALattice(
      @ForAll @Ir(widths = 65) WithMember<KnownBits> a, @ForAll @Ir(widths = 65) KnownBits b) {
    KnownBits union = a.set().union(b);
    assertTrue(union.contains(a.member()) && union.contains(b));
    assertEquals(b.contains(a.member()), a.set().intersect(b).contains(a.member()));
    assertEquals(b, b.intersect(union));
    assertEquals(b, b.union(b.intersect(a.set())));
  }

  @Property(seed = "1")
  void convertingLosesNoMember(@ForAll @Ir(widths = {1, 8, 64, 65}) WithMember<KnownBits> pair) {
    KnownBits bits = pair.set();
    assertTrue(bits.range().contains(pair.member()));
    assertTrue(KnownBits.of(bits.range()).contains(bits));
    assertEquals(
        Range.of(bits.width(), pair.member()), bits.narrow(Range.of(bits.width(), pair.member())));
  }
}
