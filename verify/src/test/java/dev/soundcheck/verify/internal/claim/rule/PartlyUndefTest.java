package dev.soundcheck.verify.internal.claim.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Compares the prover with the definition: every set of values for the input, under every choice.
 */
class PartlyUndefTest {
  private static final Type I2 = new Type.Int(2);
  private static final List<String> OPERATIONS =
      List.of("add", "sub", "and", "or", "xor", "mul", "umin", "add nsw", "udiv");
  private static final List<String> PRECONDITIONS =
      List.of(
          "true",
          "true",
          "isPowerOf2(%x)",
          "MaskedValueIsZero(%x, 1)",
          "isPowerOf2OrZero(%a)",
          "WillNotOverflowUnsignedAdd(%x, %a)");

  @Test
  @Tag("slow")
  void theProverAgreesWithBruteForceAtI2() {
    Random random = new Random(4);
    Map<String, Integer> counts = new TreeMap<>();
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(5)).build())) {
      RuleProver prover = new RuleProver(verifier, new Cores(0));
      RuleProver plain = prover.with(verifier.options().toBuilder().undefInputs(false));
      for (int i = 0; i < 1500; i++) {
        String pre = pick(random, PRECONDITIONS);
        Rule rule =
            RuleReader.rule(
                "Pre: " + pre + "\n" + side(random, "%a") + "=>\n" + side(random, "%b"));
        if (plain.prove(rule) instanceof Proof.Refuted) {
          continue;
        }
        Proof proof = prover.prove(rule);
        // The terms tie an analysis of %a to single values of %x, which may not pin a witness down.
        if (proof instanceof Proof.Open && pre.contains("%a")) {
          continue;
        }
        assertEquals(
            fails(rule, verifier) ? Proof.Refuted.class : Proof.Proved.class,
            proof.getClass(),
            rule.toString());
        counts.merge(
            proof.getClass().getSimpleName() + (pre.equals("true") ? "" : " under analysis"),
            1,
            Integer::sum);
      }
    }
    assertEquals(4, counts.size(), counts.toString());
    assertTrue(Collections.min(counts.values()) >= 5, counts.toString());
  }

  private static boolean fails(Rule rule, Verifier verifier) {
    Typing typing = rule.types().solve(Map.of(), Map.of()).orElseThrow();
    Map<String, BigInteger> answers = Map.of(rule.precondition().toString(), BigInteger.ONE);
    for (int set = 0; set < 16; set++) {
      List<Lane.Bits> members =
          BitSet.valueOf(new long[] {set}).stream()
              .mapToObj(v -> new Lane.Bits(BigInteger.valueOf(v)))
              .toList();
      Constant input =
          set == 0 ? Constant.poison(I2) : new Constant(I2, List.of(new Lane.Undef(members)));
      // A target has no division, so it reads its input at most three times.
      for (int choices = 0; choices < Math.pow(Math.max(1, members.size()), 3); choices++) {
        int base = Math.max(1, members.size());
        List<BigInteger> list =
            Stream.of(choices, choices / base, choices / base / base)
                .map(n -> BigInteger.valueOf(n % base))
                .toList();
        if (new RuleWitnessChecker(
                rule, new RuleWitness(typing, Map.of("%x", input), answers, list))
            .failure(() -> Solver.of(verifier))
            .isPresent()) {
          return true;
        }
      }
    }
    return false;
  }

  private static String side(Random random, String temporary) {
    List<String> operands = List.of("%x", "%x", "0", "1", "2", "3");
    List<String> operations =
        temporary.equals("%a") ? OPERATIONS : OPERATIONS.subList(0, OPERATIONS.size() - 1);
    return String.format(
        "%s = %s i2 %%x, %s\n%%r = %s %s, %s\n",
        temporary,
        pick(random, operations),
        pick(random, operands),
        pick(random, operations),
        temporary,
        pick(random, operands));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
