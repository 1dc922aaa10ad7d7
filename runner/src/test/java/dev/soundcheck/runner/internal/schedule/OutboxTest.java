package dev.soundcheck.runner.internal.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.verify.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxTest {
  private final List<String> heard = new ArrayList<>();
  private final CompletableFuture<Boolean> progressHeard = new CompletableFuture<>();

  private static Item item(String name) {
    return Item.builder(Origin.named(name), Verdict.PROVED).build();
  }

  private void run(int threads, Task.LongWork<List<Task>> work) {
    Sink sink =
        new Sink() {
          @Override
          public void accept(Item item) {
            heard.add(item.origin().name());
          }

          @Override
          public void remark(String line) {
            heard.add(line);
          }

          @Override
          public void progress(double fraction, String status) {
            if (status.equals("half") && progressHeard.complete(true)) {
              heard.add(status);
            }
          }
        };
    new OrderedExecutor(threads)
        .run(List.of(Task.streaming(Origin.named("failed"), work), Task.done(item("next"))), sink);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void whatAJobPassesOnArrivesWhileItRunsAndInOrder(int threads) {
    run(
        threads,
        outbox -> {
          outbox.result(item("first"));
          outbox.remark("remark");
          outbox.progress(0.5, "half");
          progressHeard.orTimeout(1, TimeUnit.MINUTES).join();
          outbox.job(Task.done(item("second")));
          outbox.result(item("third"));
          return List.of(Task.done(item("last")));
        });
    assertEquals(List.of("first", "remark", "half", "second", "third", "last", "next"), heard);
  }

  @Test
  void aSecondAttemptRepeatsNothingAndItsFailureComesLast() {
    AtomicInteger attempts = new AtomicInteger();
    run(
        2,
        outbox -> {
          outbox.result(item("first"));
          if (attempts.incrementAndGet() == 2) {
            outbox.result(item("second"));
          }
          throw new OutOfMemoryError();
        });
    assertEquals(List.of("first", "second", "failed", "next"), heard);
  }
}
