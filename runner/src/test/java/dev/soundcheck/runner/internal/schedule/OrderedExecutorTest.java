package dev.soundcheck.runner.internal.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedExecutorTest {
  private static Task proving(String name, Runnable first) {
    Origin origin = Origin.named(name);
    return Task.of(
        origin,
        () -> {
          first.run();
          return Item.builder(origin, Verdict.PROVED).build();
        });
  }

  private static List<Item> run(int threads, List<Task> tasks) {
    List<Item> items = new ArrayList<>();
    new OrderedExecutor(threads).run(tasks, items::add);
    return items;
  }

  private static void await(CountDownLatch latch) {
    try {
      assertTrue(latch.await(60, TimeUnit.SECONDS));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static Task tree(Random random, int depth, List<String> names) {
    if (depth == 0 || random.nextInt(3) == 0) {
      String name = "t" + names.size();
      names.add(name);
      return proving(name, random.nextBoolean() ? Thread::yield : () -> {});
    }
    List<Task> parts = new ArrayList<>();
    for (int i = random.nextInt(6); i > 0; i--) {
      parts.add(tree(random, depth - 1, names));
    }
    return Task.expanding(Origin.named(""), () -> parts);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void nestedTasksComeOutInInputOrder(int threads) {
    Random random = new Random(threads);
    List<String> names = new ArrayList<>();
    List<Task> tasks = Stream.generate(() -> tree(random, 3, names)).limit(200).toList();
    assertEquals(names, run(threads, tasks).stream().map(item -> item.origin().name()).toList());
  }

  @Test
  void aSlowTaskDoesNotIdleTheOtherWorker() {
    CountDownLatch others = new CountDownLatch(1000);
    List<Task> tasks = new ArrayList<>(List.of(proving("slow", () -> await(others))));
    tasks.addAll(Collections.nCopies(1000, proving("quick", others::countDown)));
    assertEquals("proved slow", run(2, tasks).get(0).toString());
  }

  @Test
  void endlessInputsAreDrawnOnlySoFarPastASlowOne() {
    CountDownLatch full = new CountDownLatch(Schedule.MAX_WAITING_RESULTS);
    AtomicInteger drawn = new AtomicInteger();
    Thread caller = Thread.currentThread();
    Supplier<Integer> inputs =
        () -> {
          assertSame(caller, Thread.currentThread());
          return drawn.getAndIncrement();
        };
    Function<Integer, Integer> work =
        input -> {
          if (input == 0) {
            await(full);
          }
          full.countDown();
          return input;
        };
    List<Integer> seen = new ArrayList<>();
    new OrderedExecutor(2)
        .map(
            Stream.generate(inputs).iterator(),
            work,
            (input, thrown) -> -1,
            result -> seen.add(result) && seen.size() < 3);
    assertEquals(List.of(0, 1, 2), seen);
    assertTrue(drawn.get() <= Schedule.MAX_WAITING_RESULTS + 16, "drew " + drawn);
  }

  @Test
  void failuresCostOnlyTheirOwnItems() {
    List<Task> tasks = new ArrayList<>();
    for (Error error : List.of(new StackOverflowError(), new OutOfMemoryError())) {
      tasks.add(
          proving(
              "error",
              () -> {
                throw error;
              }));
    }
    for (RuntimeException e :
        List.of(new SoundcheckFault("x"), new IllegalStateException(), new UsageException("x"))) {
      tasks.add(
          proving(
              "exception",
              () -> {
                throw e;
              }));
    }
    tasks.add(proving("sound", () -> {}));
    assertEquals(
        List.of(4, 3, 4, 4, 2, 0), run(2, tasks).stream().map(i -> i.status().code()).toList());
  }

  @Test
  void aTaskThatLackedMemoryIsTriedAgain() {
    AtomicInteger tries = new AtomicInteger();
    Runnable once =
        () -> {
          if (tries.getAndIncrement() == 0) {
            throw new OutOfMemoryError();
          }
        };
    assertEquals(Verdict.PROVED, run(2, List.of(proving("victim", once))).get(0).verdict());
  }

  private static int depth(int n) {
    return n == 0 ? 0 : 1 + depth(n - 1);
  }

  @Test
  void workersHaveDeepStacks() {
    Task deep = proving("deep", () -> assertEquals(300_000, depth(300_000)));
    assertEquals(Verdict.PROVED, run(1, List.of(deep)).get(0).verdict());
  }

  @Test
  void progressRisesToOne() {
    List<Double> fractions = new ArrayList<>();
    Task leaf = proving("leaf", () -> {});
    new OrderedExecutor(1)
        .run(
            List.of(Task.expanding(Origin.named(""), () -> List.of(leaf, leaf)), leaf),
            new Sink() {
              @Override
              public void accept(Item item) {}

              @Override
              public void progress(double fraction, String status) {
                fractions.add(fraction);
              }
            });
    assertEquals(List.of(0.0, 0.25, 0.5, 1.0), fractions);
  }

  @Test
  void anInterruptReachesTheRunningTaskAndAwaitsIt() {
    Thread caller = Thread.currentThread();
    AtomicInteger ended = new AtomicInteger();
    Runnable untilInterrupted =
        () -> {
          caller.interrupt();
          while (!Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
          }
          ended.incrementAndGet();
        };
    List<Task> tasks = List.of(proving("a", untilInterrupted), proving("b", untilInterrupted));
    assertThrows(CancellationException.class, () -> run(1, tasks));
    assertTrue(Thread.interrupted());
    assertEquals(1, ended.get());
  }
}
