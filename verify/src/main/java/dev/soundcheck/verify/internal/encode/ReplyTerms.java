package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.interpret.Reply;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;

/**
 * What a callee does.
 *
 * @param stops whether it fails to return
 * @param unwinds whether, if so, it unwinds rather than diverges
 * @param identity is equal for two calls that do the same to memory
 */
public record ReplyTerms(Term stops, Term unwinds, ValueTerms value, Term identity) {
  ReplyTerms orElse(Terms terms, Term condition, ReplyTerms other) {
    return new ReplyTerms(
        terms.ite(condition, stops, other.stops),
        terms.ite(condition, unwinds, other.unwinds),
        value.orElse(terms, condition, other.value),
        terms.ite(condition, identity, other.identity));
  }

  Reply in(Model model) {
    Reply.Ending ending = model.holds(unwinds) ? Reply.Ending.UNWINDS : Reply.Ending.DIVERGES;
    return new Reply(model.holds(stops) ? ending : Reply.Ending.RETURNS, value.in(model));
  }
}
