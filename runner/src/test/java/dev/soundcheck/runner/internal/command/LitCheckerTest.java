package dev.soundcheck.runner.internal.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.counterexamples.internal.export.Exporter;
import dev.soundcheck.counterexamples.internal.export.Format;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-ins for opt are shell scripts")
class LitCheckerTest {
  private static final String RULE = "Pre: isPowerOf2(C)\n%r = urem %x, C\n=>\n%r = and %x, C-1";

  @TempDir Path folder;
  private final List<String> remarks = new ArrayList<>();
  private ExitStatus status;

  @Test
  void testsOfAFoldThatOptDoesPassOnlyWithInstCombine() throws IOException {
    Opt opt = new Opt("opt-22");
    assumeTrue(
        opt.run("", List.of("--version")).succeeded()
            && new Opt("FileCheck-22").run("", List.of("--version")).succeeded(),
        "LLVM 22 and its FileCheck are not installed");
    String tests = export(opt);
    assertEquals(
        List.of(
            "soundcheck: note: opt-22 folds 3 of 3 positive tests",
            "soundcheck: note: opt-22 wrongly folds 0 of 1 negative tests"),
        remarks);
    List<String> file = List.of(Files.writeString(folder.resolve("tests.ll"), tests).toString());
    assertTrue(
        new Opt("FileCheck-22").run(opt.transform(tests, "instcombine").out(), file).succeeded());
    assertFalse(
        new Opt("FileCheck-22").run(opt.transform(tests, "verify").out(), file).succeeded());
  }

  @Test
  void anOptThatIgnoresThePreconditionIsCaught() throws IOException {
    export(
        script(
            "grep -v '^;' | sed 's/urem i8 %x, 2/and i8 %x, 1/; s/urem i8 %x, 3/and i8 %x, 2/'"));
    assertEquals(
        List.of(
            "folds 1 of 3 positive tests",
            "not folded yet   @fold_splat",
            "not folded yet   @fold_non_splat",
            "wrongly folds 1 of 1 negative tests",
            "wrongly folded   @fold_negative_1: the target returns another value than the source"),
        remarks.stream().map(line -> line.replaceFirst(".*/opt ", "").strip()).toList());
    assertEquals(ExitStatus.REFUTED, status);
  }

  @Test
  void anOptThatFailsLeavesTheTestsWithoutChecks() throws IOException {
    assertTrue(export(script("exit 1")).startsWith("; NOTE: Fill in the checks"));
    assertEquals(ExitStatus.BAD_INPUT, status);
  }

  private String export(Opt opt) {
    try (Verifier verifier =
        new Verifier(Options.builder().widths(8, 8).timeout(Duration.ofMinutes(1)).build())) {
      Exporter exporter = new Exporter(Format.LIT, verifier, new Cores(1), true);
      LitChecker checker = new LitChecker(opt, verifier, remarks::add);
      String tests =
          checker.withChecks(
              exporter.document("fold", List.of(exporter.rule(RuleReader.rule(RULE), "fold"))),
              exporter.expectations());
      status = checker.status();
      return tests;
    }
  }

  private Opt script(String body) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("opt"),
            "#!/bin/sh\n[ $1 = --version ] && exec echo LLVM version 22\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    return new Opt(file.toString());
  }
}
