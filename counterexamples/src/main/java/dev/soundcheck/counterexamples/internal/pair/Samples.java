package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/**
 * A deterministic sequence of inputs for a pair: exhaustive if there are few inputs, and otherwise
 * edge values mixed with the witness's arguments.
 */
final class Samples implements Iterable<Inputs> {
  private static final int CHOICES = 6;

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
    this.all = bits < 16 && 1 << bits <= most && !hasChoices(pair, plain);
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
        widest = Math.max(widest, width);
        if (!plain && !(old instanceof Lane.Bits)) {
          lanes.add(old);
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
    return pair.inputs().withArguments(arguments).withChoices(choices);
  }
}
