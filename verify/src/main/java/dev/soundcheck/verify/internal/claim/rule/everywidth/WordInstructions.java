package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ONES;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ZERO;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.not;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gives each statement but {@code freeze} its value, its poison and its undefined behaviour. */
final class WordInstructions {
  private final StreamAutomaton streams;
  private final Words words;
  private final Widths widths;
  private final Map<String, String> predicates;

  /**
   * @param predicates the keyword of each predicate variable
   */
  WordInstructions(
      StreamAutomaton streams, Words words, Widths widths, Map<String, String> predicates) {
    this.streams = streams;
    this.words = words;
    this.widths = widths;
    this.predicates = predicates;
  }

  static boolean isDivision(RuleStatement statement) {
    return statement.operation() instanceof Operation.Apply apply && apply.opcode().isDivision();
  }

  /** Returns when a statement is undefined. A poison dividend may be the least value. */
  int isUndefined(RuleStatement statement, List<Word> operands) {
    if (!isDivision(statement)) {
      return ZERO;
    }
    Opcode opcode = ((Operation.Apply) statement.operation()).opcode();
    Width width = widths.of(statement);
    Word a = operands.get(0);
    Word b = operands.get(1);
    int undefined = streams.or(b.poison(), words.isZero(width, b.bits()));
    if (opcode == Opcode.UDIV || opcode == Opcode.UREM) {
      return undefined;
    }
    int mayBeLeast = streams.or(a.poison(), words.isEqual(width, a.bits(), width.top()));
    return streams.or(undefined, streams.and(mayBeLeast, words.isEqual(width, b.bits(), ONES)));
  }

  Word result(RuleStatement statement, List<Word> operands) {
    Operation operation = statement.operation();
    Word first = operands.get(0);
    Width width = widths.of(statement.operands().get(0));
    if (operation instanceof Operation.Copy) {
      return first;
    }
    if (operation instanceof Operation.Extract extract) {
      return new Word(extract.index() == 0 ? first.bits() : first.overflow(), first.poison());
    }
    if (operation instanceof Operation.Apply apply && apply.opcode() == Opcode.SELECT) {
      int condition = words.isNegative(width, first.bits());
      Word yes = operands.get(1);
      Word no = operands.get(2);
      return new Word(
          streams.ite(condition, yes.bits(), no.bits()),
          streams.or(first.poison(), streams.ite(condition, yes.poison(), no.poison())));
    }
    int a = first.bits();
    int b = operands.get(operands.size() - 1).bits();
    int poison = operands.stream().mapToInt(Word::poison).reduce(ZERO, streams::or);
    for (Flag flag : operation.flags()) {
      poison = streams.or(poison, breaks(flag, statement, a, b));
    }
    if (operation instanceof Operation.Compare compare) {
      String keyword = predicates.getOrDefault(compare.predicate(), compare.predicate());
      Comparison comparison = Comparison.valueOf(keyword.toUpperCase(Locale.ROOT));
      return new Word(words.compare(comparison, width, a, b), poison);
    }
    if (operation instanceof Operation.ZExtOrTrunc) {
      return new Word(words.zeroExtend(width, a), poison);
    }
    Opcode opcode = ((Operation.Apply) operation).opcode();
    return switch (opcode) {
      case TRUNC -> new Word(a, poison);
      case ZEXT -> new Word(words.zeroExtend(width, a), poison);
      case SEXT -> new Word(words.signExtend(width, a), poison);
      case ABS -> new Word(words.abs(width, a), poison);
      case CTPOP, CTLZ, CTTZ, BSWAP, BITREVERSE ->
          new Word(words.uninterpreted(opcode, width, a), poison);
      case FSHL, FSHR ->
          new Word(words.uninterpreted(opcode, width, a, operands.get(1).bits(), b), poison);
      case UCMP, SCMP -> new Word(words.threeWay(opcode == Opcode.SCMP, width, a, b), poison);
      case UADD_OVERFLOW, USUB_OVERFLOW, UMUL_OVERFLOW ->
          withOverflow(opcode.underlying(), false, width, a, b, poison);
      case SADD_OVERFLOW, SSUB_OVERFLOW, SMUL_OVERFLOW ->
          withOverflow(opcode.underlying(), true, width, a, b, poison);
      case SHL, LSHR, ASHR, USHL_SAT, SSHL_SAT ->
          new Word(
              words.binary(opcode, width, a, b), streams.or(poison, words.isOversized(width, b)));
      default -> new Word(words.binary(opcode, width, a, b), poison);
    };
  }

  private Word withOverflow(Opcode opcode, boolean signed, Width width, int a, int b, int poison) {
    return new Word(
        words.binary(opcode, width, a, b), poison, words.overflows(opcode, signed, width, a, b));
  }

  /** Returns the condition under which a flag makes its statement poison. */
  private int breaks(Flag flag, RuleStatement statement, int a, int b) {
    Width width = widths.of(statement.operands().get(0));
    Opcode opcode =
        statement.operation() instanceof Operation.Apply apply ? apply.opcode() : Opcode.ICMP;
    return switch (flag) {
      case NUW, NSW -> {
        boolean signed = flag == Flag.NSW;
        if (opcode != Opcode.TRUNC) {
          yield words.overflows(opcode, signed, width, a, b);
        }
        Width narrow = widths.of(statement);
        yield not(
            words.isEqual(
                width, a, signed ? words.signExtend(narrow, a) : words.zeroExtend(narrow, a)));
      }
      case EXACT ->
          opcode.isDivision()
              ? not(
                  words.isZero(
                      width,
                      words.binary(opcode == Opcode.UDIV ? Opcode.UREM : Opcode.SREM, width, a, b)))
              : words.isInexact(width, a, b);
      case DISJOINT -> not(words.isZero(width, streams.and(a, b)));
      case NNEG -> words.isNegative(width, a);
      case SAMESIGN -> words.isNegative(width, streams.xor(a, b));
      case ZERO_IS_POISON -> words.isZero(width, a);
      case MIN_IS_POISON -> words.isEqual(width, a, width.top());
      default -> throw new OutsideFragment();
    };
  }
}
