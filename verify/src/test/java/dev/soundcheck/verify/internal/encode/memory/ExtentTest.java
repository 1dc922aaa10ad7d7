package dev.soundcheck.verify.internal.encode.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The short forms of distances and bounds, against plain numbers at every address of 5 bits. */
class ExtentTest {
  private static final int WIDTH = 5;
  private static final int ADDRESSES = 1 << WIDTH;

  private final Terms terms = new Terms();
  private final Term base = terms.variable("base", WIDTH);
  private final Term index = terms.variable("index", WIDTH);

  @Property(tries = 100, seed = "1")
  void aDistanceIsTheDifference(
      @ForAll @IntRange(max = ADDRESSES - 1) int offset,
      @ForAll @IntRange(max = ADDRESSES - 1) int size) {
    Distance distance =
        Distance.between(terms, base, terms.add(terms.add(base, constant(offset)), index));
    for (int value = 0; value < ADDRESSES; value++) {
      Model model = new Model(Map.of(base, BigInteger.TEN, index, BigInteger.valueOf(value)));
      int expected = (value + offset) % ADDRESSES;
      assertEquals(expected < size, model.holds(distance.isBelow(terms, constant(size))));
      assertEquals(expected == size, model.holds(distance.is(terms, size)));
    }
  }

  @Property(tries = 60, seed = "1")
  void anExtentHoldsWhatLiesBetweenItsEnds(
      @ForAll @IntRange(max = ADDRESSES - 1) int offset,
      @ForAll @IntRange(max = ADDRESSES - 1) int size,
      @ForAll boolean isFromStart) {
    Term start = terms.variable("start", WIDTH);
    Term end = terms.variable("end", WIDTH);
    Term address = terms.add(isFromStart ? start : base, constant(offset));
    Term holds = new Extent(start, end, 0, base).holds(terms, address, constant(size));
    for (int low = 0; low < ADDRESSES; low++) {
      for (int high = low; high < Math.min(ADDRESSES, low + ADDRESSES / 2); high++) {
        for (int anchor = 0; anchor < ADDRESSES; anchor++) {
          Model model =
              new Model(
                  Map.of(
                      start, BigInteger.valueOf(low),
                      end, BigInteger.valueOf(high),
                      base, BigInteger.valueOf(anchor)));
          int first = model.value(address).intValue();
          assertEquals(low <= first && first + size <= high, model.holds(holds));
        }
      }
    }
  }

  private Term constant(int value) {
    return terms.constant(WIDTH, value);
  }
}
