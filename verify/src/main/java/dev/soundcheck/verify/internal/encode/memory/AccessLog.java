package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.ModelledPromises;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The accesses that one side makes, and the promises that make some of them undefined: the
 * function's {@code memory(...)}, the attributes of its parameters, and alias metadata.
 */
public final class AccessLog {
  /** Past this many pairs, a source loses undefined behaviour, and a target is too large. */
  private static final int MOST_PAIRS = 50_000;

  /** An access of {@code size} bytes, which is not 0, wherever {@code guard} holds. */
  public record Access(
      Instruction instruction, Term guard, PointerTerms pointer, Term size, boolean writes) {
    /** Returns whether the access is made, and touches the byte at {@code place}. */
    public Term touches(Terms terms, PointerTerms place) {
      return terms.and(guard, pointer.covers(terms, size, place));
    }

    public Access where(Terms terms, Term condition) {
      return new Access(instruction, terms.and(guard, condition), pointer, size, writes);
    }

    /** Returns whether the access is made, and shares a byte with {@code other}. */
    public Term overlaps(Terms terms, Access other) {
      return terms.and(guard, pointer.overlaps(terms, size, other.pointer, other.size));
    }
  }

  /** A use of a pointer's address, or of the pointer as a result, wherever {@code guard} holds. */
  public record Capture(Term guard, PointerTerms pointer, boolean isResult) {}

  /** A change to memory, or a call, which is made wherever {@code guard} holds. */
  public record Step(Term guard, Memory.Change change) {}

  /** The bytes of a {@code writable} parameter, which count as written at the entry. */
  private record Writable(PointerTerms pointer, Term size) {}

  /** A volatile load or store, whose event shows null for an address in a local block. */
  public record VolatileEvent(Term guard, Term isLocal) {}

  /** A call with a modelled meaning that makes some {@link ModelledPromises} of its operands. */
  public record Modelled(Term guard, Set<String> promises, List<Term> operands) {
    /**
     * Returns whether this call is made, and promises of the same operands all that {@code other}
     * does.
     */
    public Term implies(Terms terms, Modelled other) {
      return promises.containsAll(other.promises)
          ? terms.and(guard, areEqual(terms, operands, other.operands))
          : terms.bool(false);
    }
  }

  /** A call, with the number of accesses before it. */
  public record Call(Term guard, Memory.Havoc havoc, int position) {}

  /** An allocation that returns null wherever {@code guard} holds, with the factors of its size. */
  public record Failed(Term guard, Instruction call, List<Term> factors) {}

  /**
   * An operand that the call which makes or frees {@code block} is given, and that the model makes
   * no use of.
   */
  public record Given(Term guard, Instruction call, Term block, int position, List<Term> value) {
    public String callee() {
      return call.call().callee().name();
    }

    /** Returns whether this is passed, and is the same operand as {@code other}. */
    public Term matches(Terms terms, Given other) {
      if (!callee().equals(other.callee()) || position != other.position) {
        return terms.bool(false);
      }
      return terms.and(
          terms.and(guard, IteArms.equal(terms, block, other.block)),
          areEqual(terms, value, other.value));
    }
  }

  private final MemoryFrame frame;
  private final Terms terms;
  private final List<Access> accesses = new ArrayList<>();
  private final List<Capture> captures = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private final List<InvariantRegion> invariants = new ArrayList<>();
  private final Set<Integer> revealed = new HashSet<>();
  private final List<Term> puns = new ArrayList<>();
  private final List<Given> given = new ArrayList<>();
  private final List<Failed> failures = new ArrayList<>();
  private final Map<Memory, Term> history = new LinkedHashMap<>();
  private final List<Writable> writables = new ArrayList<>();
  private final List<VolatileEvent> volatiles = new ArrayList<>();
  private final List<Modelled> modelled = new ArrayList<>();
  private int pairs;

  AccessLog(MemoryFrame frame) {
    this.frame = frame;
    this.terms = frame.terms;
  }

  public List<Access> accesses() {
    return Collections.unmodifiableList(accesses);
  }

  public List<Capture> captures() {
    return Collections.unmodifiableList(captures);
  }

  public List<Call> calls() {
    return Collections.unmodifiableList(calls);
  }

  /** Forgets the accesses so far, so that none makes a later one undefined. */
  public void forgetAccesses() {
    accesses.clear();
  }

  public List<InvariantRegion> invariants() {
    return Collections.unmodifiableList(invariants);
  }

  public void promised(InvariantRegion region) {
    invariants.add(region);
  }

  /**
   * Notes that a change or a call has made memory {@code contents}, wherever {@code guard} holds.
   */
  public void reached(Term guard, Memory contents) {
    history.merge(contents, guard, terms::or);
    invariants.forEach(region -> region.reached(guard, contents));
  }

  /** Returns the promise that the bytes of a load never change, from the entry to the end. */
  public InvariantRegion sinceEntry(Access load) {
    InvariantRegion region =
        new InvariantRegion(
            frame,
            load.instruction(),
            terms.bool(true),
            load.pointer(),
            load.size(),
            Memory.INITIAL);
    history.forEach((contents, guard) -> region.reached(guard, contents));
    return region;
  }

  public List<Failed> failures() {
    return Collections.unmodifiableList(failures);
  }

  public void failed(Failed allocation) {
    failures.add(allocation);
  }

  public List<Modelled> modelled() {
    return Collections.unmodifiableList(modelled);
  }

  public void made(Modelled call) {
    modelled.add(call);
  }

  public List<Given> given() {
    return Collections.unmodifiableList(given);
  }

  public void gave(Given operand) {
    given.add(operand);
  }

  public List<VolatileEvent> volatiles() {
    return Collections.unmodifiableList(volatiles);
  }

  public void touched(VolatileEvent event) {
    volatiles.add(event);
  }

  public void captured(Capture capture) {
    captures.add(capture);
  }

  public void called(Term guard, Memory.Havoc havoc) {
    calls.add(new Call(guard, havoc, accesses.size()));
    changed(guard, havoc);
  }

  public void changed(Term guard, Memory.Change change) {
    steps.add(new Step(guard, change));
  }

  /** Returns the changes and calls, in an order that every execution follows. */
  public List<Step> steps() {
    return Collections.unmodifiableList(steps);
  }

  /** Returns whether the address of a local block may be inspected, or shown to a callee. */
  public boolean mayShow(int block) {
    return captures.stream()
            .anyMatch(capture -> !IteArms.is(terms, capture.pointer().block(), block).isZero())
        || isRevealed(block)
        || isPassed(block);
  }

  /**
   * Returns whether what a callee has answered so far may depend on the address of a local block.
   */
  public boolean mayBeKnownToCallees(int block) {
    return isPassed(block) || (isRevealed(block) && !calls.isEmpty());
  }

  private boolean isPassed(int block) {
    return calls.stream().anyMatch(call -> !call.havoc().call().hasSeen(block).isZero());
  }

  /** Notes that pointers to the subjects of {@link Escapes} are stored, or turned into integers. */
  public void revealed(Set<Integer> subjects) {
    revealed.addAll(subjects);
  }

  public boolean isRevealed(int block) {
    return revealed.contains(block);
  }

  /** Notes when bytes that were stored as an integer are loaded as a pointer. */
  public void punned(Term when) {
    puns.add(when);
  }

  public Term isPunned() {
    return terms.any(puns);
  }

  /** Adds the bytes of a {@code writable} parameter. They bear only on {@code noalias}. */
  public void addWritable(PointerTerms pointer, Term size, Consumer<Term> undefined) {
    undefined.accept(meetsWritable(pointer, size));
    writables.add(new Writable(pointer, size));
  }

  /** Returns whether a byte is written, or is {@code writable}, through a tag that is accepted. */
  public Term isWritten(UnaryOperator<Term> tags, PointerTerms place) {
    List<Term> ways = new ArrayList<>();
    accesses.stream()
        .filter(Access::writes)
        .forEach(
            write ->
                ways.add(
                    terms.and(tags.apply(write.pointer().tag()), write.touches(terms, place))));
    writables.forEach(
        bytes ->
            ways.add(
                terms.and(
                    tags.apply(bytes.pointer().tag()),
                    bytes.pointer().covers(terms, bytes.size(), place))));
    return terms.any(ways);
  }

  private Term meetsWritable(PointerTerms pointer, Term size) {
    Term any = terms.bool(false);
    for (Writable other : writables) {
      Term apart = areApart(pointer.tag(), other.pointer().tag());
      if (!apart.isZero()) {
        any =
            terms.or(
                any,
                terms.all(
                    List.of(
                        apart,
                        terms.not(terms.is(size, 0)),
                        terms.not(terms.is(other.size(), 0)),
                        pointer.overlaps(terms, size, other.pointer(), other.size()))));
      }
    }
    return any;
  }

  /** Returns whether {@code noalias} keeps the pointers with two tags from one another's bytes. */
  private Term areApart(Term tag, Term other) {
    return terms.and(
        terms.or(frame.has(tag, "noalias"), frame.has(other, "noalias")),
        terms.not(IteArms.equal(terms, tag, other)));
  }

  /** Adds an access, and tells {@code undefined} of each way in which it breaks a promise. */
  public void add(Access access, Consumer<Term> undefined) {
    Term tag = access.pointer().tag();
    undefined.accept(frame.has(tag, "readnone"));
    undefined.accept(access.writes() ? frame.has(tag, "readonly") : terms.bool(false));
    undefined.accept(
        isLimited(
            access.pointer(),
            effects -> access.writes() ? !effects.mayWrite() : effects.equals(MemoryEffects.NONE)));
    boolean hasMetadata = AliasMetadata.occursOn(access.instruction());
    undefined.accept(meetsWritable(access.pointer(), access.size()));
    boolean mayConflict = hasMetadata || !frame.caller().trackedTags().isEmpty();
    for (Access earlier : mayConflict ? accesses : List.<Access>of()) {
      if (!access.writes() && !earlier.writes()) {
        continue;
      }

      Term apart =
          hasMetadata && AliasMetadata.areDisjoint(earlier.instruction(), access.instruction())
              ? terms.bool(true)
              : areApart(tag, earlier.pointer().tag());
      if (apart.isZero()) {
        continue;
      }
      if (++pairs <= MOST_PAIRS) {
        undefined.accept(terms.and(apart, earlier.overlaps(terms, access)));
      } else if (!frame.isSource()) {
        throw new TooLarge();
      }
    }
    accesses.add(access);
  }

  /** Returns whether a pointer is to memory on which the function's own effects are {@code bad}. */
  public Term isLimited(PointerTerms pointer, Predicate<MemoryEffects> bad) {
    MemoryEffects own = frame.function().declaration().attributes().memory();
    Term limited =
        terms.ite(
            terms.not(isArgumentMemory(pointer.tag())),
            terms.bool(bad.test(MemoryEffects.of(own.access(MemoryEffects.Location.OTHER)))),
            terms.bool(bad.test(MemoryEffects.of(own.access(MemoryEffects.Location.ARGMEM)))));
    return limited.isZero()
        ? limited
        : terms.and(
            limited,
            terms.not(
                terms.or(
                    IteArms.isLocal(terms, pointer.block()),
                    frame.caller().isConstantGlobal(pointer.block()))));
  }

  /** A pointer that arrives inside a vector or an aggregate is no pointer argument. */
  private Term isArgumentMemory(Term tag) {
    return terms.any(
        frame.caller().trackedTags().stream()
            .filter(each -> frame.function().parameters().get(each - 1).type().equals(Type.POINTER))
            .map(each -> IteArms.is(terms, tag, each))
            .toList());
  }

  /** Returns whether one of the first {@code count} accesses through a tag touches a byte. */
  public Term touches(int count, int tag, boolean onlyWrites, PointerTerms place) {
    Term any = terms.bool(false);
    for (Access access : accesses.subList(0, count)) {
      Term through =
          terms.and(
              terms.bool(access.writes() || !onlyWrites),
              IteArms.is(terms, access.pointer().tag(), tag));
      any =
          through.isZero() ? any : terms.or(any, terms.and(through, access.touches(terms, place)));
    }
    return any;
  }

  /** Returns whether a byte is written through a parameter that has one of the attributes. */
  public Term isWrittenThrough(IntFunction<Term> tags, PointerTerms place) {
    Term any = terms.bool(false);
    for (int tag : frame.caller().trackedTags()) {
      Term counts = tags.apply(tag);
      any =
          counts.isZero()
              ? any
              : terms.or(any, terms.and(counts, touches(accesses.size(), tag, true, place)));
    }
    return any;
  }

  /**
   * Returns whether a callee writes a byte that a noalias parameter keeps from it, which is
   * undefined.
   */
  public Term isWrittenAgainstNoalias(PointerTerms place) {
    Term any = terms.bool(false);
    for (int tag : frame.caller().trackedTags()) {
      if (frame.parameter(tag).has("noalias") && !calls.isEmpty()) {
        Term writes = terms.bool(false);
        for (Call call : calls) {
          CallView view = call.havoc().call();
          Term blind = terms.and(call.guard(), terms.not(view.hasSeen(tag)));
          writes =
              blind.isZero()
                  ? writes
                  : terms.or(writes, terms.and(blind, view.writes(call.havoc(), place)));
        }
        any = terms.or(any, terms.and(writes, touches(accesses.size(), tag, false, place)));
      }
    }
    return any;
  }

  private static Term areEqual(Terms terms, List<Term> a, List<Term> b) {
    return a.stream().map(Term::width).toList().equals(b.stream().map(Term::width).toList())
        ? terms.all(
            IntStream.range(0, a.size()).mapToObj(i -> terms.eq(a.get(i), b.get(i))).toList())
        : terms.bool(false);
  }
}
