package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Values;
import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Observation;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Looks for an input on which a target fails to refine a source, by running both with their pointer
 * arguments at every place in two tiny blocks. It shares nothing with the verifier but the
 * interpreter.
 */
final class TinyMemories {
  private static final int STEPS = 500;
  private static final int SIZE = 7;

  /** Callees that read and write the first byte at each pointer, as far as they are allowed to. */
  private static final class RealCallees implements Oracle {
    private final Oracle others;
    private boolean chose;

    /** Whether a callee has read or written through poison, which is undefined behaviour. */
    private boolean accessedPoison;

    RealCallees(Inputs inputs) {
      others = inputs.oracle();
    }

    @Override
    public BigInteger choose(BigInteger count) {
      chose = true;
      return others.choose(count);
    }

    @Override
    public Reply call(CallEvent call) {
      CallAccess access = new CallAccess(call.instruction());
      Reply reply = others.call(call);
      List<Reply.Write> writes = new ArrayList<>();
      Constant value = reply.value();
      boolean reads = call.isPure() && value.type().equals(new Type.Int(Byte.SIZE));
      for (int i = 0; i < call.arguments().size(); i++) {
        Constant argument = call.values().get(i);
        accessedPoison |=
            argument.equals(Constant.poison(Type.POINTER)) && (reads || access.writesThrough(i));
        for (Lane.Bits pointer : Pointers.in(argument)) {
          if (access.writesThrough(i)) {
            writes.add(new Reply.Write(Reply.argument(0, i, 0), MemoryByte.of(0x5a)));
          } else if (reads) {
            value = byteAt(call.memory(), pointer, value.type());
          }
        }
      }
      return new Reply(reply.ending(), value, writes);
    }

    private static Constant byteAt(List<MemoryBlock> memory, Lane.Bits pointer, Type type) {
      return memory.stream()
          .filter(block -> block.id() == Pointers.block(pointer))
          .map(block -> block.at(Pointers.address(pointer) - block.address()))
          .filter(held -> !held.poison() && held.undef() == 0)
          .map(held -> Constant.of(type, held.value()))
          .findFirst()
          .orElse(Constant.poison(type));
    }

    @Override
    public Constant load(Instruction load) {
      return others.load(load);
    }

    @Override
    public List<MemoryBlock> memory() {
      return others.memory();
    }
  }

  private record ShownLocals(List<Integer> pointedAt, List<Long> addresses) {}

  private TinyMemories() {}

  /**
   * Returns inputs that tell the two functions apart, if it finds some.
   *
   * @param compared told of each input on which the runs could be compared
   */
  static Optional<Inputs> difference(IrFunction source, IrFunction target, Runnable compared) {
    Random random = new Random(0);
    Generator<Inputs> plain = Values.inputs(source);
    Generator<Inputs> poisoned = Values.inputs(source, List.of(Lane.POISON));
    List<Inputs> contents =
        Stream.of(plain, plain, plain, plain, poisoned, poisoned, poisoned)
            .map(g -> g.next(random))
            .toList();
    long pointers = source.parameters().stream().filter(p -> p.type().equals(Type.POINTER)).count();
    int places = 2 * (SIZE + 1) + 1;
    int placements = (int) Math.pow(places, (double) Math.min(pointers, 2));
    for (int i = 0; i < Math.max(2 * placements, 100); i++) {
      Inputs inputs =
          placed(
              i < 50 ? poisoned.next(random) : contents.get(random.nextInt(contents.size())),
              i % placements,
              places);
      if (breaks(source, target, inputs, compared)) {
        return Optional.of(inputs);
      }
    }
    return Optional.empty();
  }

  /** Cuts the caller's blocks down, and points each argument at the place that a digit names. */
  private static Inputs placed(Inputs inputs, int number, int places) {
    List<MemoryBlock> blocks = new ArrayList<>(inputs.memory());
    blocks.replaceAll(
        b ->
            b.global().isEmpty() && b.size() > SIZE
                ? new MemoryBlock(
                    b.id(),
                    "",
                    b.address(),
                    SIZE,
                    b.kind(),
                    b.bytes().headMap((long) SIZE),
                    b.fill())
                : b);
    List<Constant> arguments = new ArrayList<>(inputs.arguments());
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i).type().equals(Type.POINTER) && !arguments.get(i).hasPoison()) {
        int place = number % places;
        number /= places;
        MemoryBlock block = blocks.get(place / (SIZE + 1) % blocks.size());
        arguments.set(
            i,
            place == places - 1 ? Constant.of(Type.POINTER, 0) : block.pointer(place % (SIZE + 1)));
      }
    }
    return inputs.withMemory(blocks).withArguments(arguments);
  }

  /** One run of each settles the matter only if the source chose nothing, and neither guessed. */
  private static boolean breaks(
      IrFunction source, IrFunction target, Inputs inputs, Runnable compared) {
    RealCallees callees = new RealCallees(inputs);
    Execution ours = new Interpreter(source, inputs.arguments(), callees, Tracer.NONE).run(STEPS);
    if (callees.chose
        || callees.accessedPoison
        || isOpen(ours)
        || !(ours.outcome() instanceof Outcome.Returned before)) {
      return false;
    }
    Execution theirs =
        new Interpreter(target, inputs.arguments(), new RealCallees(inputs), Tracer.NONE)
            .run(STEPS);
    if (isOpen(theirs)) {
      return false;
    }
    compared.run();
    if (!(theirs.outcome() instanceof Outcome.Returned after)) {
      return true;
    }
    List<CallEvent> events = ours.calls().stream().filter(call -> !call.isPure()).toList();
    List<CallEvent> others = theirs.calls().stream().filter(call -> !call.isPure()).toList();
    if (events.size() != others.size()) {
      return true;
    }
    if (!shownLocals(ours).equals(shownLocals(theirs))) {
      return false; // The source could have numbered and placed its blocks as the target did.
    }
    for (int i = 0; i < events.size(); i++) {
      CallEvent a = events.get(i);
      CallEvent b = others.get(i);
      if (!a.callee().equals(b.callee())
          || IntStream.range(0, a.arguments().size())
              .anyMatch(k -> differs(a.values().get(k), b.values().get(k)))
          || differs(a.memory(), b.memory())) {
        return true;
      }
    }
    return differs(before.value().value(), after.value().value())
        || differs(ours.memory(), theirs.memory());
  }

  private static boolean isOpen(Execution run) {
    return run.outcome() instanceof Outcome.Unfinished
        || run.guesses().stream().anyMatch(guess -> guess != Execution.Guess.BOUNDS);
  }

  /**
   * Lists each pointer to one of the function's own blocks that others get to see, and where those
   * blocks lie.
   */
  private static ShownLocals shownLocals(Execution run) {
    List<Constant> values = new ArrayList<>();
    List<MemoryBlock> blocks = new ArrayList<>(run.memory());
    for (CallEvent call : run.calls()) {
      if (!call.isPure()) {
        values.addAll(call.values());
        blocks.addAll(call.memory());
      }
    }
    if (run.outcome() instanceof Outcome.Returned returned) {
      values.add(returned.value().value());
    }
    List<Integer> pointedAt =
        Stream.concat(
                values.stream().flatMap(value -> Pointers.in(value).stream()).map(Pointers::block),
                blocks.stream()
                    .flatMap(block -> block.bytes().values().stream())
                    .map(MemoryByte::block))
            .filter(block -> block != MemoryByte.DATA && Pointers.isLocal(block))
            .toList();
    return new ShownLocals(
        pointedAt,
        blocks.stream()
            .filter(block -> Pointers.isLocal(block.id()))
            .map(MemoryBlock::address)
            .toList());
  }

  private static boolean differs(Constant source, Constant target) {
    return !new Observation(List.of(untagged(source)))
        .isRefinedBy(new Observation(List.of(untagged(target))));
  }

  private static Constant untagged(Constant value) {
    return Pointers.map(value, p -> Pointers.of(0, Pointers.block(p), Pointers.address(p)));
  }

  private static boolean differs(List<MemoryBlock> source, List<MemoryBlock> target) {
    for (MemoryBlock a : source) {
      for (MemoryBlock b : target) {
        if (a.id() == b.id()
            && LongStream.range(0, a.size()).anyMatch(i -> differs(a.at(i), b.at(i)))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean differs(MemoryByte source, MemoryByte target) {
    int wrong = ((source.value() ^ target.value()) | target.undef()) & ~source.undef();
    return !source.poison() && (target.poison() || wrong != 0);
  }
}
