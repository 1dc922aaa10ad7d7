package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.function.IntPredicate;

/** What one call can reach of memory, and so what it may read, write and free. */
public final class CallView {
  /** A lane of a pointer argument, which is {@code present} unless it is poison. */
  public record Passed(int index, PointerTerms pointer, Term present) {}

  /** The bytes of which the callee gets a copy. */
  public record ByValue(PointerTerms pointer, long size) {}

  private final MemoryFrame frame;
  private final Terms terms;
  private final CallAccess access;
  private final List<Passed> arguments;
  private final List<ByValue> copies;
  private final Memory memory;
  private final Escapes escapes;

  /** Describes a call that is made in {@code state}. What the callee may read, it may pass on. */
  public CallView(
      MemoryFrame frame,
      CallAccess access,
      List<Passed> arguments,
      List<ByValue> copies,
      MemoryState state) {
    this.frame = frame;
    this.terms = frame.terms;
    this.access = access;
    this.arguments = List.copyOf(arguments);
    this.copies = List.copyOf(copies);
    this.memory = state.contents();
    Escapes reached = state.escapes();
    for (Passed argument : arguments) {
      if (access.readsThrough(argument.index())) {
        reached =
            reached.with(
                terms,
                Escapes.OUTSIDE,
                argument.present(),
                frame.heldBy(reached, argument.pointer().block()));
      }
    }
    for (ByValue copy : copies) {
      reached =
          reached.with(
              terms,
              Escapes.OUTSIDE,
              terms.bool(true),
              frame.heldBy(reached, copy.pointer().block()));
    }
    this.escapes = reached.closed(terms);
  }

  public MemoryFrame frame() {
    return frame;
  }

  public CallAccess access() {
    return access;
  }

  public List<Passed> arguments() {
    return arguments;
  }

  public List<ByValue> copies() {
    return copies;
  }

  /** Returns the memory with which the callee starts. */
  public Memory memory() {
    return memory;
  }

  /** Returns the state after the call. */
  public MemoryState after(Term identity, Term returns) {
    Escapes kept = escapes;
    for (Passed argument : arguments) {
      boolean asInteger = access.mayReturnAsData(argument.index());
      if (asInteger || access.keeps(argument.index())) {
        int holder =
            asInteger || access.argument(argument.index()).mayKeepForWriting()
                ? Escapes.OUTSIDE
                : Escapes.READERS;
        kept =
            kept.with(
                terms,
                holder,
                argument.present(),
                frame.subjects(argument.pointer().tag(), argument.pointer().block()));
      }
    }
    return new MemoryState(
        mayChangeMemory() ? memory.after(new Memory.Havoc(this, identity, returns)) : memory, kept);
  }

  /**
   * Returns whether the call changes nothing and always returns, so that its place in the order is
   * of no matter.
   */
  public boolean isInert() {
    return !mayChangeMemory() && !access.isEvent() && access.alwaysReturns();
  }

  private boolean mayChangeMemory() {
    return access.writesOther()
        || access.writesOnlyErrno()
        || arguments.stream().anyMatch(argument -> access.writesThrough(argument.index()));
  }

  public Term hasEscaped(int subject) {
    return escapes.hasEscaped(terms, subject);
  }

  /** Returns whether the callee has a pointer to a subject of {@link Escapes}, in any way. */
  public Term hasSeen(int subject) {
    return terms.or(hasEscaped(subject), passes(subject, index -> true));
  }

  /** Returns whether a pointer that the callee stores may be to a subject. */
  Term canReach(int subject) {
    return terms.or(hasEscaped(subject), passes(subject, access::keeps));
  }

  /** Returns whether a pointer that the callee returns may be to a subject. */
  public Term canReturn(int subject) {
    return terms.or(
        hasEscaped(subject), passes(subject, index -> access.argument(index).mayReturn()));
  }

  /** Returns whether one of the arguments that {@code which} accepts is to a subject. */
  public Term passes(int subject, IntPredicate which) {
    Term any = terms.bool(false);
    for (Passed argument : arguments) {
      if (which.test(argument.index())) {
        PointerTerms pointer = argument.pointer();
        Term part = Pointers.isLocal(subject) ? pointer.block() : pointer.tag();
        any = terms.or(any, terms.and(argument.present(), IteArms.is(terms, part, subject)));
      }
    }
    return any;
  }

  /** Returns whether the callee may see the byte at {@code place}. */
  public Term reads(PointerTerms place) {
    Term route =
        access.readsOther() || access.readsErrno() ? isOpen(place.block()) : terms.bool(false);
    for (Passed argument : arguments) {
      if (access.readsThrough(argument.index())) {
        route =
            terms.or(
                route, terms.and(isInto(argument, place), terms.not(initializes(argument, place))));
      }
    }
    return terms.and(route, isAllowed(place));
  }

  /** Returns whether the callee writes the byte at {@code place}. */
  public Term writes(Memory.Havoc havoc, PointerTerms place) {
    Term may = terms.and(mayWrite(place), frame.isWritable(place.block()));
    if (access.writesOnlyErrno()) {
      may = terms.or(may, frame.caller().isErrno(place));
    }
    if (may.isZero()) {
      return may;
    }
    Term must =
        terms.any(arguments.stream().map(argument -> initializes(argument, place)).toList());
    Term does =
        IteArms.map(
            terms,
            havoc.identity(),
            identity ->
                frame.caller().written.apply(List.of(identity, place.block(), place.address())));
    return terms.and(may, terms.or(does, terms.and(must, havoc.returns())));
  }

  /** Returns whether the callee frees a pointer's block. */
  public Term frees(Term identity, PointerTerms pointer) {
    Term block = pointer.block();
    Term may =
        access.mayEndLifetimes()
            ? terms.and(mayWrite(pointer), terms.not(frame.caller().isPinned(block)))
            : terms.bool(false);
    may = may.isZero() ? may : terms.and(may, frame.isOnHeap(block));
    return may.isZero()
        ? may
        : terms.and(
            may,
            IteArms.map(terms, identity, each -> frame.caller().freed.apply(List.of(each, block))));
  }

  /** Returns whether the attributes of the call let the callee write the byte at {@code place}. */
  Term mayWrite(PointerTerms place) {
    Term route =
        access.writesOther()
            ? frame.ofBlock(
                place.block(),
                local -> escapes.mayBeWritten(terms, local.id()),
                other -> terms.bool(true))
            : terms.bool(false);
    for (Passed argument : arguments) {
      if (access.writesThrough(argument.index())) {
        route = terms.or(route, isInto(argument, place));
      }
    }
    return terms.and(route, isAllowed(place));
  }

  /**
   * A tail call leaves the stack alone. And a byte that is accessed through a noalias parameter
   * cannot be changed by a callee that has no pointer based on that parameter.
   */
  private Term isAllowed(PointerTerms place) {
    Term barred = access.isTail() ? frame.isOnStack(place.block()) : terms.bool(false);
    for (int tag : frame.caller().trackedTags()) {
      if (frame.parameter(tag).has("noalias")) {
        barred =
            terms.or(
                barred, terms.and(IteArms.is(terms, place.tag(), tag), terms.not(hasSeen(tag))));
      }
    }
    return terms.not(barred);
  }

  /** Returns whether the callee can reach a block without its arguments. */
  private Term isOpen(Term block) {
    return frame.ofBlock(block, local -> hasEscaped(local.id()), other -> terms.bool(true));
  }

  private Term isInto(Passed argument, PointerTerms place) {
    return terms.and(
        argument.present(), IteArms.equal(terms, argument.pointer().block(), place.block()));
  }

  private Term initializes(Passed argument, PointerTerms place) {
    Term any = terms.bool(false);
    for (PointerAttributes.Span span : access.argument(argument.index()).initializes()) {
      Term size = terms.constant(place.address().width(), span.end() - span.start());
      any = terms.or(any, argument.pointer().plus(terms, span.start()).covers(terms, size, place));
    }
    return terms.and(argument.present(), any);
  }
}
