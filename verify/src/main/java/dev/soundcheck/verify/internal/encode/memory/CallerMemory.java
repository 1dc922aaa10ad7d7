package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory that both sides of a claim are given: the blocks of the caller and of the globals,
 * what they hold, and what callees do to them. All of it is uninterpreted functions of a block's
 * number.
 */
public final class CallerMemory {
  /** The bits of the term that tells calls apart. Number 0 stands for the caller. */
  public static final int IDENTITY_BITS = 16;

  final Terms terms;
  final UninterpretedFunction start;
  final UninterpretedFunction end;
  final UninterpretedFunction writable;
  final UninterpretedFunction live;
  final UninterpretedFunction heap;

  /** These five take the identity of who wrote the byte, then its block and its address. */
  final UninterpretedFunction data;

  final UninterpretedFunction poison;
  final UninterpretedFunction provenance;
  final UninterpretedFunction tags;
  final UninterpretedFunction written;
  final UninterpretedFunction freed;

  /** The tag and the block of a pointer that is made from an integer, by its address. */
  final UninterpretedFunction exposed;

  /** Facts beside those that {@link MemoryTheory} derives. */
  final Set<Term> axioms = new LinkedHashSet<>();

  /** What a witness should keep to, if it can, so that the interpreter follows it. */
  final List<Supplier<Term>> preferences = new ArrayList<>();

  /** The pointers that come from the caller or from a callee. */
  final List<PointerTerms> suppliedPointers = new ArrayList<>();

  /** The blocks of the pointers that were loaded. */
  final Set<Term> loadedBlocks = new LinkedHashSet<>();

  /** The variables that say which byte a {@link Probe} compares. */
  final Set<Term> probeVariables = new HashSet<>();

  /** The target's frame, and then the source's. */
  final List<MemoryFrame> frames = new ArrayList<>();

  final Map<Integer, Global> globals = new LinkedHashMap<>();
  private final Map<String, Integer> globalIds = new HashMap<>();
  private final IrFunction source;
  private final IrFunction target;
  private final DataLayout layout;
  private final Words words;
  private final boolean mayBePoison;
  private final SortedSet<Integer> trackedTags = new TreeSet<>();
  private final Map<Integer, PointerTerms> arguments = new HashMap<>();
  private final Map<Term, Term> anchors = new HashMap<>();
  private final Map<Term, Term> nonAddressBits = new HashMap<>();
  private final Map<String, Term> absences = new HashMap<>();
  private final Map<Term, Term> prefixed = new LinkedHashMap<>();
  private final List<Term> pinned = new ArrayList<>();
  private final Map<String, String> pairing;
  private final Map<List<CallView>, Probe> probes = new LinkedHashMap<>();
  private @Nullable PointerTerms errno;
  private @Nullable Term freesOnEmptyRealloc;
  private int locals;

  /**
   * Makes the memory for a pair. A single function is given as both sides.
   *
   * @param ids the numbers of some globals' blocks, by name
   */
  public CallerMemory(
      Terms terms,
      IrFunction source,
      IrFunction target,
      boolean mayBePoison,
      Map<String, Integer> ids) {
    this.terms = terms;

    this.source = source;
    this.target = target;
    this.mayBePoison = mayBePoison;
    this.layout = DataLayout.of(source).orElseGet(() -> DataLayout.parse(""));
    this.words = new Words(terms);
    this.pairing = LocalPairing.of(source, target, layout);
    start = new UninterpretedFunction(terms, () -> terms.address("start", width()));
    end = new UninterpretedFunction(terms, () -> terms.address("end", width()));
    writable = new UninterpretedFunction(terms, "writable", 1);
    live = new UninterpretedFunction(terms, "live", 1);
    heap = new UninterpretedFunction(terms, "heap", 1);
    data = new UninterpretedFunction(terms, "byte", Byte.SIZE);
    poison = new UninterpretedFunction(terms, "byte.poison", 1);
    provenance = new UninterpretedFunction(terms, "byte.block", Pointers.BLOCK_BITS);
    tags = new UninterpretedFunction(terms, "byte.tag", Pointers.TAG_BITS);
    written = new UninterpretedFunction(terms, "written", 1);
    freed = new UninterpretedFunction(terms, "freed", 1);
    exposed = new UninterpretedFunction(terms, "inttoptr", Pointers.TAG_BITS + Pointers.BLOCK_BITS);
    Term zero = terms.constant(width(), 0);
    define(
        Pointers.NO_BLOCK,
        zero,
        isNullValid() ? terms.variable("null.end", width()) : zero,
        isNullValid());
    Map<String, Global> all = new TreeMap<>(target.globals());
    all.putAll(source.globals());
    int next = ids.values().stream().max(Integer::compare).orElse(0);
    for (Global global : all.values()) {
      place(global, ids.containsKey(global.name()) ? ids.get(global.name()) : ++next);
    }
    List.of(source, target).forEach(this::trackTags);
  }

  public DataLayout layout() {
    return layout;
  }

  /** Returns the bits of an address. */
  public int width() {
    return layout.indexBits(0);
  }

  public Words words() {
    return words;
  }

  /** Returns the frame of the next function that is encoded: the target's first. */
  public MemoryFrame newFrame(IrFunction function) {
    MemoryFrame frame = new MemoryFrame(this, function, frames.isEmpty() ? null : frames.get(0));
    frames.subList(Math.min(1, frames.size()), frames.size()).clear();
    frames.add(frame);
    return frame;
  }

  /** Returns the probe that tells whether two calls see the same memory. Each pair has its own. */
  public Probe probe(CallView source, CallView target) {
    return probes.computeIfAbsent(List.of(source, target), unused -> new Probe(this));
  }

  public List<Probe> probesOf(CallView call) {
    return probes.entrySet().stream()
        .filter(pair -> pair.getKey().contains(call))
        .map(Map.Entry::getValue)
        .toList();
  }

  List<UninterpretedFunction> functions() {
    return List.of(
        start, end, writable, live, heap, data, poison, provenance, tags, written, freed, exposed);
  }

  /**
   * Returns whether a byte is part of C's {@code errno}, which may lie in any block of the
   * caller's.
   */
  Term isErrno(PointerTerms place) {
    if (errno == null) {
      errno = new Probe(this).anywhere();
    }
    return errno.covers(terms, terms.constant(width(), Integer.BYTES), place);
  }

  /** Returns whether a {@code realloc} to 0 bytes that returns null has freed its block. */
  public Term freesOnEmptyRealloc() {
    if (freesOnEmptyRealloc == null) {
      freesOnEmptyRealloc = terms.variable("realloc.frees", 1);
      prefer(terms.not(freesOnEmptyRealloc));
    }
    return freesOnEmptyRealloc;
  }

  /** Returns whether more than one pairing of the two sides' own blocks could matter. */
  public boolean hasSeveralPairings() {
    long ours = LocalPairing.shown(source, layout);
    long theirs = LocalPairing.shown(target, layout);
    return Math.max(ours, theirs) > 1 || (Math.min(ours, theirs) == 1 && pairing.isEmpty());
  }

  /** Notes a condition that a witness should satisfy, as the interpreter knows no other case. */
  public void prefer(Term condition) {
    prefer(() -> condition);
  }

  /** Does the same for a condition that is worth making only if a witness is sought. */
  public void prefer(Supplier<Term> condition) {
    preferences.add(condition);
  }

  /** Notes that a pointer that others supply has no provenance if it is null. */
  public void supplied(Term when, PointerTerms pointer) {
    if (pointer.nonAddress() != null) {
      prefer(terms.implies(when, terms.is(pointer.nonAddress(), 0)));
    }
    for (Term arm : IteArms.of(pointer.block())) {
      if (!arm.isConstant() && anchors.putIfAbsent(arm, pointer.address()) == null) {
        suppliedPointers.add(new PointerTerms(pointer.tag(), arm, pointer.address()));
      }
    }

    axioms.add(
        terms.implies(
            terms.and(when, terms.is(pointer.address(), 0)),
            IteArms.is(terms, pointer.block(), Pointers.NO_BLOCK)));
  }

  /** Notes an argument. The block of one that the source calls dereferenceable stays so. */
  public void passed(int position, PointerTerms pointer) {
    supplied(terms.bool(true), pointer);
    arguments.put(position + 1, pointer);
    if (PointerAttributes.of(source.parameters().get(position)).impliesNoundef()) {
      pinned.add(pointer.block());
    }
  }

  /** Returns the argument with this tag. */
  public PointerTerms argument(int tag) {
    return Objects.requireNonNull(arguments.get(tag));
  }

  /**
   * Returns the variables that pick a byte to compare, on which no choice of the source may depend.
   */
  public Set<Term> probeVariables() {
    return Collections.unmodifiableSet(probeVariables);
  }

  /** Returns whether the pointers into a block that is at address 0 are valid. */
  public boolean isNullValid() {
    return Pointers.isNullValid(source);
  }

  /** Returns the tags of the parameters for which it matters what is based on them. */
  public SortedSet<Integer> trackedTags() {
    return trackedTags;
  }

  @Nullable String partnerOf(String site) {
    return pairing.get(site);
  }

  int newLocalId() {
    if (++locals >= Pointers.LOCAL / 2) {
      throw new TooLarge();
    }
    return Pointers.LOCAL | locals;
  }

  public PointerTerms addressOf(String global) {
    int id = Objects.requireNonNull(globalIds.get(global), global);
    PointerTerms pointer = toStart(PointerTerms.into(terms, id, start.apply(List.of(block(id)))));
    Term absent = absences.get(global);
    return absent == null
        ? pointer
        : PointerTerms.into(terms, Pointers.NO_BLOCK, terms.constant(width(), 0))
            .orElse(terms, absent, pointer);
  }

  /**
   * Gives the pointer that names a global or a new block the non-address bits that come with the
   * block.
   */
  public PointerTerms toStart(PointerTerms pointer) {
    int bits = layout.pointerBits(0) - width();
    if (bits == 0) {
      return pointer;
    }
    Term high =
        nonAddressBits.computeIfAbsent(
            pointer.block(), unused -> terms.variable("nonaddress", bits));
    prefer(terms.is(high, 0));
    return new PointerTerms(pointer.tag(), pointer.block(), pointer.address(), high);
  }

  /** Returns the global that a block is known to be. */
  public Optional<Global> globalAt(Term block) {
    return Optional.ofNullable(block.isConstant() ? globals.get(block.value().intValue()) : null);
  }

  Term block(int id) {
    return terms.constant(Pointers.BLOCK_BITS, id);
  }

  public Extent extent(Term block) {
    return new Extent(
        start.apply(List.of(block)),
        end.apply(List.of(block)),
        globalAt(block).map(this::size).orElse(0L),
        anchors.computeIfAbsent(block, unused -> start.apply(List.of(block))));
  }

  /** A function may have prefix and prologue data, of any size, on either side of its address. */
  Term isUnbounded(Term block) {
    return prefixed.getOrDefault(block, terms.bool(false));
  }

  /** Returns whether a block is a function with no data, whose code may be executable only. */
  public Term isOnlyCode(Term block) {
    return terms.any(
        prefixed.entrySet().stream()
            .map(
                each ->
                    terms.and(
                        IteArms.equal(terms, block, each.getKey()), terms.not(each.getValue())))
            .toList());
  }

  Term isWritable(Term block) {
    return writable.apply(List.of(block));
  }

  Term isLive(Term block) {
    return live.apply(List.of(block));
  }

  Term isHeap(Term block) {
    return heap.apply(List.of(block));
  }

  Term isPinned(Term block) {
    return terms.any(pinned.stream().map(each -> terms.eq(each, block)).toList());
  }

  Term isConstantGlobal(Term block) {
    List<Term> cases = new ArrayList<>();
    globals.forEach(
        (id, global) ->
            cases.add(global.constant() ? IteArms.is(terms, block, id) : terms.bool(false)));
    return terms.any(cases);
  }

  /**
   * Returns the bytes that the caller or a callee left at a place. The provenance is any number,
   * which {@link MemoryFrame#admit} has yet to limit.
   */
  List<ByteTerms> bytes(Term identity, PointerTerms at, int count, boolean ofCallee) {
    List<List<Term>> places = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      places.add(List.of(identity, at.block(), at.plus(terms, i).address()));
    }
    if (places.stream().noneMatch(data::isApplied) && places.stream().distinct().count() == count) {
      // One variable for the word keeps arithmetic on it as simple as on an argument.
      List<Term> parts = words.split(terms.variable("loaded", Byte.SIZE * count));
      for (int i = 0; i < count; i++) {
        data.define(places.get(i), parts.get(layout.isBigEndian() ? count - 1 - i : i));
      }
    }
    boolean mayBeTagged = ofCallee && !trackedTags.isEmpty();
    return places.stream()
        .map(
            place ->
                new ByteTerms(
                    data.apply(place),
                    terms.constant(Byte.SIZE, 0),
                    mayBePoison ? poison.apply(place) : terms.bool(false),
                    terms.bool(true),
                    mayBeTagged ? tags.apply(place) : terms.constant(Pointers.TAG_BITS, 0),
                    provenance.apply(place),
                    terms.constant(ByteTerms.ORIGIN_BITS, ByteTerms.SUPPLIED)))
        .toList();
  }

  /** Returns a new address that is a multiple of {@code alignment}. */
  public Term newAddress(String name, long alignment) {
    int zeros = Math.min(Long.numberOfTrailingZeros(alignment), width() - 1);
    Term high = terms.address(name, width() - zeros);
    return zeros == 0 ? high : terms.concat(high, terms.constant(zeros, 0));
  }

  /** A function has an address of its own. */
  public long size(Global global) {
    return global.function().isPresent()
        ? 1
        : global.type() instanceof Type.Opaque ? 0 : layout.allocSize(global.type());
  }

  private void place(Global global, int id) {
    globals.put(id, global);
    globalIds.put(global.name(), id);
    if (global.function().isPresent()) {
      Term hasData = terms.variable(Names.global(global.name()) + ".data", 1);
      prefixed.put(block(id), hasData);
      prefer(terms.not(hasData));
    }
    if (global.mayBeNull()) {
      Term absent = terms.variable(Names.global(global.name()) + ".absent", 1);
      absences.put(global.name(), absent);
      prefer(terms.not(absent));
    }
    // A module may align its own variable better, and the source may happen to be so aligned.
    Global theirs = target.globals().getOrDefault(global.name(), global);
    long alignment =
        Math.max(
            layout.assumedAlignment(global),
            global.isDefinitive() ? layout.assumedAlignment(theirs) : 1);
    Term first = newAddress(Names.global(global.name()), alignment);
    Term last =
        global.isDefinitive() || global.function().isPresent()
            ? terms.add(first, terms.constant(width(), size(global)))
            : terms.address(Names.global(global.name()) + ".end", width());
    define(id, first, last, !global.constant() && global.function().isEmpty());
  }

  private void define(int id, Term first, Term last, boolean isWritable) {
    List<Term> key = List.of(block(id));
    start.define(key, first);
    end.define(key, last);
    writable.define(key, terms.bool(isWritable));
    live.define(key, terms.bool(true));
    heap.define(key, terms.bool(false));
  }

  private void trackTags(IrFunction function) {
    MemoryEffects effects = function.declaration().attributes().memory();
    boolean apart =
        effects.access(MemoryEffects.Location.ARGMEM)
            != effects.access(MemoryEffects.Location.OTHER);
    for (int i = 0; i < function.parameters().size(); i++) {
      Parameter parameter = function.parameters().get(i);
      if (parameter.type().mayHoldPointer()
          && (apart || PointerAttributes.of(parameter).limitsUse())) {
        trackedTags.add(i + 1);
      }
    }
  }
}
