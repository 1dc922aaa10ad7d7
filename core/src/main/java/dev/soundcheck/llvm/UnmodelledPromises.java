package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Turns the promises on accesses that are not modelled into doubts. Each only adds undefined
 * behaviour. A target may have only the doubts of its source, so the text of one says what is
 * promised, of which access, and where that access stands among the writes.
 */
final class UnmodelledPromises {
  /** The property of a loop that gives its access groups their meaning. */
  static final String PARALLEL = "llvm.loop.parallel_accesses";

  private static final Set<String> ABOUT_ACCESSES =
      Keywords.words(
          "alias.scope invariant.group llvm.access.group llvm.mem.parallel_loop_access noalias tbaa tbaa.struct");
  private static final List<String> SCOPES = List.of(AliasMetadata.SCOPES, AliasMetadata.NOALIAS);

  private UnmodelledPromises() {}

  /** Returns whether a kind of metadata relates an access to other accesses. */
  static boolean isAboutAccesses(String kind) {
    return ABOUT_ACCESSES.contains(kind);
  }

  /**
   * Returns the function without those promises, and reports each to {@code doubts}.
   *
   * @param declaring the blocks with an {@code llvm.experimental.noalias.scope.decl}. One in a loop
   *     limits its scope to an iteration, which the model of scopes does not know.
   */
  static List<Block> extract(
      IrFunction function, Set<String> declaring, Consumer<Unmodelled> doubts) {
    boolean scopesRepeat = declaring.stream().anyMatch(label -> isInCycle(function, label));
    boolean loops = new ControlFlow(function).hasCycle();
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>();
      int writes = 0;
      for (Instruction instruction : block.instructions()) {
        Metadata old = instruction.metadata();
        Map<String, String> kept = new HashMap<>(old.carried());
        for (Map.Entry<String, String> promise : old.carried().entrySet()) {
          String kind = promise.getKey();
          boolean repeated = scopesRepeat && SCOPES.contains(kind);
          if (!loops && AttributeTable.isLoopAccessMetadata(kind)) {
            // It relates the iterations of a loop in this function.
            kept.remove(kind);
          } else if (repeated
              || kind.equals(PARALLEL)
              || (isAccess(instruction) && !kind.startsWith("!"))) {
            kept.remove(kind);
            if (repeated) {
              kept.put(AliasMetadata.repeated(kind), promise.getValue());
            }
            doubts.accept(
                new Unmodelled(
                    "the metadata "
                        + (repeated ? kind + AliasMetadata.REPEATED : "!" + kind)
                        + " on '"
                        + instruction.withName("").withMetadata(Metadata.NONE)
                        + "' (write "
                        + writes
                        + " of "
                        + Names.local(block.label())
                        + ", node "
                        + Integer.toHexString(promise.getValue().hashCode())
                        + ")",
                    instruction.line(),
                    true));
          }
        }
        if (skipsPadding(function, instruction)) {
          doubts.accept(
              new Unmodelled(
                  "the padding that !tbaa.struct leaves in "
                      + instruction.operands().stream().limit(3).toList()
                      + " (write "
                      + writes
                      + " of "
                      + Names.local(block.label())
                      + ", node "
                      + Integer.toHexString(
                          Objects.hashCode(old.carried().get(AliasMetadata.FIELDS)))
                      + ")",
                  instruction.line(),
                  true));
        }
        writes +=
            instruction.opcode() == Opcode.STORE
                    || MemoryCall.of(instruction).orElse(null) == MemoryCall.IDENTITY
                    || (instruction.opcode() == Opcode.CALL && !instruction.call().isPure())
                ? 1
                : 0;
        instructions.add(
            kept.equals(old.carried())
                ? instruction
                : instruction.withMetadata(
                    new Metadata(old.result(), old.branchWeights(), old.mustProgress(), kept)));
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return blocks;
  }

  /**
   * Returns whether {@code !tbaa.struct} lets a call leave out some byte that may be read later.
   */
  private static boolean skipsPadding(IrFunction function, Instruction call) {
    if (call.opcode() != Opcode.CALL
        || !call.metadata().carried().containsKey(AliasMetadata.FIELDS)
        || call.operands().size() < 3) {
      return false;
    }
    long typed = 0;
    for (AliasMetadata.Field field : AliasMetadata.fields(call)) {
      typed = field.offset() <= typed ? Math.max(typed, field.offset() + field.size()) : typed;
    }
    if (call.operand(2) instanceof Constant length
        && length.lanes().get(0) instanceof Lane.Bits bytes
        && bytes.unsigned().compareTo(BigInteger.valueOf(typed)) <= 0) {
      return false;
    }
    List<Instruction> all = function.instructions();
    return all.stream()
            .noneMatch(i -> i.opcode() == Opcode.ALLOCA && i.result().equals(call.operand(0)))
        || all.stream().filter(i -> i.operands().contains(call.operand(0))).count() > 1;
  }

  /** Returns whether this touches memory in a known way, unlike an ordinary call. */
  static boolean isAccess(Instruction instruction) {
    return instruction.detail() instanceof Detail.Access || MemoryCall.of(instruction).isPresent();
  }

  private static boolean isInCycle(IrFunction function, String label) {
    Set<String> reached = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(function.block(label).successors());
    while (!pending.isEmpty() && !reached.contains(label)) {
      String next = pending.remove();
      if (reached.add(next)) {
        pending.addAll(function.block(next).successors());
      }
    }
    return reached.contains(label);
  }
}
