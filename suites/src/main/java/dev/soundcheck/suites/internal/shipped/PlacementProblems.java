package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.place.PlacementProblem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random graphs, irreducible and unreachable parts included, with definitions, calls, and users of
 * up to three new instructions. Most have a place for each, and some do not.
 */
final class PlacementProblems implements Generator<PlacementProblem> {
  private static final Type I8 = new Type.Int(8);
  private static final Register X = new Register("x", I8);
  private static final Register P = new Register("p", Type.I1);

  @Override
  public PlacementProblem next(Random random) {
    List<Register> fresh =
        IntStream.range(0, 1 + random.nextInt(3))
            .mapToObj(i -> new Register("new" + i, I8))
            .toList();
    List<List<String>> edges = edges(1 + random.nextInt(9), random);
    List<Block> blocks = new ArrayList<>();
    List<Register> defined = new ArrayList<>();
    for (int b = 0; b < edges.size(); b++) {
      // Users are the likelier the later their block, and operands the earlier theirs.
      double chance = 0.1 + 0.5 * b / Math.max(1, edges.size() - 1);
      Supplier<Operand> read =
          () -> random.nextDouble() < chance ? fresh.get(random.nextInt(fresh.size())) : X;
      blocks.add(block(b, edges, read, defined, random));
    }
    List<Instruction> added = new ArrayList<>();
    for (Register value : fresh) {
      Supplier<Operand> operand =
          () ->
              switch (random.nextInt(6)) {
                case 0, 1 -> added.isEmpty() ? X : added.get(added.size() - 1).result();
                case 2 ->
                    defined.isEmpty()
                        ? X
                        : defined.get(random.nextInt(1 + random.nextInt(defined.size())));
                case 3 -> Constant.of(I8, random.nextInt(4) - 1L);
                default -> X;
              };
      Opcode opcode =
          random.nextInt(4) > 0 ? Opcode.ADD : random.nextBoolean() ? Opcode.UDIV : Opcode.SREM;
      added.add(Instruction.of(opcode, value.name(), I8, operand.get(), operand.get()));
    }
    List<Parameter> parameters =
        Stream.concat(Stream.of(X, P), fresh.stream())
            .map(r -> Parameter.of(r.name(), r.type()))
            .toList();
    IrFunction function = new IrFunction(Declaration.of("host", Type.VOID, parameters), blocks);
    // An instruction without a user has no place, which need not be shown often.
    Set<Operand> used = new HashSet<>();
    function.instructions().forEach(instruction -> used.addAll(instruction.operands()));
    while (added.size() > 1 && !used.contains(added.get(added.size() - 1).result())) {
      added.remove(added.size() - 1);
    }
    return new PlacementProblem(function, added);
  }

  private static List<List<String>> edges(int count, Random random) {
    List<List<String>> edges = new ArrayList<>();
    for (int b = 0; b < count; b++) {
      Set<String> successors = new LinkedHashSet<>();
      if (b + 1 < count && random.nextInt(8) > 0) {
        successors.add("b" + Math.min(count - 1, b + 1 + random.nextInt(8) / 6));
      }
      if (count > 1 && random.nextInt(3) > 0) {
        successors.add("b" + (1 + random.nextInt(count - 1)));
      }
      List<String> shuffled = new ArrayList<>(successors);
      Collections.shuffle(shuffled, random);
      edges.add(shuffled);
    }
    return edges;
  }

  private static Block block(
      int number,
      List<List<String>> edges,
      Supplier<Operand> read,
      List<Register> defined,
      Random random) {
    String label = "b" + number;
    List<Instruction> body = new ArrayList<>();
    List<String> predecessors =
        IntStream.range(0, edges.size())
            .filter(b -> edges.get(b).contains(label))
            .mapToObj(b -> "b" + b)
            .toList();
    if (!predecessors.isEmpty() && random.nextInt(3) == 0) {
      body.add(
          Instruction.of(Opcode.PHI, "v" + defined.size(), I8)
              .withOperands(predecessors.stream().map(unused -> read.get()).toList())
              .withDetail(new Detail.Labels(predecessors)));
      defined.add(body.get(0).result());
    }
    for (int i = random.nextInt(4); i > 0; i--) {
      if (random.nextInt(8) == 0) {
        Declaration callee = Declaration.of("mayExit", Type.VOID, List.of());
        body.add(Instruction.of(Opcode.CALL, "", Type.VOID).withDetail(Detail.Call.to(callee)));
      } else {
        body.add(Instruction.of(Opcode.XOR, "v" + defined.size(), I8, read.get(), X));
        defined.add(body.get(body.size() - 1).result());
      }
    }
    List<String> successors = edges.get(number);
    body.add(
        successors.isEmpty()
            ? Instruction.of(Opcode.RET, "", Type.VOID)
            : Instruction.of(Opcode.BR, "", Type.VOID)
                .withOperands(successors.size() == 1 ? List.of() : List.of(P))
                .withDetail(new Detail.Labels(successors)));
    return new Block(label, body);
  }
}
