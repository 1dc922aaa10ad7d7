package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Resolves a read against the chain of changes to memory, the latest first. */
public final class MemoryReader {
  private static final int DEEPEST = 600;

  /** The most elements of a constant among which a read at an unknown offset may choose. */
  private static final int MOST_CASES = 1 << 12;

  private record Read(Memory memory, PointerTerms at, int count, long alignment) {}

  private record Liveness(Memory memory, Term tag, Term block) {}

  /** What a change puts in a byte, and when. */
  private record Overlay(Term when, ByteTerms value) {}

  private final MemoryFrame frame;
  private final Terms terms;
  private final CallerMemory caller;
  private final Map<Read, List<ByteTerms>> reads = new HashMap<>();
  private final Map<Liveness, Term> lives = new HashMap<>();
  private BiFunction<Global, Long, ByteTerms> initializers;
  private int depth;

  MemoryReader(MemoryFrame frame) {
    this.frame = frame;
    this.terms = frame.terms;
    this.caller = frame.caller();
    this.initializers = (global, offset) -> ByteTerms.undef(terms);
  }

  /** Says how to find a byte of a constant's initialiser. */
  public void initializeBy(BiFunction<Global, Long, ByteTerms> bytes) {
    initializers = bytes;
  }

  /**
   * Returns {@code count} bytes. They mean nothing unless the address is a multiple of {@code
   * alignment}, and the bytes are in bounds.
   */
  public List<ByteTerms> read(Memory memory, PointerTerms at, int count, long alignment) {
    Read key = new Read(memory, at, count, alignment);
    List<ByteTerms> bytes = reads.get(key);
    if (bytes == null) {
      descend();
      bytes = resolve(memory, at, count, alignment);
      depth--;
      reads.put(key, bytes);
    }
    return bytes;
  }

  /** Returns whether a pointer's block is alive. */
  public Term isLive(Memory memory, PointerTerms pointer) {
    Liveness key = new Liveness(memory, pointer.tag(), pointer.block());
    Term live = lives.get(key);
    if (live == null) {
      descend();
      live = resolveLiveness(memory, pointer);
      depth--;
      lives.put(key, live);
    }
    return live;
  }

  private void descend() {
    if (++depth > DEEPEST) {
      depth = 0;
      throw new TooLarge();
    }
  }

  private Term resolveLiveness(Memory memory, PointerTerms pointer) {
    Deque<UnaryOperator<Term>> later = new ArrayDeque<>();
    Memory at = memory;
    for (; at instanceof Memory.Changed changed; at = changed.before) {
      if (changed.change instanceof Memory.Lifetime lifetime) {
        Term same = IteArms.equal(terms, lifetime.block(), pointer.block());
        later.push(before -> terms.ite(same, terms.bool(lifetime.isLive()), before));
      } else if (changed.change instanceof Memory.Havoc havoc) {
        later.push(
            before -> terms.and(before, terms.not(havoc.call().frees(havoc.identity(), pointer))));
      } else if (changed.change instanceof Memory.Forget forget) {
        Term covered = forget.covers().apply(pointer.block());
        later.push(before -> terms.ite(covered, terms.variable("live", 1), before));
      }
    }
    Term live =
        at instanceof Memory.Merged merged
            ? terms.ite(
                merged.condition, isLive(merged.then, pointer), isLive(merged.otherwise, pointer))
            : frame.ofBlock(pointer.block(), local -> terms.bool(false), caller::isLive);
    for (UnaryOperator<Term> change : later) {
      live = change.apply(live);
    }
    return live;
  }

  private List<ByteTerms> resolve(Memory memory, PointerTerms at, int count, long alignment) {
    Term block = at.block();
    if (block.op() == Op.ITE) {
      Term condition = block.operand(0);
      boolean both = at.address().op() == Op.ITE && at.address().operand(0).equals(condition);
      if (both || block.operand(1).isConstant() || block.operand(2).isConstant()) {
        IntFunction<PointerTerms> arm =
            i ->
                both
                    ? MemoryFrame.arm(at, i)
                    : new PointerTerms(at.tag(), block.operand(i), at.address());
        // Nothing is in bounds of no block, as when an allocation has failed.
        for (int i = 1; i <= 2 && !caller.isNullValid(); i++) {
          if (IteArms.is(terms, block.operand(i), Pointers.NO_BLOCK).isOnes()) {
            return read(memory, arm.apply(3 - i), count, alignment);
          }
        }
        return choose(
            condition,
            read(memory, arm.apply(1), count, alignment),
            read(memory, arm.apply(2), count, alignment));
      }
    }
    Optional<Global> constant = caller.globalAt(block).filter(Global::constant);
    if (constant.isPresent()) {
      return ofConstant(constant.get(), at, count, alignment);
    }
    List<Deque<Overlay>> overlays =
        Stream.<Deque<Overlay>>generate(ArrayDeque::new).limit(count).toList();
    Memory rest = memory;
    boolean covered = false;
    for (; !covered && rest instanceof Memory.Changed changed; rest = changed.before) {
      overlay(
          changed,
          at,
          count,
          alignment,
          (i, overlay) -> {
            if (!overlay.when().isZero() && !isCovered(overlays.get(i))) {
              overlays.get(i).push(overlay);
            }
          });
      covered = overlays.stream().allMatch(MemoryReader::isCovered);
    }
    List<ByteTerms> bytes;
    if (covered) {
      bytes = Collections.nCopies(count, ByteTerms.poison(terms));
    } else if (rest instanceof Memory.Merged merged) {
      bytes =
          choose(
              merged.condition,
              read(merged.then, at, count, alignment),
              read(merged.otherwise, at, count, alignment));
    } else {
      bytes = initial(at, count);
    }
    List<ByteTerms> result = new ArrayList<>(bytes);
    for (int i = 0; i < count; i++) {
      for (Overlay overlay : overlays.get(i)) {
        result.set(i, overlay.value().orElse(terms, overlay.when(), result.get(i)));
      }
    }
    return result;
  }

  private static boolean isCovered(Deque<Overlay> overlays) {
    return !overlays.isEmpty() && overlays.getFirst().when().isOnes();
  }

  private void overlay(
      Memory.Changed changed,
      PointerTerms at,
      int count,
      long alignment,
      BiConsumer<Integer, Overlay> put) {
    Memory.Change change = changed.change;
    if (change instanceof Memory.Store store) {
      stored(store, at, count, alignment, put);
    } else if (change instanceof Memory.Lifetime lifetime) {
      Overlay whole =
          new Overlay(IteArms.equal(terms, lifetime.block(), at.block()), lifetime.value());
      IntStream.range(0, count).forEach(i -> put.accept(i, whole));
    } else if (change instanceof Memory.Fill fill) {
      for (int i = 0; i < count; i++) {
        put.accept(
            i,
            new Overlay(fill.to().covers(terms, fill.length(), at.plus(terms, i)), fill.value()));
      }
    } else if (change instanceof Memory.Copy copy) {
      PointerTerms from =
          copy.from()
              .at(
                  terms.add(
                      copy.from().address(),
                      Distance.between(terms, copy.to().address(), at.address()).term(terms)));
      long aligned = Math.min(alignment, copy.alignment());
      for (int i = 0; i < count; i++) {
        Term when = copy.to().covers(terms, copy.length(), at.plus(terms, i));
        if (!when.isZero()) {
          put.accept(
              i,
              new Overlay(
                  when,
                  (copy.maker() == null
                          ? read(changed.before, from, count, aligned)
                          : made(copy.maker(), copy.to(), from, count))
                      .get(i)));
        }
      }
    } else if (change instanceof Memory.Forget forget) {
      Term when = forget.covers().apply(at.block());
      List<ByteTerms> before =
          when.isZero() ? List.of() : read(changed.before, at, count, alignment);
      for (int i = 0; i < before.size(); i++) {
        put.accept(
            i, new Overlay(when, anyByte(forget.addsUndef() || !before.get(i).undef().isZero())));
      }
    } else {
      Memory.Havoc havoc = (Memory.Havoc) change;
      List<ByteTerms> left = null;
      for (int i = 0; i < count; i++) {
        Term when = havoc.call().writes(havoc, at.plus(terms, i));
        if (!when.isZero()) {
          left =
              left == null ? supplied(havoc.identity(), at, count, havoc.call()::canReach) : left;
          put.accept(i, new Overlay(when, left.get(i)));
        }
      }
    }
  }

  /** Returns bytes of a {@code noalias} result, which may also point into that block itself. */
  private List<ByteTerms> made(CallView maker, PointerTerms block, PointerTerms from, int count) {
    IntFunction<Term> isReachable =
        subject ->
            Pointers.isLocal(subject)
                ? terms.or(maker.canReach(subject), IteArms.is(terms, block.block(), subject))
                : maker.canReach(subject);
    List<ByteTerms> bytes =
        admitted(
            caller.bytes(terms.constant(CallerMemory.IDENTITY_BITS, 0), from, count, true),
            from,
            isReachable);
    // The interpreter copies a block of the caller's, which holds no such pointer.
    caller.prefer(
        () ->
            terms.not(
                terms.any(
                    bytes.stream().map(each -> IteArms.isLocal(terms, each.block())).toList())));
    return bytes;
  }

  private ByteTerms anyByte(boolean mayBeUndef) {
    return new ByteTerms(
        terms.variable("byte", Byte.SIZE),
        mayBeUndef ? terms.variable("byte.undef", Byte.SIZE) : terms.constant(Byte.SIZE, 0),
        terms.variable("byte.poison", 1),
        terms.bool(true),
        terms.variable("byte.tag", Pointers.TAG_BITS),
        terms.variable("byte.block", Pointers.BLOCK_BITS),
        terms.constant(ByteTerms.ORIGIN_BITS, ByteTerms.SUPPLIED));
  }

  /** Two aligned accesses are a multiple of their alignment apart, which leaves few cases. */
  private void stored(
      Memory.Store store,
      PointerTerms at,
      int count,
      long alignment,
      BiConsumer<Integer, Overlay> put) {
    Term same = IteArms.equal(terms, store.to().block(), at.block());
    if (same.isZero()) {
      return;
    }
    int size = store.bytes().size();
    Distance distance = Distance.between(terms, store.to().address(), at.address());
    long step = distance.isConstant() ? 1 : Math.min(alignment, store.alignment());
    for (long offset = -((count - 1) / step * step); offset < size; offset += step) {
      Term when = distance.is(terms, offset);
      for (int i = (int) Math.max(0, -offset);
          !when.isZero() && i < count && i + offset < size;
          i++) {
        put.accept(i, new Overlay(terms.and(same, when), store.bytes().get((int) (i + offset))));
      }
    }
  }

  /** A block of the function's own has no contents before its first {@link Memory.Lifetime}. */
  private List<ByteTerms> initial(PointerTerms at, int count) {
    return frame.local(at.block()) != null
        ? Collections.nCopies(count, ByteTerms.poison(terms))
        : supplied(
            terms.constant(CallerMemory.IDENTITY_BITS, 0), at, count, subject -> terms.bool(false));
  }

  private List<ByteTerms> supplied(
      Term identity, PointerTerms at, int count, IntFunction<Term> isReachable) {
    if (identity.op() == Op.ITE) {
      return choose(
          identity.operand(0),
          supplied(identity.operand(1), at, count, isReachable),
          supplied(identity.operand(2), at, count, isReachable));
    }
    return admitted(caller.bytes(identity, at, count, !identity.isZero()), at, isReachable);
  }

  private List<ByteTerms> admitted(
      List<ByteTerms> bytes, PointerTerms at, IntFunction<Term> isReachable) {
    return bytes.stream()
        .map(
            raw ->
                raw.starting(
                    terms,
                    frame.admit(
                        new PointerTerms(raw.tag(), raw.block(), at.address()), isReachable)))
        .toList();
  }

  /**
   * Nothing writes a constant. One that is unknown or too large holds whatever the caller gave it.
   */
  private List<ByteTerms> ofConstant(Global shared, PointerTerms at, int count, long alignment) {
    Global global = frame.function().globals().getOrDefault(shared.name(), shared);
    if (!Initializer.isKnown(global) || !frame.function().globals().containsKey(global.name())) {
      return initial(at, count);
    }
    Extent extent = caller.extent(at.block());
    Term offset = Distance.between(terms, extent.start(), at.address()).term(terms);
    LongFunction<List<ByteTerms>> from =
        first ->
            LongStream.range(0, count)
                .map(
                    i ->
                        (first + i) << (Long.SIZE - offset.width()) >> (Long.SIZE - offset.width()))
                .mapToObj(
                    i ->
                        i >= 0 && i < extent.least()
                            ? initializers.apply(global, i)
                            : ByteTerms.zero(terms))
                .toList();
    if (offset.isConstant()) {
      return from.apply(offset.value().longValue());
    }
    long step =
        Math.min(
            alignment, 1L << Math.min(32, extent.start().known().zeros().not().getLowestSetBit()));
    if (extent.least() / step > MOST_CASES) {
      return initial(at, count);
    }
    // A copy is read at the whole distance of a load, of which only the last bytes may be in
    // bounds.
    List<ByteTerms> bytes =
        select(
            offset,
            from,
            0,
            Long.highestOneBit(Math.max(1, 2 * extent.least() - 1)),
            step,
            extent.least());
    for (long before = step; before < count; before += step) {
      bytes = choose(terms.is(offset, -before), from.apply(-before), bytes);
    }
    return bytes;
  }

  /**
   * Chooses among the {@code span} offsets from {@code first} on, by the bits of {@code offset}.
   */
  private List<ByteTerms> select(
      Term offset,
      LongFunction<List<ByteTerms>> from,
      long first,
      long span,
      long step,
      long size) {
    if (span <= step) {
      return from.apply(first);
    }
    long half = span / 2;
    List<ByteTerms> low = select(offset, from, first, half, step, size);
    return first + half >= size
        ? low
        : choose(
            terms.extract(offset, Long.numberOfTrailingZeros(half), 1),
            select(offset, from, first + half, half, step, size),
            low);
  }

  private List<ByteTerms> choose(Term condition, List<ByteTerms> then, List<ByteTerms> otherwise) {
    return IntStream.range(0, then.size())
        .mapToObj(i -> then.get(i).orElse(terms, condition, otherwise.get(i)))
        .toList();
  }
}
