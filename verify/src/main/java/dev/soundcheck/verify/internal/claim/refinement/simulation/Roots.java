package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The pointers to the objects that the two sides know by name: parameters, globals and static
 * allocas. An alloca of the source takes the address of its partner in the target, which is a
 * choice that the source has.
 */
final class Roots {
  private final Context context;
  private final Terms terms;
  private final Side source;
  private final Side target;
  private final Path start;
  private final Map<String, Scalar> sourceAllocas = new HashMap<>();
  private final Map<String, Scalar> targetAllocas = new HashMap<>();
  private final Map<String, Scalar> globals = new HashMap<>();
  private final Map<Term, Global> constants = new HashMap<>();
  private final Set<Term> onlyInSource = new HashSet<>();
  private final Set<Term> holdingUndef = new HashSet<>();

  /** The allocas that are not private, each with its register in the source and in the target. */
  private final Map<Provenance.Root, List<Register>> capturedLater = new HashMap<>();

  /** Whether a foreign pointer may be to a block that this function has left partly undef. */
  private boolean undefIsReachable;

  private boolean stackIsReachable;

  Roots(Context context, Side source, Side target, Path start) {
    this.context = context;
    this.terms = context.terms;
    this.source = source;
    this.target = target;
    this.start = start;
    Map<String, Global> all = new TreeMap<>(target.function().globals());
    all.putAll(source.function().globals());
    all.values().forEach(this::addGlobal);
    Map<String, Instruction> partners =
        partners(source.function(), target.function(), context.layout);
    if (partners.size() != target.allocas().size()) {
      throw new Unprovable("the target has an alloca that the source lacks");
    }
    source.allocas().values().forEach(alloca -> addAlloca(alloca, partners.get(alloca.name())));
    for (Instruction instruction : source.function().instructions()) {
      boolean isDynamic =
          instruction.opcode() == Opcode.ALLOCA
              && !source.allocas().containsKey(instruction.name())
              && !source.slots().isAddress(instruction.name());
      stackIsReachable |= isDynamic;
      undefIsReachable |=
          isDynamic
              || MemoryCall.of(instruction).orElse(null) == MemoryCall.ALLOCATE
              || Events.returnsNewBlock(instruction);
    }
  }

  /** Pairs static allocas of one size: by their names, and the nameless in their order. */
  static Map<String, Instruction> partners(
      IrFunction source, IrFunction target, DataLayout layout) {
    Map<String, Instruction> partners = new HashMap<>();
    List<Instruction> ours = Side.staticAllocas(source, layout);
    Set<Instruction> left = new LinkedHashSet<>(Side.staticAllocas(target, layout));
    PointerUses uses = new PointerUses(source);
    PromotedSlots promotable = new PromotedSlots(ours, uses, layout);
    List<BiPredicate<Instruction, Instruction>> likenesses =
        List.of(
            (a, b) -> a.name().equals(b.name()) && !Names.isNumber(a.name()),
            (a, b) -> !promotable.isAddress(a.name()),
            (a, b) -> true);
    for (BiPredicate<Instruction, Instruction> alike : likenesses) {
      for (Instruction alloca : ours) {
        left.stream()
            .filter(other -> !partners.containsKey(alloca.name()) && alike.test(alloca, other))
            .filter(
                other ->
                    Locals.constantSize(alloca, layout).equals(Locals.constantSize(other, layout)))
            .filter(other -> Locals.alignment(alloca, layout) <= Locals.alignment(other, layout))
            .findFirst()
            .ifPresent(
                other -> {
                  partners.put(alloca.name(), other);
                  left.remove(other);
                });
      }
    }
    return partners;
  }

  @Nullable Scalar alloca(boolean isSource, String name) {
    return (isSource ? sourceAllocas : targetAllocas).get(name);
  }

  Scalar global(String name) {
    return Objects.requireNonNull(globals.get(name), name);
  }

  /** Returns the constant that a pointer is surely based on, if its contents are known. */
  @Nullable Global constant(Term provenance) {
    return constants.get(provenance);
  }

  /**
   * Returns the allocas that are captured somewhere, but by neither side up to the event at which
   * it stands.
   */
  Set<Provenance.Root> uncaptured(Joint state) {
    return capturedLater.entrySet().stream()
        .filter(
            each ->
                !source.isCapturedAt(each.getValue().get(0), state.source())
                    && !target.isCapturedAt(each.getValue().get(1), state.target()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  boolean isOnlyInSource(Term provenance) {
    return onlyInSource.containsAll(IteArms.of(provenance));
  }

  /** Returns whether a callee that is given these pointers may come by one to the stack. */
  boolean showsStack(List<Term> passed) {
    return stackIsReachable
        || (!sourceAllocas.isEmpty() && passed.stream().anyMatch(this::mayBeAlloca));
  }

  private boolean mayBeAlloca(Term provenance) {
    return IteArms.of(provenance).stream()
        .anyMatch(
            arm ->
                !arm.isZero()
                    && !context.provenance.isForeign(arm)
                    && !context.provenance.isSurely(
                        arm, root -> root.kind() != Provenance.Kind.ALLOCA));
  }

  /** Returns whether memory that is reached through a pointer may hold undef. */
  boolean mayHoldUndef(Term provenance) {
    return context.hypotheses.undefReachesCaller()
        || IteArms.of(provenance).stream()
            .anyMatch(
                arm ->
                    arm.isConstant()
                        ? holdingUndef.contains(arm)
                        : undefIsReachable
                            || (!context.provenance.isForeign(arm) && !holdingUndef.isEmpty()));
  }

  /** Returns the argument at a position, before any attribute is applied. */
  List<Scalar> argument(int position, boolean mayBePoison, boolean mayBeUndef) {
    Parameter parameter = source.function().parameters().get(position);
    PointerAttributes attributes = PointerAttributes.of(parameter);
    boolean isFree = !parameter.attributes().noundef() && !attributes.impliesNoundef();
    List<Scalar> lanes = new ArrayList<>();
    for (Type type : Type.laneTypes(parameter.type())) {
      List<Object> key = List.of("argument", position, lanes.size());
      Term bits = context.symbols.variable(key, context.widthOf(type));
      Term poison =
          isFree && mayBePoison
              ? context.symbols.variable(List.of(key, "poison"), 1)
              : terms.bool(false);
      Term provenance = Provenance.none(terms);
      if (type.equals(Type.POINTER)) {
        boolean isOnePointer = parameter.type().equals(Type.POINTER) && !(isFree && mayBeUndef);
        provenance =
            isOnePointer
                ? addParameter(position, bits)
                : context.symbols.variable(List.of(key, "provenance"), Provenance.WIDTH);
      }
      lanes.add(
          isFree && mayBeUndef
              ? Undefs.ofLeaves(bits, provenance, poison)
              : new Scalar(bits, provenance, poison, Set.of()));
    }
    return lanes;
  }

  /**
   * As for refinement in general, only the function's own {@code free} ends {@code
   * dereferenceable}.
   */
  private Term addParameter(int position, Term address) {
    Parameter parameter = source.function().parameters().get(position);
    PointerAttributes attributes = PointerAttributes.of(parameter);
    long size = attributes.dereferenceable(context.layout);
    boolean isPrivate =
        attributes.has("noalias")
            && !source.uses().isCaptured(parameter.register())
            && !target.uses().isCaptured(target.function().parameters().get(position).register());
    boolean isMortal =
        size == 0 || source.function().instructions().stream().anyMatch(MemoryCall::frees);
    Term provenance =
        context.provenance.add(
            new Provenance.Root(
                Provenance.Kind.PARAMETER,
                position,
                address,
                size,
                false,
                isPrivate,
                attributes.has("noalias"),
                isMortal));
    if (attributes.byval().isPresent()) {
      holdingUndef.add(provenance);
      undefIsReachable = true;
      stackIsReachable = true;
    }
    return provenance;
  }

  private void addGlobal(Global global) {
    DataLayout layout = context.layout;
    // A module may align its own variable better, and the source may happen to be so aligned.
    Global theirs = target.function().globals().getOrDefault(global.name(), global);
    long alignment =
        Math.max(
            layout.assumedAlignment(global),
            global.isDefinitive() ? layout.assumedAlignment(theirs) : 1);
    boolean isData =
        global.function().isEmpty() && Aggregates.isSized(global.type()) && !global.mayBeNull();
    Term address =
        address(
            List.of("global", global.name()),
            alignment,
            isData ? layout.allocSize(global.type()) : 0,
            !global.mayBeNull());
    Term provenance =
        context.provenance.add(
            new Provenance.Root(
                Provenance.Kind.GLOBAL,
                -1,
                address,
                isData ? layout.allocSize(global.type()) : 0,
                isData && global.isDefinitive(),
                false,
                false,
                global.mayBeNull()));
    globals.put(global.name(), new Scalar(address, provenance, terms.bool(false), Set.of()));
    if (Initializer.isKnown(global) && Initializer.isKnown(theirs)) {
      constants.put(provenance, global);
    }
    if (Initializer.isKnown(global)
        && ConstantLoads.mayHoldUndef(global.initializer().orElseThrow(), layout)) {
      holdingUndef.add(provenance);
      undefIsReachable = true;
    }
  }

  private void addAlloca(Instruction alloca, @Nullable Instruction partner) {
    Register ours = alloca.result();
    boolean isMortal = false;
    for (MemoryCall marker : List.of(MemoryCall.LIFETIME_START, MemoryCall.LIFETIME_END)) {
      boolean isMarked = source.uses().hasMarker(ours, marker);
      if (partner != null && !isMarked && target.uses().hasMarker(partner.result(), marker)) {
        throw new Unprovable("an alloca gains a lifetime marker");
      }
      isMortal |= isMarked;
    }
    boolean isPrivate =
        !source.uses().isCaptured(ours)
            && (partner == null || !target.uses().isCaptured(partner.result()));
    long size = Locals.constantSize(alloca, context.layout).orElseThrow().longValue();
    Term address =
        address(
            List.of("alloca", alloca.name()),
            Locals.alignment(partner == null ? alloca : partner, context.layout),
            size,
            true);
    Term provenance =
        context.provenance.add(
            new Provenance.Root(
                Provenance.Kind.ALLOCA, -1, address, size, true, isPrivate, false, isMortal));
    Scalar pointer = new Scalar(address, provenance, terms.bool(false), Set.of());
    sourceAllocas.put(alloca.name(), pointer);
    holdingUndef.add(provenance);
    undefIsReachable |= !isPrivate;
    stackIsReachable |= !isPrivate && partner != null;
    if (partner == null) {
      onlyInSource.add(provenance);
    } else {
      targetAllocas.put(partner.name(), pointer);
      if (!isPrivate) {
        capturedLater.put(
            Objects.requireNonNull(context.provenance.rootOf(provenance)),
            List.of(ours, partner.result()));
      }
    }
  }

  /** Returns an address at which a block of this size fits. */
  private Term address(Object key, long alignment, long size, boolean exists) {
    int width = context.addressBits;
    int zeros = Math.min(Long.numberOfTrailingZeros(alignment), width - 1);
    Term high = context.symbols.variable(key, width - zeros);
    Term address = zeros == 0 ? high : terms.concat(high, terms.constant(zeros, 0));
    if (exists && BigInteger.valueOf(size).bitLength() < width - 4) {
      context.facts.assume(start, terms.ule(address, terms.constant(width, ~size)));
      context.facts.assume(start, terms.not(terms.is(address, 0)));
    }
    return address;
  }
}
