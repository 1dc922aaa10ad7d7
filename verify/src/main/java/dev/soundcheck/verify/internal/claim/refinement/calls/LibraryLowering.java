package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Replaces the calls of the C library by their definitions, down to loads, stores and events. */
final class LibraryLowering {
  /** A loop over so many unknown bytes is cheap to unroll. */
  private static final int FEW_BYTES = 16;

  private static final int FEW_CONSTANT_BYTES = 256;

  private final CLibrary library;
  private final boolean exact;
  private final boolean comparesAll;
  private final Set<String> inlined = new TreeSet<>();
  private boolean unbounded;
  private boolean approximate;

  /**
   * Prepares to lower the functions of a pair.
   *
   * <p>LLVM reads {@code memcmp} in two ways. It replaces one by wide loads, which are poison if
   * any byte is. And it makes one from comparisons that stop at the first difference. Both sides
   * get the second reading if the target has more such calls than the source, and otherwise the
   * first.
   *
   * @param exact whether to keep the loops that have no evident bound, rather than summarise them
   */
  LibraryLowering(CLibrary library, IrFunction source, IrFunction target, boolean exact) {
    this.library = library;
    this.exact = exact;
    this.comparesAll = comparisons(target) <= comparisons(source);
  }

  private static long comparisons(IrFunction function) {
    return function.instructions().stream()
        .filter(call -> call.opcode() == Opcode.CALL && CLibrary.name(call).matches("(mem|b)cmp"))
        .count();
  }

  /** Returns the names of the C functions that were replaced. */
  Set<String> inlined() {
    return inlined;
  }

  /** Returns whether a loop was met that has no evident bound. */
  boolean metUnboundedLoop() {
    return unbounded;
  }

  /** Returns whether some replacement may only prove. */
  boolean isApproximate() {
    return approximate;
  }

  /** No definition is recursive, so this ends. */
  IrFunction lower(IrFunction function) {
    return lower(function, false);
  }

  /**
   * Also replaces the calls that promise more than their function keeps. To drop a promise only
   * makes a source more defined, so this may prove.
   */
  IrFunction lowerSource(IrFunction function) {
    return lower(function, true);
  }

  private IrFunction lower(IrFunction function, boolean dropsPromises) {
    IrFunction current = function;
    for (boolean written = true; ; written = false) {
      IrFunction caller = current;
      boolean isWritten = written;
      KnownValues values = new KnownValues(caller);
      current =
          Inliner.inline(
              caller,
              call -> {
                Optional<IrFunction> body = body(call, caller, values, dropsPromises);
                if (body.isPresent() && isWritten) {
                  inlined.add(call.call().callee().name());
                }
                return body;
              });
      if (current.equals(caller)) {
        return current;
      }
    }
  }

  private Optional<IrFunction> body(
      Instruction call, IrFunction caller, KnownValues values, boolean dropsPromises) {
    String name = CLibrary.name(call);
    if (name.startsWith(CLibrary.HELPER)) {
      return helper(call, name, values);
    }
    if (!KnownFunctions.isDeclaredBy(call, caller) || CallFit.mayBreakTail(call, values)) {
      return Optional.empty();
    }
    Declaration header = library.header(name).orElse(null);
    if (header == null) {
      return Fortified.replacement(call, library)
          .or(() -> NumberParsing.replacement(call, library, values));
    }
    if (!CLibrary.fits(call, header)) {
      Optional<IrFunction> body =
          library.body(name).filter(unused -> dropsPromises && CLibrary.hasType(call, header));
      approximate |= body.isPresent();
      return body;
    }
    return name.equals("wcslen")
        ? wideLength(call)
        : library.body(name).or(() -> output(call, caller, values));
  }

  /** Only a module flag says how wide a character is. */
  private Optional<IrFunction> wideLength(Instruction call) {
    String bytes = call.call().attributes().carried().get("(wchar_size)");
    if (bytes == null) {
      return Optional.empty();
    }
    Replacement body = new Replacement(call, library);
    Operand isShort = Constant.of(Type.I1, bytes.equals("2") ? 1 : 0);
    return body.returning(
        body.call("libc.find_wide", body.argument(0), isShort, Constant.of(library.size(), -1)));
  }

  private Optional<IrFunction> output(Instruction call, IrFunction caller, KnownValues values) {
    Optional<IrFunction> body =
        new FormattedOutput(call, library, values, exact)
            .replacement(KnownFunctions.isUsed(call, caller));
    approximate |= !exact && body.isPresent() && !CLibrary.name(call).matches("sn?printf");
    return body;
  }

  private Optional<IrFunction> helper(Instruction call, String name, KnownValues values) {
    if (name.equals("libc.compares_all") && !comparesAll) {
      return new Replacement(call, library).returning(Constant.of(Type.I1, 0));
    }
    Optional<IrFunction> body = library.body(name);
    Optional<IrFunction> summary = library.body(name + ".summary");
    if (summary.isEmpty()) {
      return body;
    }
    if (call.operand(call.operands().size() - 1).type().equals(library.size())) {
      Optional<Long> bytes = mostBytes(call, values);
      if (bytes.isPresent()) {
        return body.map(loop -> LoopUnroller.unroll(loop, bytes.get().intValue() + 1));
      }
    } else if (pointers(call).allMatch(pointer -> values.string(pointer).isPresent())) {
      return body;
    }
    unbounded = true;
    approximate |= !exact;
    return exact ? body : summary;
  }

  /**
   * Returns how many bytes a loop with a length can read, if they are few. It ends with the length,
   * or at a null character if it looks for one, or else is undefined at the end of a constant.
   */
  private static Optional<Long> mostBytes(Instruction call, KnownValues values) {
    String name = CLibrary.name(call);
    boolean endsAtNull =
        name.equals("libc.compare_strings")
            || (name.equals("libc.find") && KnownValues.isZero(call.operand(1)));
    List<Long> bounds = new ArrayList<>();
    for (Operand pointer : pointers(call).toList()) {
      values.extent(pointer).ifPresent(bounds::add);
      values
          .string(pointer)
          .filter(text -> endsAtNull)
          .ifPresent(text -> bounds.add((long) text.length()));
    }
    KnownValues.unsigned(call.operand(call.operands().size() - 1))
        .filter(length -> length.bitLength() < Integer.SIZE)
        .map(BigInteger::longValue)
        .filter(length -> length <= FEW_BYTES || !bounds.isEmpty())
        .ifPresent(bounds::add);
    return bounds.stream().min(Long::compare).filter(bytes -> bytes <= FEW_CONSTANT_BYTES);
  }

  private static Stream<Operand> pointers(Instruction call) {
    return call.operands().stream().filter(operand -> operand.type().equals(Type.POINTER));
  }
}
