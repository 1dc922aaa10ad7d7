package dev.soundcheck.runner.internal.report;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Totals;

/** A document that is made from a run's results. */
interface Report {
  void add(Item item);

  /**
   * Returns the document for the results so far.
   *
   * @param incomplete why the run did not reach its end, or empty if it did
   */
  String text(String title, Totals totals, String incomplete);
}
