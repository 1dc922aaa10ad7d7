package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Opcode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a {@link RuleStatement} does with its operands. */
public sealed interface Operation {
  /** Returns whether the rule language has {@code opcode}. */
  static boolean exists(Opcode opcode) {
    return Mnemonics.all().containsValue(opcode);
  }

  /** Returns the flags that it carries. */
  default Set<Flag> flags() {
    return Set.of();
  }

  /** Returns the flags that it may carry. */
  default List<Flag> legalFlags() {
    return List.of();
  }

  /** An instruction or an intrinsic other than a comparison and {@code extractvalue}. */
  record Apply(Opcode opcode, Set<Flag> flags) implements Operation {
    public Apply {
      flags = Collections.unmodifiableSet(new TreeSet<>(flags));
    }

    @Override
    public List<Flag> legalFlags() {
      return Mnemonics.legalFlags(opcode);
    }
  }

  /**
   * An {@code icmp} or an {@code fcmp}.
   *
   * @param predicate a keyword such as {@code ult}, or a variable that stands for each of them.
   *     Where none is written, the variable is the statement's register, with its {@code %}.
   */
  record Compare(Opcode opcode, String predicate, Set<Flag> flags) implements Operation {
    public Compare {
      flags = Collections.unmodifiableSet(new TreeSet<>(flags));
    }

    /** Returns the predicates that a comparison with this opcode can have. */
    static List<String> keywords(Opcode opcode) {
      return opcode == Opcode.ICMP
          ? Arrays.stream(Comparison.values()).map(Comparison::keyword).toList()
          : Arrays.stream(FloatComparison.values()).map(FloatComparison::keyword).toList();
    }

    /** Returns whether the predicate is a variable. */
    boolean isOpen() {
      return !keywords(opcode).contains(predicate);
    }

    /** Returns the predicate of an {@code icmp}, unless it is a variable. */
    public Optional<Comparison> fixed() {
      return Arrays.stream(Comparison.values())
          .filter(c -> c.keyword().equals(predicate))
          .findAny();
    }

    @Override
    public List<Flag> legalFlags() {
      return Mnemonics.legalFlags(opcode);
    }
  }

  /**
   * An {@code alloca}, a {@code load}, a {@code store}, a {@code getelementptr}, or a cast between
   * a pointer and an integer.
   *
   * @param element the type written on its own before the operands, or the empty string
   * @param alignment in bytes, or 0 if none is written
   */
  record Memory(Opcode opcode, Set<Flag> flags, String element, long alignment)
      implements Operation {
    public Memory {
      flags = Collections.unmodifiableSet(new TreeSet<>(flags));
    }
  }

  /** {@code extractvalue} of a part of a pair, such as a result (0) and its overflow bit (1). */
  record Extract(int index) implements Operation {}

  /** {@code ZExtOrTrunc}: a {@code zext}, a {@code trunc} or a copy, as the widths require. */
  record ZExtOrTrunc() implements Operation {}

  /** Another name for the operand. */
  record Copy() implements Operation {}
}
