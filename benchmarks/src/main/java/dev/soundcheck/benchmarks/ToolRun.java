package dev.soundcheck.benchmarks;

import java.util.Map;

/**
 * One tool's run over all the files.
 *
 * @param answers by {@link #key}
 */
record ToolRun(Map<String, PairVerdict> answers, Cost cost, double wallSeconds) {
  static String key(String file, String function) {
    return file + ": @" + function;
  }

  PairVerdict answer(String key) {
    return answers.getOrDefault(key, PairVerdict.OTHER);
  }
}
