package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.suites.internal.Suite;
import java.util.ArrayList;
import java.util.List;

/** The table of suites. */
public final class Suites {
  private Suites() {}

  /** Returns every suite, in the order in which they run. */
  public static List<Suite> all() {
    List<Suite> all = new ArrayList<>();
    // The foundations.
    all.add(new TextSuite());
    all.add(new EncoderSuite());
    all.add(new SimplifierSuite());
    all.add(new RefinementSuite());
    all.add(new LlvmSuite());

    // Analyses.
    all.add(new RangesSuite());
    all.add(new PhiCyclesSuite());
    all.add(new NoWrapSuite());

    // Rewrites and graphs.
    all.add(new RewriteSuite());
    all.add(new PlacementSuite());
    all.add(new RegionSuite());

    return all;
  }
}
