package dev.soundcheck.rule.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Validator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          %r = add %x, 1 / => / %r = %x ==> 1; 2; 3; 4
          %r = add %x, 3 / => / %r = %x ==> 2; 3; 4
          %r = add %x, -3 / => / %r = %x ==> 3; 4
          %r = add %x, 1 / => / %r = udiv %x, 8 ==> 4
          %r = icmp eq %x, 1 / => / %r = icmp ult %x, 8 ==> 1; 2; 3; 4
          %r = zext %x / => / %r = sext %x ==> 1 2; 1 3; 2 3; 1 4; 2 4; 3 4
          %r = trunc %x to i2 / => / %r = 0 ==> 3; 4
          %r = trunc i3 %x / => / %r = 0 ==> 1; 2
          %a = zext %x / %r = zext %a / => / %r = zext %x ==> 1 2 3; 1 2 4; 1 3 4; 2 3 4
          %a = ZExtOrTrunc T %x / %r = add T %a, 0 / => / %r = %x ==> 1; 2; 3; 4
          %r = ucmp i8 %x, %y / => / %r = 0 ==> 2; 3; 4
          Pre: log2(C) < width(C) / %r = C / => / %r = C ==> 1; 2; 3; 4
          %a = zext %x / %r = add %a, %x / => / %r = %x ==> none
          %r = bswap %x / => / %r = %x ==> none
          """)
  void typingsComeNarrowestFirst(String lines, String expected) {
    List<String> found = new ArrayList<>();
    for (Typing typing : rule(lines).types().typings(1, 4)) {
      found.add(
          typing.widths().values().stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
    assertEquals(expected, found.isEmpty() ? "none" : String.join("; ", found));
  }

  @Test
  void everyAssignmentComesOnceAndIsValidIr() {
    Rule rule =
        rule("%a = ZExtOrTrunc %x / %b = trunc %y / %r = icmp %a, %b / => / %r = icmp %b, %a");
    Set<String> seen = new HashSet<>();
    int widest = 0;
    for (Typing typing : rule.types().typings(1, 6)) {
      assertTrue(seen.add(typing.toString()), typing + " comes twice");
      assertTrue(typing.widest() >= widest);
      widest = typing.widest();
      Instance instance = new Instance(rule, typing);
      assertTrue(Validator.isValid(instance.source()) && Validator.isValid(instance.target()));
    }
    assertEquals(6 * 15 * 10, seen.size());
  }

  @ParameterizedTest
  @CsvSource({"16, false", "17, true"})
  void manyTypesBeforeATightOneAreNotTriedInTurn(int width, boolean typed) {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < 40; i++) {
      lines.append("%v" + (i + 1) + " = ZExtOrTrunc %v" + i + " / ");
    }
    Rule rule = rule(lines + "%b = bswap %v40 / %r = zext %b to i" + width + " / => / %r = 0");
    assertEquals(typed, rule.types().typings(1, 64).iterator().hasNext());
  }

  @Test
  void aTypeOfConstantsAloneIsWideEnough() {
    Rule rule = rule("Pre: zext(C) < width(C) / %r = C / => / %r = C");
    Expr wide = rule.precondition().arguments().get(0);
    assertEquals(64, rule.types().solve(Map.of("C", 3), Map.of()).orElseThrow().width(wide));
    assertEquals(65, rule.types().solve(Map.of("C", 64), Map.of()).orElseThrow().width(wide));
  }

  @Test
  void knownWidthsMustAgreeWithTheRule() {
    Types types = rule("%a = zext %x / %r = add %a, C / => / %r = C").types();
    assertEquals(
        "%x: i8, %a: i200",
        types.solve(Map.of("%x", 8, "C", 200), Map.of()).orElseThrow().toString());
    assertEquals(Optional.empty(), types.solve(Map.of("%x", 8, "C", 8), Map.of()));
    assertEquals(Optional.empty(), types.solve(Map.of("%r", 8, "C", 9), Map.of()));
    assertEquals(Optional.empty(), types.solve(Map.of("%nothing", 8), Map.of()));
  }

  private static Rule rule(String lines) {
    return RuleReader.rule(lines.replace(" / ", "\n"));
  }
}
