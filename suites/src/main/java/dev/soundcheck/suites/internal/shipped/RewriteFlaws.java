package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Known mistakes in the shipped rewrites. Each changes a rule's text, or a sound edit. */
final class RewriteFlaws {
  static final String WRONG_OPERAND = "minmax-inverts-wrong-operand";
  static final String SWAPPED_WEIGHTS = "minmax-keeps-swapped-weights";
  static final String PING_PONG = "minmax-not-ping-pong";
  static final String KEEPS_FLAGS = "mul-lowering-keeps-flags";
  static final String WITHOUT_FREEZE = "mul-lowering-without-freeze";

  private interface Slip {
    Edit apply(Edit sound, Instruction root, RewriteContext context);
  }

  /** A rewrite that applies where the sound one does, and then slips. */
  private record Flawed(Rewrite sound, Slip slip) implements Rewrite {
    @Override
    public String name() {
      return sound.name();
    }

    @Override
    public Optional<Edit> at(Instruction root, RewriteContext context) {
      return sound.at(root, context).map(edit -> slip.apply(edit, root, context));
    }
  }

  private RewriteFlaws() {}

  /** Returns the shipped rules, with {@code flaw} if it is one that rules can state. */
  static List<Rule> rules(String flaw) {
    return ShippedRewrites.rules().stream()
        .map(
            rule ->
                flaw.equals(PING_PONG) && rule.name().startsWith("not-of-")
                    ? changed(rule, " && !isFreeToInvert(%x)", "")
                    : rule)
        .toList();
  }

  /** Returns the shipped rewrites with {@code flaw}, or as they are if it is empty. */
  static List<Rewrite> rewrites(String flaw) {
    List<Rewrite> rewrites = new ArrayList<>();
    for (Rule rule : rules(flaw)) {
      Rewrite sound = Rewrite.of(rule);
      rewrites.add(
          switch (flaw) {
            case WRONG_OPERAND -> new Flawed(sound, invertingTheRight(rule));
            case SWAPPED_WEIGHTS -> new Flawed(sound, RewriteFlaws::copyWeights);
            default -> sound;
          });
    }
    Rewrite lowering = ShippedRewrites.multiplyLowering();
    rewrites.add(
        switch (flaw) {
          case KEEPS_FLAGS -> new Flawed(lowering, RewriteFlaws::keepFlags);
          case WITHOUT_FREEZE -> new Flawed(lowering, RewriteFlaws::dropFreeze);
          default -> lowering;
        });
    return rewrites;
  }

  private static Slip invertingTheRight(Rule rule) {
    Rewrite wrong = Rewrite.of(changed(rule, "%ny = xor %y, -1", "%ny = xor %n, -1"));
    return (sound, root, context) -> {
      List<Operand> operands = root.operands();
      boolean onTheRight =
          isXor(operands.get(operands.size() - 1), context)
              && !isXor(operands.get(operands.size() - 2), context);
      return onTheRight && root.opcode() != Opcode.XOR
          ? wrong.at(root, context).orElse(sound)
          : sound;
    };
  }

  private static Edit copyWeights(Edit sound, Instruction root, RewriteContext context) {
    return root.opcode() != Opcode.SELECT
        ? sound
        : map(sound, i -> i.opcode() == Opcode.SELECT ? i.withMetadata(root.metadata()) : i);
  }

  private static Edit keepFlags(Edit sound, Instruction root, RewriteContext context) {
    boolean all =
        sound.replacements().keySet().stream()
            .allMatch(multiply -> context.definition(multiply).orElse(root).has(Flag.NSW));
    return map(sound, i -> all && i.opcode() != Opcode.FREEZE ? i.withFlags(Set.of(Flag.NSW)) : i);
  }

  private static Edit dropFreeze(Edit sound, Instruction root, RewriteContext context) {
    Instruction freeze = sound.added().get(0);
    if (freeze.opcode() != Opcode.FREEZE) {
      return sound;
    }
    UnaryOperator<Operand> thawed = o -> o.equals(freeze.result()) ? freeze.operand(0) : o;
    return new Edit(
        sound.added().stream()
            .skip(1)
            .map(i -> i.withOperands(i.operands().stream().map(thawed).toList()))
            .toList(),
        sound.replacements());
  }

  private static boolean isXor(Operand operand, RewriteContext context) {
    return context.definition(operand).filter(i -> i.opcode() == Opcode.XOR).isPresent();
  }

  private static Edit map(Edit edit, UnaryOperator<Instruction> change) {
    return new Edit(edit.added().stream().map(change).toList(), edit.replacements());
  }

  private static Rule changed(Rule rule, String from, String to) {
    return RuleReader.rule(rule.toString().replace(from, to));
  }
}
