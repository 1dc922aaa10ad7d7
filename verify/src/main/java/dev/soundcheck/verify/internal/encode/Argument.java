package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What is passed for a parameter. Both sides of a claim are given the same one. */
public final class Argument {
  /** How an argument may be undef. */
  public enum Undef {
    NEVER,
    /** Each lane is wholly undef or not at all. */
    WHOLLY,
    /** Each lane is any set of values, as a rule's input is. */
    PARTLY
  }

  private final ValueTerms base;
  private final Undef undef;
  private final Map<Integer, UndefSource> origins = new TreeMap<>();

  private Argument(ValueTerms base, Undef undef) {
    this.base = base;
    this.undef = undef;
  }

  /** Returns an argument with this value, which is never undef. */
  public static Argument of(ValueTerms value) {
    return new Argument(value, Undef.NEVER);
  }

  /** Returns an argument made of new variables. One of a type that is not modelled has none. */
  public static Argument fresh(Terms terms, Parameter parameter, boolean mayBePoison, Undef undef) {
    return fresh(terms, parameter, mayBePoison, undef, 0, Pointers.ADDRESS_BITS);
  }

  /**
   * Returns an argument of new variables for a function's parameter, whose pointers are the
   * caller's.
   */
  public static Argument fresh(
      Terms terms, IrFunction function, int position, boolean mayBePoison, Undef undef) {
    Parameter parameter = function.parameters().get(position);
    int width =
        parameter.type().mayHoldPointer()
            ? DataLayout.of(function)
                .map(layout -> layout.pointerBits(0))
                .orElse(Pointers.ADDRESS_BITS)
            : 0;
    return fresh(terms, parameter, mayBePoison, undef, position + 1, width);
  }

  /** Returns the argument that is {@code value} at a position, with its undef lanes. */
  public static Argument of(Terms terms, Constant value, int position) {
    Constant tagged =
        Pointers.map(
            value,
            pointer ->
                Pointers.of(position + 1, Pointers.block(pointer), Pointers.address(pointer)));
    if (!(SymbolicValue.of(terms, tagged) instanceof SymbolicValue.Open open)) {
      return of(ValueTerms.of(terms, tagged));
    }
    Argument argument = new Argument(open.base(), Undef.WHOLLY);
    argument.origins.putAll(open.origins());
    return argument;
  }

  private static Argument fresh(
      Terms terms, Parameter parameter, boolean mayBePoison, Undef undef, int tag, int width) {
    String name = parameter.register().toString();
    ValueTerms value =
        ValueTerms.fresh(terms, name, parameter.type(), mayBePoison)
            .mapPointers(
                lane ->
                    new PointerTerms(
                            terms.constant(Pointers.TAG_BITS, tag),
                            terms.zext(
                                terms.variable(lane.name() + ".block", Pointers.BLOCK_BITS - 1),
                                Pointers.BLOCK_BITS),
                            terms.variable(lane.name(), width))
                        .pack(terms));
    Argument argument = new Argument(value, undef);
    List<LaneTerms> lanes = argument.base.lanes();
    for (int i = 0; undef != Undef.NEVER && i < lanes.size(); i++) {
      Term flag = terms.variable(lanes.get(i).bits().name() + ".undef", 1);
      argument.origins.put(i, new UndefSource(lanes.get(i), flag, i, undef == Undef.PARTLY));
    }
    return argument;
  }

  /** Returns the value where the argument is not undef, and one of its values where it is. */
  public ValueTerms base() {
    return base;
  }

  /** Returns the lanes that may be undef. */
  public Collection<UndefSource> origins() {
    return origins.values();
  }

  /** Returns this argument, limited to where it is not undef. */
  public Argument withoutUndef() {
    return of(base);
  }

  public SymbolicValue symbolic() {
    return undef == Undef.NEVER ? base : new SymbolicValue.Open(base, origins);
  }

  /** Returns the argument that {@code model} gives. */
  public Constant in(Model model) {
    if (!base.type().isModelled()) {
      return Constant.VOID;
    }
    List<Lane> lanes =
        new ArrayList<>(
            Pointers.map(
                    base.in(model),
                    pointer -> Pointers.of(0, Pointers.block(pointer), Pointers.address(pointer)))
                .lanes());
    for (UndefSource origin : origins.values()) {
      if (model.holds(origin.isUndef()) && !model.holds(origin.base().poison())) {
        lanes.set(
            origin.lane(),
            new Lane.Undef(members(origin, model).stream().map(Lane.Bits::new).toList()));
      }
    }
    return new Constant(base.type(), lanes);
  }

  /** Returns the distinct values of a partly undef lane, in the order that a witness lists them. */
  static List<BigInteger> members(UndefSource origin, Model model) {
    return origin.members().stream().map(model::value).distinct().toList();
  }
}
