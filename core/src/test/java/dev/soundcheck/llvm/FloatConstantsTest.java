package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import java.math.BigInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloatConstantsTest {
  private static String returning(String type, String literal) {
    return "define " + type + " @f() {\nret " + type + " " + literal + "\n}\n";
  }

  private static Constant read(String type, String literal) {
    return (Constant) IrReader.function(returning(type, literal)).instructions().get(0).operand(0);
  }

  /** The bits of an x86_fp80 are held without its explicit integer bit. */
  @ParameterizedTest
  @CsvSource({
    "double, 1.5, 3FF8000000000000",
    "double, +2., 4000000000000000",
    "double, -0.0, 8000000000000000",
    "double, 0.1, 3FB999999999999A",
    "double, 1.0E+999, 7FF0000000000000",
    "double, 0x1, 1",
    "double, 0x3fd5555555555555, 3FD5555555555555",
    "float, 25.0e-2, 3E800000",
    "float, 0x36A0000000000000, 1",
    "float, 0xFFF0000020000000, FF800001",
    "float, zeroinitializer, 0",
    "half, 65504.0, 7BFF",
    "half, 0x7FF8000000000000, 7E00",
    "half, 0xH1, 1",
    "bfloat, 1.0, 3F80",
    "bfloat, 0xRff81, FF81",
    "x86_fp80, 0xK3FFF8000000000000001, 1FFF8000000000000001",
    "x86_fp80, 0xK00000000000000000001, 1",
    "fp128, 0xL00000000000000013FFF000000000000, 3FFF0000000000000000000000000001"
  })
  void readsEachSpelling(String type, String literal, String bits) {
    Constant value = read(type, literal);
    assertEquals(new Lane.Bits(new BigInteger(bits, 16)), value.lanes().get(0));
    assertEquals(value, read(type, value.toString()));
  }

  @ParameterizedTest
  @CsvSource({
    "float, 0.1, the nearest value is 0x3FB99999A0000000",
    "float, 0x3F800000, not exact",
    "float, 0x7FF0000000000001, not exact",
    "half, 65520.0, not exact",
    "double, 1, written with a point",
    "double, 0x10000000000000000, in hexadecimal",
    "bfloat, 0xH3C00, another type",
    "half, 0xR3F80, another type",
    "fp128, 1.0, write it as 0xL00000000000000003FFF000000000000",
    "x86_fp80, 1.0, write it as 0xK3FFF8000000000000000",
    "x86_fp80, 0xK03FFF8000000000000000, too many digits"
  })
  void namesWhatIsWrong(String type, String literal, String cause) {
    String error = IrReader.read(returning(type, literal), "f.ll").errors().get(0).render();
    assertTrue(error.startsWith("f.ll:2:" + (type.length() + 6) + ":"), error);
    assertTrue(error.contains(cause), error);
  }

  /** An unnormal, a pseudo-denormal, a pseudo-infinity, a short literal and a double-double. */
  @ParameterizedTest
  @CsvSource({
    "x86_fp80, 0xK3FFF0000000000000001",
    "x86_fp80, 0xK00008000000000000000",
    "x86_fp80, 0xK7FFF0000000000000000",
    "fp128, 0xL1",
    "ppc_fp128, 0xM3FF00000000000000000000000000000"
  })
  void leavesOtherEncodingsUnmodelled(String type, String literal) {
    IrFunction function = IrReader.function(returning(type, literal));
    assertTrue(function.unmodelled().isPresent());
  }
}
