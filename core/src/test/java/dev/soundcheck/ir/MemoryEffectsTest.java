package dev.soundcheck.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryEffectsTest {
  @Test
  void everyValueSurvivesBeingAnAttribute() {
    for (int code = 0; code < 1 << (2 * Location.values().length); code++) {
      MemoryEffects effects = MemoryEffects.NONE;
      int digits = code;
      for (Location location : Location.values()) {
        effects = effects.with(location, List.of(Access.values()).get(digits % 4));
        digits /= 4;
      }
      assertEquals(effects, FunctionAttributes.NONE.withMemory(effects).memory());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          memory(none) memory(write)          |              | memory(write, argmem: none)
          #0 memory(write)                    |              | memory(read, argmem: none)
          readonly memory(none)               |              | memory(read, argmem: none)
          readonly writeonly                  |              | memory(none)
          memory(write)                       | memory(read) | memory(none)
          memory(argmem: write, errnomem: read) |            | memory(errnomem: read)
          """)
  void aCallHasWhatItsSiteAndItsCalleeAllow(String declared, String site, String expected) {
    IrFunction function =
        IrReader.function(
            ("declare void @g(...) " + declared + "\nattributes #0 = { memory(read) }\n")
                + "define void @f() { call void (...) @g(i8 1) "
                + (site == null ? "" : site)
                + "\nret void }");
    assertEquals(expected, function.instructions().get(0).call().memory().toString());
  }
}
