package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InvalidIrTest {
  @Test
  void saysWhereAndWhat() {
    String text = "; sum\ndefine i8 @f(i8 %x, i16 %y) {\n  %s = add i8 %x, %y\n  ret i8 %s\n}\n";
    assertEquals(
        """
        sum.ll:3:19: error: %y is i16, but this add needs i8
          %s = add i8 %x, %y
                          ^^""",
        IrReader.read(text, "sum.ll").errors().get(0).render());
  }

  /** Each body has a tilde before the token at fault, and a slash for a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          %r = ~ad i8 %x, 1 / ret i8 %r | expected an instruction, not 'ad'
          %r = add ~exact i8 %x, 1 / ret i8 %r | add cannot be exact
          %r = add i8 %x, ~true / ret i8 %r | true is i1, but i8 is needed here
          %r = add i8 %x, ~0x10 / ret i8 %r | expected a value of type i8 (write u0x10), not '0x10'
          %r = add ~i0 0, 0 / ret i8 %x | an integer has from 1 to 8388608 bits
          ret i8 ~%y | %y is not defined
          ret i1 ~%c | %c is i1, but this ret needs i8
          ~%x = add i8 1, 1 / ret i8 %x | %x is defined twice
          %r = add i8 ~%r, 1 / ret i8 %r | the definition of %r does not dominate this use: a path here skips it
          br i1 %c, label %a, label %b / a: %v = freeze i8 %x / br label %b / b: ret i8 ~%v | the definition of %v does not dominate this use: a path here skips it
          br label ~%nowhere | there is no block %nowhere
          entry: br label ~%entry | nothing may branch to the entry block
          e: br label %b / b: %p = phi i8 [ 1, %e ], [ 2, ~%b ] / ret i8 %p | %b does not branch to %b
          e: br i1 %c, label %b, label %b / b: ~%p = phi i8 [ 1, %e ] / ret i8 %p | this phi lacks an entry for an edge from %e
          e: br i1 %c, label %b, label %b / b: %p = phi i8 [ 1, %e ], [ ~2, %e ] / ret i8 %p | this phi takes two different values from %e
          e: br label %b / b: freeze i8 0 / ~%p = phi i8 [ 1, %e ] / ret i8 %p | a phi must come before the other instructions of its block
          switch i8 %x, label %b [ i8 1, label %b i8 ~257, label %b ] / b: ret i8 0 | this switch already has a case for 1
          %r = zext i8 ~%x to i8 / ret i8 %r | %x is i8, but this zext needs a type narrower than i8
          %r = call i8 @llvm.bswap.i8(i8 ~%x) / ret i8 %r | %x is i8, but this llvm.bswap needs a multiple of 16 bits
          %r = ~call i8 @llvm.abs.i8(i8 %x, i1 %c) / ret i8 %r | llvm.abs takes a value, and then i1 true or i1 false
          %r = call ~range(i4 0, 1) i8 @llvm.ctpop.i8(i8 %x) / ret i8 %r | this range is of i4, but the value is i8
          %r = call i8 @llvm.ctpop.i8(i8 %x), !range ~!9 / ret i8 %r | the metadata !9 is not defined
          call void ~@use(i8 %x) / ret i8 0 | @use is not declared; add a declare line for it
          ~%r = extractvalue { i8 } undef, 1 / ret i8 0 | this extractvalue names field 1, which { i8 } does not have
          %3 = freeze i8 0 / ~%2 = freeze i8 0 / ret i8 0 | numbers must rise, so this must be %4 or more, or have a name
          %r = fneg float ~%gone / ret i8 0 | %gone is not defined
          e: %r = freeze i8 0 / ~b: ret i8 0 | the block %e must end in a terminator, such as ret or br
          ret i8 ~%"open | this string is never closed
          ret i8 ~%"a\\00b" | a name cannot hold a null character
          """)
  void pointsAtTheFaultAndReadsOn(String body, String reason) {
    String marked = "define i8 @f(i8 %x, i1 %c) {\n" + body.replace(" / ", "\n") + "\n}\n";
    SourceText source =
        SourceText.of(marked.replace("~", "") + "define void @\"g\"() { ret void }", "f.ll");
    IrModule module = IrReader.read(source);
    InputException error = assertThrows(InputException.class, () -> module.function("f"));
    assertEquals(reason, error.reason());
    assertEquals(marked.indexOf('~'), source.offset(error.line(), error.column()));
    assertEquals(List.of("g"), module.functions().stream().map(IrFunction::name).toList());
  }

  @Test
  void aMissingBraceCostsOnlyItsFunction() {
    IrModule module = IrReader.read("define void @f() {\n ret void\ndefine void @g() { ret void }");
    assertEquals("expected '}' to close @f, not 'define'", module.errors().get(0).reason());
    assertEquals(1, module.functions().size());
  }

  @Test
  void neitherOfTwoDefinitionsIsChecked() {
    IrModule module = IrReader.read("define i8 @f() { ret i8 0 }\ndefine i8 @f() { ret i8 1 }");
    assertEquals("@f is defined twice", module.errors().get(0).reason());
    assertEquals(List.of(), module.functions());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "@g = global i8 0",
        "!0 = !{}",
        "declare void @h()",
        "%t = type { i8 }",
        "define void @h() { ret void }"
      })
  void aMisspeltDefineIsNeverPassedOver(String before) {
    InputException error =
        assertThrows(
            InputException.class, () -> IrReader.read(before + "\ndefin void @f() { ret void }"));
    assertEquals(
        "<text>:2:1: error: expected a top-level entity, such as define or declare, not 'defin'",
        error.headline());
  }

  @Test
  void refusesDeepNesting() {
    IrModule module = IrReader.read("define void @f(" + "{".repeat(100_000));
    assertEquals("types nest deeper than the limit of 128", module.errors().get(0).reason());
  }

  @Test
  void damagedTextIsReadOrRefusedWithAPosition() throws IOException {
    String text = UnmodelledTest.everyKindOfStatement() + IrPrinterTest.EVERYTHING;
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 500; i++) {
      int cut = random.nextInt(text.length() - 20);
      int from = random.nextInt(text.length() - 20);
      String damaged =
          text.substring(0, cut)
              + text.substring(from, from + random.nextInt(20))
              + text.substring(cut + random.nextInt(20));
      List<InputException> errors;
      try {
        errors = IrReader.read(damaged).errors();
      } catch (InputException e) {
        errors = List.of(e);
      }
      errors.forEach(error -> assertTrue(error.line() > 0 && error.column() > 0, error.render()));
      refused += errors.size();
    }
    assertTrue(refused > 250, "only " + refused + " were refused");
  }
}
