package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link dev.soundcheck.rewrite.internal.Rewrite} may ask about the function that is being
 * rewritten.
 */
public interface RewriteContext {
  /**
   * Returns the instruction that computes {@code operand}, unless it is a parameter or constant.
   */
  Optional<Instruction> definition(Operand operand);

  /** Returns the parameter that {@code operand} reads, if it reads one. */
  Optional<Parameter> parameter(Operand operand);

  /** Returns the label of the block that holds the instruction with this result. */
  String blockOf(Register result);

  /** Returns the number of operands that read {@code register}. */
  int useCount(Register register);

  /** Returns the reachable instructions that read {@code register}, once for each such operand. */
  List<Instruction> users(Register register);

  /** Returns a name like {@code hint} that nothing in the function has, or will be given. */
  String freshName(String hint);
}
