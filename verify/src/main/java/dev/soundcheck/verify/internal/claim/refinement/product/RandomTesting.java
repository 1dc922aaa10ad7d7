package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Runs the product program on sample values, to discard false candidate invariants cheaply. */
final class RandomTesting {
  private static final int WALKS = 32;
  private static final int STEPS = 12;

  private RandomTesting() {}

  static void discardFalse(ProductProgram product, Set<CandidateInvariant> candidates, long seed) {
    Random random = new Random(seed);
    Map<ProductNode, List<Term>> inputs = new HashMap<>();
    List<BigInteger> constants = new ArrayList<>(List.of(BigInteger.ZERO));
    for (ProductNode node : product.nodes()) {
      List<Term> roots = new ArrayList<>();
      for (ProductNode.Edge edge : node.edges()) {
        roots.add(edge.guard());
        roots.addAll(edge.next().values());
      }
      inputs.put(node, Dag.variables(roots));
      Dag.postOrder(roots, unused -> false).stream()
          .filter(Term::isConstant)
          .forEach(constant -> constants.add(constant.value()));
    }
    for (int walk = 0; walk < WALKS; walk++) {
      Map<Term, BigInteger> arguments = new HashMap<>();
      for (Argument argument : product.arguments()) {
        argument.base().terms().stream()
            .filter(term -> !term.isConstant())
            .forEach(
                variable -> arguments.put(variable, pick(random, variable.width(), constants)));
      }
      ProductNode node = product.nodes().get(0);
      Map<Term, BigInteger> state = arguments;
      for (int step = 0; step < STEPS; step++) {
        Map<Term, BigInteger> values = new HashMap<>(state);
        inputs
            .getOrDefault(node, List.of())
            .forEach(
                variable ->
                    values.putIfAbsent(variable, pick(random, variable.width(), constants)));
        Model before = new Model(values);
        ProductNode.Edge edge =
            node.edges().stream()
                .filter(each -> before.holds(each.guard()))
                .findFirst()
                .orElse(null);
        if (edge == null || !before.holds(product.premise())) {
          break;
        }
        Map<Term, BigInteger> next = new HashMap<>(arguments);
        edge.next().forEach((variable, value) -> next.put(variable, before.value(value)));
        Model after = new Model(next);
        candidates.removeIf(
            candidate -> candidate.node().equals(edge.to()) && !after.holds(candidate.condition()));
        node = edge.to();
        state = next;
      }
    }
  }

  private static BigInteger pick(Random random, int width, List<BigInteger> constants) {
    if (width == 1) {
      return random.nextInt(4) == 0 ? BigInteger.ONE : BigInteger.ZERO;
    }
    BigInteger near = BigInteger.valueOf(random.nextInt(7) - 3);
    BigInteger centre =
        switch (random.nextInt(5)) {
          case 0 -> Bits.signBit(width);
          case 1 -> constants.get(random.nextInt(constants.size()));
          case 2 -> new BigInteger(width, random);
          default -> BigInteger.TWO;
        };
    return Bits.wrap(centre.add(near), width);
  }
}
