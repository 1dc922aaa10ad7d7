package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.RewriteFlags;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Taint analysis of a source: which values could a rewrite that its flags license change, and could
 * such a change bear on a failure?
 */
final class RewriteTaint {
  private final IrFunction source;
  private final Set<Operand> tainted = new HashSet<>();
  private final List<Instruction> affected = new ArrayList<>();

  /**
   * @param taken accepts the labels at the two ends of each edge that the execution may have taken
   */
  RewriteTaint(IrFunction source, BiPredicate<String, String> taken) {
    this.source = source;
    List<Block> reached =
        source.blocks().stream()
            .filter(
                to ->
                    to.equals(source.entry())
                        || source.blocks().stream()
                            .anyMatch(b -> taken.test(b.label(), to.label())))
            .toList();
    for (int before = -1; before < tainted.size(); ) {
      before = tainted.size();
      affected.clear();
      for (Block block : reached) {
        for (Instruction instruction : block.instructions()) {
          if (isAffected(instruction, from -> taken.test(from, block.label()))) {
            affected.add(instruction);
            tainted.add(instruction.result());
          }
        }
      }
    }
  }

  private boolean isAffected(Instruction instruction, Predicate<String> predecessor) {
    if (instruction.opcode() == Opcode.PHI) {
      return instruction.labels().stream()
          .filter(predecessor)
          .anyMatch(from -> tainted.contains(instruction.incoming(from)));
    }
    return !RewriteFlags.of(instruction).isEmpty()
        || instruction.operands().stream().anyMatch(tainted::contains);
  }

  /** Returns a flagged instruction whose rewriting might remove a failure of one of these kinds. */
  Optional<Instruction> excuse(Set<Difference.Kind> kinds) {
    boolean mayPoison = affected.stream().anyMatch(this::mayMakePoison);
    boolean returned = affected.stream().anyMatch(i -> i.opcode() == Opcode.RET);
    Predicate<Difference.Kind> depends =
        kind ->
            switch (kind) {
              case UNDEFINED, ENDING -> false;
              case CALLS, MEMORY -> affected.stream().anyMatch(RewriteTaint::isEvent);
              case POISON -> returned && mayPoison;
              case UNDEF, VALUE -> returned;
            };
    boolean observed = kinds.stream().anyMatch(depends);
    boolean mayBeUndefined = mayPoison && affected.stream().anyMatch(this::rejectsPoison);
    return observed || mayBeUndefined || affected.stream().anyMatch(RewriteTaint::decidesControl)
        ? affected.stream().filter(i -> !RewriteFlags.of(i).isEmpty()).reduce((a, b) -> b)
        : Optional.empty();
  }

  private static boolean isEvent(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL && !MathCalls.isMathCall(instruction);
  }

  /** Taint is not followed through memory, so an access counts as deciding everything. */
  private static boolean decidesControl(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    return opcode == Opcode.BR
        || opcode == Opcode.SWITCH
        || opcode == Opcode.ASSUME
        || opcode.isDivision()
        || instruction.detail() instanceof Detail.Access;
  }

  private boolean mayMakePoison(Instruction instruction) {
    return instruction.flags().stream()
            .anyMatch(flag -> !flag.isFastMath() || flag == Flag.NNAN || flag == Flag.NINF)
        || (instruction.opcode().canCreatePoison() && !RewriteFlags.rounds(instruction))
        || (instruction.opcode() == Opcode.SELECT && tainted.contains(instruction.operand(0)))
        || attributes(instruction).anyMatch(ValueAttributes::excludesValues);
  }

  private boolean rejectsPoison(Instruction instruction) {
    return attributes(instruction).anyMatch(ValueAttributes::noundef);
  }

  private Stream<ValueAttributes> attributes(Instruction instruction) {
    return instruction.opcode() == Opcode.RET
        ? Stream.of(source.declaration().result())
        : Stream.concat(
            instruction.resultAttributes().stream(),
            IntStream.range(0, instruction.operands().size())
                .boxed()
                .flatMap(index -> instruction.operandAttributes(index).stream()));
  }
}
