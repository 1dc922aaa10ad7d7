package dev.soundcheck.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PastingTest {
  private static final String IR = "define i8 @f(i8 %x) {\n\n  %r = add i8 %x, 1\n  ret i8 %r\n}\n";
  private static final String RULE = "Pre: C == 0\n%r = add %x, C\n=>\n%r = %x\n";

  private static String cleaned(String text) {
    String once = SourceText.of(text, "").text();
    assertEquals(once, SourceText.of(once, "").text(), "cleaning twice changes nothing more");
    return once;
  }

  private static List<String> lines(String text) {
    return text.lines().map(String::strip).toList();
  }

  /** CODE stands for the code, and QUOTED for the same with a mark before each line. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Is this right?\n```llvm\nCODE```\nThanks!",
        "```c\nint f(void) {\n  return 1;\n}\n```\ngives\n```\nCODE```\n",
        "```\nCODE```\n```\n$ opt -S t.ll\n  ~~~~\n```\n",
        "```mlir\n%0 = arith.addi %a, %b : i8\n```\n~~~ LLVM\nCODE~~~",
        "```rust\nmatch x {\n  A\n  => 1,\n}\n```\n```c\nCODE```",
        "See:\n```llvm\nCODE",
        "CODE```\n",
        "```sh\nopt t.ll \\\n> out.ll\n```\nCODE",
        "> Does it fold?\n\n```llvm\nCODE```\n",
        "> Try\n> ```llvm\nQUOTED> ```\n\nIt does.",
        "On Monday, you wrote:\nQUOTED\nIt does."
      })
  void onlyTheCodeIsLeftAndOnItsOwnLines(String comment) {
    for (String code : List.of(IR, RULE)) {
      for (String mark : List.of("> ", ">", " > > ")) {
        int at = Math.max(comment.indexOf("CODE"), comment.indexOf("QUOTED"));
        String before = comment.substring(0, at).replaceAll("[^\n]", "");
        String pasted =
            comment.replace("CODE", code).replace("QUOTED", code.replaceAll("(?m)^", mark));
        assertEquals(lines(before + code), lines(cleaned(pasted).stripTrailing()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%y = add i8 %x, 1",
        "call void @g()",
        "store i8 1, ptr %p",
        "; Claim: %x",
        "Pre: C"
      })
  void codeOutsideFencesIsNeverTakenForProse(String code) {
    assertTrue(cleaned("```\n" + IR + "```\n" + code + "\n").contains(code));
  }

  @Test
  void aLineOfCodeMayStartLikeAQuotation() {
    String rule = "Pre: C \\\n  > 0\n%r = add %x, C\n=>\n%r = %x\n";
    assertEquals(rule, cleaned(rule));
  }

  @Test
  void anErrorInAQuotedReplyHasTheUsersLineAndColumn() {
    String reply = "You wrote:\n" + IR.replace("%x, 1", "%y, 1").replaceAll("(?m)^", "> ");
    InputException error = IrReader.read(reply).errors().get(0);
    assertEquals(List.of(4, 17), List.of(error.line(), error.column()));
  }

  @Test
  void alive2sOutputIsAPairForEachArrow() {
    String printed =
        """
        ----------------------------------------
        define i8 @f(i8 %#0) {
        #1:
          %#2 = umin i8 %#0, 3
          %c = icmp ne i8 %#2, 0
          assume i1 %c
          br label %#3

        #3:
          %r = abs i8 %#2, 1
          ret i8 %r
        }
        =>
        define i8 @f(i8 %#0) {
        %entry:
          %r = fshl i8 %#0, i8 %#0, i8 1
          ret i8 %r
        }
        Transformation doesn't verify!

        ERROR: Value mismatch
        i8 %#0 = #x01 (1)
          >> Jump to %#3
        """;
    IrModule module = IrReader.read(cleaned(printed + printed));
    assertEquals(List.of(), module.errors());
    assertEquals(
        List.of("src_f:2", "tgt_f:14", "src_f.2:25", "tgt_f.2:37"),
        module.definitions().stream().map(d -> d.name() + ":" + d.line()).toList());
    String source = IrPrinter.print(module.functions().get(0));
    for (String call :
        List.of("umin.i8(i8 %\"#0\", i8 3)", "assume(i1 %c)", "abs.i8(i8 %\"#2\", i1 true)")) {
      assertTrue(source.contains(call), source);
    }
  }
}
