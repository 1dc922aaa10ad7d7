package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.verify.internal.encode.GepEncoder;
import dev.soundcheck.verify.internal.encode.InstructionEncoder;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Evaluates an instruction that only computes a value. Vectors are taken lane by lane, so that a
 * vector operation and its scalar copies give the same terms.
 */
final class Operations {
  private final Checks checks;
  private final Context context;
  private final Terms terms;
  private final Instruction instruction;
  private final List<List<Scalar>> operands;

  Operations(Checks checks, Instruction instruction, List<List<Scalar>> operands) {
    this.checks = checks;
    this.context = checks.context();
    this.terms = context.terms;
    this.instruction = instruction;
    this.operands = operands;
  }

  /** Returns whether the same operands may give different results. */
  static boolean chooses(Instruction instruction) {
    return instruction.opcode() == Opcode.FREEZE || Floats.isNondeterministic(instruction);
  }

  /** Returns whether fast-math flags bear on the value that a phi, a select or a call passes on. */
  static boolean hasValueFlags(Instruction instruction) {
    return Floats.flagsOf(instruction).isPresent();
  }

  List<Scalar> result() {
    return switch (instruction.opcode().shape()) {
      case SELECT -> select();
      case SHUFFLE -> shuffle();
      case EXTRACT_ELEMENT, INSERT_ELEMENT -> element();
      case EXTRACT_VALUE, INSERT_VALUE -> member();
      case BITCAST ->
          instruction.type().mayHoldPointer()
                  || instruction.type().equals(instruction.operand(0).type())
              ? operands.get(0)
              : whole();
      case REDUCE, WITH_OVERFLOW, FLOAT_SPLIT, FLOAT_REDUCE, FLOAT_FOLD -> whole();
      default ->
          IntStream.range(0, Type.laneTypes(instruction.type()).size())
              .mapToObj(this::lane)
              .toList();
    };
  }

  private List<Scalar> select() {
    List<Scalar> conditions = operands.get(0);
    if (hasValueFlags(instruction)
        || (conditions.size() < operands.get(1).size() && !conditions.get(0).isStable())) {
      throw unsupported();
    }
    List<Scalar> lanes = new ArrayList<>();
    for (Scalar then : operands.get(1)) {
      Scalar otherwise = operands.get(2).get(lanes.size());
      Scalar condition =
          context.undefs.apartFrom(
              conditions.get(lanes.size() % conditions.size()),
              Scalar.undefsOf(List.of(then, otherwise)));
      Scalar chosen =
          then.orElse(terms, condition.bits(), otherwise).poisonIf(terms, condition.poison());
      lanes.add(
          new Scalar(
              chosen.bits(),
              chosen.provenance(),
              chosen.poison(),
              Scalar.undefsOf(List.of(condition, chosen))));
    }
    return lanes;
  }

  private List<Scalar> shuffle() {
    List<Scalar> both = Stream.concat(operands.get(0).stream(), operands.get(1).stream()).toList();
    return instruction.indices().stream()
        .map(index -> index < 0 ? poisonLike(both.get(0)) : both.get(index))
        .toList();
  }

  private List<Scalar> element() {
    Scalar index = operands.get(operands.size() - 1).get(0);
    List<Scalar> vector = operands.get(0);
    if (!index.isStable()) {
      throw unsupported();
    }
    Term wide = terms.zext(index.bits(), Math.max(Integer.SIZE, index.bits().width()));
    Term bad =
        terms.or(index.poison(), terms.ule(terms.constant(wide.width(), vector.size()), wide));
    List<Scalar> lanes = new ArrayList<>();
    Scalar extracted = vector.get(0);
    for (Scalar lane : vector) {
      Term here = terms.is(wide, lanes.size());
      extracted = lane.orElse(terms, here, extracted);
      lanes.add(
          instruction.opcode() == Opcode.INSERT_ELEMENT
              ? operands.get(1).get(0).orElse(terms, here, lane).poisonIf(terms, bad)
              : lane);
    }
    return instruction.opcode() == Opcode.INSERT_ELEMENT
        ? lanes
        : List.of(extracted.poisonIf(terms, bad));
  }

  private List<Scalar> member() {
    int first = Aggregates.laneOffset(instruction.operand(0).type(), instruction.indices());
    if (instruction.opcode() == Opcode.EXTRACT_VALUE) {
      return operands.get(0).subList(first, first + Type.laneTypes(instruction.type()).size());
    }
    List<Scalar> lanes = new ArrayList<>(operands.get(0));
    Collections.copy(lanes.subList(first, lanes.size()), operands.get(1));
    return lanes;
  }

  /** Evaluates an operation that mixes lanes. Two lanes of a result must not share one undef. */
  private List<Scalar> whole() {
    List<Scalar> read = context.undefs.apart(operands.stream().flatMap(List::stream).toList());
    boolean isSplit = Type.laneTypes(instruction.type()).size() > 1;
    if (isSplit && (chooses(instruction) || !Scalar.undefsOf(read).isEmpty())) {
      return opaque(read);
    }
    return chooses(instruction)
        ? List.of(chosen(instruction.type(), read))
        : encoded(instruction, read);
  }

  /** Each lane is related to nothing, but for the same lane of the same operation. */
  private List<Scalar> opaque(List<Scalar> read) {
    // Lanes that are picked apart would give the source more values than it has as a whole.
    boolean isUsedWhole =
        checks.side().function().instructions().stream()
            .anyMatch(
                user ->
                    user.operands().contains(instruction.result())
                        && user.opcode() != Opcode.EXTRACT_VALUE
                        && user.opcode() != Opcode.EXTRACT_ELEMENT);
    if (!checks.isReal()
        || (checks.side().isSource() && isUsedWhole && !Scalar.undefsOf(read).isEmpty())) {
      throw unsupported();
    }
    BiFunction<String, Integer, Term> part = choice(List.of(instruction.type(), read));
    List<Scalar> lanes = new ArrayList<>();
    for (Type type : Type.laneTypes(instruction.type())) {
      Term bits = part.apply("bits" + lanes.size(), context.widthOf(type));
      Term poison = part.apply("poison" + lanes.size(), 1);
      lanes.add(
          Scalar.undefsOf(read).isEmpty()
              ? context.stable(bits, poison)
              : Undefs.ofLeaves(bits, Provenance.none(terms), poison));
    }
    return lanes;
  }

  private Scalar lane(int index) {
    // A scalar operand of a vector operation serves every lane.
    List<Scalar> read =
        context.undefs.apart(
            operands.stream().map(lanes -> lanes.get(index % lanes.size())).toList());
    int count = Type.laneTypes(instruction.type()).size();
    if (operands.stream().anyMatch(lanes -> lanes.size() < count && !lanes.get(0).isStable())) {
      throw unsupported();
    }
    Type type = Aggregates.laneType(instruction.type(), index);
    if (instruction.opcode() == Opcode.FREEZE) {
      return freeze(type, read.get(0));
    } else if (chooses(instruction)) {
      return chosen(type, read);
    } else if (instruction.type().mayHoldPointer()
        || instruction.operand(0).type().mayHoldPointer()) {
      return onPointers(type, read);
    } else if (instruction.opcode().isDivision()) {
      Term undefined =
          new LaneEncoder(terms)
              .undefinedDivision(instruction.opcode(), plain(read.get(0)), plain(read.get(1)));
      checks.require(instruction, terms.not(undefined), Scalar.undefsOf(read));
    }
    List<Operand> scalars =
        instruction.operands().stream()
            .map(
                each ->
                    each instanceof Constant mask
                            && instruction.opcode() == Opcode.IS_FPCLASS
                            && !Floats.occurIn(mask.type())
                        ? each
                        : (Operand) new Register("", Type.scalarOf(each.type())))
            .toList();
    return encoded(instruction.withType(type).withOperands(scalars), read).get(0);
  }

  /** Leaves the arithmetic to the encoder that states it for all other proofs. */
  private List<Scalar> encoded(Instruction shaped, List<Scalar> read) {
    List<Operand> named = new ArrayList<>();
    Map<Register, ValueTerms> values = new HashMap<>();
    int next = 0;
    for (Operand operand : shaped.operands()) {
      Register register = new Register(Integer.toString(named.size()), operand.type());
      int end = next + Type.laneTypes(operand.type()).size();
      values.put(
          register,
          new ValueTerms(
              operand.type(), read.subList(next, end).stream().map(Operations::plain).toList()));
      named.add(shaped.opcode() == Opcode.IS_FPCLASS && !named.isEmpty() ? operand : register);
      next = end;
    }
    Instruction bare = shaped.withOperands(named).withMetadata(Metadata.NONE);
    Set<Term> undefs = Scalar.undefsOf(read);
    return InstructionEncoder.evaluate(
            terms,
            checks.side().function(),
            bare.detail() instanceof Detail.Call ? bare.withDetail(Detail.NONE) : bare,
            register -> Objects.requireNonNull(values.get(register)))
        .lanes()
        .stream()
        .map(lane -> scalar(lane.bits(), Provenance.none(terms), lane.poison(), undefs))
        .toList();
  }

  private Scalar onPointers(Type type, List<Scalar> read) {
    Scalar first = read.get(0);
    Term provenance = Provenance.none(terms);
    LaneTerms result;
    switch (instruction.opcode()) {
      case GEP -> {
        provenance = first.provenance();
        result =
            new GepEncoder(terms, context.layout, true)
                .encode(
                    instruction,
                    read.stream().map(Scalar::bits).toArray(Term[]::new),
                    first.bits(),
                    terms::add,
                    address -> context.provenance.isInBounds(first.provenance(), address));
      }
      case ICMP -> {
        boolean asksIfNull =
            read.stream().anyMatch(each -> each.bits().isZero())
                && List.of(Comparison.EQ, Comparison.NE).contains(instruction.comparison());
        read.forEach(
            each ->
                captured(each, asksIfNull ? Coverage.Capture.IS_NULL : Coverage.Capture.ADDRESS));
        Register address = new Register("", new Type.Int(context.addressBits));
        return encoded(instruction.withType(type).withOperands(List.of(address, address)), read)
            .get(0);
      }
      case PTRTOINT, PTRTOADDR -> {
        captured(
            first,
            instruction.opcode() == Opcode.PTRTOINT
                ? Coverage.Capture.PROVENANCE
                : Coverage.Capture.ADDRESS);
        result = new LaneTerms(terms.zext(first.bits(), type.width()), terms.bool(false));
      }
      case INTTOPTR -> {
        Term address = terms.zext(first.bits(), context.addressBits);
        provenance =
            address.isZero()
                ? provenance
                : context.symbols.apply(
                    new Provenance.Foreign("inttoptr"), Provenance.WIDTH, address);
        result = new LaneTerms(address, terms.bool(false));
      }
      case PTRMASK -> {
        provenance = first.provenance();
        result =
            new LaneTerms(
                terms.and(first.bits(), terms.zext(read.get(1).bits(), context.addressBits)),
                terms.bool(false));
      }
      default -> throw unsupported();
    }
    Term poison = terms.or(terms.any(read.stream().map(Scalar::poison).toList()), result.poison());
    return scalar(result.bits(), provenance, poison, Scalar.undefsOf(read));
  }

  private void captured(Scalar pointer, Coverage.Capture capture) {
    if (checks.isReal()) {
      context.coverage.captured(checks, instruction, pointer.provenance(), capture);
    }
  }

  /**
   * The target's pick from a set is some value. The source can make the same pick only from the
   * same set, while it can make anything of poison.
   */
  private Scalar freeze(Type type, Scalar operand) {
    List<Term> parts = List.of(operand.bits(), operand.provenance(), operand.poison());
    Term picks =
        terms.or(
            operand.poison(),
            terms.any(parts.stream().map(part -> context.undefs.varies(operand, part)).toList()));
    if (picks.isZero()) {
      return operand;
    }
    BiFunction<String, Integer, Term> part = choice(operand.isStable() ? operand.bits() : parts);
    Term provenance =
        type.equals(Type.POINTER) && !operand.isStable()
            ? part.apply("provenance", Provenance.WIDTH)
            : Provenance.none(terms);
    return new Scalar(
        terms.ite(picks, part.apply("bits", operand.bits().width()), operand.bits()),
        terms.ite(picks, provenance, operand.provenance()),
        terms.bool(false),
        Set.of());
  }

  /** Nothing is assumed of a float operation that chooses, but that it passes poison on. */
  private Scalar chosen(Type type, List<Scalar> read) {
    List<Term> bits = new ArrayList<>(read.stream().map(Scalar::bits).toList());
    if (instruction.opcode().isCommutative()
        || instruction.opcode().shape() == Shape.FLOAT_TERNARY) {
      bits.subList(0, 2).sort(Term.BY_ID);
    }
    boolean isStable = Scalar.undefsOf(read).isEmpty();
    List<Term> poisons = read.stream().map(Scalar::poison).toList();
    BiFunction<String, Integer, Term> part =
        choice(List.of(type, bits, isStable ? List.of() : Set.copyOf(poisons)));
    boolean hasFlags =
        instruction.has(Flag.NNAN)
            || instruction.has(Flag.NINF)
            || !(type instanceof Type.Floating);
    Term value = part.apply("bits", context.widthOf(type));
    if (isStable) {
      return context.stable(
          value,
          terms.or(terms.any(poisons), hasFlags ? part.apply("poison", 1) : terms.bool(false)));
    }
    boolean mayBePoison = hasFlags || !terms.any(poisons).isZero();
    return Undefs.ofLeaves(
        value, Provenance.none(terms), mayBePoison ? part.apply("poison", 1) : terms.bool(false));
  }

  private BiFunction<String, Integer, Term> choice(Object on) {
    Object operation =
        List.of(
            instruction.opcode() == Opcode.CALL
                ? instruction.call().callee().name()
                : instruction.opcode(),
            instruction.flags(),
            instruction.metadata().carried(),
            instruction.operands().stream().map(each -> Type.scalarOf(each.type())).toList(),
            on);
    return context.choices.next(checks.side(), instruction, operation, checks.era());
  }

  /** A constant reads no undef, whatever it was made from. */
  private static Scalar scalar(Term bits, Term provenance, Term poison, Set<Term> undefs) {
    boolean isConstant = bits.isConstant() && provenance.isConstant() && poison.isConstant();
    return new Scalar(bits, provenance, poison, isConstant ? Set.of() : undefs);
  }

  private Scalar poisonLike(Scalar lane) {
    return context.stable(terms.constant(lane.bits().width(), 0), terms.bool(true));
  }

  private static LaneTerms plain(Scalar lane) {
    return new LaneTerms(lane.bits(), lane.poison());
  }

  private Unprovable unsupported() {
    return new Unprovable(
        Checks.at(
            instruction, "this " + instruction.opcode().mnemonic() + " is beyond a simulation"));
  }
}
