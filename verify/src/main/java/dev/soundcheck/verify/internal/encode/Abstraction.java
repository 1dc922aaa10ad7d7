package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an over-approximating execution knows of memory. All executions of one function that are
 * related in a proof share one, so that they agree on the addresses of globals.
 *
 * <p>Without contents, a load yields any value and a store does nothing. With contents, accesses
 * are encoded as for refinement, but no lemma of {@code MemoryTheory} is added: fewer facts prove
 * nothing false.
 */
public final class Abstraction {
  private final Terms terms;
  private final IrFunction function;
  private final boolean hasContents;
  private @Nullable CallerMemory caller;
  private @Nullable MemoryFrame frame;
  private Term loadsUndef;

  /** Prepares for a function. One without pointers costs nothing. */
  public Abstraction(Terms terms, IrFunction function, boolean hasContents) {
    this.terms = terms;
    this.function = function;
    this.hasContents = hasContents;
    this.loadsUndef = terms.bool(false);
  }

  /** Returns the function's blocks, if memory has contents. */
  public @Nullable MemoryFrame frame() {
    if (hasContents && frame == null) {
      frame = caller().newFrame(function);
    }
    return frame;
  }

  /** Returns when one of the loads that were encoded from contents may yield undef. */
  public Term loadsUndef() {
    return loadsUndef;
  }

  void loadsUndefIf(Term condition) {
    loadsUndef = terms.or(loadsUndef, condition);
  }

  /** Returns the pointer to a global. */
  public ValueTerms addressOf(String global) {
    return pointer(caller().addressOf(global).pack(terms));
  }

  /** Returns what holds of the globals' addresses in every execution. */
  public Term globalsArePlaced() {
    return terms.all(
        function.globals().values().stream()
            .filter(global -> !global.mayBeNull())
            .map(
                global -> holds(caller().addressOf(global.name()).address(), caller().size(global)))
            .toList());
  }

  /** Returns any pointer that an alloca may give, apart from what {@link #holds} says. */
  ValueTerms anyAlloca(Instruction alloca) {
    Term address = caller().newAddress(alloca.name(), Locals.alignment(alloca, caller().layout()));
    return pointer(PointerTerms.into(terms, Pointers.NO_BLOCK, address).pack(terms));
  }

  /** Returns how many bytes an alloca is sure to have. */
  long leastSize(Instruction alloca) {
    if (!(alloca.operand(0) instanceof Constant count
        && count.lanes().get(0) instanceof Lane.Bits bits)) {
      return 0;
    }
    long each = layout().allocSize(((Detail.Allocation) alloca.detail()).type());
    return bits.unsigned()
        .multiply(BigInteger.valueOf(each))
        .min(BigInteger.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  /** Returns what follows for an address from its having {@code size} bytes of a block. */
  Term holds(Term address, long size) {
    return terms.and(isNotNull(address), doesNotWrap(address, size));
  }

  /** Returns that an address is not null, unless the function may have a block there. */
  Term isNotNull(Term address) {
    return terms.or(terms.bool(caller().isNullValid()), terms.not(terms.is(address, 0)));
  }

  /** Returns that the address after {@code size} bytes is still an address. */
  Term doesNotWrap(Term address, long size) {
    BigInteger last = Bits.mask(address.width()).subtract(BigInteger.valueOf(size));
    return terms.ule(address, terms.constant(address.width(), last.max(BigInteger.ZERO)));
  }

  DataLayout layout() {
    return caller().layout();
  }

  private ValueTerms pointer(Term lane) {
    return new ValueTerms(Type.POINTER, List.of(new LaneTerms(lane, terms.bool(false))));
  }

  private CallerMemory caller() {
    if (caller == null) {
      caller = new CallerMemory(terms, function, function, true, Map.of());
    }
    return caller;
  }
}
