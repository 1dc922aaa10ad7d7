package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the candidate invariants of one node. They need not be true: Houdini drops the false ones.
 */
final class InvariantTemplates {
  private static final int MOST_BOUNDS = 14;

  /** A phi of a loop's header, with its value on entry and its step, where those are plain. */
  private record Counter(Term bits, @Nullable Term start, @Nullable Term step) {}

  private final Terms terms;
  private final ProductNode node;
  private final Map<Term, Term> poisons = new LinkedHashMap<>();
  private final List<Counter> counters = new ArrayList<>();
  private final Set<Term> atoms = new LinkedHashSet<>();
  private final Set<Term> bounds = new LinkedHashSet<>();
  private final Set<Term> floats = new HashSet<>();
  private final Set<Term> found = new LinkedHashSet<>();

  InvariantTemplates(Terms terms, ProductProgram product, ProductNode node) {
    this.terms = terms;
    this.node = node;
    product
        .arguments()
        .forEach(
            argument ->
                argument.base().lanes().forEach(lane -> poisons.put(lane.bits(), lane.poison())));
    node.lanes().forEach(lane -> poisons.put(lane.bits(), lane.poison()));
    product.arguments().forEach(argument -> noteFloats(argument.base()));
    Stream.of(node.source(), node.target())
        .flatMap(side -> side.held().values().stream())
        .forEach(this::noteFloats);
    findCounters(product.source(), node.source());
    findCounters(product.target(), node.target());
    findAtoms(product);
  }

  /**
   * Returns the candidates that values are not poison, and that the target's values refine the
   * source's.
   */
  Set<Term> equalities() {
    found.add(terms.bool(false));
    poisons.values().forEach(poison -> found.add(terms.not(poison)));
    node.lanes().forEach(lane -> found.add(terms.not(lane.poison())));
    List<LaneTerms> ours = lanes(node.source().state().registers().values());
    List<LaneTerms> state = node.lanes();
    for (LaneTerms a : state) {
      for (LaneTerms b : Stream.concat(state.stream(), ours.stream()).distinct().toList()) {
        if (!a.equals(b)) {
          copies(a, b);
          copies(b, a);
        }
      }
    }
    for (Counter counter : counters) {
      if (counter.start() != null) {
        offer(terms.eq(counter.bits(), counter.start()));
      }
    }
    return new LinkedHashSet<>(found);
  }

  /** Returns those candidates, and also bounds on the values and relations between them. */
  Set<Term> all() {
    equalities();
    for (LaneTerms lane : node.lanes()) {
      for (Term bound : bounds) {
        compare(lane.bits(), bound);
      }
      node.lanes().stream()
          .filter(other -> other.bits().id() > lane.bits().id())
          .forEach(other -> compare(lane.bits(), other.bits()));
    }
    for (Term atom : atoms) {
      afterFirst(atom);
      afterFirst(terms.not(atom));
    }
    poisons.values().forEach(poison -> afterFirst(terms.not(poison)));
    for (int i = 0; i < counters.size(); i++) {
      progress(counters.get(i));
      for (Counter other : counters.subList(0, i)) {
        inStep(counters.get(i), other);
      }
    }
    return found;
  }

  /** Returns candidate ranking functions: counters, and their distances to bounds. */
  Set<Term> measures() {
    Set<Term> measures = new LinkedHashSet<>();
    for (Counter counter : counters) {
      Term bits = counter.bits();
      Term flipped = terms.xor(bits, terms.constant(bits.width(), Bits.signBit(bits.width())));
      measures.addAll(List.of(terms.not(bits), bits, terms.not(flipped), flipped));
      for (Term bound : bounds) {
        Term limit = terms.zext(bound, bits.width());
        for (int offset = -1; offset <= 0; offset++) {
          measures.add(terms.add(terms.sub(limit, bits), terms.constant(bits.width(), offset)));
          measures.add(terms.add(terms.sub(bits, limit), terms.constant(bits.width(), offset)));
        }
      }
    }
    return measures;
  }

  /** Notes the variables that are floats, whose bits it is no use to order or to extend. */
  private void noteFloats(ValueTerms value) {
    List<Type> types = Type.laneTypes(value.type());
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i) instanceof Type.Floating) {
        floats.add(value.lanes().get(i).bits());
      }
    }
  }

  private void findCounters(CutPoints cuts, CutPointState frame) {
    for (Instruction phi : cuts.function().block(frame.label()).phis()) {
      if (!(phi.type() instanceof Type.Int)) {
        continue;
      }
      Term start = null;
      for (String from : phi.labels()) {
        Operand incoming = phi.incoming(from);
        if (!cuts.controlFlow().isRetreating(from, frame.label())) {
          SymbolicValue symbolic =
              incoming instanceof Register register
                  ? frame.state().registers().get(new StateKey.Named(register.name()))
                  : SymbolicValue.of(terms, (Constant) incoming);
          start = symbolic instanceof ValueTerms value ? value.bits() : start;
        }
      }
      Term bits = frame.value(phi.name()).bits();
      counters.add(new Counter(bits, start, step(bits)));
      if (start != null) {
        bounds.add(start);
      }
    }
  }

  private @Nullable Term step(Term bits) {
    for (ProductNode.Edge edge : node.edges()) {
      Term next = edge.next().get(bits);
      if (next != null) {
        Term step = terms.substitute(next, Map.of(bits, terms.constant(bits.width(), 0)));
        if (terms.eq(next, terms.add(bits, step)).isOnes() && !step.isZero()) {
          return step;
        }
      }
    }
    return null;
  }

  /** Collects the comparisons, from all steps, that mention only this node's state. */
  private void findAtoms(ProductProgram product) {
    List<Term> roots = new ArrayList<>();
    for (ProductNode any : product.nodes()) {
      any.edges().forEach(edge -> roots.add(edge.guard()));
      roots.addAll(any.failures());
    }
    Stream.of(node.source(), node.target())
        .forEach(
            frame ->
                lanes(frame.state().registers().values()).stream()
                    .map(LaneTerms::bits)
                    .filter(bits -> bits.width() == 1)
                    .forEach(roots::add));
    Set<Term> moving = new HashSet<>(counters.stream().map(Counter::bits).toList());
    Set<Term> foreign = new HashSet<>();
    for (Term term : Dag.postOrder(roots, unused -> false)) {
      if ((term.op() == Op.VARIABLE && !poisons.containsKey(term))
          || term.operands().stream().anyMatch(foreign::contains)) {
        foreign.add(term);
      }
      if (term.operands().stream().anyMatch(moving::contains)) {
        moving.add(term);
      }
      boolean comparison = term.op() == Op.EQ || term.op() == Op.ULT || term.op() == Op.SLT;
      if (!foreign.contains(term)
          && term.width() == 1
          && (comparison || term.op() == Op.VARIABLE || term.op() == Op.XOR)) {
        atoms.add(term);
      }
      for (Term operand : comparison ? term.operands() : List.<Term>of()) {
        if (!foreign.contains(operand)
            && !moving.contains(operand)
            && bounds.size() < MOST_BOUNDS) {
          bounds.add(operand);
        }
      }
    }
    counters.forEach(counter -> bounds.add(terms.constant(counter.bits().width(), 0)));
  }

  /** Adds the candidate that {@code copy} refines {@code original}, perhaps at another width. */
  private void copies(LaneTerms original, LaneTerms copy) {
    int width = copy.bits().width();
    if ((floats.contains(original.bits()) || floats.contains(copy.bits()))
        && width != original.bits().width()) {
      return;
    }
    if (width == 1 ? original.bits().width() == 1 : original.bits().width() > 1) {
      found.add(terms.implies(copy.poison(), original.poison()));
      Term either = terms.or(original.poison(), copy.poison());
      found.add(terms.or(either, terms.eq(copy.bits(), terms.zext(original.bits(), width))));
      found.add(terms.or(either, terms.eq(copy.bits(), terms.sext(original.bits(), width))));
    }
  }

  private void compare(Term a, Term b) {
    if (a.width() == 1 || b.width() == 1 || floats.contains(a) || floats.contains(b)) {
      return;
    }
    int width = b.isConstant() ? a.width() : Math.max(a.width(), b.width());
    for (Op less : List.of(Op.ULT, Op.SLT)) {
      Term x = less == Op.ULT ? terms.zext(a, width) : terms.sext(a, width);
      Term y = less == Op.ULT ? terms.zext(b, width) : terms.sext(b, width);
      for (Term order :
          List.of(terms.binary(less, x, y), terms.binary(less, y, x), terms.eq(x, y))) {
        afterFirst(order);
        afterFirst(terms.not(order));
      }
    }
  }

  /**
   * A counter keeps the low bits that its step does not touch, and so its remainder by the step.
   */
  private void progress(Counter counter) {
    Term start = counter.start();
    Term step = counter.step();
    if (start == null || step == null || !step.isConstant()) {
      return;
    }
    int untouched = step.value().getLowestSetBit();
    if (untouched > 0) {
      offer(
          terms.eq(
              terms.extract(counter.bits(), 0, untouched), terms.extract(start, 0, untouched)));
    }
    BigInteger size = Bits.signed(step.value(), step.width());
    if (size.abs().bitCount() > 1 && size.abs().bitLength() <= 8) {
      Term gone =
          size.signum() > 0 ? terms.sub(counter.bits(), start) : terms.sub(start, counter.bits());
      offer(terms.is(terms.binary(Op.UREM, gone, terms.constant(step.width(), size.abs())), 0));
    }
  }

  /**
   * Two counters have taken equally many steps, so their distances from the start are proportional
   * to their steps.
   */
  private void inStep(Counter a, Counter b) {
    if (a.start() == null || a.step() == null || b.start() == null || b.step() == null) {
      return;
    }
    int narrow = Math.min(a.bits().width(), b.bits().width());
    int wide = Math.max(a.bits().width(), b.bits().width());
    for (int width : new TreeSet<>(List.of(narrow, wide))) {
      for (UnaryOperator<Term> fit :
          List.<UnaryOperator<Term>>of(t -> terms.zext(t, width), t -> terms.sext(t, width))) {
        Term goneA = terms.sub(fit.apply(a.bits()), fit.apply(a.start()));
        Term goneB = terms.sub(fit.apply(b.bits()), fit.apply(b.start()));
        Term stepA = terms.sext(a.step(), width);
        Term stepB = terms.sext(b.step(), width);
        offer(
            stepA.equals(stepB)
                ? terms.eq(goneA, goneB)
                : terms.eq(terms.mul(goneA, stepB), terms.mul(goneB, stepA)));
      }
    }
  }

  /**
   * Adds a candidate, and a variant that holds only from the second iteration, as a loop's exit
   * test does.
   */
  private void afterFirst(Term condition) {
    offer(condition);
    List<Term> variables = Dag.variables(condition);
    List<Counter> started =
        counters.stream()
            .filter(counter -> counter.start() != null && counter.step() != null)
            .toList();
    started.stream()
        .filter(counter -> variables.contains(counter.bits()))
        .findFirst()
        .or(() -> started.stream().findFirst())
        .ifPresent(
            counter ->
                offer(
                    terms.or(
                        terms.eq(counter.bits(), Objects.requireNonNull(counter.start())),
                        condition)));
  }

  /**
   * The bits of poison mean nothing, so a candidate holds trivially where a value in it is poison.
   */
  private void offer(Term condition) {
    Term excused = condition;
    for (Term variable : Dag.variables(condition)) {
      excused = terms.or(excused, poisons.getOrDefault(variable, terms.bool(false)));
    }
    if (!condition.isConstant() && !excused.isConstant()) {
      found.add(excused);
    }
  }

  private static List<LaneTerms> lanes(Collection<SymbolicValue> symbolicValues) {
    return symbolicValues.stream()
        .flatMap(symbolic -> ((ValueTerms) symbolic).lanes().stream())
        .toList();
  }
}
