package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Makes the model in which memory is given blocks, without a solver. It serves to evaluate an
 * encoding on the inputs of the interpreter.
 */
public final class MemoryModel {
  private static final MemoryBlock ABSENT =
      new MemoryBlock(0, "", 0, 0, MemoryBlock.Kind.READ_ONLY, new TreeMap<>(), MemoryByte.of(0));

  private final CallerMemory caller;
  private final Map<Integer, MemoryBlock> blocks = new HashMap<>();
  private final Map<Term, BigInteger> values = new HashMap<>();

  /**
   * @param blocks the caller's, and the function's own as far as they have a place
   */
  public MemoryModel(CallerMemory caller, List<MemoryBlock> blocks) {
    this.caller = caller;
    blocks.forEach(block -> this.blocks.put(block.id(), block));
  }

  /** Gives a value to the variables of which {@code term} is pieced together. */
  public void assign(Term term, BigInteger value) {
    if (term.op() == Op.VARIABLE) {
      values.put(term, Bits.wrap(value, term.width()));
    } else if (term.op() == Op.ZEXT) {
      assign(term.operand(0), value);
    } else if (term.op() == Op.CONCAT) {
      assign(term.operand(0), value.shiftRight(term.operand(1).width()));
      assign(term.operand(1), value);
    } else if (term.op() == Op.EXTRACT && term.operand(0).op() == Op.VARIABLE) {
      BigInteger others =
          values
              .getOrDefault(term.operand(0), BigInteger.ZERO)
              .andNot(Bits.mask(term.width()).shiftLeft(term.low()));
      values.put(term.operand(0), others.or(Bits.wrap(value, term.width()).shiftLeft(term.low())));
    }
  }

  /**
   * Returns the model of what was assigned, in which each uninterpreted function follows the
   * blocks. Callees write some bytes, which depend on their place alone, and free nothing.
   */
  public Model model() {
    for (LocalBlock local : caller.frames.get(0).locals()) {
      assign(
          local.extent().start(),
          Pointers.unsigned(blocks.getOrDefault(local.id(), ABSENT).address()));
    }
    // An argument depends only on applications that were made before, so this comes to an end.
    while (true) {
      Map<Term, BigInteger> before = new HashMap<>(values);
      Model model = new Model(before);
      follow(model, caller.start, key -> block(key[0]).address());
      follow(model, caller.end, key -> block(key[0]).address() + block(key[0]).size());
      follow(model, caller.live, key -> block(key[0]).kind() != MemoryBlock.Kind.DEAD ? 1 : 0);
      follow(
          model,
          caller.writable,
          key -> block(key[0]).kind() != MemoryBlock.Kind.READ_ONLY ? 1 : 0);
      follow(model, caller.heap, key -> block(key[0]).kind() == MemoryBlock.Kind.HEAP ? 1 : 0);
      follow(model, caller.data, place -> held(place).value());
      follow(model, caller.poison, place -> held(place).poison() ? 1 : 0);
      follow(model, caller.provenance, place -> Math.max(0, held(place).block()));
      follow(model, caller.written, place -> (place[0] + place[2]) % 3 == 0 ? 1 : 0);
      follow(model, caller.exposed, key -> blockAt(key[0]));
      if (values.equals(before)) {
        return model;
      }
    }
  }

  private void follow(Model model, UninterpretedFunction function, ToLongFunction<long[]> table) {
    function
        .applications()
        .forEach(
            (arguments, result) -> {
              long[] key =
                  arguments.stream().mapToLong(each -> model.value(each).longValue()).toArray();
              assign(result, Pointers.unsigned(table.applyAsLong(key)));
            });
  }

  private MemoryBlock block(long id) {
    return Pointers.isLocal((int) id) ? ABSENT : blocks.getOrDefault((int) id, ABSENT);
  }

  /** A place is who wrote the byte, its block, and its address. */
  private MemoryByte held(long[] place) {
    MemoryBlock block = block(place[1]);
    return place[0] == 0
        ? block.at(place[2] - block.address())
        : MemoryByte.of((int) (place[0] * 37 + place[2] * 11) & 0xff);
  }

  private long blockAt(long address) {
    return blocks.values().stream()
        .filter(block -> Long.compareUnsigned(address - block.address(), block.size()) < 0)
        .mapToLong(MemoryBlock::id)
        .findFirst()
        .orElse(Pointers.NO_BLOCK);
  }
}
