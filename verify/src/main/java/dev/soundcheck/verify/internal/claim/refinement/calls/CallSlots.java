package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Undoes MemCpyOpt's call-slot optimisation in a target, for a proof.
 *
 * <p>The source gives a callee a temporary and then copies it, and the target gives the callee the
 * destination. The model cannot match the two blocks. So the target gets a temporary back, which is
 * copied from the destination before the call and to it afterwards.
 *
 * <p>The target refines the result if the callee cannot tell the two places apart. That is so if
 * the destination is in an alloca that the callee has no other way to reach. A callee that may keep
 * the pointer must be the only one to learn the alloca's address, and the temporary then dies with
 * the call, which makes a later use of it undefined.
 */
final class CallSlots {
  private final IrFunction function;
  private final DataLayout layout;
  private final ControlFlow flow;

  /** In reverse post-order, so that without a cycle none runs after one that follows it. */
  private final List<Instruction> instructions;

  /** The alloca that each pointer is computed from. */
  private final Map<Operand, Instruction> bases = new HashMap<>();

  private CallSlots(IrFunction function) {
    this.function = function;
    this.layout = DataLayout.of(function).orElseThrow();
    this.flow = new ControlFlow(function);
    this.instructions =
        flow.reversePostOrder().stream().flatMap(block -> block.instructions().stream()).toList();
    for (Instruction each : instructions) {
      if (Locals.constantSize(each, layout).isPresent()) {
        bases.put(each.result(), each);
      } else if (movesPointer(each) && bases.containsKey(each.operand(0))) {
        bases.put(each.result(), bases.get(each.operand(0)));
      }
    }
  }

  /** Returns the target with a temporary for each call slot, or else as it is. */
  static IrFunction restored(IrFunction source, IrFunction target) {
    if (source.entry().instructions().stream().noneMatch(each -> each.opcode() == Opcode.ALLOCA)) {
      return target;
    }
    CallSlots ours = new CallSlots(source);
    IrFunction current = target;
    CallSlots theirs = new CallSlots(target);
    for (Map.Entry<String, List<Instruction>> calls : ours.callsByCallee().entrySet()) {
      for (int n = 0; n < calls.getValue().size(); n++) {
        Instruction call = calls.getValue().get(n);
        for (int argument = 0; argument < call.operands().size(); argument++) {
          Instruction temporary = ours.soleBlock(call, argument).orElse(null);
          List<Instruction> others =
              temporary == null
                  ? List.of()
                  : theirs.callsByCallee().getOrDefault(calls.getKey(), List.of());
          if (temporary != null
              && others.size() == calls.getValue().size()
              && theirs.isSlot(others.get(n), argument, ours.size(temporary))
              && !theirs.hidesPromise()) {
            current = theirs.withTemporary(others.get(n), argument, temporary);
            theirs = new CallSlots(current);
          }
        }
      }
    }
    return current;
  }

  private Map<String, List<Instruction>> callsByCallee() {
    return instructions.stream()
        .filter(CallAccess::callsUnknown)
        .collect(
            Collectors.groupingBy(
                call -> call.call().callee().name(), LinkedHashMap::new, Collectors.toList()));
  }

  /** Returns the alloca that an argument is, if no other call is given a pointer into it. */
  private Optional<Instruction> soleBlock(Instruction call, int argument) {
    return Optional.ofNullable(bases.get(call.operand(argument)))
        .filter(alloca -> alloca.result().equals(call.operand(argument)))
        .filter(
            alloca ->
                instructions.stream()
                        .filter(
                            user -> CallAccess.callsUnknown(user) && !uses(user, alloca).isEmpty())
                        .count()
                    == 1);
  }

  /** Returns whether an argument needs a temporary of this size, and may be given one. */
  private boolean isSlot(Instruction call, int argument, BigInteger size) {
    Instruction alloca =
        argument < call.operands().size() ? bases.get(call.operand(argument)) : null;
    if (alloca == null
        || size.signum() == 0
        || size.bitLength() >= Integer.SIZE
        || new CallAccess(call).argument(argument).byval().isPresent()
        || uses(call, alloca).size() != 1
        || (soleBlock(call, argument).isPresent() && size(alloca).equals(size))) {
      return false;
    }
    boolean kept = captures(call, argument);
    if (kept && flow.hasCycle()) {
      return false;
    }
    boolean matters = true;
    for (Instruction user : instructions) {
      if (isSame(user, call)) {
        matters = kept || flow.hasCycle();
      } else if (matters && uses(user, alloca).stream().anyMatch(i -> captures(user, i))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns whether something may relate the callee to the slot's own block, and would be lost with
   * a temporary: alias metadata, an invariant, or the block's size.
   */
  private boolean hidesPromise() {
    return instructions.stream()
        .anyMatch(
            each ->
                AliasMetadata.occursOn(each)
                    || AliasMetadata.isInvariant(each)
                    || MemoryIntrinsic.OBJECT_SIZE.isCalledBy(each)
                    || MemoryIntrinsic.INVARIANT_START.isCalledBy(each));
  }

  /** Returns the positions of the operands that point into an alloca. */
  private List<Integer> uses(Instruction user, Instruction alloca) {
    return IntStream.range(0, user.operands().size())
        .filter(i -> alloca.equals(bases.get(user.operand(i))))
        .boxed()
        .toList();
  }

  /** Returns whether a pointer may get, through this use, to where {@link #bases} loses track. */
  private static boolean captures(Instruction user, int operand) {
    if (user.opcode() == Opcode.CALL) {
      return !new CallAccess(user).argument(operand).capturesNothing()
          || user.call().returnedArgument().isPresent()
          || VolatileAccess.is(user)
          || MemoryCall.of(user).orElse(null) == MemoryCall.IDENTITY;
    }
    return user.detail() instanceof Detail.Access access
        ? access.isVolatile() || (user.opcode() == Opcode.STORE && operand == 0)
        : !movesPointer(user);
  }

  private static boolean movesPointer(Instruction instruction) {
    return instruction.type().equals(Type.POINTER)
        && (instruction.opcode() == Opcode.GEP || instruction.opcode() == Opcode.BITCAST);
  }

  /** Two calls without a result may be equal, and still be two. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Instruction a, Instruction b) {
    return a == b;
  }

  private BigInteger size(Instruction alloca) {
    return Locals.constantSize(alloca, layout).orElseThrow();
  }

  private IrFunction withTemporary(Instruction call, int argument, Instruction like) {
    // LLVM allows no null character in a name, so this one is fresh.
    Instruction temporary =
        like.withName("slot\0" + instructions.size()).withMetadata(Metadata.NONE);
    Operand slot = call.operand(argument);
    List<Operand> passed = new ArrayList<>(call.operands());
    passed.set(argument, temporary.result());
    List<Instruction> around =
        new ArrayList<>(
            List.of(
                temporary,
                copy(temporary.result(), slot, like),
                // The slot must be alive, even if the callee never returns.
                copy(slot, temporary.result(), like),
                call.withOperands(passed),
                copy(slot, temporary.result(), like)));
    if (captures(call, argument)) {
      around.add(
          intrinsic(
              MemoryIntrinsic.LIFETIME_END, ValueAttributes.NONE, List.of(temporary.result())));
    }
    return function.withBlocks(
        function.blocks().stream()
            .map(
                block ->
                    new Block(
                        block.label(),
                        block.instructions().stream()
                            .flatMap(each -> isSame(each, call) ? around.stream() : Stream.of(each))
                            .toList()))
            .toList());
  }

  /** The copy is undefined unless the destination is as aligned as the callee is led to think. */
  private Instruction copy(Operand to, Operand from, Instruction like) {
    ValueAttributes aligned =
        new ValueAttributes(
            false, List.of(), false, List.of("align " + Locals.alignment(like, layout)));
    return intrinsic(
        MemoryIntrinsic.MEMCPY,
        aligned,
        List.of(
            to,
            from,
            Constant.of(new Type.Int(Long.SIZE), size(like).longValue()),
            Constant.of(Type.I1, 0)));
  }

  private static Instruction intrinsic(
      MemoryIntrinsic intrinsic, ValueAttributes ofPointers, List<Operand> operands) {
    return Instruction.of(Opcode.CALL, "", Type.VOID)
        .withOperands(operands)
        .withDetail(
            new Detail.Call(
                intrinsic.declaration(Type.VOID, operands).orElseThrow(),
                ValueAttributes.NONE,
                operands.stream()
                    .map(
                        operand ->
                            operand.type().equals(Type.POINTER) ? ofPointers : ValueAttributes.NONE)
                    .toList(),
                FunctionAttributes.NONE));
  }
}
