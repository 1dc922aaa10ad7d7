package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.Reads;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Encodes a floating-point instruction, lane by lane, on operands that are free of undef. */
final class FloatOperationEncoder {
  private final Terms terms;
  private final Instruction instruction;
  private final IrFunction function;
  private final List<ValueTerms> operands;
  private final BigInteger wanted;
  private final IntFunction<FloatLaneEncoder.Chooser> choosers;

  /**
   * @param wanted the lanes to encode; the others make no choice, and are left poison
   * @param choosers makes a chooser for each of the instruction's {@link Reads#parts}
   */
  FloatOperationEncoder(
      Terms terms,
      Instruction instruction,
      IrFunction function,
      List<ValueTerms> operands,
      BigInteger wanted,
      IntFunction<FloatLaneEncoder.Chooser> choosers) {
    this.terms = terms;
    this.instruction = MathCalls.lowered(instruction);
    this.function = function;
    this.operands = operands;
    this.wanted = wanted;
    this.choosers = choosers;
  }

  List<LaneTerms> result() {
    Opcode opcode = instruction.opcode();
    List<LaneTerms> first = operands.get(0).lanes();
    return switch (opcode.shape()) {
      case FLOAT_REDUCE, FLOAT_FOLD -> {
        List<LaneTerms> all =
            operands.stream().flatMap(operand -> operand.lanes().stream()).toList();
        FloatLaneEncoder encoder = encoder(choosers.apply(0), all);
        Term total = all.get(0).bits();
        for (LaneTerms next : all.subList(all.size() == 1 ? 0 : 1, all.size())) {
          total = encoder.apply(opcode.underlying(), List.of(total, next.bits()));
        }
        yield List.of(encoder.lane(total));
      }
      case FLOAT_SPLIT -> {
        FloatLaneEncoder.Chooser chooser = choosers.apply(0);
        List<LaneTerms> result = new ArrayList<>();
        if (opcode != Opcode.FREXP) {
          for (Opcode field : Floats.fields(opcode)) {
            first.forEach(lane -> result.add(apply(chooser, field, List.of(lane))));
          }
          yield result;
        }
        int width = ((Type.Struct) instruction.type()).fields().get(1).width();
        first.forEach(lane -> result.add(apply(chooser, opcode, List.of(lane))));
        for (LaneTerms lane : first) {
          FloatLaneEncoder encoder = encoder(chooser, List.of(lane));
          result.add(encoder.lane(encoder.exponent(lane.bits(), width)));
        }
        yield result;
      }
      default ->
          opcode == Opcode.ARITHMETIC_FENCE
              ? pass(first, argumentsBreakFlags())
              : eachLane(lane -> apply(choosers.apply(lane), opcode, across(lane)));
    };
  }

  /** Applies the flags to lanes that the instruction only passes on, as a select does. */
  List<LaneTerms> pass(List<LaneTerms> lanes, Term poison) {
    FloatLaneEncoder.Chooser whole = choosers.apply(0);
    return eachLane(
        lane -> {
          FloatLaneEncoder encoder =
              new FloatLaneEncoder(
                  terms,
                  instruction,
                  function,
                  lane > 0 && Type.isVector(instruction.type()) ? choosers.apply(lane) : whole,
                  terms.or(poison, lanes.get(lane).poison()));
          return encoder.lane(encoder.pass(lanes.get(lane).bits()));
        });
  }

  /** See {@link Floats#flagsOf}. */
  private Term argumentsBreakFlags() {
    Term broken = terms.bool(false);
    for (ValueTerms argument : operands.subList(1, operands.size())) {
      List<Type> types = Type.laneTypes(argument.type());
      for (int i = 0; i < types.size(); i++) {
        if (types.get(i) instanceof Type.Floating format) {
          LaneTerms lane = argument.lanes().get(i);
          FloatLaneEncoder encoder = encoder(choosers.apply(0), List.of());
          encoder.checkFlags(FloatLaneEncoder.floats(terms, format), lane.bits());
          Term promises = terms.bool(instruction.has(Flag.NNAN) || instruction.has(Flag.NINF));
          broken =
              terms.or(
                  broken, terms.ite(lane.poison(), promises, encoder.lane(lane.bits()).poison()));
        }
      }
    }
    return broken;
  }

  private List<LaneTerms> eachLane(IntFunction<LaneTerms> operation) {
    List<LaneTerms> result =
        new ArrayList<>(ValueTerms.of(terms, Constant.poison(instruction.type())).lanes());
    for (int lane = 0; lane < result.size(); lane++) {
      if (!Type.isVector(instruction.type()) || wanted.testBit(lane)) {
        result.set(lane, operation.apply(lane));
      }
    }
    return result;
  }

  /** Returns one lane of each operand. A scalar serves every lane. */
  private List<LaneTerms> across(int lane) {
    return operands.stream().map(x -> x.lanes().get(Type.isVector(x.type()) ? lane : 0)).toList();
  }

  private LaneTerms apply(FloatLaneEncoder.Chooser chooser, Opcode opcode, List<LaneTerms> lanes) {
    FloatLaneEncoder encoder = encoder(chooser, lanes);
    return encoder.lane(encoder.apply(opcode, lanes.stream().map(LaneTerms::bits).toList()));
  }

  private FloatLaneEncoder encoder(FloatLaneEncoder.Chooser chooser, List<LaneTerms> read) {
    return new FloatLaneEncoder(
        terms,
        instruction,
        function,
        chooser,
        terms.any(read.stream().map(LaneTerms::poison).toList()));
  }
}
