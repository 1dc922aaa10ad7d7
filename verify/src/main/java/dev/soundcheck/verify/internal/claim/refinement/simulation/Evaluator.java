package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the operands and the results of one side's instructions, in a given state. */
final class Evaluator {
  private final Context context;
  private final Terms terms;
  private final Side side;
  private final Side other;
  private final Map<String, List<Scalar>> parameters = new HashMap<>();

  Evaluator(Context context, Side side, Side other) {
    this.context = context;
    this.terms = context.terms;
    this.side = side;
    this.other = other;
  }

  Side side() {
    return side;
  }

  void bind(Checks checks, Parameter parameter, List<Scalar> argument) {
    parameters.put(
        parameter.name(),
        checks.constrain(
            AliasAnalysis.UNTAGGED, argument, parameter.type(), List.of(parameter.attributes())));
  }

  /** Returns the value of a parameter or of a static alloca, which never changes. */
  @Nullable List<Scalar> fixed(Register register) {
    Scalar alloca = context.locals.alloca(side.isSource(), register.name());
    return alloca != null ? List.of(alloca) : parameters.get(register.name());
  }

  List<Scalar> valueOf(Checks checks, Operand operand, Function<Register, List<Scalar>> registers) {
    if (operand instanceof Register register) {
      return Objects.requireNonNullElseGet(fixed(register), () -> registers.apply(register));
    } else if (operand instanceof Constant constant) {
      return literal(constant);
    } else if (operand instanceof Operand.Address address) {
      return List.of(context.locals.global(address.global()));
    } else if (operand instanceof Operand.Expression expression) {
      return compute(
          checks, expression.operation(), operands(checks, expression.operation(), registers));
    } else if (operand instanceof Operand.Aggregate aggregate && !aggregate.members().isEmpty()) {
      return aggregate.members().stream()
          .flatMap(member -> valueOf(checks, member, registers).stream())
          .toList();
    }
    throw new Unprovable("a constant is beyond a simulation");
  }

  List<Scalar> literal(Constant constant) {
    List<Scalar> lanes = new ArrayList<>();
    for (Type type : Type.laneTypes(constant.type())) {
      Lane lane = constant.lanes().get(lanes.size());
      int width = context.widthOf(type);
      if (lane instanceof Lane.Undef undef && undef.among().isEmpty()) {
        lanes.add(context.undefs.literal(width));
      } else if (lane instanceof Lane.Bits bits && bits.unsigned().bitLength() <= width) {
        lanes.add(context.stable(terms.constant(width, bits.unsigned()), terms.bool(false)));
      } else if (lane instanceof Lane.Poison) {
        lanes.add(context.stable(terms.constant(width, 0), terms.bool(true)));
      } else {
        throw new Unprovable("a constant is beyond a simulation");
      }
    }
    return lanes;
  }

  /** Returns the operands, under their attributes. */
  List<List<Scalar>> operands(
      Checks checks, Instruction instruction, Function<Register, List<Scalar>> registers) {
    List<List<Scalar>> values = new ArrayList<>();
    for (Operand operand : instruction.operands()) {
      values.add(
          checks.constrain(
              instruction,
              valueOf(checks, operand, registers),
              operand.type(),
              instruction.operandAttributes(values.size())));
    }
    return values;
  }

  List<Scalar> compute(Checks checks, Instruction instruction, List<List<Scalar>> operands) {
    return underAttributes(
        checks, instruction, new Operations(checks, instruction, operands).result());
  }

  List<Scalar> underAttributes(Checks checks, Instruction instruction, List<Scalar> result) {
    return checks.constrain(
        instruction, result, instruction.type(), instruction.resultAttributes());
  }

  /**
   * Returns the result of a call that always returns and writes nothing: a function of what it
   * reads.
   */
  List<Scalar> pureCall(Checks checks, Instruction call, List<List<Scalar>> operands, Term memory) {
    List<Scalar> read = operands.stream().flatMap(List::stream).toList();
    if (Floats.isNondeterministic(call)) {
      context.coverage.called(
          checks,
          call,
          read,
          List.of(Events.signature(call), read.stream().map(Scalar::bits).toList()));
      return compute(checks, call, operands);
    }
    List<Term> arguments =
        new ArrayList<>(
            List.of(
                call.call().memory().mayRead()
                    ? seenBy(call, read, memory)
                    : context.memories.initial()));
    read.forEach(lane -> arguments.addAll(List.of(lane.bits(), lane.provenance(), lane.poison())));
    Set<Term> undefs = Scalar.undefsOf(read);
    // A callee may read undef many times, so only the very same sets are known to give one result.
    Object callee =
        List.of(Events.signature(call), call.flags(), undefs.isEmpty() ? List.of() : read);
    context.coverage.called(checks, call, read, List.of(callee, List.copyOf(arguments)));
    if (!undefs.isEmpty() && !call.type().equals(Type.VOID)) {
      // It may also freeze undef, so each call makes a choice of its own.
      arguments.add(
          context
              .choices
              .next(checks.side(), call, callee, checks.era())
              .apply("choice", Long.SIZE));
    }
    List<Scalar> reply =
        context.reply(
            call.type(),
            (part, width) ->
                context.symbols.apply(
                    Context.partOf(callee, part), width, arguments.toArray(Term[]::new)));
    return underAttributes(
        checks,
        call,
        reply.stream()
            .map(lane -> new Scalar(lane.bits(), lane.provenance(), lane.poison(), undefs))
            .toList());
  }

  /**
   * Returns the earliest memory that a callee which reads through its arguments cannot tell from
   * this one.
   */
  private Term seenBy(Instruction call, List<Scalar> arguments, Term memory) {
    Term at = memory;
    for (Memories.Changed changed = context.memories.changeOf(at);
        changed != null && !CallAccess.followsEvents(call.call());
        changed = context.memories.changeOf(at)) {
      Change change = changed.change();
      if (!arguments.stream()
          .allMatch(
              lane ->
                  lane.provenance().isZero()
                      || context.aliases.sparesBlock(change, lane.provenance()))) {
        break;
      }
      at = changed.before();
    }
    return at;
  }

  /** Returns where each lane of a load or a store lies. Its address must be defined and aligned. */
  List<Place> places(Checks checks, Instruction access, Scalar written, Type type) {
    DataLayout layout = context.layout;
    Scalar pointer = checks.defined(access, written);
    long alignment = ((Detail.Access) access.detail()).alignment();
    checks.requireAligned(
        access, pointer.bits(), alignment == 0 ? layout.alignment(type) : alignment);
    List<Place> places = new ArrayList<>();
    long end = 0;
    for (DataLayout.Leaf leaf : layout.leaves(type)) {
      Type scalar = Type.scalarOf(leaf.type());
      long size = layout.storeSize(scalar);
      if (leaf.offset() != end
          || (Type.isVector(leaf.type()) && layout.sizeInBits(scalar) != Byte.SIZE * size)) {
        break;
      }
      for (int lane = 0; lane < Type.laneTypes(leaf.type()).size(); lane++, end += size) {
        places.add(
            new Place(
                pointer.provenance(),
                terms.add(pointer.bits(), terms.constant(context.addressBits, end)),
                size));
      }
    }
    if (end != layout.storeSize(type)
        || places.size() != Type.laneTypes(type).size()
        || AliasMetadata.isInvariant(access)) {
      throw new Unprovable(
          Checks.at(access, "an access with padding, or an invariant one, is beyond a simulation"));
    }
    return places;
  }

  List<Scalar> load(Checks checks, Instruction load, List<Place> places, Term memory) {
    List<Scalar> lanes = new ArrayList<>();
    for (Type type : Type.laneTypes(load.type())) {
      Place place = places.get(lanes.size());
      boolean mayBeUndef = context.locals.mayHoldUndef(place.provenance());
      Memories.Load read =
          new Memories.Load(
              place,
              type,
              mayBeUndef,
              mayBeUndef && places.size() > 1,
              checks.isReal() ? AliasAnalysis.tagsOf(load) : null);
      if (read.isLane() && checks.isReal() && side.isSource()) {
        EventExecutor.requireIndependentLanes(context);
      }
      Global constant = context.locals.constant(place.provenance());
      Scalar lane =
          context.memories.load(constant == null ? memory : context.memories.initial(), read);
      if (constant != null) {
        boolean isTable = !other.function().globals().containsKey(constant.name());
        lane =
            ConstantLoads.load(
                context,
                constant,
                read,
                isTable,
                lane,
                part -> valueOf(checks, part, none -> List.of()));
      }
      lanes.add(lane);
    }
    return lanes;
  }
}
