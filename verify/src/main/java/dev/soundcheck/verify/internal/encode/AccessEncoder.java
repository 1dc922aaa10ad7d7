package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.Tokens;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.InvariantRegion;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Encodes reads and writes of memory, with the ways in which they are undefined. */
final class AccessEncoder {
  /** Bytes that are promised to stay as they are in {@code memory}. */
  private record Invariant(AccessLog.Access bytes, Memory memory) {}

  private final List<Invariant> invariants = new ArrayList<>();
  private final Terms terms;
  private final MemoryFrame frame;
  private final InstructionEncoder block;
  private final PointerEncoder pointers;

  AccessEncoder(Terms terms, MemoryFrame frame, InstructionEncoder block) {
    this.terms = terms;
    this.frame = frame;
    this.block = block;
    this.pointers = block.pointers();
  }

  Term size(long bytes) {
    int width = frame.caller().width();
    return terms.constant(width, BigInteger.valueOf(bytes).min(Bits.mask(width)));
  }

  /** Returns the conditions, all of which must hold, for an access of bytes that are not 0. */
  List<Term> validity(PointerTerms pointer, Term size, boolean writes) {
    Term live = frame.reader().isLive(block.memory().contents(), pointer);
    return List.of(
        frame.isInBounds(pointer, size),
        // A load from a stack object outside its lifetime gives poison.
        writes ? live : terms.or(frame.isOnStack(pointer.block()), live),
        writes
            ? frame.isWritable(pointer.block())
            : terms.not(frame.caller().isOnlyCode(pointer.block())));
  }

  void requireValid(PointerTerms pointer, Term size, boolean writes, Term when) {
    if (!when.isZero() && !size.isZero()) {
      Term applies = terms.and(when, terms.not(terms.is(size, 0)));
      validity(pointer, size, writes)
          .forEach(valid -> block.undefinedIf(terms.and(applies, terms.not(valid))));
    }
  }

  void requireAligned(PointerTerms pointer, long alignment) {
    block.undefinedIf(terms.not(pointers.isAligned(pointer.address(), alignment)));
  }

  /** Checks an access of bytes that are not 0, and records it. */
  void check(Instruction instruction, PointerTerms pointer, Term size, boolean writes) {
    validity(pointer, size, writes).forEach(valid -> block.undefinedIf(terms.not(valid)));
    frame
        .log()
        .add(
            new AccessLog.Access(instruction, block.guard(), pointer, size, writes),
            block::undefinedIf);
    for (AliasMetadata.Field field : AliasMetadata.fields(instruction)) {
      Term left = terms.sub(size, size(field.offset()));
      Term length = terms.ite(terms.ult(left, size(field.size())), left, size(field.size()));
      block.under(
          terms.ult(size(field.offset()), size),
          () ->
              frame
                  .log()
                  .add(
                      new AccessLog.Access(
                          field.access(),
                          block.guard(),
                          pointer.plus(terms, field.offset()),
                          length,
                          writes),
                      block::undefinedIf));
    }
  }

  /** Returns the bytes of a value of {@code type}. To read a pointer as data exposes it. */
  List<ByteTerms> read(Instruction instruction, PointerTerms pointer, Type type, long alignment) {
    int size = (int) frame.caller().layout().storeSize(type);
    if (size == 0) {
      return List.of();
    }
    check(instruction, pointer, size(size), false);
    MemoryState state = block.memory();
    List<ByteTerms> bytes = frame.reader().read(state.contents(), pointer, size, alignment);
    // A pointer that was stored anywhere else has escaped already.
    if (!frame.heldBy(state.escapes(), pointer.block()).isEmpty()) {
      block.setMemory(state.with(exposed(state.escapes(), type, bytes)));
    }
    if (AliasMetadata.isInvariant(instruction)) {
      invariants.add(
          new Invariant(
              new AccessLog.Access(
                  instruction,
                  terms.and(block.guard(), terms.not(IteArms.isLocal(terms, pointer.block()))),
                  pointer,
                  size(size),
                  false),
              Memory.INITIAL));
    }
    for (Invariant invariant : frame.isSource() ? invariants : List.<Invariant>of()) {
      requireUnchanged(invariant, pointer, bytes, alignment);
    }
    for (InvariantRegion region :
        frame.isSource() ? frame.log().invariants() : List.<InvariantRegion>of()) {
      requireUnchanged(new Invariant(region.bytes(), region.first()), pointer, bytes, alignment);
    }
    return bytes;
  }

  /** Adds each pointer of which a byte is read as data, or as part of another pointer. */
  private Escapes exposed(Escapes escapes, Type type, List<ByteTerms> bytes) {
    int size = (int) frame.caller().layout().storeSize(Type.POINTER);
    Escapes more = escapes;
    for (int i = 0; i < bytes.size(); i++) {
      ByteTerms seen = frame.observed(bytes.get(i), 0);
      Term when = terms.not(IteArms.is(terms, seen.origin(), ByteTerms.SUPPLIED));
      if (Pointers.isPointers(type)) {
        ByteTerms first = frame.observed(bytes.get(i - i % size), 0);
        Term isLikeFirst =
            terms.and(
                IteArms.equal(terms, first.tag(), seen.tag()),
                IteArms.equal(terms, first.block(), seen.block()));
        // Where no pointer starts, the first byte answers for those that are like it.
        when = terms.and(when, terms.not(i % size == 0 ? seen.startsPointer() : isLikeFirst));
      }
      more = frame.expose(more, when, seen.tag(), seen.block());
    }
    return more;
  }

  void write(Instruction instruction, Memory.Store store) {
    PointerTerms pointer = store.to();
    List<ByteTerms> bytes = store.bytes();
    if (bytes.isEmpty()) {
      return;
    }
    check(instruction, pointer, size(bytes.size()), true);
    Escapes escapes = block.memory().escapes();
    for (ByteTerms each : bytes) {
      for (int reading = 0; reading < 2 && !each.startsPointer().isZero(); reading++) {
        ByteTerms seen = frame.observed(each, reading);
        Map<Integer, Term> subjects = frame.subjects(seen.tag(), seen.block());
        frame.log().revealed(subjects.keySet());
        escapes = frame.hold(escapes, pointer.block(), subjects);
      }
    }
    block.setMemory(block.memory().with(escapes));
    block.change(store);
  }

  /** Copies bytes, and with them whatever pointers they may be. */
  void copy(Memory.Copy copy) {
    Escapes escapes = block.memory().escapes();
    block.setMemory(
        block
            .memory()
            .with(
                frame.hold(
                    escapes, copy.to().block(), frame.heldBy(escapes, copy.from().block()))));
    block.change(copy);
  }

  /**
   * Starts a promise that bytes keep what they hold now. A size of -1 reaches to the end of the
   * block.
   */
  void startInvariant(Instruction marker, LaneTerms operand) {
    PointerTerms pointer = pointers.parts(operand.bits());
    BigInteger written = ((Lane.Bits) ((Constant) marker.operand(0)).lanes().get(0)).unsigned();
    Term size = size(written.longValue() & Long.MAX_VALUE);
    Term when = terms.and(block.guard(), terms.not(operand.poison()));
    if (frame.isSource()) {
      if (Tokens.escapes(frame.function(), marker)) {
        return;
      }
      for (LocalBlock local : frame.locals()) {
        // A second lifetime of an alloca is not bound by the first.
        if (local.onStack() && local.isMortal()) {
          when = terms.and(when, terms.not(IteArms.is(terms, pointer.block(), local.id())));
        }
      }
    }
    if (written.bitLength() >= Long.SIZE) {
      when = terms.and(when, frame.isInBounds(pointer, size(0)));
      size = frame.ofExtent(pointer.block(), extent -> terms.sub(extent.end(), pointer.address()));
    }
    frame
        .log()
        .promised(
            new InvariantRegion(frame, marker, when, pointer, size, block.memory().contents()));
  }

  /**
   * In a loop, a token names the latest promise of its call. The source is let off the earlier ones
   * too.
   */
  void endInvariant(Operand token) {
    List<InvariantRegion> named =
        frame.log().invariants().stream()
            .filter(region -> region.bytes().instruction().result().equals(token))
            .toList();
    named.stream()
        .skip(frame.isSource() ? 0 : Math.max(0, named.size() - 1))
        .forEach(region -> region.end(block.guard()));
  }

  /**
   * A source that finds an invariant byte changed is undefined. The target's promise is checked
   * apart.
   */
  private void requireUnchanged(
      Invariant invariant, PointerTerms pointer, List<ByteTerms> now, long alignment) {
    if (IteArms.equal(terms, invariant.bytes().pointer().block(), pointer.block()).isZero()) {
      return;
    }
    List<ByteTerms> first = frame.reader().read(invariant.memory(), pointer, now.size(), alignment);
    Term alive =
        terms.and(
            frame.reader().isLive(invariant.memory(), pointer),
            frame.reader().isLive(block.memory().contents(), pointer));
    for (int i = 0; i < now.size(); i++) {
      ByteTerms then = frame.observed(first.get(i), 0);
      Term applies = terms.and(alive, invariant.bytes().touches(terms, pointer.plus(terms, i)));
      block.undefinedIf(
          terms.and(applies, then.surelyDiffers(terms, frame.observed(now.get(i), 0))));
    }
  }
}
