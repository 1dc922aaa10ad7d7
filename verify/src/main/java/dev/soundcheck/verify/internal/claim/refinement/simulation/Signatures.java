package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The values of terms on a few inputs. Terms with one signature are worth asking the solver about.
 * The inputs are small and positive, so that terms agree which differ only on overflow.
 */
final class Signatures {
  private static final List<Integer> SAMPLE_BITS = List.of(6, 11);

  private final Terms terms;
  private final List<Map<Term, Term>> samples =
      SAMPLE_BITS.stream().<Map<Term, Term>>map(unused -> new HashMap<>()).toList();

  Signatures(Terms terms) {
    this.terms = terms;
  }

  List<Term> of(Term root) {
    return IntStream.range(0, samples.size())
        .mapToObj(i -> value(root, samples.get(i), SAMPLE_BITS.get(i)))
        .toList();
  }

  private Term value(Term root, Map<Term, Term> values, int bits) {
    for (Term term : Dag.postOrder(List.of(root), values::containsKey)) {
      List<Term> operands = term.operands().stream().map(values::get).toList();
      if (term.op() == Op.VARIABLE || term.op() == Op.UNINTERPRETED) {
        // The memory of a load is left out, as the solver may show that it does not matter.
        long seed =
            operands.isEmpty()
                ? term.id()
                : 31L * term.low()
                    + operands.subList(1, operands.size()).stream()
                        .map(Term::value)
                        .toList()
                        .hashCode();
        values.put(
            term,
            terms.constant(
                term.width(),
                term.width() == 1 ? 0 : 1 + new SplittableRandom(seed).nextInt(1 << bits)));
      } else {
        values.put(term, terms.rebuild(term, operands));
      }
    }
    return Objects.requireNonNull(values.get(root));
  }
}
