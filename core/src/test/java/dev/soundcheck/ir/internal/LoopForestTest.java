package dev.soundcheck.ir.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LoopForestTest {
  @Test
  void agreesWithTheDefinitionOnRandomGraphs() {
    Random random = new Random(1);
    int nested = 0;
    int irreducible = 0;
    for (int round = 0; round < 2000; round++) {
      IrFunction function = graph(random);
      LoopForest forest = new LoopForest(function);
      Map<String, Set<String>> expected = loopsByDefinition(function, forest.controlFlow());
      Map<String, Set<String>> found = new HashMap<>();
      forest.loops().forEach(loop -> found.put(loop.header(), Set.copyOf(loop.blocks())));
      String text = IrPrinter.print(function);
      assertEquals(expected, found, text);
      for (Block block : function.blocks()) {
        String label = block.label();
        long depth = expected.values().stream().filter(blocks -> blocks.contains(label)).count();
        assertEquals(depth, forest.depth(label), text);
        assertEquals(depth, forest.loops().stream().filter(l -> l.contains(label)).count(), text);
        nested += depth > 1 ? 1 : 0;
      }
      irreducible += forest.isReducible() ? 0 : 1;
    }
    assertTrue(
        nested > 100 && irreducible > 100, nested + " nested, " + irreducible + " irreducible");
  }

  @Test
  void namesLatchesExitsAndParents() {
    LoopForest forest =
        new LoopForest(
            IrReader.function(
                """
                define void @f(i1 %c) {
                entry:
                  br label %outer
                outer:
                  br i1 %c, label %inner, label %outer
                inner:
                  switch i1 %c, label %inner [ i1 0, label %outer i1 1, label %done ]
                done:
                  ret void
                }
                """));
    Loop outer = forest.headedBy("outer").orElseThrow();
    Loop inner = forest.headedBy("inner").orElseThrow();
    assertEquals(List.of(outer, inner), forest.loops());
    assertEquals(List.of("outer", "inner"), outer.latches());
    assertEquals(List.of(new Loop.Edge("inner", "done")), outer.exits());
    assertEquals(
        List.of(new Loop.Edge("inner", "outer"), new Loop.Edge("inner", "done")), inner.exits());
    assertEquals(Optional.of(outer), inner.parent());
    assertEquals(Optional.empty(), forest.loopOf("done"));
  }

  private static Map<String, Set<String>> loopsByDefinition(IrFunction function, ControlFlow flow) {
    Map<String, Set<String>> loops = new HashMap<>();
    for (Block latch : function.blocks()) {
      for (String header : latch.successors()) {
        if (flow.isReachable(latch.label()) && flow.dominates(header, latch.label())) {
          Set<String> blocks = loops.computeIfAbsent(header, h -> new HashSet<>(Set.of(h)));
          Deque<String> work = new ArrayDeque<>(List.of(latch.label()));
          while (!work.isEmpty()) {
            String label = work.pop();
            if (flow.isReachable(label) && blocks.add(label)) {
              work.addAll(flow.predecessors(label));
            }
          }
        }
      }
    }
    return loops;
  }

  private static IrFunction graph(Random random) {
    int count = random.nextInt(2, 9);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(
          "b%d:\n br i1 %%c, label %%b%d, label %%b%d\n"
              .formatted(i, random.nextInt(1, count), random.nextInt(1, count)));
    }
    return IrReader.function("define void @f(i1 %c) {\n" + text + "}");
  }
}
