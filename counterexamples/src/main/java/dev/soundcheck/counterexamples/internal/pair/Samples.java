package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A deterministic sequence of inputs for a pair: exhaustive if there are few inputs, and otherwise
 * edge values mixed with the witness's arguments.
 */
final class Samples implements Iterable<Inputs> {
  private static final int CHOICES = 6;
  private static final int MOST_BYTES = 32;

  private final Pair pair;
  private final boolean plain;
  private final boolean all;
  private final int count;
  private final EdgeValues edges;
  private final List<Inputs> drawn = new ArrayList<>();
  private final Random random = new Random(0);

  /**
   * Prepares at most {@code most} inputs.
   *
   * @param plain whether every lane gets plain bits, or the witness's poison and undef stay
   */
  Samples(Pair pair, int most, boolean plain) {
    this.pair = pair;
    this.plain = plain;
    long bits = 0;
    for (Parameter parameter : pair.source().parameters()) {
      bits += parameter.type().laneWidths().stream().mapToLong(width -> width).sum();
    }
    this.all =
        bits < 16
            && 1 << bits <= most
            && !hasChoices(pair, plain)
            && pair.inputs().memory().isEmpty();
    this.count = all ? 1 << bits : most;
    this.edges = new EdgeValues(EdgeValues.constantsOf(pair.target(), pair.source()).toList());
  }

  int count() {
    return count;
  }

  @Override
  public Iterator<Inputs> iterator() {
    return new Iterator<>() {
      private int index;

      @Override
      public boolean hasNext() {
        return index < count;
      }

      @Override
      public Inputs next() {
        if (index == drawn.size()) {
          drawn.add(draw(index));
        }
        return drawn.get(index++);
      }
    };
  }

  private static boolean hasChoices(Pair pair, boolean plain) {
    return !plain
        && (!pair.inputs().choices().isEmpty()
            || pair.inputs().arguments().stream().anyMatch(Constant::hasUndef));
  }

  private Inputs draw(int index) {
    boolean nearWitness = index % 3 == 0;
    int digits = index;
    int widest = 1;
    List<Constant> arguments = new ArrayList<>();
    List<BigInteger> earlier = new ArrayList<>();
    for (Constant argument : pair.inputs().arguments()) {
      List<Lane> lanes = new ArrayList<>();
      for (Type type : Type.laneTypes(argument.type())) {
        int width = type.laneWidths().get(0);
        Lane old = argument.lanes().get(lanes.size());
        widest = type.equals(Type.POINTER) ? widest : Math.max(widest, width);
        if (!plain && !(old instanceof Lane.Bits)) {
          lanes.add(old);
        } else if (type.equals(Type.POINTER)) {
          lanes.add(pointer(old));
        } else if (all) {
          lanes.add(Lane.of(width, BigInteger.valueOf(digits)));
        } else if (nearWitness && old instanceof Lane.Bits && random.nextBoolean()) {
          lanes.add(old);
        } else {
          earlier.add(edges.next(random, type, earlier).unsigned());
          lanes.add(Lane.of(width, earlier.get(earlier.size() - 1)));
        }
        digits >>= width;
      }
      arguments.add(new Constant(argument.type(), lanes));
    }
    List<BigInteger> choices = new ArrayList<>();
    for (int i = 0;
        hasChoices(pair, plain) && i < Math.max(CHOICES, pair.inputs().choices().size());
        i++) {
      choices.add(edges.next(random, new Type.Int(widest)).unsigned());
    }
    List<MemoryBlock> memory = new ArrayList<>(pair.inputs().memory());
    memory.replaceAll(block -> refilled(block, nearWitness));
    return pair.inputs().withArguments(arguments).withChoices(choices).withMemory(memory);
  }

  /**
   * Mostly keeps a pointer, since few others let the source run, and else takes a block's start.
   */
  private Lane pointer(Lane old) {
    List<MemoryBlock> blocks = pair.inputs().memory();
    if (old instanceof Lane.Bits && random.nextInt(4) > 0) {
      return old;
    }
    int index = random.nextInt(blocks.size() + 1);
    return index == blocks.size()
        ? Pointers.of(0, Pointers.NO_BLOCK, 0)
        : blocks.get(index).pointer(0).lanes().get(0);
  }

  /** Gives a block other bytes, unless it holds a pointer, which the source may have to follow. */
  private MemoryBlock refilled(MemoryBlock block, boolean nearWitness) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>(block.bytes());
    if (plain) {
      bytes.values().removeIf(MemoryByte::poison);
    }
    boolean kept =
        nearWitness || bytes.values().stream().anyMatch(held -> held.block() != MemoryByte.DATA);
    for (long offset = 0; !kept && offset < Math.min(block.size(), MOST_BYTES); offset++) {
      bytes.put(offset, MemoryByte.of(random.nextBoolean() ? 0 : random.nextInt(256)));
    }
    return new MemoryBlock(
        block.id(),
        block.global(),
        block.address(),
        block.size(),
        block.kind(),
        bytes,
        block.fill());
  }
}
