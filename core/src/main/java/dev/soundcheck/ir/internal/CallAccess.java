package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.text.internal.Names;

/** What the attributes of a call let its callee do with memory and with its pointer arguments. */
public final class CallAccess {
  private final Instruction instruction;
  private final MemoryEffects effects;

  public CallAccess(Instruction instruction) {
    this.instruction = instruction;
    this.effects =
        instruction.call().has(FunctionAttribute.SPECULATABLE)
            ? instruction.call().memory().intersect(MemoryEffects.of(MemoryEffects.Access.READ))
            : instruction.call().memory();
  }

  /** Returns whether {@code instruction} calls a function whose meaning is not modelled. */
  public static boolean callsUnknown(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        && LibraryFunction.calledBy(instruction).isEmpty()
        && MemoryCall.of(instruction).isEmpty();
  }

  /**
   * Returns whether a call is observable in itself. Any other call is a function of its arguments
   * and of what it reads, and at most writes through its arguments.
   */
  public static boolean isEvent(Detail.Call call) {
    return !call.isPure()
        && call.memory().with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE).mayWrite();
  }

  /** Returns whether a call names a function that its caller's module defines. */
  public static boolean isOfDefinition(Instruction call, IrFunction caller) {
    String doubt = "a call to the defined function " + Names.global(call.call().callee().name());
    return caller.doubts().stream().map(Unmodelled::construct).anyMatch(doubt::equals);
  }

  /** Returns whether what a call does may depend on the events before it. */
  public static boolean followsEvents(Detail.Call call) {
    return !call.memory()
        .with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE)
        .equals(MemoryEffects.NONE);
  }

  /** Returns what is promised of the argument at {@code index}. */
  public PointerAttributes argument(int index) {
    return PointerAttributes.of(instruction.operandAttributes(index));
  }

  /** Returns whether the callee may read any block that it can reach without its arguments. */
  public boolean readsOther() {
    return only(MemoryEffects.Location.OTHER).mayRead();
  }

  public boolean writesOther() {
    return only(MemoryEffects.Location.OTHER).mayWrite();
  }

  /** Returns whether the callee may write C's {@code errno}, and no other block of the caller's. */
  public boolean writesOnlyErrno() {
    return !writesOther() && only(MemoryEffects.Location.ERRNOMEM).mayWrite();
  }

  public boolean readsErrno() {
    return only(MemoryEffects.Location.ERRNOMEM).mayRead();
  }

  public boolean readsThrough(int index) {
    return through(index).mayRead() && argument(index).mayRead();
  }

  public boolean writesThrough(int index) {
    return through(index).mayWrite() && argument(index).mayWrite();
  }

  /**
   * Returns whether others may access memory through an argument after the call. A callee that
   * writes nothing can hand a pointer on only in its result.
   */
  public boolean keeps(int index) {
    return argument(index).mayKeep() && (effects.mayWrite() || returnsData());
  }

  /** Returns whether only the result may capture an argument, and may do so as an integer. */
  public boolean mayReturnAsData(int index) {
    return !argument(index).mayKeep() && argument(index).mayReturn() && returnsData();
  }

  private boolean returnsData() {
    return Type.laneTypes(instruction.type()).stream().anyMatch(lane -> !Pointers.isPointers(lane));
  }

  public boolean isEvent() {
    return isEvent(instruction.call());
  }

  public boolean alwaysReturns() {
    return !Effects.mayStop(instruction) || instruction.call().has(FunctionAttribute.SPECULATABLE);
  }

  public boolean mayFree() {
    return effects.mayWrite() && !promises("nofree");
  }

  /** A callee that is {@code nofree} may still have another thread free a block. */
  public boolean mayEndLifetimes() {
    return mayFree() || (writesOther() && !promises("nosync"));
  }

  private boolean promises(String keyword) {
    return instruction.call().attributes().promises().contains(keyword)
        || instruction.call().callee().attributes().promises().contains(keyword);
  }

  /** Returns whether the callee promises to leave the caller's stack alone. */
  public boolean isTail() {
    return instruction.call().attributes().carried().containsKey("(tail)");
  }

  /** What a pointer inside a vector or an aggregate leads to may count as other memory. */
  private MemoryEffects through(int index) {
    MemoryEffects argmem = only(MemoryEffects.Location.ARGMEM);
    Type type = instruction.operand(index).type();
    return type.mayHoldPointer() && !type.equals(Type.POINTER)
        ? argmem.with(MemoryEffects.Location.OTHER, effects.access(MemoryEffects.Location.OTHER))
        : argmem;
  }

  private MemoryEffects only(MemoryEffects.Location location) {
    return MemoryEffects.NONE.with(location, effects.access(location));
  }
}
