package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import java.util.List;
import java.util.Optional;

/**
 * The most general rule that was proved for a pair.
 *
 * @param proof of {@code rule}, at all the widths that it admits among those asked for
 * @param isGeneral false if the rule has just the pair's own constants and types
 * @param weakness of the precondition, if one was learnt
 * @param tried the more general rules that came to nothing, and why, a line each
 */
public record Generalization(
    Rule rule,
    Proof.Proved proof,
    boolean isGeneral,
    Optional<Weakness> weakness,
    List<String> tried) {}
