package dev.soundcheck.ir.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          float 0.1; 0.1 (pnorm)
          float -0; -0.0 (nzero)
          float 1e-3; 0.001 (pnorm)
          float -.5; -0.5 (nnorm)
          float 1e99; inf (pinf)
          float -Infinity; -inf (ninf)
          float nan; nan (qnan 0x7FC00000)
          float 0xFFA00001; -nan (snan 0xFFA00001)
          float 0x3FF8000000000000; 1.5 (pnorm)
          double -0x1.8p+1; -3.0 (nnorm)
          double 0x1p-1074; 5.0e-324 (psub)
          half 0xH7BFF; 65504.0 (pnorm)
          bfloat 0x3F80; 1.0 (pnorm)
          x86_fp80 nan; nan (qnan 0xK7FFFC000000000000000)
          float undef(1|-inf); undef(1.0 (pnorm)|-inf (ninf))
          <2 x half> <-inf, poison>; <half -inf (ninf), half poison>
          <2 x half> poison; poison
          { half, i8 } { -inf, -1 }; { half -inf (ninf), i8 -1 }
          <2 x i8> <1, -1>; <i8 1, i8 -1>
          """)
  void showsWhatWasTypedAndReadsItBack(String typed, String shown) {
    Constant value = IrReader.constant(typed);
    assertEquals(shown, ValueText.of(value));
    assertEquals(value, IrReader.constant(shown, value.type()));
  }

  @Test
  void bothSpellingsKeepEveryBit() {
    Random random = new Random(0);
    for (Type.Floating format : Type.Floating.ALL) {
      for (int i = 0; i < 200; i++) {
        Constant value = new Constant(format, List.of(EdgeValues.PLAIN.next(random, format)));
        assertEquals(value, IrReader.constant(ValueText.of(value), format));
        assertEquals(value, IrReader.constant(value.toString(), format));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "one, write it as 1.5",
    "1.5f, write it as 1.5",
    "0x3FF0000000000001, not exact",
    "0xH3C00, another type",
    "1.5 (qnan), that value is 1.5 (pnorm)"
  })
  void saysWhyTextIsNoFloat(String text, String cause) {
    String reason =
        assertThrows(InputException.class, () -> IrReader.constant(text, Type.Floating.FLOAT))
            .reason();
    assertTrue(reason.contains(cause), reason);
  }
}
