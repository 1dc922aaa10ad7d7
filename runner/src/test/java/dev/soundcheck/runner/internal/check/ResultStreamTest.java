package dev.soundcheck.runner.internal.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.Job;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ResultStreamTest {
  /** A run refutes the last claim at once, and then the first is evident. */
  private static final String CLAIMS =
      """
      define i8 @f(i8 noundef %x) {
      entry:
        %r = and i8 %x, 3
        ; claim: %r in [0,4)
        ; claim: %absent in [0,4)
        br label %loop
      loop:
        %i = phi i8 [0, %entry], [%next, %loop]
        ; claim: %i in [0,10)
        ; claim: %r in [5,6)
        %next = add i8 %i, 1
        %more = icmp ult i8 %next, 10
        br i1 %more, label %loop, label %exit
      exit:
        ret i8 %r
      }
      """;

  @Test
  void aResultIsPassedOnInOrderWhileLaterClaimsAreOpen() throws IOException {
    List<String> heard = new ArrayList<>();
    Outbox<Item> outbox =
        new Outbox<>() {
          @Override
          public void result(Item item) {
            heard.add(item.label() + " " + item.origin().line());
          }

          @Override
          public void job(Job<Item> job) {
            heard.add("to be shrunk");
          }

          @Override
          public void remark(String line) {
            heard.add(line);
          }

          @Override
          public void progress(double fraction, String status) {
            heard.add(status.substring(0, "f: 0 of 3".length()));
          }
        };
    try (Verifier verifier = new Verifier()) {
      Checker checker = new Checker(verifier, new StorePolicy(true, Optional.empty()));
      ClaimTasks.within(IrReader.read(CLAIMS), checker, NameFilter.ALL).get(0).run(outbox);
    }
    assertEquals(
        List.of(
            "f: 0 of 3",
            "f: 1 of 3",
            "proved 4",
            "error 5",
            "f: 2 of 3",
            "proved 9",
            "to be shrunk",
            "f: 3 of 3"),
        heard);
  }
}
