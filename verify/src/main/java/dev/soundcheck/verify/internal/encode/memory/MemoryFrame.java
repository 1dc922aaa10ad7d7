package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One side's view of memory: its own blocks beside the caller's. */
public final class MemoryFrame {
  /** The start of a block's lifetime, with the memory before it. */
  private record Birth(LocalBlock block, Term guard, Memory before) {}

  /**
   * How an allocation gives null.
   *
   * @param when what holds if it has no partner
   * @param isPossible whether it may follow its partner in that
   */
  public record Failure(Term when, boolean isPossible) {}

  /**
   * What a call asked for when it made a block on the heap. One that is too large has the size 0.
   */
  public record Request(MemoryCall.Allocator allocator, Term isTooLarge) {}

  private static final int DEEPEST_CHOICE = 4;

  final Terms terms;
  private final List<Birth> births = new ArrayList<>();

  /** For each way in which a block may be freed, whether it is. */
  private final List<UnaryOperator<Term>> frees = new ArrayList<>();

  private final CallerMemory caller;
  private final IrFunction function;
  private final @Nullable MemoryFrame target;
  private final Map<Integer, LocalBlock> locals = new LinkedHashMap<>();
  private final Map<String, List<LocalBlock>> bySite = new HashMap<>();
  private final Map<Integer, Request> requests = new HashMap<>();
  private final Set<Term> supplied = new LinkedHashSet<>();
  private final MemoryReader reader;
  private final AccessLog log;

  /**
   * What others see of the stored values that depend on undef, at their first and second reading.
   */
  private final List<Map<Term, Term>> readings = List.of(new HashMap<>(), new HashMap<>());

  private boolean observedTwice;

  MemoryFrame(CallerMemory caller, IrFunction function, @Nullable MemoryFrame target) {
    this.terms = caller.terms;
    this.caller = caller;
    this.function = function;
    this.target = target;
    this.reader = new MemoryReader(this);
    this.log = new AccessLog(this);
  }

  public CallerMemory caller() {
    return caller;
  }

  public IrFunction function() {
    return function;
  }

  public MemoryReader reader() {
    return reader;
  }

  public AccessLog log() {
    return log;
  }

  public boolean isSource() {
    return target != null;
  }

  public void observeTwice(boolean twice) {
    observedTwice = twice;
  }

  boolean isObservedTwice() {
    return observedTwice;
  }

  /** Notes what replaces the placeholders of a stored value, when others read it once and again. */
  public void stored(Map<Term, Term> first, Map<Term, Term> second) {
    readings.get(0).putAll(first);
    readings.get(1).putAll(second);
  }

  /** Returns a byte as a callee or the caller sees it at its first or second {@code reading}. */
  public ByteTerms observed(ByteTerms held, int reading) {
    return IteArms.constants(held.origin()).stream()
            .allMatch(origin -> origin <= ByteTerms.SUPPLIED)
        ? held
        : held.map(new Substitution(terms, readings.get(reading))::apply);
  }

  public Collection<LocalBlock> locals() {
    return locals.values();
  }

  public @Nullable LocalBlock local(Term block) {
    return block.isConstant() ? locals.get(block.value().intValue()) : null;
  }

  /**
   * Makes a block. One of the source's lies where its partner does. If it has none, the source
   * chooses, and aligns it no better than it must be.
   */
  public LocalBlock allocate(
      String site,
      Term size,
      long alignment,
      boolean onStack,
      boolean isMortal,
      Failure failure,
      Term guard) {
    Term start =
        isSource() && onStack && 4 * alignment < 1L << Math.min(caller.width(), 62)
            ? terms.add(
                caller.newAddress(site, 2 * alignment), terms.constant(caller.width(), alignment))
            : caller.newAddress(site, alignment);
    return place(site, start, size, onStack, isMortal, failure, guard);
  }

  /**
   * Makes the block of a {@code noalias} result, which is as large and as aligned as {@code like}.
   */
  public LocalBlock adopt(String site, Extent like, Term isNull, Term guard) {
    int shared = Locals.sharedBits(caller.layout());
    Term start =
        terms.concat(
            terms.address(site, caller.width() - shared), terms.extract(like.start(), 0, shared));
    return place(
        site,
        start,
        terms.sub(like.end(), like.start()),
        false,
        true,
        new Failure(isNull, true),
        guard);
  }

  private LocalBlock place(
      String site,
      Term ownStart,
      Term size,
      boolean onStack,
      boolean isMortal,
      Failure failure,
      Term guard) {
    List<LocalBlock> earlier = bySite.computeIfAbsent(site, unused -> new ArrayList<>());
    List<LocalBlock> partners =
        target == null ? List.of() : target.bySite.getOrDefault(caller.partnerOf(site), List.of());
    LocalBlock partner = earlier.size() < partners.size() ? partners.get(earlier.size()) : null;
    Term start = partner == null ? ownStart : partner.extent().start();
    Term fails = partner == null || !failure.isPossible() ? failure.when() : partner.fails();
    Extent extent =
        new Extent(
            start, terms.add(start, size), size.isConstant() ? size.value().longValue() : 0, start);
    int id = partner == null ? caller.newLocalId() : partner.id();
    LocalBlock block = new LocalBlock(id, site, extent, onStack, isMortal, guard, fails, partner);
    locals.put(id, block);
    earlier.add(block);
    return block;
  }

  /** Notes that a block comes alive, and so lies apart from those that are alive {@code before}. */
  public void born(LocalBlock block, Term guard, Memory before) {
    births.add(new Birth(block, guard, before));
  }

  /** Returns whether two blocks are ever alive at once, so that they must lie apart. */
  public Term areAliveTogether(LocalBlock a, LocalBlock b) {
    Term together = terms.bool(false);
    for (Birth birth : births) {
      int born = birth.block().id();
      if (born == a.id() || born == b.id()) {
        together =
            terms.or(
                together,
                terms.and(
                    birth.guard(),
                    reader.isLive(birth.before(), (born == a.id() ? b : a).pointer(terms))));
      }
    }
    return together;
  }

  /** Returns whether a block comes alive while the block of {@code other} is. */
  public Term isBornBeside(LocalBlock block, PointerTerms other) {
    return terms.any(
        births.stream()
            .filter(birth -> birth.block().id() == block.id())
            .map(birth -> terms.and(birth.guard(), reader.isLive(birth.before(), other)))
            .toList());
  }

  /** Notes that the blocks for which {@code condition} holds may be freed. */
  public void mayFree(UnaryOperator<Term> condition) {
    frees.add(condition);
  }

  /** Returns whether the function or a callee frees a block at any time. */
  public Term mayBeFreed(Term block) {
    return terms.any(frees.stream().map(each -> each.apply(block)).toList());
  }

  /**
   * Returns whether {@code size} bytes at a pointer lie in its block. With 0, the end counts too.
   */
  public Term isInBounds(PointerTerms pointer, Term size) {
    return isInBounds(pointer, size, DEEPEST_CHOICE);
  }

  private Term isInBounds(PointerTerms pointer, Term size, int depth) {
    if (pointer.block().op() == Op.ITE
        && pointer.address().op() == Op.ITE
        && pointer.block().operand(0).equals(pointer.address().operand(0))
        && depth > 0) {
      return terms.ite(
          pointer.block().operand(0),
          isInBounds(arm(pointer, 1), size, depth - 1),
          isInBounds(arm(pointer, 2), size, depth - 1));
    }
    return ofBlock(
        pointer.block(),
        local -> terms.or(isUnbounded(local), local.extent().holds(terms, pointer.address(), size)),
        other ->
            terms.or(
                caller.isUnbounded(other),
                caller.extent(other).holds(terms, pointer.address(), size)));
  }

  /** Notes that others made the first contents of a block: a byval copy, or a noalias result. */
  public void supplied(LocalBlock block) {
    supplied.add(caller.block(block.id()));
  }

  public Set<Term> suppliedBlocks() {
    return Collections.unmodifiableSet(supplied);
  }

  public void requested(LocalBlock block, Request request) {
    requests.put(block.id(), request);
  }

  public Optional<Request> request(LocalBlock block) {
    return Optional.ofNullable(requests.get(block.id()));
  }

  /** Returns whether a block comes from a call that throws rather than return null. */
  boolean isFromNew(LocalBlock block) {
    return request(block).filter(request -> !request.allocator().mayFail()).isPresent();
  }

  public Term isTooLarge(LocalBlock block) {
    return request(block).map(Request::isTooLarge).orElse(terms.bool(false));
  }

  /**
   * Returns whether a block holds every address. A {@code new} that is too large throws, unless a
   * compiler removes it, so no use of its result is undefined.
   */
  public Term isUnbounded(LocalBlock block) {
    return isFromNew(block) ? terms.and(block.guard(), isTooLarge(block)) : terms.bool(false);
  }

  /** Returns the pointer in one arm of a choice of both block and address. */
  static PointerTerms arm(PointerTerms pointer, int arm) {
    return new PointerTerms(
        pointer.tag(), pointer.block().operand(arm), pointer.address().operand(arm));
  }

  public Term ofExtent(Term block, Function<Extent, Term> property) {
    return ofBlock(
        block,
        local -> property.apply(local.extent()),
        other -> property.apply(caller.extent(other)));
  }

  public Term isWritable(Term block) {
    return ofBlock(block, local -> terms.bool(true), caller::isWritable);
  }

  public Term isOnStack(Term block) {
    return ofBlock(block, local -> terms.bool(local.onStack()), other -> terms.bool(false));
  }

  public Term isOnHeap(Term block) {
    return ofBlock(block, local -> terms.bool(!local.onStack()), caller::isHeap);
  }

  /** Returns one term for each of the function's own blocks, and another for any other block. */
  Term ofBlock(Term block, Function<LocalBlock, Term> ofLocal, UnaryOperator<Term> ofOther) {
    return IteArms.map(
        terms,
        block,
        arm -> {
          LocalBlock known = local(arm);
          if (known != null) {
            return ofLocal.apply(known);
          }
          Term result = ofOther.apply(arm);
          if (!IteArms.isLocal(terms, arm).isZero()) {
            for (LocalBlock local : locals.values()) {
              result = terms.ite(terms.is(arm, local.id()), ofLocal.apply(local), result);
            }
          }
          return result;
        });
  }

  /** Returns when a pointer is to each subject of {@link Escapes}, for those that it may be to. */
  public Map<Integer, Term> subjects(Term tag, Term block) {
    Map<Integer, Term> subjects = new LinkedHashMap<>();
    caller.trackedTags().forEach(tracked -> subjects.put(tracked, IteArms.is(terms, tag, tracked)));
    if (!IteArms.isLocal(terms, block).isZero()) {
      locals.keySet().forEach(id -> subjects.put(id, IteArms.is(terms, block, id)));
    }
    subjects.values().removeIf(Term::isZero);
    return subjects;
  }

  /** Adds that, where {@code when} holds, others have been given a pointer. */
  public Escapes expose(Escapes escapes, Term when, Term tag, Term block) {
    return escapes.with(terms, Escapes.OUTSIDE, when, subjects(tag, block));
  }

  /** Adds that {@code holder} now holds pointers to the subjects. */
  public Escapes hold(Escapes escapes, Term holder, Map<Integer, Term> subjects) {
    Escapes more =
        escapes.with(terms, Escapes.OUTSIDE, terms.not(IteArms.isLocal(terms, holder)), subjects);
    for (int id : subjects.isEmpty() ? Set.<Integer>of() : locals.keySet()) {
      more = more.with(terms, id, IteArms.is(terms, holder, id), subjects);
    }
    return more;
  }

  /**
   * Returns when a block may hold a pointer to each subject, apart from those that have escaped.
   */
  public Map<Integer, Term> heldBy(Escapes escapes, Term holder) {
    Map<Integer, Term> held = new LinkedHashMap<>();
    for (int id : locals.keySet()) {
      Term here = IteArms.is(terms, holder, id);
      if (!here.isZero()) {
        escapes
            .heldBy(id)
            .forEach((subject, when) -> held.merge(subject, terms.and(here, when), terms::or));
      }
    }
    return held;
  }

  /**
   * Limits the provenance of a pointer that others supply to what they can reach. Any other local
   * block stands for one of the caller's, and any other tag for none.
   */
  public PointerTerms admit(PointerTerms raw, IntFunction<Term> isReachable) {
    Term block =
        terms.zext(terms.extract(raw.block(), 0, Pointers.BLOCK_BITS - 1), Pointers.BLOCK_BITS);
    for (int id : new TreeSet<>(locals.keySet())) {
      block =
          terms.ite(
              terms.and(isReachable.apply(id), terms.is(raw.block(), id)), caller.block(id), block);
    }
    Term tag = terms.constant(Pointers.TAG_BITS, 0);
    for (int tracked : caller.trackedTags()) {
      tag =
          terms.ite(
              terms.and(isReachable.apply(tracked), terms.is(raw.tag(), tracked)),
              terms.constant(Pointers.TAG_BITS, tracked),
              tag);
    }
    return new PointerTerms(tag, block, raw.address(), raw.nonAddress());
  }

  /**
   * Returns the pointer that an integer is turned into. Its provenance is up to the environment,
   * which gives one address the same on both sides.
   */
  public PointerTerms fromInteger(Term address, Escapes escapes) {
    PointerTerms none = PointerTerms.into(terms, Pointers.NO_BLOCK, address);
    if (address.isZero()) {
      return none;
    }
    Term both = caller.exposed.apply(List.of(address));
    PointerTerms raw =
        new PointerTerms(
            terms.extract(both, Pointers.BLOCK_BITS, Pointers.TAG_BITS),
            terms.extract(both, 0, Pointers.BLOCK_BITS),
            address);
    Escapes closed = escapes.closed(terms);
    PointerTerms pointer = admit(raw, subject -> closed.hasEscaped(terms, subject));
    caller.supplied(terms.bool(true), pointer);
    // The interpreter takes the block that lies at the address.
    caller.prefer(
        () ->
            terms.or(
                IteArms.is(terms, pointer.block(), Pointers.NO_BLOCK),
                isLiveByte(Memory.INITIAL, pointer)));
    return pointer;
  }

  /**
   * Returns whether a pointer is to a byte of a block that is local, or alive in {@code memory}.
   */
  public Term isLiveByte(Memory memory, PointerTerms pointer) {
    return terms.and(
        isInBounds(pointer, terms.constant(caller.width(), 1)),
        terms.or(IteArms.isLocal(terms, pointer.block()), reader.isLive(memory, pointer)));
  }

  /** Notes that a pointer was loaded, so that a witness gives its bytes a provenance. */
  public void loaded(PointerTerms pointer) {
    caller.loadedBlocks.add(pointer.block());
  }

  /** Returns whether {@code tag} names a parameter that has the attribute. */
  public Term has(Term tag, String attribute) {
    Term has = terms.bool(false);
    for (int tracked : caller.trackedTags()) {
      if (parameter(tracked).has(attribute)) {
        has = terms.or(has, IteArms.is(terms, tag, tracked));
      }
    }
    return has;
  }

  public PointerAttributes parameter(int tag) {
    return PointerAttributes.of(function.parameters().get(tag - 1));
  }
}
