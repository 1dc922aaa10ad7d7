package dev.soundcheck.rule.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.text.InputException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleReaderTest {
  private static final String BODY = "\n%a = add %x, C1\n%r = mul %a, C2\n=>\n%r = %a\n";

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          C1 | C2 ^ C1 & C2 << C1 + C2 * ~C1 == 0 ==> (C1 | (C2 ^ (C1 & (C2 << (C1+(C2 * ~C1)))))) == 0
          C1 - C2 - 1 u<= -C1 ==> C1-C2-1 u<= -C1
          C1 - (C2 - -1) > 0 ==> C1-(C2-(-1)) > 0
          C1/u C2%u C1 u>> 1 u> C2 >> 1 ==> (((C1 /u C2) %u C1) u>> 1) u> (C2 >> 1)
          C1/umax(C1,C2) % C2 != 0x10 ==> (C1 / umax(C1, C2)) % C2 != 16
          !C1 == 0 && C2 < 0 || isSignBit(C1) ==> (!(C1 == 0) && C2 < 0) || isSignBit(C1)
          (C1 < 0 || (C2) < 0) && !hasOneUse(%a) ==> (C1 < 0 || C2 < 0) && !hasOneUse(%a)
          lshr(C1, 1) == -(2) ==> (C1 u>> 1) == -(2)
          """)
  void operatorsBindAsDocumented(String written, String printed) {
    Rule rule = RuleReader.rule("Pre: " + written + BODY);
    assertEquals(printed, rule.precondition().toString());
    assertEquals(rule.precondition(), RuleReader.rule(rule.toString()).precondition());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%r = add nuw nsw i8 %x, -1",
        "%r = or disjoint %x, undef",
        "%r = zext nneg Narrow %x to Wide",
        "%r = trunc nuw %x to i3",
        "%r = ZExtOrTrunc %x",
        "%r = icmp samesign ult %x, C+1",
        "%r = icmp %x, poison",
        "%r = icmp p i8 %x, %y",
        "%r = select %c, true, %y",
        "%r = freeze %x",
        "%r = ctlz %x, true",
        "%r = abs %x",
        "%r = abs(C)",
        "%r = lshr (C+1) * 2, %x",
        "%r = umax C, %x",
        "%r = uadd_sat %x, %y",
        "%r = fshl %x, %y, 3",
        "%r = smul_overflow %x, %y",
        "%r = i8 %x"
      })
  void aStatementPrintsAsItIsWritten(String statement) {
    assertEquals(
        statement, RuleReader.rule(statement + "\n=>\n" + statement).source().get(0).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          %r = ad %x, 1 / => / %r = %x ==> 1:6: unknown instruction ad; did you mean add?
          %r = add nws %x, 1 / => / %r = %x ==> 1:10: unknown flag nws; did you mean nsw?
          %r = and nsw %x, 1 / => / %r = %x ==> 1:10: and cannot be nsw
          %r = icmp ulte %x, 1 / => / %r = true ==> 1:11: unknown predicate ulte; did you mean ult?
          %r = add %x / => / %r = %x ==> 1:12: expected a comma and another operand before the end of the line
          %r = add %left, 0 / => / %r = %lfet ==> 3:6: %lfet is not defined; did you mean %left?
          %r = add %x, C1 / => / %r = C2 ==> 3:6: C2 is in neither the source nor the precondition; did you mean C1?
          %r = add %x, 0 / => / %s = %x ==> 3:1: the target must define %r, the source's root
          %r = add %x, 0 / => / %x = 0 / %r = %x ==> 3:1: %x is an input, so the target cannot define it
          %r = add %r, 0 / => / %r = 0 ==> 1:1: %r is used before it is defined
          %a = add %x, 0 / %r = add %x, 0 / => / %r = %x ==> 1:1: %a is never used
          %r = add i8 %x, i16 %y / => / %r = %x ==> 1:21: %y is i16, but must be i8 here: the rule has no typing
          %r = add i8 %x, 256 / => / %r = %x ==> 1:17: 256 does not fit i8: the rule has no typing
          %r = add i0 %x, 0 / => / %r = %x ==> 1:10: a width must be from 1 to 65536
          Pre: isPowerOfTwo(C) / %r = C / => / %r = C ==> 1:6: unknown function isPowerOfTwo; did you mean isPowerOf2?
          Pre: isSignBit(C, C) / %r = C / => / %r = C ==> 1:6: isSignBit takes 1 argument, not 2
          Pre: C & 1 / %r = C / => / %r = C ==> 1:6: C & 1 is a value, not a condition; compare it with something
          Pre: C = 1 / %r = C / => / %r = C ==> 1:8: expected ==, not =
          Name: n / %r = add %x, 0 ==> 1:1: this rule has no => between its source and its target
          %größe = add %x, 0 ==> 1:1: name a rule's registers with ASCII letters, digits, . and _
          %r = add %x, 0 / => ==> 2:1: this rule has no target
          %r = add %x, 0 / => / skip ==> 1:1: the target must define %r, the source's root
          %r = load C / => / %r = 0 ==> 1:11: C is a number, but must be a pointer here: use a register or null
          %r = load %p, align 3 / => / %r = 0 ==> 1:21: expected an alignment that is a power of two, at most 2^32, not 3
          store i8 1, i16* %p / => / skip ==> 1:10: 1 is i8, but must be i16 here: the rule has no typing
          store 1, %p / %a = load %p / %r = %a / => / %r = %a ==> 5:6: %a comes from a load after a store; write that load in the target, in its place among the stores
          """)
  void aMistakeIsPointedAt(String lines, String expected) {
    InputException e =
        assertThrows(InputException.class, () -> RuleReader.rule(lines.replace(" / ", "\n")));
    assertEquals(expected, e.line() + ":" + e.column() + ": " + e.reason());
  }

  @Test
  void neighboursOfABadRuleAreRead() {
    String text =
        """
        Name: memory
        %r = load %p
        =>
        %r = 0
        Pre: equivalentAddressValues(%x, %x)
        %r = ptrtoint %x
        =>
        %r = %x
        Name: broken
        %r = add %x,, 1
        =>
        %r = %x

        %r = add %x, 0 ; a comment
        =>
        %r = %x
        Pre: C != 0 &&
             C != 1
        %r = udiv %x, C
        =>
        %r = udiv %x, C
        """;
    List<RuleEntry> entries = RuleReader.read("some/folds.opt", text);
    assertEquals(
        List.of(
            "Unsupported memory 1",
            "Unsupported folds#2 5",
            "Malformed broken 9",
            "Parsed folds#4 14",
            "Parsed folds#5 17"),
        entries.stream()
            .map(e -> e.getClass().getSimpleName() + " " + e.name() + " " + e.line())
            .toList());
    assertEquals(Rule.MEMORY_IS_ONLY_PROVED, ((RuleEntry.Unsupported) entries.get(0)).reason());
  }

  @Test
  void deepNestingIsAnErrorAndNoOverflow() {
    for (String deep :
        List.of("(".repeat(100_000), "!".repeat(100_000), "C1" + "+C1".repeat(100_000))) {
      InputException e =
          assertThrows(InputException.class, () -> RuleReader.rule("Pre: " + deep + BODY));
      assertEquals("a line may have at most 400 operands", e.reason());
    }
  }

  @Test
  void tooManyTypesOrTooLargeAFileIsRefused() {
    String line = "Pre: " + "zext(".repeat(390) + "C" + ")".repeat(390) + " == 0\n";
    String operand = line.substring(5, line.indexOf(" =="));
    String text = line + "%r = add %x, " + operand + "\n=>\n%r = " + operand;
    assertEquals(
        "a rule may have at most 1000 types",
        assertThrows(InputException.class, () -> RuleReader.rule(text)).reason());
    assertEquals(
        "a file of rules is over the limit of 4 MiB; split it",
        assertThrows(InputException.class, () -> RuleReader.rule(";".repeat((4 << 20) + 1)))
            .reason());
  }

  @Test
  void damagedTextIsReadOrRefusedAndWhatIsReadPrintsBack() {
    String valid =
        "Name: n\nPre: !isPowerOf2(C1) || C2 u< width(%x)\n%c = icmp Ty %x, C1\n%r = select i1 %c, %x, C2\n=>\n%t = trunc %x to i3\n%r = zext %t\n";
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 3000; i++) {
      StringBuilder text = new StringBuilder(valid);
      int at = random.nextInt(valid.length());
      String piece = valid.substring(at, Math.min(valid.length(), at + random.nextInt(4)));
      at = random.nextInt(valid.length());
      text.replace(at, at + random.nextInt(4), piece);
      for (RuleEntry entry : RuleReader.read("f", text.toString())) {
        if (entry instanceof RuleEntry.Parsed parsed) {
          Rule again = RuleReader.rule(parsed.rule().toString());
          assertEquals(parsed.rule().source(), again.source(), text.toString());
          assertEquals(parsed.rule().precondition(), again.precondition(), text.toString());
          read++;
        }
      }
    }
    assertTrue(read > 100 && read < 2900, "read " + read);
  }

  private static final String FOLD = "%r = and %x, C\n=>\n%r = 0\n";

  @ParameterizedTest
  @ValueSource(
      strings = {"C:\\folds\\", "a &&", "a ||", "a \"b", "a => b", "without Pre: it fails"})
  void aNameIsFreeTextAndEndsWithItsLine(String name) {
    Rule rule = RuleReader.rule("Name: " + name + "\nPre: C == 0\n" + FOLD);
    assertEquals(name, rule.name());
    assertEquals("C == 0", rule.precondition().toString());
    assertEquals(1, RuleReader.rule("Name: " + name + "\n" + FOLD).source().size());
    assertEquals(rule.toString(), RuleReader.rule(rule.toString()).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\\n", "\\  \n", "\\ ; why\n"})
  void aBackslashContinuesALineButNeverIntoAnotherPart(String joint) {
    String clean = RuleReader.rule("Pre: C == 0\n" + FOLD).toString();
    assertEquals(clean, RuleReader.rule("Pre: C == " + joint + "0\n" + FOLD).toString());
    assertEquals(
        clean, RuleReader.rule("Pre: C == 0\n" + FOLD.replace("C\n", "C " + joint)).toString());
    assertEquals(clean, RuleReader.rule("; a comment\\\nPre: C == 0\n" + FOLD).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Name: a Pre: C == 0", "pre: C == 0", "Pre : C == 0", "NAME: a"})
  void aHeadingThatIsNearlyRightIsAnErrorThatSaysSo(String heading) {
    InputException error =
        assertThrows(InputException.class, () -> RuleReader.rule(heading + "\n" + FOLD));
    assertEquals(1, error.line());
    assertTrue(error.reason().contains("Pre: "), error::reason);
  }
}
