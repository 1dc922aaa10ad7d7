package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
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
    String name = parameter.register().toString();
    Argument argument =
        new Argument(ValueTerms.fresh(terms, name, parameter.type(), mayBePoison), undef);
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
    List<Lane> lanes = new ArrayList<>(base.in(model).lanes());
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
