package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The promises about memory that the target makes and that the model does not check exactly. Each
 * must follow from what the source promises, or there is no proof. A witness may or may not exist.
 */
final class MemoryPromises {
  private MemoryPromises() {}

  /** Returns, under the reason that there is then no proof, when each promise may not follow. */
  static Map<String, Term> doubts(Terms terms, FunctionSummary source, FunctionSummary target) {
    Map<String, Term> doubts = new LinkedHashMap<>();
    if (source.frame().isPresent()) {
      for (PromiseCheck check :
          List.of(
              new BlockPromises(terms, source, target),
              new ParameterPromises(terms, source, target),
              new AccessPromises(terms, source, target),
              new InvariantPromises(terms, source, target),
              new PartialBytePromises(terms, source, target))) {
        check.doubts().forEach((reason, when) -> doubts.merge(reason, when, terms::or));
      }
    }
    return doubts;
  }
}
