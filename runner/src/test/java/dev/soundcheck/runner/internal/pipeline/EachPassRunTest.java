package dev.soundcheck.runner.internal.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.report.Reports;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs, with each real {@code opt} that is installed. */
class EachPassRunTest {
  private static final String LOOP =
      """
      define internal i32 @count() {
      entry:
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 3
        br i1 %more, label %loop, label %exit
      exit:
        ret i32 %next
      }
      define i32 @"<b>"() {
        %r = call i32 @count()
        ret i32 %r
      }
      """;

  private static final String PASSES = "function(loop(loop-unroll-full)),cgscc(inline),globaldce";
  private static final List<String> STEPS =
      List.of(
          "proved <b> inline",
          "proved count inline",
          "proved count lcssa",
          "proved count loop-unroll-full");

  private static final Verifier VERIFIER = new Verifier();

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {13, 14, 19, 22})
  void everyReleaseGivesTheSameSteps(int release) throws IOException {
    assertEquals(STEPS, steps(run(opt(release), PASSES, text(LOOP), NameFilter.ALL)));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 22})
  void aSurveyFindsThemToo(int release) throws IOException {
    Path large = text(LOOP + ";".repeat(Dumps.WORTH_A_SURVEY));
    assertEquals(STEPS, steps(run(opt(release), PASSES, large, NameFilter.ALL)));
    assertEquals(
        List.of("proved <b> inline"),
        steps(run(opt(release), PASSES, large, NameFilter.exactly("<b>"))));
  }

  @Test
  void anInlineFunctionThatIsEmptiedBeforeItGoesIsNoAlarm() throws IOException {
    assertEquals(
        STEPS,
        steps(
            run(opt(22), PASSES, text(LOOP.replace("internal", "linkonce_odr")), NameFilter.ALL)));
  }

  @Test
  void bitcodeIsReadByTheGivenOpt() throws IOException {
    Path bitcode = folder.resolve("loop.bc");
    assertTrue(opt(22).run(LOOP, List.of("-o", bitcode.toString())).succeeded());
    assertEquals(STEPS, steps(run(opt(22), PASSES, bitcode, NameFilter.ALL)));
  }

  @Test
  void aPipelineThatIsRefusedIsAnError() throws IOException {
    List<Item> items = run(opt(22), "nonesuch", text(LOOP), NameFilter.ALL);
    assertEquals(List.of(Verdict.ERROR), items.stream().map(Item::verdict).toList());
    assertTrue(items.get(0).reason().contains("unknown pass name 'nonesuch'"));
  }

  @Test
  void thePageShowsEachStepWithItsDifference() throws IOException {
    Path page = folder.resolve("steps.html");
    Reports reports = new Reports("steps", page, null);
    run(opt(22), PASSES, text(LOOP), NameFilter.ALL).forEach(reports::accept);
    reports.write();
    String html = Files.readString(page);
    assertTrue(html.contains("href=\"#step-3\" title=\"proved\">inline</a>"), html);
    assertTrue(html.contains("<del>-  %r = call i32 @count()</del>"), html);
    assertTrue(html.contains("<h3>&lt;b&gt; "), html);
  }

  @ParameterizedTest
  @ValueSource(ints = {13, 22})
  void eachPassOfAStandardPipelineHasItsName(int release) {
    Opt opt = opt(release);
    PassNames names = new PassNames(opt, "default<O3>");
    List<String> classes =
        opt.run(LOOP, List.of("-disable-output", "-print-changed", "-passes=default<O3>"))
            .err()
            .lines()
            .map(Banner::in)
            .filter(banner -> banner != null && banner.kind() != Banner.Kind.IGNORED)
            .map(Banner::pass)
            .filter(pass -> pass.matches("\\w+"))
            .distinct()
            .toList();
    assertTrue(classes.size() > 50);
    assertEquals(List.of(), classes.stream().filter(pass -> names.of(pass).equals(pass)).toList());
  }

  private static Opt opt(int release) {
    Opt opt = new Opt("opt-" + release);
    assumeTrue(opt.run("", List.of("--version")).succeeded(), opt + " is not installed");
    return opt;
  }

  private Path text(String module) throws IOException {
    return Files.writeString(folder.resolve("loop.ll"), module);
  }

  private static List<Item> run(Opt opt, String passes, Path file, NameFilter names)
      throws IOException {
    List<Item> items = new ArrayList<>();
    new EachPassRun(
            new Checker(VERIFIER, new StorePolicy(true, Optional.empty())),
            new Pipeline(opt, passes),
            names,
            StepTime.WHOLE,
            new EachPassRun.Keeping(true, Optional.empty()),
            InputStream.nullInputStream())
        .run(List.of(new InputFile(file.toString(), true)), new OrderedExecutor(2), items::add);
    return items;
  }

  private static List<String> steps(List<Item> items) {
    return items.stream()
        .map(item -> item.verdict() + " " + item.origin().name() + " " + item.fields().get("pass"))
        .sorted()
        .toList();
  }
}
