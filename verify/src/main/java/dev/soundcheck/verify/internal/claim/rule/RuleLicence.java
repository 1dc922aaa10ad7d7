package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.Licence;
import dev.soundcheck.verify.internal.claim.refinement.query.QueryResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Decides a rule that has rewrite flags at one typing, as {@code LicensedSearch} does a pair. */
final class RuleLicence {
  private static final double LICENSED_SHARE = 0.9;

  /** The time for showing that a rule which the flags license holds without them too. */
  private static final long EXACT_MILLIS = 100;

  private static final int EXACT_TRIES = 24;
  private static final double[] SHORT_VALUES = {1, 2, 4, 3, -1, -2, 0.5};

  private final RuleProver prover;
  private final Rule rule;
  private final Typing typing;

  RuleLicence(RuleProver prover, Rule rule, Typing typing) {
    this.prover = prover;
    this.rule = rule;
    this.typing = typing;
  }

  Proof check() {
    Instance unfolded = Instance.unfolded(rule, typing);
    Licence licence = Licence.of(unfolded.source(), unfolded.target());
    if (!licence.flags().isEmpty() && licence.gain().isEmpty()) {
      QueryResult licensed = prover.share(LICENSED_SHARE).checkLicensed(rule, typing);
      // With a licence, the rule is seldom right exactly.
      if (!(licensed instanceof QueryResult.Broken)) {
        Proof exact = exactly(prover.atMost(EXACT_MILLIS));
        if (!(exact instanceof Proof.Open)) {
          return exact;
        }
        return licensed instanceof QueryResult.Proved proved
            ? new Proof.Proved(proved.engine(), Coverage.of(typing), licence.flags())
            : new Proof.Open(typing, ((QueryResult.Unknown) licensed).reason());
      }
    }
    Optional<Proof.Refuted> refuted = refuteInExactArithmetic();
    Proof proof = refuted.isPresent() ? refuted.get() : exactly(prover);
    Optional<String> cause =
        licence.lacking().or(() -> licence.flags().isEmpty() ? Optional.empty() : licence.gain());
    return proof instanceof Proof.Open open && cause.isPresent()
        ? new Proof.Open(typing, cause.get() + "; " + open.reason())
        : proof;
  }

  /** Decides the rule with its rewrite flags ignored, of which the target must gain none. */
  private Proof exactly(RuleProver limited) {
    Proof proof = limited.checkExactly(rule, typing);
    Instance instance = new Instance(rule, typing);
    return proof instanceof Proof.Proved
        ? Licence.gainWithoutRewrites(instance.source(), instance.target())
            .<Proof>map(gain -> new Proof.Open(typing, gain))
            .orElse(proof)
        : proof;
  }

  /** No flag excuses a difference where nothing is rounded, which short values make likely. */
  private Optional<Proof.Refuted> refuteInExactArithmetic() {
    List<String> names =
        Stream.concat(rule.inputs().stream().map(input -> "%" + input), rule.symbols().stream())
            .toList();
    Random random = new Random(0);
    for (int i = 0; i < EXACT_TRIES && !prover.solver().deadline().hasPassed(); i++) {
      Map<String, Constant> values = new LinkedHashMap<>();
      for (String name : names) {
        Type type = typing.type(name);
        double value = SHORT_VALUES[random.nextInt(SHORT_VALUES.length)];
        values.put(
            name,
            type instanceof Type.Floating
                ? Floats.constant(type, value)
                : Constant.of(type, (long) value));
      }
      Optional<Proof.Refuted> refuted =
          prover.confirm(
              rule, new RuleWitness(typing, values, Map.of(), List.of()), "sampling", true);
      if (refuted.isPresent()) {
        return refuted;
      }
    }
    return Optional.empty();
  }
}
