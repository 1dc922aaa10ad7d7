package dev.soundcheck.verify.internal.claim.value.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|''|store i8 0, ptr %p|true",
        "''|memory(read, argmem: write)|store i8 0, ptr %p|true",
        "''|memory(readwrite, argmem: read)|store i8 0, ptr %p|false",
        "''|memory(inaccessiblemem: readwrite)|store i8 0, ptr %p|false",
        "''|memory(argmem: read)|%v = load i8, ptr %p|true",
        "''|memory(write)|%v = load i8, ptr %p|false",
        "''|memory(read, argmem: none)|%v = load i8, ptr %p|false",
        "''|memory(read, inaccessiblemem: readwrite)|%v = load volatile i8, ptr @g|true",
        "''|memory(inaccessiblemem: readwrite)|%v = load volatile i8, ptr @g|false",
        "''|memory(read)|%v = load volatile i8, ptr %p|false",
        "''|nosync|%v = load volatile i8, ptr %p|false",
        "''|''|store i8 0, ptr @g|false",
        "writeonly|''|%v = load i8, ptr %p|false",
        "initializes((0, 1))|''|store i8 0, ptr %p|true",
        "initializes((0, 1))|''|store volatile i8 0, ptr %p|false",
        "initializes((0, 1))|''|%v = load i8, ptr %p|false"
      })
  void aWitnessMakesOnlyTheAccessesThatAttributesAllow(
      String pointer, String function, String access, boolean allowed) {
    assertEquals(allowed, isWitness(pointer, function, access + "\nret void"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mustprogress|''|true",
        "memory(argmem: readwrite)|''|true",
        "mustprogress memory(argmem: readwrite)|''|false",
        "mustprogress|memory(readwrite, inaccessiblemem: none)|false"
      })
  void aCallIsProgressOnlyIfItMayReachTheWorld(String function, String site, boolean allowed) {
    String spin = "br label %loop\nloop:\ncall void @quiet() " + site + "\nbr label %loop";
    assertEquals(allowed, isWitness("", function, spin));
  }

  /** The claim is false from the start, so it is broken if the body is free of UB. */
  private static boolean isWitness(String pointer, String attributes, String body) {
    IrFunction function =
        IrReader.function(
            "@g = global i8 0\ndeclare void @quiet() willreturn nounwind\n"
                + ("define void @f(i8 %x, ptr " + pointer + " %p) " + attributes)
                + (" {\n" + body + "\n}"));
    Inputs inputs = Inputs.of(List.of(Constant.of(new Type.Int(8), 7), Constant.VOID));
    return new ValueWitness(ValueClaim.read(function, "%x in [0,1)"), inputs, 100)
        .reproduce()
        .isPresent();
  }
}
