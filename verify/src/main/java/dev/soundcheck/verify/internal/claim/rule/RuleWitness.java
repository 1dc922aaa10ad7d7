package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.rule.internal.Typing;
import java.math.BigInteger;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything that decides one application of a rule.
 *
 * @param values of each input and each symbolic constant, by its name as written
 * @param answers what the analyses say, by the text of the question; 1 is yes
 * @param choices what the target's executions choose for undef and frozen poison, in order
 * @param memory the blocks that exist before the source runs
 */
public record RuleWitness(
    Typing typing,
    Map<String, Constant> values,
    Map<String, BigInteger> answers,
    List<BigInteger> choices,
    List<MemoryBlock> memory) {
  public RuleWitness {
    values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    answers = Collections.unmodifiableMap(new LinkedHashMap<>(answers));
    choices = List.copyOf(choices);
    memory = List.copyOf(memory);
  }

  /** Makes a witness against a rule without memory. */
  public RuleWitness(
      Typing typing,
      Map<String, Constant> values,
      Map<String, BigInteger> answers,
      List<BigInteger> choices) {
    this(typing, values, answers, choices, List.of());
  }

  /** Returns this witness with another value for one input or constant. */
  public RuleWitness with(String name, Constant value) {
    Map<String, Constant> others = new LinkedHashMap<>(values);
    others.put(name, value);
    return new RuleWitness(typing, others, answers, choices, memory);
  }

  /** Returns whether an input is partly undef. */
  public boolean hasUndef() {
    return values.values().stream().anyMatch(Constant::hasUndef);
  }
}
