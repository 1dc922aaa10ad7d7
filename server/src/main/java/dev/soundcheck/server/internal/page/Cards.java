package dev.soundcheck.server.internal.page;

import dev.soundcheck.runner.internal.report.Drawings;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Map;

/** Adds to each result what the page shows beside it, and passes the result on. */
public final class Cards implements Sink {
  private final RuleIndex rules;
  private final SuggestedEdits repairs;
  private final Sink out;

  /** Makes a sink for the results about {@code text}, which {@code verifier} has checked. */
  public Cards(SourceText text, Verifier verifier, Sink out) {
    this.rules = new RuleIndex(text);
    this.repairs = new SuggestedEdits(text, rules, verifier);
    this.out = out;
  }

  @Override
  public void accept(Item item) {
    Item.Builder card = item.toBuilder().field("qualifier", item.qualifier());
    item.evidence().ifPresent(evidence -> card.field("shrunk", evidence.explanation()));
    item.evidence()
        .flatMap(Evidence::original)
        .ifPresent(
            refutation ->
                card.field("values", values(refutation, item.origin().line()))
                    .field("drawing", Drawings.memory(refutation) + Drawings.paths(refutation)));
    if (item.fields().get("suggestions") instanceof List<?> suggestions) {
      card.field("edits", suggestions.stream().map(each -> edit(item, (Map<?, ?>) each)).toList());
    }
    out.accept(card.build());
  }

  private List<Map<String, ?>> values(Refutation refutation, int line) {
    return WitnessValues.of(refutation, rules, line).stream()
        .<Map<String, ?>>map(
            each -> Map.of("line", each.line(), "text", each.text(), "first", each.isFirst()))
        .toList();
  }

  private Map<String, ?> edit(Item item, Map<?, ?> suggestion) {
    return repairs
        .apply(item.origin(), String.valueOf(suggestion.get("rule")))
        .<Map<String, ?>>map(
            edit -> Map.of("from", edit.from(), "to", edit.to(), "text", edit.text()))
        .orElse(Map.of());
  }
}
