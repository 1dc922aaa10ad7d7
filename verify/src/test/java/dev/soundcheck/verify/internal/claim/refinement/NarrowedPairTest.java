package dev.soundcheck.verify.internal.claim.refinement;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NarrowedPairTest {
  private static Optional<String> narrowed(String instruction) {
    IrFunction function =
        IrReader.function("define void @f(i32 %x, i1 %c) {\n%r = " + instruction + "\nret void\n}");
    return new NarrowedPair(32, 8)
        .of(function)
        .map(narrow -> narrow.instructions().get(0).toString());
  }

  @Test
  void constantsKeepTheirPartOrThereIsNoNarrowerFunction() {
    assertEquals(Optional.of("%r = ashr i8 %x, 7"), narrowed("ashr i32 %x, 31"));
    assertEquals(
        Optional.of("%r = select i1 %c, i8 127, i8 -3"),
        narrowed("select i1 %c, i32 2147483647, i32 -3"));
    assertEquals(Optional.empty(), narrowed("add i32 %x, 1000"));
  }

  @Test
  void anArgumentIsWidenedInEachWay() {
    Constant flag = Constant.of(Type.I1, 1);
    assertEquals(
        "[[-128, true], [128, true], [-32768, true], [-32768, true]]",
        new NarrowedPair(16, 8)
            .widened(List.of(Constant.of(new Type.Int(8), -128), flag))
            .toString());
  }
}
