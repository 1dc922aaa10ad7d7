package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArgumentsTest {
  private static void refused(String message, Executable call) {
    assertEquals(message, assertThrows(IllegalArgumentException.class, call).getMessage());
  }

  @Test
  void aWidthOutOfBoundsIsRefusedAtOnce() {
    for (int width : new int[] {0, 65_537}) {
      String message = "a width is from 1 to 65536, not " + width;
      refused(message, () -> Values.bits(width));
      refused(message, () -> Ranges.ranges(width));
      refused(message, () -> Ranges.knownBits(width));
      refused(message, () -> Recurrences.constants(width));
      refused(message, () -> Profile.small().withWidths(8, width));
    }
  }

  @Test
  void otherNonsenseIsNamed() {
    refused("there is no generator to choose from", () -> Generator.oneOf(List.of()));
    refused("the count of samples is negative: -1", () -> Values.widths().samples(0, -1));
    refused("the empty set has no member", () -> Ranges.members(Range.empty(4)));
    refused("a graph has at least one node, not 0", () -> RegionGraphs.random(0));
    refused(
        "a profile needs sizes with 1 <= min <= max, not 3 and 2",
        () -> Profile.small().withSize(3, 2));
    refused("no constants are generated of the type void", () -> Values.constants(Type.VOID));
    refused(
        "an undefined lane is Lane.POISON or Lane.UNDEF",
        () -> Values.constants(Type.I1, List.of(Lane.of(1, BigInteger.ONE))));
    assertThrows(
        IllegalArgumentException.class,
        () -> Slips.in(IrReader.function("define void @f() { fence seq_cst ret void }")));
  }
}
