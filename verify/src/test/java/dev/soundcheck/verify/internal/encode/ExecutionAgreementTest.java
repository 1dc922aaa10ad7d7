package dev.soundcheck.verify.internal.encode;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every model of a small function's encoding is an execution of the interpreter. Agreement alone
 * would accept an encoding that leaves behaviours out, and so proves too much; each row therefore
 * lists all that the function can do.
 */
class ExecutionAgreementTest {
  private static String behaviours(Encoded encoded, boolean twice) {
    encoded.encoder.observingTwice(twice);
    FunctionSummary summary = encoded.run().summary;
    Set<String> all = new TreeSet<>();
    for (Model model : encoded.models()) {
      Inputs inputs = encoded.environment.inputs(model, encoded.arguments, summary, summary);
      // This encoding lets a load yield anything, as the interpreter does for an unlisted block.
      List<Constant> arguments =
          inputs.arguments().stream()
              .map(value -> value.type().equals(Type.POINTER) ? Constant.VOID : value)
              .toList();
      Execution execution =
          new Interpreter(encoded.function, arguments, inputs.oracle(), Tracer.NONE)
              .observingTwice(twice)
              .run(99);
      String described = Encoded.describe(summary, model);
      assertEquals(
          Encoded.describe(FunctionSummary.of(encoded.terms, execution), model),
          described,
          inputs::toString);
      assertEquals(described.equals("UB"), model.holds(summary.isUndefined()));
      all.add(described);
    }
    return String.join(", ", all);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          -1, -2, 0, 1, poison; i2 @f(i2 %x); %r = sub i2 %x, %x|ret i2 %r
          0, UB;            i2 @f(i2 noundef %x); %r = sub i2 %x, %x|ret i2 %r
          0;                i2 @f(i2 %x); %f = freeze i2 %x|%r = sub i2 %f, %f|ret i2 %r
          false, true;      i1 @f(); %f = freeze i1 poison|ret i1 %f
          false, poison, true; i1 @f(<2 x i1> %v); %r = extractelement <2 x i1> %v, i1 1|ret i1 %r
          0, 1, poison;     i2 @f(i2 range(i2 0, 2) %x); ret i2 %x
          -1, 0, UB;        noundef range(i2 -1, 1) i2 @f(i2 %x); ret i2 %x
          UB;               void @f() noreturn; ret void
          UB, true;         i1 @f(i1 %c); call void @llvm.assume(i1 %c)|%f = freeze i1 true|ret i1 %f
          0, UB;            i2 @f(); %q = udiv i2 1, undef|ret i2 0
          0, 1;             i2 @f(); %d = or i2 undef, 1|%q = udiv i2 1, %d|ret i2 %q
          0, UB;            i2 @f(i2 noundef %x); %q = udiv i2 1, %x|ret i2 0
          UB, false;        i1 @f(); %r = call noundef i1 @llvm.umax(i1 undef, i1 false)|ret i1 %r
          0, 1, poison;     i2 @f(); %r = call range(i2 0, 2) i2 @llvm.umax(i2 undef, i2 0)|ret i2 %r
          false, true;      i1 @f(); %v = xor <2 x i1> undef, <i1 poison, i1 1>|%r = extractelement <2 x i1> %v, i2 1|ret i1 %r
          false, true;      i1 @f(); %v = shufflevector <2 x i1> <i1 0, i1 undef>, <2 x i1> poison, <2 x i32> <i32 1, i32 1>|%r = call i1 @llvm.vector.reduce.xor(<2 x i1> %v)|ret i1 %r
          0, 1, UB;         i2 @f(i1 %c); br i1 %c, label %a, label %b|a:|ret i2 0|b:|ret i2 1
          1, UB, traps;     i2 @f(i2 %x); switch i2 %x, label %a [i2 0, label %b i2 1, label %b i2 2, label %c]|a:|call void @llvm.trap()|unreachable|b:|ret i2 1|c:|unreachable
          UB;               void @f() willreturn; call void @llvm.trap()|unreachable
          UB, false, true;  i1 @f(i1 noundef %c); br i1 %c, label %a, label %b|a:|br label %b|b:|%p = phi i1 [undef, %a], [false, %entry]|%r = xor i1 %p, %p|ret i1 %r
          UB, false, true;  i1 @f(i1 noundef %c); br i1 %c, label %a, label %b|a:|br label %b|b:|%p = phi i1 [false, %a], [undef, %entry]|%r = xor i1 %p, %p|ret i1 %r
          get0 false, get0 poison, get0 stops, get0 true; i1 @f(); %r = call i1 @get()|ret i1 %r
          UB, get0 stops, get0 void; void @f() nounwind; call i1 @get()|ret void
          UB, get0 void;    void @f() nounwind; call i1 @get() willreturn|ret void
          UB, get0 stops;   void @f(); call i1 @get() noreturn|ret void
          safe0 void;       void @f(); call i1 @safe()|ret void
          UB, sure0 true;   i1 @f(); %r = call noundef range(i1 1, 0) i1 @sure()|ret i1 %r
          UB, use0:0 void, use0:poison void; void @f(); %x = and i2 undef, 1|call void @use(i2 range(i2 0, 1) %x)|ret void
          UB, same0:0 0, same0:0 1, same0:1 0, same0:1 1; i2 @f(); %x = and i2 undef, 1|%r = call i2 @same(i2 %x)|ret i2 %r
          UB, pure0:true pure0:true false, pure0:true pure0:true poison; i1 @f(); %a = call i1 @pure(i1 1)|%b = call i1 @pure(i1 1)|%r = xor i1 %a, %b|ret i1 %r
          UB, pure0:poison pure0:true false, pure0:poison pure0:true poison, pure0:poison pure0:true true; i1 @f(); %a = call i1 @pure(i1 poison)|%b = call i1 @pure(i1 1)|%r = xor i1 %a, %b|ret i1 %r
          UB, pure0:true pure0:poison false, pure0:true pure0:poison poison, pure0:true pure0:poison true; i1 @f(); %a = call i1 @pure(i1 1)|%b = call i1 @pure(i1 poison)|%r = xor i1 %a, %b|ret i1 %r
          UB, use0:0 pure0:true peek1 void; void @f(); call void @use(i2 0)|call i1 @pure(i1 1)|call i1 @peek()|ret void
          UB, sure0 false, sure0 true, use0:0 sure1 false, use0:0 sure1 true; i1 @f(i1 noundef %c); br i1 %c, label %a, label %b|a:|call void @use(i2 0)|br label %b|b:|%r = call noundef i1 @sure()|ret i1 %r
          UB, false, true;  i1 @f(ptr %p, i1 noundef %c); br i1 %c, label %a, label %b|a:|load i1, ptr %p|br label %b|b:|store i1 0, ptr %p|%r = load i1, ptr %p, !noundef !{}|ret i1 %r
          -1, -2, 1, UB;    i2 @f(i2 noundef range(i2 1, 0) %n); br label %l|l:|%i = phi i2 [0, %entry], [%j, %l]|%j = add i2 %i, 1|%k = icmp ult i2 %j, %n|%z = icmp ne i2 %j, -1|%m = and i1 %k, %z|br i1 %m, label %l, label %e|e:|ret i2 %j
          -1, -2, UB;       i2 @f(i1 noundef %c); br i1 %c, label %a, label %b|a:|%p = phi i1 [1, %entry], [0, %b]|br i1 %p, label %b, label %e|b:|%q = phi i1 [1, %entry], [0, %a]|br i1 %q, label %a, label %g|e:|ret i2 -1|g:|ret i2 -2
          -2, 1, UB;        i2 @f(i1 noundef %c); br i1 %c, label %a, label %b|a:|br i1 false, label %a, label %m|b:|br i1 false, label %b, label %m|m:|%p = phi i2 [1, %a], [2, %b]|br i1 false, label %n, label %e|n:|br label %o|o:|br label %n|e:|br label %x|x:|br i1 false, label %x, label %y|y:|ret i2 %p
          """)
  void theModelsAreJustTheExecutions(String expected, String signature, String body) {
    assertEquals(expected, behaviours(new Encoded(signature, body), false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          false, false/true, true, true/false;     i1 @f(); ret i1 undef
          false, true;                             i1 @f(); %f = freeze i1 undef|ret i1 %f
          UB, false, false/true, true, true/false; i1 @f(i1 noundef %c); br i1 %c, label %a, label %b|a:|ret i1 undef|b:|ret i1 true
          """)
  void onlyUndefDiffersBetweenTwoReadings(String expected, String signature, String body) {
    assertEquals(expected, behaviours(new Encoded(signature, body), true));
  }

  @Test
  void aPartlyUndefArgumentShowsOnlyItsMembers() {
    Encoded encoded = new Encoded("i2 @f(i2 %x)", "%r = sub i2 %x, %x|ret i2 %r");
    Argument partial =
        Argument.fresh(
            encoded.terms, encoded.function.parameters().get(0), false, Argument.Undef.PARTLY);
    encoded.arguments.set(0, partial);
    UndefSource origin = partial.origins().iterator().next();
    Term base = origin.base().bits();
    origin.close(List.of(base, encoded.terms.add(base, encoded.terms.constant(2, 1))));
    assertEquals("-1, 0, 1", behaviours(encoded, false));
  }

  @ParameterizedTest
  @CsvSource({"abs", "ffs", "fls", "isascii", "isdigit", "toascii"})
  void aLibraryFunctionAgreesAtItsEdges(String name) {
    IrFunction function =
        IrReader.function(
            "declare i32 @N(i32)\ndefine i32 @f(i32 %x) {\n%r = call i32 @N(i32 %x)\nret i32 %r\n}"
                .replace("N", name));
    for (int x : new int[] {0, 1, 40, 47, 48, 57, 58, 127, 128, -1, Integer.MIN_VALUE}) {
      Terms terms = new Terms();
      Constant argument = Constant.of(new Type.Int(32), x);
      ValueTerms value =
          InstructionEncoder.evaluate(
              terms, function, function.instructions().get(0), i -> ValueTerms.of(terms, argument));
      assertEquals(
          ((Outcome.Returned) Interpreter.run(function, Inputs.of(List.of(argument)), 2).outcome())
              .value()
              .value(),
          value.in(new Model(Map.of())));
    }
  }
}
