package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** An oracle that, over successive executions, makes every sequence of choices once. */
public final class ChoiceEnumerator implements Oracle {
  private final List<BigInteger> digits = new ArrayList<>();
  private final List<BigInteger> counts = new ArrayList<>();
  private Oracle others;
  private boolean choosesFailures;

  /**
   * @param others answers all but choices
   */
  public ChoiceEnumerator(Oracle others) {
    this.others = others;
  }

  /**
   * Returns how many sequences there are of the shape that the last execution asked for, up to
   * 2^64.
   */
  public BigInteger combinations() {
    BigInteger product = BigInteger.ONE;
    for (int i = 0; i < counts.size() && product.bitLength() <= Long.SIZE; i++) {
      product = product.multiply(counts.get(i));
    }
    return product;
  }

  /** Returns the choices that the last execution made. */
  public List<BigInteger> chosen() {
    return List.copyOf(digits.subList(0, counts.size()));
  }

  /** Moves to the next sequence, unless the last execution made the final one. */
  public boolean advance(Oracle fresh) {
    others = fresh;
    for (int last = counts.size() - 1; last >= 0; last--) {
      BigInteger next = digits.get(last).add(BigInteger.ONE);
      if (next.compareTo(counts.get(last)) < 0) {
        digits.subList(last, digits.size()).clear();
        digits.add(next);
        counts.clear();
        return true;
      }
    }
    return false;
  }

  @Override
  public BigInteger choose(BigInteger count) {
    if (counts.size() == digits.size()) {
      digits.add(BigInteger.ZERO);
    }
    counts.add(count);
    return digits.get(counts.size() - 1);
  }

  @Override
  public Reply call(CallEvent call) {
    return others.call(call);
  }

  /** Makes it a choice whether each allocation fails, and returns this. The first is as given. */
  ChoiceEnumerator choosingFailures(boolean chooses) {
    choosesFailures = chooses;
    return this;
  }

  @Override
  public boolean fails(Instruction allocation, List<Constant> size) {
    return choosesFailures
        && others.fails(allocation, size) == (choose(BigInteger.TWO).signum() == 0);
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
