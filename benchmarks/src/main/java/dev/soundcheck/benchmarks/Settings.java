package dev.soundcheck.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** What both tools are given alike. */
record Settings(double timeoutSeconds, int jobs, boolean disableUndef, boolean disablePoison) {
  /** Returns the options that both spell in the same way. */
  List<String> flags() {
    List<String> flags = new ArrayList<>();
    if (disableUndef) {
      flags.add("--disable-undef-input");
    }
    if (disablePoison) {
      flags.add("--disable-poison-input");
    }
    return flags;
  }
}
