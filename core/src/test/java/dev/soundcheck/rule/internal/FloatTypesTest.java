package dev.soundcheck.rule.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Validator;
import dev.soundcheck.text.InputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FloatTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '"',
      textBlock =
          """
          %r = fadd %x, 1 ; => ; %r = %x ==> half | bfloat | float | double | x86_fp80 | fp128
          %r = fmul %x, 1.0e10 ; => ; %r = %x ==> bfloat | float | double | x86_fp80 | fp128
          %r = fmul %x, 1e-50 ; => ; %r = %x ==> double | x86_fp80 | fp128
          %r = fptrunc float %x ; => ; %r = -inf ==> half | bfloat
          %r = fpext %x to double ; => ; %r = nan ==> half | bfloat | float
          %i = bitcast %x ; %r = icmp slt %i, 0 ; => ; %r = fcmp olt %x, 0 ==> half | bfloat | float | double | fp128
          %r = bitcast i16 %x ; => ; %r = 0.0 ==> half | bfloat
          %r = sitofp %x to half ; => ; %r = 0.0 ==> i1 | i2
          %f = sitofp %x ; %r = fpext %f to float ; => ; %r = 0.0 ==> %x: i1, %f: half | %x: i1, %f: bfloat | %x: i2, %f: half | %x: i2, %f: bfloat
          Pre: hasNSZ(%r) && hasNoNaN(%r) ; %r = fneg nnan half %x ; => ; %r = %x ==> hasNSZ(%r): false | hasNSZ(%r): true
          %r = select %c, C+1, -C ; => ; %r = C ==> i1 | i2
          """)
  void eachTypingIsListedOnce(String lines, String expected) {
    assertEquals(
        List.of(expected.split(" \\| ")), typings(rule(lines)).map(Typing::toString).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Pre: fpsame(C, -nan) || !fpInteger(C) ; %r = fsub fast %x, C ; => ; %r = fadd nnan %x, -C",
        "%r = fmul %x, C ; => ; %r = fma %x, C - -1.5e-3, -(0.0)",
        "%c = fcmp ninf %x, %y ; %r = select nsz %c, %x, %y ; => ; %d = fcmp true %x, %y ; %r = select %d, %x, inf",
        "%p = frexp %x ; %e = extractvalue %p, 1 ; %r = ldexp %x, %e ; => ; %r = ftrunc %x",
        "%p = modf nnan %x ; %r = extractvalue %p, 1 ; => ; %r = fmin %x, %x",
        "%r = is_fpclass %x, 3 ; => ; %i = fptosi_sat %x ; %r = icmp eq %i, fpMantissaWidth(%x)"
      })
  void aRuleReadsBackAndMakesValidFunctions(String lines) {
    Rule rule = rule(lines);
    Rule again = RuleReader.rule(rule.toString());
    assertEquals(
        List.of(rule.precondition(), rule.source(), rule.target()),
        List.of(again.precondition(), again.source(), again.target()));
    assertTrue(typings(rule).count() >= 6);
    for (Typing typing : typings(rule).toList()) {
      for (Instance instance :
          List.of(new Instance(rule, typing), Instance.unfolded(rule, typing))) {
        assertEquals(Optional.empty(), Validator.check(instance.source()));
        assertEquals(Optional.empty(), Validator.check(instance.target()));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '"',
      textBlock =
          """
          %a = fneg %x ; %r = add %a, 1 ; => ; %r = %a ==> %a is a float, but must be an integer here
          %r = add %x, 1.0 ; => ; %r = %x ==> 1.0 is a float, but must be an integer here
          %r = fadd half %x, float %y ; => ; %r = %x ==> %y is float, but must be half here
          Pre: C u< 1 ; %r = fneg C ; => ; %r = C ==> C is a float, but must be an integer here
          %r = fadd half %x, 1.0e10 ; => ; %r = %x ==> 1.0e10 does not fit half
          %r = fadd %x, 0x3FF0000000000000 ; => ; %r = %x ==> write a rule's floats in decimal
          %r = fadd %x, 0xH3C00 ; => ; %r = %x ==> write a rule's floats in decimal
          %r = fadd %x, -0 ; => ; %r = %x ==> write a negative zero as -0.0
          %r = add fast %x, 1 ; => ; %r = %x ==> add cannot be fast
          %r = fadd fsat %x, 1 ; => ; %r = %x ==> unknown flag fsat; did you mean fast?
          Pre: hasNSZ(%x) ; %r = fneg %x ; => ; %r = %x ==> %x is no instruction of the source that can be nsz
          %r = is_fpclass %x, C ; => ; %r = true ==> a mask of classes is a number from 0 to 1023
          %r = fcmp %x, %y ; => ; %r = icmp 0, 1 ==> an icmp and an fcmp cannot share a predicate
          %r = fneg C ; => ; C1 = -C ; %r = C1 ==> a statement cannot define a constant; tie C1
          %r = bitcast %x ; => ; %r = %x ==> a bitcast of no float is not modelled
          """)
  void aMistakeIsNamed(String lines, String expected) {
    String message = assertThrows(InputException.class, () -> rule(lines)).getMessage();
    assertTrue(message.contains(expected), message);
  }

  private static Stream<Typing> typings(Rule rule) {
    return StreamSupport.stream(rule.types().typings(1, 2).spliterator(), false);
  }

  private static Rule rule(String lines) {
    return RuleReader.rule(lines.replace(" ; ", "\n"));
  }
}
