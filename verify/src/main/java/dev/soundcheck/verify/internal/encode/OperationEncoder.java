package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.Reads;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Encodes an instruction that only computes a value, on operands that are free of undef. */
final class OperationEncoder {
  private final Terms terms;
  private final Instruction instruction;
  private final Opcode opcode;
  private final List<ValueTerms> operands;
  private final Consumer<Term> undefined;
  private final LaneEncoder encoder;
  private final Supplier<PointerEncoder> pointers;

  /**
   * @param operands as {@link Reads#of} lists them
   * @param undefined is told each condition under which the instruction is undefined
   */
  OperationEncoder(
      Terms terms,
      Instruction instruction,
      List<ValueTerms> operands,
      Consumer<Term> undefined,
      Supplier<PointerEncoder> pointers) {
    this.pointers = pointers;
    this.terms = terms;
    this.instruction = instruction;
    this.opcode = instruction.opcode();
    this.operands = operands;
    this.undefined = undefined;
    this.encoder = new LaneEncoder(terms, instruction.flags());
  }

  ValueTerms result(boolean bigEndian, FloatOperationEncoder floats) {
    Type type = instruction.type();
    List<LaneTerms> lanes =
        switch (opcode.shape()) {
          case UNARY -> eachLane(x -> encoder.unary(opcode, x[0]));
          case BINARY -> binary();
          case TERNARY -> eachLane(x -> plain(encoder.funnel(opcode, x[0], x[1], x[2])));
          case COMPARE ->
              Pointers.isPointers(operands.get(0).type())
                  ? eachLane(
                      x -> pointers.get().compare(encoder, instruction.comparison(), x[0], x[1]))
                  : eachLane(x -> encoder.compare(instruction.comparison(), x[0], x[1]));
          case GEP -> eachLane(x -> pointers.get().elementPointer(instruction, x));
          case PTR_TO_INT -> eachLane(x -> pointers.get().toInteger(x[0], type.width()));
          case INT_TO_PTR -> eachLane(x -> pointers.get().fromInteger(x[0]));
          case PTR_MASK -> eachLane(x -> pointers.get().mask(x[0], x[1]));
          case THREE_WAY ->
              eachLane(
                  x -> plain(encoder.threeWay(opcode == Opcode.SCMP, x[0], x[1], type.width())));
          case WITH_OVERFLOW -> withOverflow();
          case EXTEND, TRUNCATE -> eachLane(x -> encoder.cast(opcode, x[0], type.width()));
          case BITCAST -> bitcast(terms, operands.get(0), type, bigEndian);
          case REDUCE -> List.of(reduce());
          case SELECT ->
              instruction.flags().isEmpty() ? select() : floats.pass(select(), terms.bool(false));
          case FLOAT_UNARY,
              FLOAT_BINARY,
              FLOAT_TERNARY,
              FLOAT_COMPARE,
              FLOAT_CLASS,
              FLOAT_CAST,
              FLOAT_TO_INT,
              INT_TO_FLOAT,
              FLOAT_SCALE,
              FLOAT_SPLIT,
              FLOAT_REDUCE,
              FLOAT_FOLD ->
              floats.result();
          case EXTRACT_ELEMENT -> List.of(extractElement());
          case INSERT_ELEMENT -> insertElement();
          case SHUFFLE -> shuffle();
          case EXTRACT_VALUE -> lanes(0).subList(field(), field() + type.laneWidths().size());
          case INSERT_VALUE -> insertValue();
          case CALL ->
              MathCalls.isMathCall(instruction)
                  ? floats.result()
                  : eachLane(
                      x ->
                          encoder.library(
                              LibraryFunction.calledBy(instruction).orElseThrow(),
                              x[0],
                              type.width()));
          case FREEZE,
              PHI,
              ASSUME,
              TRAP,
              LOAD,
              STORE,
              BRANCH,
              SWITCH,
              RETURN,
              UNREACHABLE,
              OPAQUE,
              ALLOCA ->
              throw new IllegalArgumentException(opcode + " does more than compute a value");
        };
    return new ValueTerms(type, lanes);
  }

  private List<LaneTerms> lanes(int operand) {
    return operands.get(operand).lanes();
  }

  private LaneTerms plain(Term bits) {
    return new LaneTerms(bits, terms.bool(false));
  }

  private LaneTerms poison() {
    return new LaneTerms(
        terms.constant(instruction.type().laneWidths().get(0), 0), terms.bool(true));
  }

  private LaneTerms alsoPoison(LaneTerms lane, Term condition) {
    return new LaneTerms(lane.bits(), terms.or(condition, lane.poison()));
  }

  /** Applies {@code operation} lane by lane; poison in an operand's lane passes to the result's. */
  private List<LaneTerms> eachLane(Function<Term[], LaneTerms> operation) {
    List<LaneTerms> result = new ArrayList<>();
    int count = opcode == Opcode.GEP ? instruction.type().laneWidths().size() : lanes(0).size();
    for (int lane = 0; lane < count; lane++) {
      Term[] bits = new Term[operands.size()];
      Term poison = terms.bool(false);
      for (int i = 0; i < bits.length; i++) {
        // A scalar operand of a vector getelementptr serves every lane.
        LaneTerms operand = lanes(i).get(lane % lanes(i).size());
        bits[i] = operand.bits();
        poison = terms.or(poison, operand.poison());
      }
      result.add(alsoPoison(operation.apply(bits), poison));
    }
    return result;
  }

  private List<LaneTerms> binary() {
    if (opcode == Opcode.EXPECT) {
      return lanes(0);
    }
    for (int lane = 0; opcode.isDivision() && lane < lanes(0).size(); lane++) {
      undefined.accept(encoder.undefinedDivision(opcode, lanes(0).get(lane), lanes(1).get(lane)));
    }
    return eachLane(x -> encoder.binary(opcode, x[0], x[1]));
  }

  private List<LaneTerms> withOverflow() {
    boolean signed =
        opcode == Opcode.SADD_OVERFLOW
            || opcode == Opcode.SSUB_OVERFLOW
            || opcode == Opcode.SMUL_OVERFLOW;
    List<LaneTerms> result = eachLane(x -> plain(encoder.bits(opcode.underlying(), x[0], x[1])));
    result.addAll(eachLane(x -> plain(encoder.overflows(opcode.underlying(), signed, x[0], x[1]))));
    return result;
  }

  private LaneTerms reduce() {
    Term bits = lanes(0).get(0).bits();
    for (LaneTerms lane : lanes(0).subList(1, lanes(0).size())) {
      bits = encoder.bits(opcode.underlying(), bits, lane.bits());
    }
    return new LaneTerms(bits, operands.get(0).hasPoison(terms));
  }

  /** Each lane of the result joins the parts of the lanes that it overlaps, and their poison. */
  static List<LaneTerms> bitcast(Terms terms, ValueTerms value, Type to, boolean bigEndian) {
    int from = value.bits().width();
    int width = to.laneWidths().get(0);
    int count = value.lanes().size();
    Deque<LaneTerms> result = new ArrayDeque<>();
    for (int start = 0; start < count * from; start += width) {
      Term bits = null;
      Term poison = terms.bool(false);
      for (int at = start; at < start + width; ) {
        LaneTerms lane = value.lanes().get(bigEndian ? count - 1 - at / from : at / from);
        int length = Math.min(from - at % from, start + width - at);
        Term part = terms.extract(lane.bits(), at % from, length);
        bits = bits == null ? part : terms.concat(part, bits);
        poison = terms.or(poison, lane.poison());
        at += length;
      }
      LaneTerms lane = new LaneTerms(Objects.requireNonNull(bits), poison);
      if (bigEndian) {
        result.addFirst(lane);
      } else {
        result.addLast(lane);
      }
    }
    return new ArrayList<>(result);
  }

  private List<LaneTerms> select() {
    List<LaneTerms> result = new ArrayList<>();
    for (int lane = 0; lane < lanes(1).size(); lane++) {
      LaneTerms condition = lanes(0).get(lanes(0).size() == 1 ? 0 : lane);
      LaneTerms chosen =
          ValueTerms.choose(terms, condition.bits(), lanes(1).get(lane), lanes(2).get(lane));
      result.add(alsoPoison(chosen, condition.poison()));
    }
    return result;
  }

  private LaneTerms extractElement() {
    LaneTerms index = lanes(1).get(0);
    LaneTerms result = poison();
    for (int lane = lanes(0).size() - 1; lane >= 0; lane--) {
      Term here = names(index, lane);
      if (!here.isZero()) {
        result = ValueTerms.choose(terms, here, lanes(0).get(lane), result);
      }
    }
    return alsoPoison(result, index.poison());
  }

  private List<LaneTerms> insertElement() {
    LaneTerms index = lanes(2).get(0);
    List<Term> matches = new ArrayList<>();
    for (int lane = 0; lane < lanes(0).size(); lane++) {
      matches.add(names(index, lane));
    }
    Term bad = terms.or(index.poison(), terms.not(terms.any(matches)));
    List<LaneTerms> result = new ArrayList<>();
    for (int lane = 0; lane < lanes(0).size(); lane++) {
      result.add(
          alsoPoison(
              ValueTerms.choose(terms, matches.get(lane), lanes(1).get(0), lanes(0).get(lane)),
              bad));
    }
    return result;
  }

  /** Returns whether {@code index} is {@code lane}, which a narrow index may be unable to be. */
  private Term names(LaneTerms index, int lane) {
    boolean fits = Integer.SIZE - Integer.numberOfLeadingZeros(lane) <= index.bits().width();
    return fits ? terms.is(index.bits(), lane) : terms.bool(false);
  }

  private List<LaneTerms> shuffle() {
    List<LaneTerms> result = new ArrayList<>();
    for (int index : instruction.indices()) {
      List<LaneTerms> read = lanes(result.size());
      result.add(index < 0 ? poison() : read.get(index % read.size()));
    }
    return result;
  }

  private int field() {
    return Aggregates.laneOffset(operands.get(0).type(), instruction.indices());
  }

  private List<LaneTerms> insertValue() {
    List<LaneTerms> result = new ArrayList<>(lanes(0).subList(0, field()));
    result.addAll(lanes(1));
    result.addAll(lanes(0).subList(result.size(), lanes(0).size()));
    return result;
  }
}
