package dev.soundcheck.verify.claim;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.statement.Statements;
import java.util.List;

/** Makes the claims that are not about a pair of functions. Give them to a {@link Verifier}. */
public final class Claims {
  private Claims() {}

  /**
   * Returns the claim that a rule, in Alive's language, is right at each of the verifier's widths.
   *
   * @throws InputException unless the text is one well-formed rule
   */
  public static Claim rule(String text) {
    List<Claim> claims = rules(SourceText.of(text, "rule"));
    if (claims.size() != 1) {
      throw new InputException("rule", "expected one rule, not " + claims.size());
    }
    return claims.get(0);
  }

  /**
   * As {@link #rule(String)}, with the meaning that {@code semantics} gives the statements. Free
   * types take that language's widths.
   *
   * @throws InputException unless the text is one well-formed rule
   */
  public static Claim rule(String text, Semantics semantics) {
    Claim claim = rule(text);
    return claim instanceof RuleClaim plain ? new RuleClaim(plain.rule().under(semantics)) : claim;
  }

  /**
   * Returns a claim for each rule of a file, in order. Its {@code toString} holds the rule's name.
   * A rule that uses something not modelled is {@code UNSUPPORTED} when checked.
   *
   * @throws InputException at the first rule that is malformed
   */
  public static List<Claim> rules(SourceText source) {
    return RuleReader.readWithMemory(source).stream().map(Claims::claim).toList();
  }

  /**
   * Returns a claim about a value or a loop, from the text that would follow {@code ; claim:} in
   * the function, such as {@code %i in [0,10)}.
   *
   * @throws InputException if the text is no statement about this function
   * @throws IllegalArgumentException if the function is not valid
   */
  public static Claim about(IrFunction function, String text) {
    Validator.requireValid(function);
    return ValueClaim.read(function, text);
  }

  /**
   * Returns the claim that an analysis is right to state {@code fact} of {@code function}.
   *
   * @throws IllegalArgumentException if the function is not valid, or the fact makes no sense in it
   */
  public static Claim about(IrFunction function, Fact fact) {
    Validator.requireValid(function);
    ValueClaim claim = new ValueClaim(function, Statements.of(fact));
    claim
        .problem()
        .ifPresent(
            problem -> {
              throw new IllegalArgumentException(claim + ": " + problem);
            });
    return claim;
  }

  private static Claim claim(RuleEntry entry) {
    if (entry instanceof RuleEntry.Malformed malformed) {
      throw malformed.error();
    }
    return entry instanceof RuleEntry.Unsupported unsupported
        ? new UnsupportedRule(unsupported)
        : new RuleClaim(((RuleEntry.Parsed) entry).rule());
  }

  private record UnsupportedRule(RuleEntry.Unsupported rule) implements Claim {
    @Override
    public Result checkWith(Verifier verifier) {
      return Result.unsupported(rule.reason());
    }

    @Override
    public String toString() {
      return "Name: " + rule.name();
    }
  }
}
