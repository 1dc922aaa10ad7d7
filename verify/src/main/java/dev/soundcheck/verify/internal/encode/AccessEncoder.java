package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.List;

/** Encodes reads and writes of memory, with the ways in which they are undefined. */
final class AccessEncoder {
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
        writes ? frame.isWritable(pointer.block()) : terms.bool(true));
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
    Escapes escapes = state.escapes();
    for (ByteTerms each : Pointers.isPointers(type) ? List.<ByteTerms>of() : bytes) {
      Term own =
          terms.and(
              each.startsPointer(),
              terms.not(IteArms.is(terms, each.origin(), ByteTerms.SUPPLIED)));
      if (!own.isZero()) {
        ByteTerms seen = frame.observed(each, 0);
        escapes = frame.expose(escapes, own, seen.tag(), seen.block());
      }
    }
    block.setMemory(state.with(escapes));
    if (AliasMetadata.isInvariant(instruction) && frame.isSource()) {
      requireUnchanged(pointer, bytes, alignment);
    }
    return bytes;
  }

  void write(Instruction instruction, PointerTerms pointer, List<ByteTerms> bytes, long alignment) {
    if (bytes.isEmpty()) {
      return;
    }
    check(instruction, pointer, size(bytes.size()), true);
    Escapes escapes = block.memory().escapes();
    for (ByteTerms each : bytes) {
      for (int reading = 0; reading < 2 && !each.startsPointer().isZero(); reading++) {
        ByteTerms seen = frame.observed(each, reading);
        escapes = frame.hold(escapes, pointer.block(), frame.subjects(seen.tag(), seen.block()));
      }
    }
    block.setMemory(
        block.memory().after(new Memory.Store(pointer, alignment, bytes)).with(escapes));
  }

  /** Copies bytes, and with them whatever pointers they may be. */
  void copy(Memory.Copy copy) {
    Escapes escapes = block.memory().escapes();
    block.setMemory(
        block
            .memory()
            .after(copy)
            .with(
                frame.hold(
                    escapes, copy.to().block(), frame.heldBy(escapes, copy.from().block()))));
  }

  /** What {@code !invariant.load} reads of the caller's memory is what was there at the entry. */
  private void requireUnchanged(PointerTerms pointer, List<ByteTerms> now, long alignment) {
    List<ByteTerms> first = frame.reader().read(Memory.INITIAL, pointer, now.size(), alignment);
    Term applies =
        terms.and(
            terms.not(IteArms.isLocal(terms, pointer.block())),
            frame.reader().isLive(Memory.INITIAL, pointer));
    for (int i = 0; i < now.size(); i++) {
      ByteTerms then = first.get(i);
      ByteTerms seen = frame.observed(now.get(i), 0);
      Term changed =
          terms.any(
              List.of(
                  terms.xor(then.poison(), seen.poison()),
                  terms.and(terms.not(then.poison()), terms.ne(then.data(), seen.data())),
                  terms.all(
                      List.of(
                          terms.not(then.poison()),
                          seen.startsPointer(),
                          terms.ne(then.block(), seen.block())))));
      block.undefinedIf(terms.all(List.of(applies, terms.is(seen.undef(), 0), changed)));
    }
  }
}
