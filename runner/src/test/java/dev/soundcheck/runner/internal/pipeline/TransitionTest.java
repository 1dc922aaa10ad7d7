package dev.soundcheck.runner.internal.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.runner.internal.check.PassScope;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is found and cut out of two dumps, with no {@code opt}. */
class TransitionTest {
  private static final String DUMP =
      """
      ; ModuleID = '<stdin>'
      target triple = "x86_64-unknown-linux-gnu"

      %pair = type { i8, i8 }
      %unused = type { i64 }

      @text = private constant [6 x i8] c"@far ;"
      @far = global i8 0

      ; Function Attrs: nounwind
      define i8 @"f x"(ptr %p) #0 !dbg !9 {
      entry:                                            ; preds = @far
          #dbg_value(ptr %p, !9, !DIExpression(), !9)
        %q = getelementptr %pair, ptr %p, i64 1, !dbg !9
        %r = load i8, ptr %q, align 1, !dbg !9, !range !4
        %s = call i8 @g(ptr @text)
        ret i8 %r
      }

      define internal i8 @g(ptr %p) {
        ret i8 1
      }

      define void @other() {
        ret void
      }

      attributes #0 = { nounwind }

      !4 = !{i8 0, i8 5}
      !9 = distinct !DISubprogram(name: "f")
      warning: something that opt said next
      """;

  private static final String F = "@\"f x\"";

  @Test
  void aSliceHoldsWhatItsFunctionNeedsAndNoDebugInformation() {
    assertEquals(
        """
        target triple = "x86_64-unknown-linux-gnu"
        %pair = type { i8, i8 }
        define i8 @"f x"(ptr %p) #0 {
        entry:
          %q = getelementptr %pair, ptr %p, i64 1
          %r = load i8, ptr %q, align 1, !range !0
          %s = call i8 @g(ptr @text)
          ret i8 %r
        }
        attributes #0 = { nounwind }
        !0 = !{i8 0, i8 5}
        define weak i8 @g(ptr %p) {
          unreachable
        }
        @text = private constant [6 x i8] c"@far ;"
        """,
        ModuleSlice.of(new ModuleText(DUMP), List.of(F), F::equals));
  }

  @Test
  void renumberingIsNoChange() {
    Transition renumbered = to(DUMP.replace("!4", "!7").replace("#0", "#3"));
    assertEquals(List.of(), renumbered.changed());
    assertEquals(renumbered.texts(F).before(), renumbered.texts(F).after());
  }

  @Test
  void aChangeBehindAnEqualNumberIsOne() {
    assertEquals(List.of(F), to(DUMP.replace("i8 5}", "i8 4}")).changed());
    assertEquals(List.of(F), to(DUMP.replace("{ nounwind }", "{ nofree }")).changed());
  }

  @Test
  void aVariableChangesWithItsContents() {
    assertEquals(List.of("@far"), to(DUMP.replace("= global", "= constant")).changed());
    assertEquals(
        List.of(),
        to(DUMP.replace("= global i8 0", "= unnamed_addr global i8 0, align 4")).changed());
  }

  @Test
  void onlyAFunctionThatNobodyMentionsCountsAsEmptied() {
    Transition emptied =
        to(DUMP.replace("ret i8 1", "unreachable").replace("ret void", "unreachable"));
    assertTrue(emptied.empties("@other"));
    assertFalse(emptied.empties("@g"));
  }

  @Test
  void partsKeepCallersWithTheirCallees() {
    String padding = "  call void asm \"\", \"\"()\n".repeat(5_000);
    ModuleText large = new ModuleText(DUMP.replace("  ret ", padding + "  ret "));
    assertEquals(
        List.of(List.of(F, "@g", "@text"), List.of("@other"), List.of("@far")),
        ModuleParts.of(large, false));
    assertEquals(
        List.of(List.of(F), List.of("@g"), List.of("@other")), ModuleParts.of(large, true));
    assertTrue(ModuleSlice.part(large, List.of(F)).contains("\ndeclare i8 @g(ptr %p)\n"));
  }

  private static Transition to(String after) {
    return new Transition(new ModuleText(DUMP), new ModuleText(after), PassScope.MODULE);
  }
}
