package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.RelaxedFloats;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.Abstraction;
import dev.soundcheck.verify.internal.encode.InstructionEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Encodes the uses of undef that {@link Rereads} marks, each with new choices. */
final class Undefs {
  /** How many instructions one use may recompute. */
  private static final int MOST = 60;

  private final Terms terms;
  private final Scope scope;
  private final Rereads rereads;
  private final Abstraction globals;
  private final Map<String, List<Term>> flags = new LinkedHashMap<>();
  private int budget;

  Undefs(Terms terms, Scope scope, Rereads rereads, Abstraction globals) {
    this.globals = globals;
    this.terms = terms;
    this.scope = scope;
    this.rereads = rereads;
    for (Parameter parameter : scope.function().parameters()) {
      if (rereads.isTainted(parameter.register())) {
        flags.put(
            parameter.name(),
            parameter.type().laneWidths().stream()
                .map(width -> terms.variable(parameter.name() + ".undef", 1))
                .toList());
      }
    }
  }

  /** Returns, for each lane of an argument, whether it is undef; none if it cannot be. */
  List<Term> flags(String parameter) {
    return flags.getOrDefault(parameter, List.of());
  }

  /** Returns the value that an instruction sees in the register that is one of its operands. */
  ValueTerms use(Instruction user, int index, Frame frame) {
    Register register = (Register) user.operand(index);
    budget = MOST;
    return rereads.isReread(user, index) ? again(register, frame) : frame.get(register.name());
  }

  /** Returns an instruction's result, given its encoding with one value for each operand. */
  ValueTerms result(Instruction instruction, ValueTerms value) {
    if (RelaxedFloats.isRelaxed(scope.function(), instruction)) {
      return ValueTerms.fresh(terms, instruction.result().toString(), instruction.type(), true);
    }
    return rereads.isScrambled(instruction) ? unknown(instruction.result(), value) : value;
  }

  /**
   * Returns a condition that is implied by a branch or an assume having no undefined behaviour: a
   * few uses of its operand agree. In each of them, one undef argument takes a value at which
   * comparisons change.
   */
  Term agreement(Instruction instruction, Frame frame) {
    Term agree = terms.bool(true);
    boolean steers = instruction.opcode() == Opcode.ASSUME || !instruction.labels().isEmpty();
    for (Operand operand :
        steers && rereads.hasAny() ? instruction.operands() : List.<Operand>of()) {
      if (!rereads.isTainted(operand)) {
        continue;
      }
      Register register = (Register) operand;
      ValueTerms value = frame.get(register.name());
      Set<String> cone = cone(register, false);
      for (Parameter parameter : scope.function().parameters()) {
        if (cone.contains(parameter.name())
            && parameter.type() instanceof Type.Int
            && !parameter.attributes().excludesValues()) {
          for (BigInteger number : probes(cone, parameter.type().width())) {
            budget = MOST;
            Term same = value.isRefinedBy(terms, probe(register, parameter, number, frame));
            agree = terms.and(agree, terms.implies(flags(parameter.name()).get(0), same));
          }
        }
      }
    }
    return agree;
  }

  private Set<BigInteger> probes(Set<String> cone, int width) {
    BigInteger least = BigInteger.ONE.shiftLeft(width - 1);
    Set<BigInteger> numbers =
        new LinkedHashSet<>(
            List.of(
                BigInteger.ZERO, BigInteger.ONE.negate(), least, least.subtract(BigInteger.ONE)));
    for (String name : cone) {
      scope
          .definition(name)
          .filter(each -> each.opcode() == Opcode.ICMP && numbers.size() < 7)
          .ifPresent(
              compare -> {
                if (compare.operand(1) instanceof Constant constant
                    && constant.lanes().get(0) instanceof Lane.Bits bits) {
                  numbers.add(bits.unsigned());
                }
              });
    }
    return numbers;
  }

  /**
   * Returns a value that a use may really see. An operand that is not recomputed keeps its value.
   */
  private ValueTerms probe(Register register, Parameter parameter, BigInteger number, Frame frame) {
    if (register.name().equals(parameter.name())) {
      return ValueTerms.of(terms.constant(parameter.type().width(), number), terms.bool(false));
    }
    return recomputed(register, operand -> probe(operand, parameter, number, frame))
        .orElseGet(() -> frame.get(register.name()));
  }

  /** Returns a term that can take every value that a use may see, and perhaps others. */
  private ValueTerms again(Register register, Frame frame) {
    ValueTerms value = frame.get(register.name());
    if (!rereads.isTainted(register)) {
      return value;
    }
    Parameter parameter =
        scope.function().parameters().stream()
            .filter(each -> each.name().equals(register.name()))
            .findFirst()
            .orElse(null);
    if (parameter == null) {
      return recomputed(register, operand -> again(operand, frame))
          .orElseGet(() -> unknown(register, value));
    }
    ValueTerms other =
        InstructionEncoder.bind(
            terms,
            scope.function(),
            parameter,
            ValueTerms.fresh(terms, register + "'", register.type(), false));
    List<LaneTerms> lanes = new ArrayList<>();
    for (Term flag : flags(register.name())) {
      LaneTerms a = other.lanes().get(lanes.size());
      LaneTerms b = value.lanes().get(lanes.size());
      lanes.add(
          new LaneTerms(
              terms.ite(flag, a.bits(), b.bits()), terms.ite(flag, a.poison(), b.poison())));
    }
    return new ValueTerms(register.type(), lanes);
  }

  private Optional<ValueTerms> recomputed(
      Register register, Function<Register, ValueTerms> operands) {
    return scope
        .definition(register.name())
        .filter(
            each ->
                rereads.isTainted(register)
                    && each.opcode() != Opcode.PHI
                    && each.opcode() != Opcode.LOAD
                    && !Rereads.isExternal(each)
                    && !rereads.isScrambled(each)
                    && !RelaxedFloats.isRelaxed(scope.function(), each)
                    && budget-- > 0)
        .map(each -> InstructionEncoder.evaluate(terms, scope.function(), globals, each, operands));
  }

  /** Returns any value if the register depends on something undef, and otherwise its own value. */
  private ValueTerms unknown(Register register, ValueTerms value) {
    Term undef = terms.bool(false);
    for (String name : cone(register, true)) {
      boolean literal = scope.definition(name).filter(rereads::bringsUndef).isPresent();
      undef = terms.or(undef, terms.or(terms.bool(literal), terms.any(flags(name))));
    }
    return ValueTerms.fresh(terms, register + "'", register.type(), true)
        .orElse(terms, undef, value);
  }

  /**
   * Returns the undef-dependent registers from which {@code root} is computed, and {@code root}
   * itself.
   */
  private Set<String> cone(Register root, boolean throughPhis) {
    Set<String> names = new LinkedHashSet<>();
    Deque<Operand> work = new ArrayDeque<>(List.of(root));
    while (!work.isEmpty()) {
      if (work.pop() instanceof Register register
          && rereads.isTainted(register)
          && names.add(register.name())) {
        scope
            .definition(register.name())
            .filter(each -> throughPhis || each.opcode() != Opcode.PHI)
            .ifPresent(each -> work.addAll(each.operands()));
      }
    }
    return names;
  }
}
