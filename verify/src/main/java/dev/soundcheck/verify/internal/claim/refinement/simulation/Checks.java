package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.encode.InstructionEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.memory.Alignment;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Deals with undefined behaviour at one point of one side. That the source has none is a fact, and
 * that the target has none is an obligation.
 *
 * @param era see {@link Joint#era}
 * @param isReal false for an instruction that is only evaluated to state an invariant, whose
 *     undefined behaviour does not count
 */
record Checks(Context context, Side side, Path path, Term lifetimes, Object era, boolean isReal) {
  static Checks at(Context context, Side side, Joint state, boolean isReal) {
    return new Checks(context, side, state.path(), state.lifetimes(), state.era(), isReal);
  }

  /** Returns a failure with the line of the target's instruction. */
  static String at(Instruction instruction, String failure) {
    return instruction.line() == 0 ? failure : failure + " (line " + instruction.line() + ")";
  }

  Checks on(Path other) {
    return new Checks(context, side, other, lifetimes, era, isReal);
  }

  /**
   * @param undefs the leaves that are read to compute the condition
   */
  void require(Instruction instruction, Term condition, Set<Term> undefs) {
    if (!isReal || condition.isOnes()) {
      return;
    }
    if (side.isSource()) {
      context.facts.assume(path, condition);
    } else {
      context.require(
          () -> at(instruction, "the target may be undefined"),
          effort -> context.facts.entails(path, condition, undefs, effort));
    }
  }

  /** Returns a lane that must be neither poison nor undef, as it is wherever that holds. */
  Scalar defined(Instruction instruction, Scalar lane) {
    if (!isReal) {
      return lane;
    }
    Terms terms = context.terms;
    require(instruction, terms.not(lane.poison()), lane.undefs());
    for (Term part : List.of(lane.bits(), lane.provenance())) {
      Term varies = context.undefs.varies(lane, part);
      if (side.isSource()) {
        context.facts.assume(path, terms.not(varies));
      } else if (!varies.isZero()) {
        context.require(
            () -> at(instruction, "the target may need an undef value to be defined"),
            effort ->
                context.facts.isKnown(path, terms.not(varies))
                    || context.facts.entails(
                        path,
                        terms.not(terms.and(varies, context.undefs.differs(lane.undefs(), part))),
                        lane.undefs(),
                        effort));
      }
    }
    return new Scalar(lane.bits(), lane.provenance(), terms.bool(false), Set.of());
  }

  void requireAligned(Instruction access, Term address, long alignment) {
    Term isAligned = Alignment.holds(context.terms, address, alignment);
    if (isReal && side.isSource()) {
      context.facts.assume(path, isAligned, true);
    } else {
      require(access, isAligned, Set.of());
    }
  }

  /**
   * @param read the bits that a read gives
   */
  void access(Instruction instruction, Accesses.Kind kind, Place place, @Nullable Term read) {
    if (!isReal || place.size() == 0) {
      return;
    }
    if (BigInteger.valueOf(place.size()).bitLength() >= context.addressBits - 2) {
      throw new Unprovable(at(instruction, "an access is too large"));
    }
    Instruction tags =
        kind == Accesses.Kind.DEREFERENCEABLE
            ? AliasAnalysis.UNTAGGED
            : AliasAnalysis.tagsOf(instruction);
    Accesses.Access access = new Accesses.Access(kind, path, place, tags, lifetimes, read);
    if (side.isSource()) {
      context.accesses.add(access);
    } else {
      if (kind == Accesses.Kind.READ && context.writeOnly.mayBeReachedBy(place.provenance())) {
        context.require(
            () -> at(instruction, "the target may read memory that it promises only to write"),
            effort -> false);
      }
      int position = context.accesses.count();
      context.require(
          () -> at(instruction, "the source may make no such access"),
          effort -> context.accesses.isCovered(access, position, effort));
    }
  }

  /** Applies the attributes of a parameter, an argument or a result. */
  List<Scalar> constrain(
      Instruction instruction, List<Scalar> lanes, Type type, List<ValueAttributes> attributes) {
    if (attributes.stream().allMatch(ValueAttributes.NONE::equals)) {
      return lanes;
    }
    PointerAttributes pointer =
        PointerAttributes.of(type.mayHoldPointer() ? attributes : List.of());
    boolean noundef =
        pointer.impliesNoundef() || attributes.stream().anyMatch(ValueAttributes::noundef);
    List<Scalar> result = new ArrayList<>();
    for (Type scalar : Type.laneTypes(type)) {
      Scalar lane = lanes.get(result.size());
      Term excluded = isExcluded(lane.bits(), scalar, attributes, pointer);
      lane =
          context.facts.isKnown(path, context.terms.not(excluded))
              ? lane
              : lane.poisonIf(context.terms, excluded);
      result.add(noundef ? defined(instruction, lane) : lane);
    }
    if (type.equals(Type.POINTER)) {
      Scalar lane = result.get(0);
      access(
          instruction,
          Accesses.Kind.DEREFERENCEABLE,
          new Place(lane.provenance(), lane.bits(), pointer.dereferenceable(context.layout)),
          null);
      if (pointer.dereferenceableOrNull() > 0) {
        path.and(context.terms.not(context.terms.is(lane.bits(), 0)))
            .ifPresent(
                nonnull ->
                    on(nonnull)
                        .access(
                            instruction,
                            Accesses.Kind.DEREFERENCEABLE,
                            new Place(
                                lane.provenance(), lane.bits(), pointer.dereferenceableOrNull()),
                            null));
      }
    }
    return result;
  }

  private Term isExcluded(
      Term bits, Type scalar, List<ValueAttributes> attributes, PointerAttributes pointer) {
    Terms terms = context.terms;
    if (scalar.equals(Type.POINTER)) {
      return terms.or(
          terms.and(terms.bool(pointer.has("nonnull")), terms.is(bits, 0)),
          terms.not(Alignment.holds(terms, bits, pointer.alignment())));
    }
    Term excluded = terms.bool(false);
    for (ValueAttributes each : attributes) {
      if (each.excludesValues()) {
        Parameter limited =
            new Parameter(
                "",
                scalar,
                new ValueAttributes(false, each.ranges(), false, List.of(), each.nofpclass()));
        ValueTerms value = new ValueTerms(scalar, List.of(new LaneTerms(bits, terms.bool(false))));
        excluded =
            terms.or(
                excluded,
                InstructionEncoder.bind(terms, side.function(), limited, value).hasPoison(terms));
      }
    }
    return excluded;
  }
}
