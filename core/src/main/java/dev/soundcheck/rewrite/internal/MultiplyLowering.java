package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rewrite.internal.match.PatternMatch;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Lowers multiplies by constants to shifts, adds and subtractions. All such multiplies of one value
 * are lowered together, in whichever blocks they are, so that they share what they can: {@code B*2}
 * and {@code B*4} become {@code A = B << 1} and {@code A << 1}.
 *
 * <p>No flag is kept, since a step may overflow where the product does not: {@code B*7} is {@code
 * B*8 - B}. A value that is read twice is frozen first if it may be undef, since {@code 2a + b}
 * takes values that neither {@code 3a} nor {@code 3b} does.
 */
final class MultiplyLowering implements Rewrite {
  /** A constant with more powers of two than this is cheaper to multiply by. */
  private static final int MAX_TERMS = 4;

  /** Plus or minus a power of two. */
  private record Term(int shift, boolean negative) {}

  private record Product(Register factor, List<Term> terms) {}

  @Override
  public String name() {
    return "lower-multiplies";
  }

  @Override
  public Optional<Edit> at(Instruction root, RewriteContext context) {
    return product(root).map(product -> lower(product.factor(), context));
  }

  private static Edit lower(Register factor, RewriteContext context) {
    Map<Register, List<Term>> products = new LinkedHashMap<>();
    for (Instruction user : context.users(factor)) {
      if (user.hasResult() && context.useCount(user.result()) > 0) {
        product(user).ifPresent(product -> products.put(user.result(), product.terms()));
      }
    }
    Multiples multiples = new Multiples(factor, context);
    Operand shifted = factor;
    if (products.values().stream().anyMatch(terms -> terms.size() > 1)
        && PatternMatch.mayBeUndef(factor, context)) {
      shifted = multiples.emit(Opcode.FREEZE, "frozen", factor);
    }
    Set<Integer> shifts = new TreeSet<>();
    products.values().forEach(terms -> terms.forEach(term -> shifts.add(term.shift())));
    Map<Integer, Operand> powers = new HashMap<>();
    int done = 0;
    for (int shift : shifts) {
      if (shift > done) {
        Constant distance = Constant.of(factor.type(), (long) shift - done);
        shifted = multiples.emit(Opcode.SHL, "shl" + shift, shifted, distance);
        done = shift;
      }
      powers.put(shift, shifted);
    }
    Map<Register, Operand> replacements = new LinkedHashMap<>();
    products.forEach((result, terms) -> replacements.put(result, multiples.sum(terms, powers)));
    return new Edit(List.copyOf(multiples.made.values()), replacements);
  }

  private static Optional<Product> product(Instruction instruction) {
    for (int i = 0; i < 2 && instruction.opcode() == Opcode.MUL; i++) {
      if (instruction.operand(i) instanceof Register factor
          && instruction.operand(1 - i) instanceof Constant constant) {
        return PatternMatch.filled(constant)
            .filter(c -> c.lanes().stream().distinct().count() == 1)
            .map(c -> terms(((Lane.Bits) c.lanes().get(0)).unsigned(), c.type().width()))
            .filter(terms -> !terms.isEmpty() && terms.size() <= MAX_TERMS)
            .filter(terms -> !terms.equals(List.of(new Term(0, false))))
            .map(terms -> new Product(factor, terms));
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the bits of {@code value}, or its non-adjacent form if shorter; positive terms first.
   */
  private static List<Term> terms(BigInteger value, int width) {
    List<Term> plain = new ArrayList<>();
    List<Term> signed = new ArrayList<>();
    // Digit i of the non-adjacent form is bit i + 1 of 3v, less bit i + 1 of v.
    BigInteger triple = value.multiply(BigInteger.valueOf(3));
    for (int i = 0; i < width; i++) {
      if (value.testBit(i)) {
        plain.add(new Term(i, false));
      }
      if (triple.testBit(i + 1) != value.testBit(i + 1)) {
        signed.add(new Term(i, value.testBit(i + 1)));
      }
    }
    signed.sort(Comparator.comparing(Term::negative));
    return signed.size() < plain.size() ? signed : plain;
  }

  /** The instructions made for one factor, each once. */
  private static final class Multiples {
    private record Key(Opcode opcode, List<Operand> operands) {}

    private final Map<Key, Instruction> made = new LinkedHashMap<>();
    private final Register factor;
    private final RewriteContext context;

    Multiples(Register factor, RewriteContext context) {
      this.factor = factor;
      this.context = context;
    }

    Operand sum(List<Term> terms, Map<Integer, Operand> powers) {
      Operand sum = Constant.of(factor.type(), 0);
      for (Term term : terms) {
        Operand power = Objects.requireNonNull(powers.get(term.shift()));
        if (sum instanceof Constant && !term.negative()) {
          sum = power;
        } else {
          sum = emit(term.negative() ? Opcode.SUB : Opcode.ADD, "sum", sum, power);
        }
      }
      return sum;
    }

    Register emit(Opcode opcode, String hint, Operand... operands) {
      return made.computeIfAbsent(
              new Key(opcode, List.of(operands)),
              key -> Instruction.of(opcode, context.freshName(hint), factor.type(), operands))
          .result();
    }
  }
}
