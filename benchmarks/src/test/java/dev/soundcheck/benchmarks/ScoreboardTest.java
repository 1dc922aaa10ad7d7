package dev.soundcheck.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScoreboardTest {
  private static final String OURS =
      """
      {"file":"a.ll","name":"f","verdict":"proved"}
      {"file":"a.ll","name":"g h","verdict":"refuted","counterexample":{"name":"no"}}
      {"file":"a.ll","name":"slow","verdict":"proved"}
      {"file":"a.ll","name":"odd","verdict":"unsupported"}
      """;

  private static final String THEIRS =
      """
      ----------------------------------------
      define i8 @f(i8 %x) {
      Transformation doesn't verify!
      ----------------------------------------
      define i8 @"g h"(i8 %x) {
      Transformation doesn't verify!
      ----------------------------------------
      define i8 @slow(i8 %x) {
      ERROR: Timeout
      """;

  @Test
  void countsAnswersAndListsOnlyContradictions() throws IOException {
    Scoreboard board =
        new Scoreboard(
            new ToolRun(SoundcheckTool.answers(OURS), new Cost(2, 204_800), 1),
            new ToolRun(Peer.answers("a.ll", THEIRS), new Cost(30, 102_400), 16));
    assertEquals(
        """
        4 pairs soundcheck peer peer/soundcheck
        CPU seconds 2.00 30.00 15.00
        less the peer's start-ups 2.00 26.00 13.00
        wall seconds 1.00 16.00 16.00
        peak MiB of one process 200 100 0.50
        proved 2 0 0.00
        refuted 1 2 2.00
        unknown, or timed out 0 1 -
        undecided otherwise 1 1 1.00
        disagreements 1
        """
            .lines()
            .toList(),
        board.table(4).stream().map(line -> line.strip().replaceAll(" +", " ")).toList());
    assertEquals(List.of("a.ll: @f is proved, but by the peer refuted"), board.disagreements());
  }
}
