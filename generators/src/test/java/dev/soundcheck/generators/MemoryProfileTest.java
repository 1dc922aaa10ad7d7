package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryProfileTest {
  private static final List<IrFunction> FUNCTIONS =
      Functions.any(Profile.memory().withSize(1, 4)).samples(1, 200);

  @Test
  void functionsAndTheirSlipsAreModelledAndReadBack() {
    for (IrFunction function : FUNCTIONS) {
      for (IrFunction each : List.of(function, Slips.in(function).sample(1, 0))) {
        String text = IrPrinter.print(each);
        IrFunction read = IrReader.function(text);
        assertEquals(Optional.empty(), read.unmodelled(), text);
        assertEquals(each.globals(), read.globals(), text);
        assertEquals(each.instructions().toString(), read.instructions().toString());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "= alloca",
        "getelementptr inbounds",
        "getelementptr nuw",
        "load ptr",
        "store i12",
        "phi ptr",
        "call void @llvm.memcpy",
        "call void @llvm.memset",
        "call void @escape",
        "noalias %a",
        "@variable",
        "\"E-p:16:16\"",
        "\"e\""
      })
  void eachConstructOccurs(String spelling) {
    assertTrue(FUNCTIONS.stream().anyMatch(f -> IrPrinter.print(f).contains(spelling)));
  }

  @Test
  void argumentsAreEqualOverlapLieApartAndAreMostlyInBounds() {
    IrFunction function =
        IrReader.function(
            """
            define i32 @f(ptr %p, ptr %q) {
              store i32 -1, ptr %p, align 1
              store i32 0, ptr %q, align 1
              %r = load i32, ptr %p, align 1
              ret i32 %r
            }
            """);
    List<String> results = new ArrayList<>();
    for (Inputs inputs : Values.inputs(function).samples(1, 200)) {
      if (Interpreter.run(function, inputs, 10).outcome() instanceof Outcome.Returned returned) {
        results.add(returned.value().value().toString());
      }
    }
    assertTrue(results.size() > 120, results::toString);
    assertTrue(results.containsAll(List.of("0", "-1", "65535")), results::toString);
  }

  @Test
  void aLayoutNeedsPointersOfWholeWords() {
    assertThrows(IllegalArgumentException.class, () -> Profile.memory("p:24:8"));
  }
}
