package dev.soundcheck.benchmarks;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.region.Traversal;
import dev.soundcheck.region.WholeRegions;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.rewrite.internal.place.InsertionPoint;
import dev.soundcheck.rewrite.internal.place.Placement;
import dev.soundcheck.rewrite.internal.place.Placer;
import dev.soundcheck.rewrite.internal.place.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** How rewriting, placement and traversal grow with the number of instructions or blocks. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 5)
@Measurement(iterations = 5)
public class RewriteBenchmark {
  private static final Type I32 = new Type.Int(32);

  @Param({"min-max", "multiplies", "placement", "regions"})
  public String work = "";

  @Param({"10000", "100000"})
  public int size;

  private Supplier<Object> task = () -> "";

  /** Makes the input. */
  @Setup
  public void prepare() {
    task =
        switch (work) {
          case "min-max" -> rewriting(minMaxChain(size / 4));
          case "multiplies" -> rewriting(loopsWithMultiplies(size / 3));
          case "placement" -> placing(size);
          default -> traversing(size / 10);
        };
  }

  /** Does the work once. */
  @Benchmark
  public Object run() {
    return task.get();
  }

  private static Supplier<Object> rewriting(IrFunction function) {
    Rewriter rewriter = Rewriter.of(ShippedRewrites.all());
    return () -> rewriter.run(function).applied().size();
  }

  private static IrFunction minMaxChain(int links) {
    String link =
        """
        %nI = xor i32 %vI, -1
        %cI = icmp sgt i32 %nI, 7
        %mI = select i1 %cI, i32 %nI, i32 7
        %vJ = ashr i32 %mI, 1
        """;
    return function(links, i -> link);
  }

  /** A row of loops, so the dominator tree is one long path, and every multiply is hoisted. */
  private static IrFunction loopsWithMultiplies(int loops) {
    return function(
        loops,
        i ->
            "%mI = mul i32 %v0, "
                + ((1 << (i % 31)) | (1 << (i / 31 % 31)) | (1 << (i / 961 % 31)))
                + "\n%vJ = or i32 %vI, %mI\nbr i1 %p, label %bI, label %bJ\nbJ:\n");
  }

  private static IrFunction function(int parts, IntFunction<String> part) {
    StringBuilder text = new StringBuilder("define i32 @f(i32 %v0, i1 %p) {\nbr label %b0\nb0:\n");
    for (int i = 0; i < parts; i++) {
      text.append(part.apply(i).replace("I", "" + i).replace("J", "" + (i + 1)));
    }
    return IrReader.function(text + "ret i32 %v" + parts + "\n}");
  }

  /** Asks once for each block, with an operand and two users that lie far apart. */
  private static Supplier<Object> placing(int blocks) {
    IrFunction function =
        function(blocks, i -> "%vJ = add i32 %vI, 1\nbr i1 %p, label %bI, label %bJ\nbJ:\n");
    return () -> {
      Placer placer = Placer.in(function);
      Random random = new Random(1);
      int found = 0;
      for (int i = 1; i < blocks; i++) {
        Instruction made = Instruction.of(Opcode.FREEZE, "new", I32, new Register("v" + i, I32));
        List<Use> uses =
            random
                .ints(2, i, blocks)
                .mapToObj(b -> new Use("new", new InsertionPoint("b" + b, 0), 0))
                .toList();
        found += placer.place(List.of(made), uses) instanceof Placement.Found ? 1 : 0;
      }
      return found;
    };
  }

  /** Each region holds nine blocks with loops among them, and ends in the next region. */
  private static Supplier<Object> traversing(int depth) {
    List<Node> nodes = new ArrayList<>();
    for (int d = 0; d < depth; d++) {
      String name = "r" + d;
      Node region = Node.region(name, name + ".0", "r" + (d + 1));
      nodes.add(d == 0 ? region.withSuccessors(List.of("last")) : region.in("r" + (d - 1)));
      for (int b = 0; b < 9; b++) {
        String next = b < 8 ? name + "." + (b + 1) : "r" + (d + 1);
        nodes.add(Node.block(name + "." + b, name + "." + b / 2, next).in(name));
      }
    }
    nodes.add(Node.block("r" + depth).in("r" + (depth - 1)));
    nodes.add(Node.block("last"));
    return () -> {
      RegionGraph graph = RegionGraph.of(nodes);
      return Traversal.throughRegions().depthFirst(graph).size()
          + Traversal.throughRegions().reversePostOrder(graph).size()
          + WholeRegions.order(graph).size();
    };
  }
}
