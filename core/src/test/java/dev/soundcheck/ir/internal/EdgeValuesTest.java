package dev.soundcheck.ir.internal;

import static java.math.BigInteger.ONE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeValuesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 17, 63, 64, 65, 200})
  void limitsHintsAndEarlierLanesAllComeUp(int width) {
    BigInteger hint = BigInteger.valueOf(-12_345);
    BigInteger earlier = BigInteger.valueOf(54_321);
    BigInteger signBit = ONE.shiftLeft(width - 1);
    EdgeValues edges = new EdgeValues(List.of(hint));
    Random random = new Random(1);
    List<Lane.Bits> drawn =
        Stream.generate(() -> edges.next(random, new Type.Int(width), List.of(earlier)))
            .limit(1000)
            .toList();
    for (BigInteger centre : List.of(BigInteger.ZERO, signBit, hint, earlier)) {
      for (BigInteger value : List.of(centre.subtract(ONE), centre, centre.add(ONE))) {
        assertTrue(drawn.contains(Lane.of(width, value)), value + " at i" + width);
      }
    }
    assertTrue(drawn.stream().allMatch(lane -> lane.unsigned().bitLength() <= width));
  }

  @Test
  void constantsAreSignedDistinctAndNeverPoison() {
    IrFunction function =
        IrReader.function(
            """
            define <3 x i8> @f(<3 x i8> %x) {
              %r = add <3 x i8> %x, <i8 255, i8 poison, i8 7>
              %s = mul <3 x i8> %r, <i8 7, i8 7, i8 undef>
              ret <3 x i8> %s
            }
            """);
    assertEquals("[-1, 7]", EdgeValues.constantsOf(function).toList().toString());
  }
}
