package dev.soundcheck.verify.internal.claim.value.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegisterInspectorTest {
  /** A stored witness does not record these values, and replays only while they stay the same. */
  @Test
  void undefShowsTheValuesThatStoredWitnessesRelyOn() {
    IrFunction function = IrReader.function("define i8 @f(i8 %x) {\nret i8 %x\n}");
    Inputs inputs = Inputs.of(List.of(Constant.undef(new Type.Int(8))));
    Interpreter interpreter =
        new Interpreter(function, inputs.arguments(), inputs.oracle(), Tracer.NONE);
    assertEquals(
        "2 1 -75 -127 78 -1 2 15 65 -126 17 -2 -2 8 127 -112 15 126 17 -2 1 -121 2 -127",
        String.join(
            " ",
            new RegisterInspector(interpreter).many("x").stream().map(l -> l.text(8)).toList()));
  }
}
