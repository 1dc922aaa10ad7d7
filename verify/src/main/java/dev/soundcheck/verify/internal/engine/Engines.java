package dev.soundcheck.verify.internal.engine;

import java.util.List;

/** Names the engine to credit for a proof in several parts: the heaviest that any part needed. */
public final class Engines {
  private static final List<String> BY_WEIGHT =
      List.of("simplifier", "sampling", "exhaustive", "bdd", "z3", "z3-integers", "both");

  private String heaviest = BY_WEIGHT.get(0);

  public static String heavier(String a, String b) {
    return BY_WEIGHT.indexOf(b) > BY_WEIGHT.indexOf(a) ? b : a;
  }

  public void add(String engine) {
    heaviest = heavier(heaviest, engine);
  }

  public String heaviest() {
    return heaviest;
  }
}
