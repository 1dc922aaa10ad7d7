package dev.soundcheck.server.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.command.InferRun;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CardsTest {
  private static final List<InputFile> INPUT = List.of(new InputFile("-", true));
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().widths(1, 8).timeout(Duration.ofMinutes(1)).build());
  private static final Checker CHECKER =
      new Checker(VERIFIER, new StorePolicy(true, Optional.empty()));

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @Test
  void theFirstPoisonIsMarkedOnTheUsersOwnLines() {
    assertEquals(
        List.of(
            "3: 127",
            "4: returns 127",
            "7: 0",
            "8! poison: -128 + -1 overflows",
            "9: poison",
            "10: returns poison"),
        values(
            """
            ; A comment moves every line.
            define i8 @src(i8 noundef %x) {
              %r = add i8 %x, -1
              ret i8 %r
            }
            define i8 @tgt(i8 noundef %x) {
              %zero = and i8 %x, 0
              %a = add nsw i8 %x, -1
              %r = or i8 %a, %zero
              ret i8 %r
            }
            """));
  }

  @Test
  void theFirstDifferenceIsMarkedAndNotPoisonThatGoesNowhere() {
    assertEquals(
        List.of(
            "2: 2",
            "3: 4",
            "4: returns 4",
            "7: poison: a shift by 9 is too far for i8",
            "8! 3",
            "9: 6",
            "10: returns 6"),
        values(
            """
            define i8 @src() {
              %a = add i8 1, 1
              %r = add i8 %a, %a
              ret i8 %r
            }
            define i8 @tgt() {
              %unused = shl i8 1, 9
              %a = add i8 1, 2
              %r = add i8 %a, %a
              ret i8 %r
            }
            """));
  }

  @Test
  void aLoopShowsItsFirstValuesAndItsLast() {
    assertEquals(
        List.of(
            "5: 0, 1, 2, …, 9",
            "7: 1, 2, 3, …, 10",
            "8: false, …, true",
            "9: to %loop, …, to %exit",
            "11: returns",
            "6! %i is 9"),
        values(
            """
            define void @f() {
            entry:
              br label %loop
            loop:
              %i = phi i8 [ 0, %entry ], [ %next, %loop ]
              ; claim: %i in [0,9)
              %next = add i8 %i, 1
              %done = icmp eq i8 %next, 10
              br i1 %done, label %exit, label %loop
            exit:
              ret void
            }
            """));
  }

  @Test
  @Tag("slow")
  void aWitnessThatSkipsIterationsShowsOnlyWhereItEnds() {
    assertLinesMatch(
        List.of("6! %i is \\d{12,}"),
        values(
            """
            define void @f() {
            entry:
              br label %loop
            loop:
              %i = phi i64 [ 0, %entry ], [ %next, %loop ]
              ; claim: %i in [0,999999999999)
              %next = add i64 %i, 1
              %done = icmp eq i64 %next, 1000000000000
              br i1 %done, label %exit, label %loop
            exit:
              ret void
            }
            """));
  }

  @Test
  void aRuleHasItsValuesOnItsOwnLinesAndNotOnANeighbours() {
    assertEquals(
        List.of("3: true", "5: false", "7! true"),
        values(
            """
            Name: first
            ; %s = a comment
            %s = or i1 %x, true

            %r = xor %s, true
            =>
            %r = %s

            Name: second
            %s = or %x, 0
            =>
            %s = %x
            """));
  }

  @Test
  void namesStayTextInADrawing() {
    String label = "\"<img src=x>\"";
    String text =
        """
        define i1 @src() { br label %L L: ret i1 true }
        define i1 @tgt() { br label %L L: ret i1 false }
        """;
    String drawing = prove(text.replace("L", label)).get(0).fields().get("drawing").toString();
    assertTrue(drawing.contains("&lt;img src=x&gt;") && !drawing.contains("<img"), drawing);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "add i8 %x, %y | add nsw i8 %x, %y | %out = add i8 %x, %y ; kept",
        "mul i8 %x, 4 | shl i8 %x, 3 | %out = shl i8 %x, 2 ; kept",
        "mul i8 %x, 2 | add i8 %x, %x | %x.fr = freeze i8 %x/%out = add i8 %x.fr, %x.fr ; kept"
      })
  void aPairIsRepairedInPlace(String source, String target, String repaired) {
    String pair =
        """
        define i8 @src(i8 %x, i8 %y) {
          %r = SOURCE
          ret i8 %r
        }
        define i8 @tgt(i8 %x, i8 %y) {
          TARGET
          ret i8 %out
        }
        """
            .replace("SOURCE", source);
    assertEquals(
        pair.replace("TARGET", repaired.replace("/", "\n  ")),
        repairs(pair.replace("TARGET", "%out = " + target + " ; kept")).get(0));
  }

  @Test
  void aPairThatSharesItsLinesIsLeftAlone() {
    assertEquals(
        List.of(),
        repairs(
            """
            define i2 @src(i2 %x, i2 %y) { %r = add i2 %x, %y  ret i2 %r }
            define i2 @tgt(i2 %x, i2 %y) { %r = add nsw i2 %x, %y  ret i2 %r }
            """));
  }

  @Test
  void aRepairedRuleKeepsItsCommentsAndItsNeighbours() {
    String rules =
        """
        Name: wrong
        ; Why it is wanted.
        %r = add i4 %x, %y ; the source
        =>
        %r = add nsw %y, %x

        ; About the next.
        Name: malformed
        """;
    assertEquals(rules.replace("nsw ", ""), repairs(rules).get(0));
  }

  @Test
  @Tag("slow")
  void everyExampleCanBeCheckedAndEveryMiscompileIsRefuted() {
    Checker hasty =
        new Checker(
            VERIFIER.withOptions(Options.builder().timeout(Duration.ofMillis(20)).build()),
            new StorePolicy(false, Optional.empty()));
    List<Menu.Choice> choices = Menu.choices();
    assertTrue(choices.stream().anyMatch(each -> each.title().equals("scc-shares-assumed-range")));
    for (Menu.Choice choice : choices) {
      boolean isWrong = choice.group().startsWith("Catalog");
      List<Item> items =
          prove(choice.text(), isWrong ? new Checker(VERIFIER, hasty.keeping()) : hasty);
      assertFalse(items.isEmpty(), choice.title());
      for (Item item : items) {
        assertNotEquals(Verdict.ERROR, item.verdict(), choice.title() + ": " + item);
        if (isWrong) {
          assertEquals(
              1,
              rows(item).stream().filter(row -> row.matches("\\d+!.*")).count(),
              choice.title() + ": " + item);
        }
      }
    }
  }

  private static List<Item> prove(String text) {
    return prove(text, CHECKER);
  }

  private static List<Item> prove(String text, Checker checker) {
    List<Item> items = new ArrayList<>();
    new ProveRun(checker, NameFilter.ALL, Semantics.LLVM, in(text))
        .run(INPUT, new OrderedExecutor(1), cards(text, items));
    return items;
  }

  private static List<String> values(String text) {
    return rows(prove(text).get(0));
  }

  private static List<String> rows(Item item) {
    return objects(item, "values")
        .map(
            row ->
                row.get("line") + (row.get("first").equals(true) ? "! " : ": ") + row.get("text"))
        .toList();
  }

  /** Returns the text after each edit that is offered for its first result. */
  private static List<String> repairs(String text) {
    List<Item> items = new ArrayList<>();
    new InferRun(CHECKER, NameFilter.ALL, in(text))
        .run(INPUT, new OrderedExecutor(1), cards(text, items));
    assertTrue(objects(items.get(0), "suggestions").findAny().isPresent());
    return objects(items.get(0), "edits")
        .filter(edit -> !edit.isEmpty())
        .map(
            edit ->
                new LineEdit(
                    (int) edit.get("from"), (int) edit.get("to"), (String) edit.get("text")))
        .map(edit -> edit.applyTo(SourceText.of(text, "-")))
        .toList();
  }

  private static Stream<Map<?, ?>> objects(Item item, String field) {
    return ((List<?>) item.fields().getOrDefault(field, List.of()))
        .stream().map(each -> (Map<?, ?>) each);
  }

  private static Cards cards(String text, List<Item> items) {
    return new Cards(SourceText.of(text, "-"), VERIFIER, items::add);
  }

  private static InputStream in(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
