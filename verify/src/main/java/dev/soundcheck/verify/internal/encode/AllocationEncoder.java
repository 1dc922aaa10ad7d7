package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.encode.memory.Extent;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;

/** Encodes the start and the end of the lifetimes of blocks. */
final class AllocationEncoder {
  private final Terms terms;
  private final MemoryFrame frame;
  private final DataLayout layout;
  private final InstructionEncoder block;
  private final AccessEncoder accesses;
  private final int width;

  AllocationEncoder(
      Terms terms, MemoryFrame frame, InstructionEncoder block, AccessEncoder accesses) {
    this.terms = terms;
    this.frame = frame;
    this.layout = frame.caller().layout();
    this.block = block;
    this.accesses = accesses;
    this.width = frame.caller().width();
  }

  PointerTerms alloca(Instruction alloca, Term count) {
    long each = layout.allocSize(((Detail.Allocation) alloca.detail()).type());
    Product size = product(List.of(count, terms.constant(Long.SIZE, each)));
    block.undefinedIf(size.isTooLarge());
    boolean startsDead = Locals.startsDead(frame.function(), alloca);
    LocalBlock local =
        frame.allocate(
            alloca.name(),
            size.bytes(),
            Locals.alignment(alloca, layout),
            true,
            Locals.hasLifetimeMarkers(frame.function(), alloca),
            succeeds(),
            block.guard());
    if (startsDead) {
      end(local.pointer(terms).block());
    } else {
      begin(local, ByteTerms.undef(terms));
    }
    return frame.caller().toStart(local.pointer(terms));
  }

  /** Returns the function's own copy of a {@code byval} argument. */
  PointerTerms copyOf(Parameter parameter, PointerTerms original) {
    Term size =
        accesses.size(layout.allocSize(PointerAttributes.of(parameter).byval().orElseThrow()));
    accesses.requireValid(original, size, false, terms.bool(true));
    LocalBlock local =
        frame.allocate(
            parameter.name(),
            size,
            Locals.alignment(parameter, layout),
            true,
            false,
            succeeds(),
            block.guard());
    begin(local, ByteTerms.undef(terms));
    frame.supplied(local);
    accesses.copy(new Memory.Copy(local.pointer(terms), original, size, 1));
    return frame.caller().toStart(local.pointer(terms));
  }

  /** Returns the result of a call like {@code malloc}, whose size is the product of the factors. */
  PointerTerms allocate(Instruction call, List<Term> factors) {
    return result(onHeap(call, factors, block.memory().contents()));
  }

  /**
   * Returns the result of a call like {@code realloc}. The new block may lie where the old one did.
   * If the call fails the old block stays, but some libraries free it if the size is 0.
   */
  PointerTerms reallocate(Instruction call, List<Term> factors, PointerTerms old) {
    Term present = terms.not(terms.is(old.address(), 0));
    block.under(present, () -> requireFreeable(call, old));
    Memory before = block.memory().contents();
    LocalBlock local =
        onHeap(call, factors, before.after(death(old.block())).orElse(present, before));
    Term size = local.size(terms);
    Term oldSize = sizeOf(old);
    Term moves = terms.not(local.fails());
    Term kept = terms.ite(terms.ult(oldSize, size), oldSize, size);
    block.under(
        terms.all(List.of(present, moves, terms.not(terms.is(kept, 0)))),
        () -> {
          frame
              .log()
              .add(new AccessLog.Access(call, block.guard(), old, kept, false), block::undefinedIf);
          accesses.copy(new Memory.Copy(local.pointer(terms), old, kept, 1));
        });
    Term isEmpty = terms.any(factors.stream().map(factor -> terms.is(factor, 0)).toList());
    Term discards =
        isEmpty.isZero() ? isEmpty : terms.and(isEmpty, frame.caller().freesOnEmptyRealloc());
    block.under(terms.and(present, terms.or(moves, discards)), () -> release(old));
    return result(local);
  }

  /**
   * @param beside the memory from whose live blocks the new one lies apart
   */
  private LocalBlock onHeap(Instruction call, List<Term> factors, Memory beside) {
    MemoryCall.Allocator allocator = MemoryCall.allocator(call);
    Product size = product(factors);
    // The source may take an allocation to succeed, but has no bytes to use in one that is too
    // large.
    Term fails =
        frame.isSource()
            ? terms.and(size.isTooLarge(), terms.bool(Locals.isUsed(frame.function(), call)))
            : terms.or(size.isTooLarge(), terms.variable("fails", 1));
    frame.caller().prefer(terms.implies(block.guard(), terms.not(size.isTooLarge())));
    LocalBlock local =
        frame.allocate(
            call.name(),
            size.bytes(),
            Locals.alignment(call, layout),
            false,
            true,
            allocator.mayFail() ? new MemoryFrame.Failure(fails, true) : succeeds(),
            block.guard());
    frame.requested(local, new MemoryFrame.Request(allocator, size.isTooLarge()));
    frame
        .log()
        .failed(new AccessLog.Failed(terms.and(block.guard(), local.fails()), call, factors));
    begin(local, allocator.zeroed() ? ByteTerms.zero(terms) : ByteTerms.undef(terms), beside);
    return local;
  }

  private PointerTerms result(LocalBlock local) {
    return PointerTerms.into(terms, Pointers.NO_BLOCK, terms.constant(width, 0))
        .orElse(terms, local.fails(), frame.caller().toStart(local.pointer(terms)));
  }

  /**
   * Returns a {@code noalias} result: a pointer into a new copy of the block that the reply names.
   */
  PointerTerms fresh(Instruction call, CallView view, PointerTerms reply) {
    Extent like = frame.caller().extent(reply.block());
    Term none = IteArms.is(terms, reply.block(), Pointers.NO_BLOCK);
    LocalBlock local = frame.adopt(call.name(), like, none, block.guard());
    frame.supplied(local);
    PointerTerms first = frame.caller().toStart(local.pointer(terms));
    begin(local, ByteTerms.undef(terms));
    block.change(new Memory.Copy(first, reply.at(like.start()), local.size(terms), 1, view));
    // Its maker may have left a pointer to the block in the block.
    MemoryState state = block.memory();
    block.setMemory(
        state.with(
            frame.hold(
                state.escapes(), first.block(), frame.subjects(first.tag(), first.block()))));
    PointerTerms dangling =
        new PointerTerms(
            reply.tag(),
            terms.constant(Pointers.BLOCK_BITS, Pointers.NO_BLOCK),
            reply.address(),
            reply.nonAddress());
    return dangling.orElse(
        terms,
        none,
        first.at(
            terms.add(
                first.address(),
                Distance.between(terms, like.start(), reply.address()).term(terms))));
  }

  void free(Instruction call, PointerTerms pointer) {
    block.under(
        terms.not(terms.is(pointer.address(), 0)),
        () -> {
          requireFreeable(call, pointer);
          release(pointer);
        });
  }

  private void requireFreeable(Instruction call, PointerTerms pointer) {
    Term guard = block.guard();
    block.undefinedIf(terms.not(frame.isOnHeap(pointer.block())));
    block.undefinedIf(terms.not(frame.reader().isLive(block.memory().contents(), pointer)));
    block.undefinedIf(
        terms.not(
            frame.ofExtent(
                pointer.block(), extent -> terms.eq(extent.start(), pointer.address()))));
    // To free a block is to write all of it.
    Term size = sizeOf(pointer);
    Term written = terms.ite(terms.is(size, 0), accesses.size(1), size);
    frame.log().add(new AccessLog.Access(call, guard, pointer, written, true), block::undefinedIf);
  }

  private void release(PointerTerms pointer) {
    Term guard = block.guard();
    frame.mayFree(other -> terms.and(guard, IteArms.equal(terms, other, pointer.block())));
    end(pointer.block());
  }

  private Term sizeOf(PointerTerms pointer) {
    return frame.ofExtent(pointer.block(), extent -> terms.sub(extent.end(), extent.start()));
  }

  /** A marker has an effect only on an alloca. */
  void lifetime(LaneTerms operand, boolean starts) {
    Term named = block.pointers().parts(operand.bits()).block();
    for (LocalBlock local : frame.locals()) {
      Term applies = terms.and(terms.not(operand.poison()), IteArms.is(terms, named, local.id()));
      block.under(
          local.onStack() ? applies : terms.bool(false),
          () -> {
            if (starts) {
              begin(local, ByteTerms.undef(terms));
            } else {
              end(local.pointer(terms).block());
            }
          });
    }
  }

  private MemoryFrame.Failure succeeds() {
    return new MemoryFrame.Failure(terms.bool(false), false);
  }

  private void begin(LocalBlock local, ByteTerms contents) {
    begin(local, contents, block.memory().contents());
  }

  private void begin(LocalBlock local, ByteTerms contents, Memory beside) {
    frame.born(local, terms.and(block.guard(), terms.not(local.fails())), beside);
    block.change(new Memory.Lifetime(local.pointer(terms).block(), true, contents));
  }

  private void end(Term ended) {
    block.change(death(ended));
  }

  private Memory.Lifetime death(Term ended) {
    return new Memory.Lifetime(ended, false, ByteTerms.poison(terms));
  }

  /** A size, which is 0 where it would be negative as a signed number, or would not fit. */
  private record Product(Term bytes, Term isTooLarge) {}

  private Product product(List<Term> factors) {
    Term bytes = terms.constant(width, 1);
    Term tooLarge = terms.bool(false);
    Term zero = terms.bool(false);
    for (Term factor : factors) {
      Term narrow = terms.zext(factor, width);
      tooLarge =
          terms.or(
              tooLarge,
              factor.width() > width
                  ? terms.ne(terms.zext(narrow, factor.width()), factor)
                  : terms.bool(false));
      tooLarge = terms.or(tooLarge, terms.binary(Op.UMUL_OVERFLOW, bytes, narrow));
      zero = terms.or(zero, terms.is(factor, 0));
      bytes = terms.mul(bytes, narrow);
    }
    tooLarge = terms.and(terms.or(tooLarge, terms.isNegative(bytes)), terms.not(zero));
    return new Product(terms.ite(tooLarge, terms.constant(width, 0), bytes), tooLarge);
  }
}
