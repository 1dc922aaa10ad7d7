package dev.soundcheck.suites.internal.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Shard;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Campaigns against shell scripts that stand in for {@code opt}. */
@DisabledOnOs(OS.WINDOWS)
class CampaignRunTest {
  /** Wrong, on the few mutants of {@link #ORIGINAL} that have this opcode. */
  private static final String SLIP = "sed 's/ = ashr / = lshr /'";

  private static final String ORIGINAL =
      "define i8 @f(i8 %x) {\n%a = xor i8 %x, 3\n%r = add nsw i8 %a, 1\nret i8 %r\n}";

  @TempDir Path folder;

  private final List<String> remarks = new ArrayList<>();

  private String opt(String name, String body) throws IOException {
    Path script = folder.resolve(name);
    Files.writeString(
        script,
        "#!/bin/sh\n[ \"$1\" = --version ] && { echo 'LLVM version 22.0.0'; exit; }\n"
            + body
            + "\n");
    assertTrue(script.toFile().setExecutable(true));
    return script.toString();
  }

  private static Campaign campaign(String opt, long cases, Duration optTime, boolean shrink) {
    Campaign.Checking checking = Campaign.Checking.of(Options.defaults(), optTime, shrink);
    return new Campaign(opt, "slip", Campaign.Source.CORPUS, List.of(ORIGINAL), 1, cases, checking);
  }

  private List<Item> run(Campaign campaign, Shard shard, String store, int threads)
      throws IOException {
    List<Item> items = new ArrayList<>();
    Sink sink =
        new Sink() {
          @Override
          public void accept(Item item) {
            items.add(item);
          }

          @Override
          public void remark(String line) {
            remarks.add(line);
          }
        };
    new CampaignRun(campaign, true, Optional.empty(), shard, folder.resolve(store))
        .run(new OrderedExecutor(threads), Optional.empty(), sink);
    return items;
  }

  private List<Item> run(String body, long cases) throws IOException {
    return run(campaign(opt("opt", body), cases, Duration.ZERO, true), Shard.WHOLE, "store", 1);
  }

  private List<String> stored(String store) throws IOException {
    return new Store(folder.resolve(store)).files().stream().map(EntryFile::name).toList();
  }

  private static Map<?, ?> counts(List<Item> items) {
    return (Map<?, ?>) items.get(items.size() - 1).fields().get("counts");
  }

  @Test
  void aSoundPassPassesAndAnIdleOneSaysNothing() throws IOException {
    assertEquals(
        List.of(Verdict.PASSED), run("sed 's/ nsw//'", 60).stream().map(Item::verdict).toList());
    assertEquals(List.of(Verdict.UNKNOWN), run("cat", 20).stream().map(Item::verdict).toList());
  }

  @Test
  void failuresAreShrunkGroupedStoredAndRechecked() throws IOException {
    List<Item> items = run(SLIP, 150);
    assertEquals("value from shift", items.get(0).origin().name());
    assertTrue(items.get(0).evidence().orElseThrow().instructions() <= 2);
    assertTrue((Long) counts(items).get("refuted") > items.size() - 1);
    assertEquals(ExitStatus.REFUTED, items.get(items.size() - 1).status());

    Entry entry = new Store(folder.resolve("store")).files().get(0).read();
    assertEquals(Verdict.REFUTED, recheck(entry, folder.resolve("opt").toString()));
    assertEquals(Verdict.PROVED, recheck(entry, opt("mended", "cat")));
    Entry viewer = Entry.builder(entry.refutation()).subject("opt --passes view-cfg").build();
    assertEquals(Verdict.UNKNOWN, recheck(viewer, opt("unused", "cat")));
  }

  private static Verdict recheck(Entry entry, String opt) {
    try (Verifier verifier = new Verifier()) {
      return OptRecheck.of(new Opt(opt), "", verifier).recheck(entry).orElseThrow().verdict();
    }
  }

  @Test
  void shardsAndAResumedRunFindWhatOneRunDoes() throws IOException {
    // The first attempt is interrupted, as by Ctrl-C, on the batch of the second unit.
    Path batches = folder.resolve("batches");
    String body =
        String.join(
            "\n",
            "text=$(cat)",
            "case $text in *@case.199\\(*) echo >>'"
                + batches
                + "'; [ $(wc -l <'"
                + batches
                + "') = 2 ] && exit 130;; esac",
            "printf '%s\\n' \"$text\" | " + SLIP);
    Campaign campaign = campaign(opt("opt", body), 2600, Duration.ZERO, false);
    List<Item> stopped = run(campaign, Shard.WHOLE, "resumed", 1);
    assertTrue(stopped.get(stopped.size() - 1).reason().startsWith("interrupted"));
    assertNotEquals(List.of(), stored("resumed"));
    assertEquals(2600L, counts(run(campaign, Shard.WHOLE, "resumed", 1)).get("functions"));
    assertTrue(
        remarks.stream().anyMatch(line -> line.startsWith("resuming after 2,000 functions")));
    assertEquals(3, Files.readAllLines(batches).size());

    assertEquals(600L, counts(run(campaign, new Shard(2, 2), "shards", 2)).get("functions"));
    assertEquals(2000L, counts(run(campaign, new Shard(1, 2), "shards", 2)).get("functions"));
    assertEquals(stored("resumed"), stored("shards"));
  }

  @Test
  void aCrashIsIsolatedAndShrunkAndTheRestAreChecked() throws IOException {
    List<Item> items =
        run(
            "text=$(cat); case $text in *' = srem '*) echo 'LLVM ERROR: srem' >&2; exit 134;; esac; echo \"$text\"",
            60);
    assertEquals("crashed", items.get(0).label());
    assertEquals(1, items.get(0).details().stream().filter(line -> line.contains(" = ")).count());
    assertEquals(60L, counts(items).get("functions"));
    assertEquals(List.of(), stored("store"));
  }

  @Test
  void aHangIsIsolated() throws IOException {
    String opt =
        opt("opt", "text=$(cat); case $text in *@case.1\\(*) exec sleep 60;; esac; echo \"$text\"");
    List<Item> items = run(campaign(opt, 3, Duration.ofSeconds(1), true), Shard.WHOLE, "store", 1);
    assertTrue(items.get(0).reason().endsWith("was stopped after 1.0 s"), items.get(0).reason());
    assertEquals(3L, counts(items).get("functions"));
  }

  @Test
  void anEnumerationStartsWithTheSmallestFunctions() throws IOException {
    Campaign.Checking checking = Campaign.Checking.of(Options.defaults(), Duration.ZERO, false);
    String opt = opt("opt", "sed 's/ = add nsw i1 / = add nuw i1 /; s/ = add i1 / = add nuw i1 /'");
    List<Item> items =
        run(
            new Campaign(opt, "slip", Campaign.Source.ENUMERATION, List.of(), 1, 20, checking),
            Shard.WHOLE,
            "store",
            1);
    assertEquals("poison from add", items.get(0).origin().name());
    assertEquals(20L, counts(items).get("functions"));
  }

  @Test
  void anAuditChecksManyStatementsOfEachLoop() throws IOException {
    assumeTrue(
        new Opt("opt-22").run("", List.of("--version")).succeeded(), "opt-22 is not installed");
    Campaign.Checking checking = Campaign.Checking.of(Options.defaults(), Duration.ZERO, true);
    List<Item> items =
        run(
            new Campaign("opt-22", "", Campaign.Source.RANDOM, List.of(), 1, 5, checking),
            Shard.WHOLE,
            "store",
            1);
    assertTrue((Long) counts(items).get("proved") > 20, counts(items).toString());
  }

  /** LLVM 14 moves a select into an operand of arithmetic, whose flags then cover both arms. */
  @Test
  @Tag("slow")
  void generationRediscoversAFloatMiscompileOfLlvm14() throws IOException {
    assumeTrue(
        new Opt("opt-14").run("", List.of("--version")).succeeded(), "opt-14 is not installed");
    Options options = Options.builder().undefInputs(false).timeout(Duration.ofSeconds(1)).build();
    Campaign.Checking checking = Campaign.Checking.of(options, Duration.ZERO, true);
    List<Item> items =
        run(
            new Campaign(
                "opt-14", "instcombine", Campaign.Source.FLOATS, List.of(), 1, 400, checking),
            Shard.WHOLE,
            "store",
            1);
    List<String> causes = items.stream().map(item -> item.origin().name()).toList();
    assertTrue(causes.contains("poison from fsub, select"), causes::toString);
    assertNull(counts(items).get("faults"));
  }

  @Test
  @Tag("slow")
  void generationRediscoversAMemoryMiscompileOfLlvm14() throws IOException {
    assumeTrue(
        new Opt("opt-14").run("", List.of("--version")).succeeded(), "opt-14 is not installed");
    Options options = Options.builder().undefInputs(false).timeout(Duration.ofSeconds(2)).build();
    Campaign.Checking checking = Campaign.Checking.of(options, Duration.ZERO, true);
    Campaign campaign =
        new Campaign("opt-14", "sroa", Campaign.Source.MEMORY, List.of(), 12, 4, checking);
    List<Item> items = run(campaign, Shard.WHOLE, "store", 1);
    assertEquals("memory from alloca, memcpy, memset", items.get(0).origin().name());
    assertNull(counts(items).get("faults"));
  }

  @Test
  void passesThatOptRefusesAreAnErrorAtOnce() {
    UsageException error =
        assertThrows(UsageException.class, () -> run("echo 'unknown pass name' >&2; exit 1", 10));
    assertTrue(error.getMessage().contains("unknown pass name"));
  }

  @Test
  void aCorpusIsMutatedThoughItsFilesDeclareOneNameDifferently() throws IOException {
    for (String type : List.of("i4", "i8")) {
      String text =
          "declare void @use(T)\ndefine T @f(T %x) {\n%r = shl T %x, 1\ncall void @use(T %r)\nret T %r\n}\n";
      Files.writeString(folder.resolve(type + ".ll"), text.replace("T", type));
    }
    List<String> corpus =
        Corpus.read(List.of(folder.toString()), false, InputStream.nullInputStream(), remarks::add);
    Campaign.Checking checking = Campaign.Checking.of(Options.defaults(), Duration.ZERO, false);
    String opt = opt("opt", "sed 's/ = ashr / = lshr /'");
    List<Item> items =
        run(
            new Campaign(opt, "slip", Campaign.Source.CORPUS, corpus, 1, 200, checking),
            Shard.WHOLE,
            "store",
            1);
    assertEquals(Verdict.REFUTED, items.get(0).verdict());
    assertNull(counts(items).get("unsupported"));
    assertNull(counts(items).get("faults"));
  }

  @Test
  void aCorpusGivesFunctionsWithFloatsOnlyIfAsked() throws IOException {
    Files.writeString(
        folder.resolve("both.ll"), ORIGINAL + "\ndefine half @g(half %x) {\nret half %x\n}\n");
    List<String> paths = List.of(folder.toString());
    assertEquals(1, Corpus.read(paths, false, InputStream.nullInputStream(), remarks::add).size());
    assertEquals(2, Corpus.read(paths, true, InputStream.nullInputStream(), remarks::add).size());
  }

  @Test
  void theTotalsAccountForEveryFunctionAndKeepTheUndecided() throws IOException {
    String addsAnAlloca =
        "sed 's/^\\(.*\\) = ashr /  %slot = alloca i8, i8 %x, addrspace(5)\\\n\\1 = ashr /; s/ nsw//'";
    List<Item> items = run(addsAnAlloca, 150);
    Map<?, ?> counts = counts(items);
    assertEquals(Set.of("functions", "unchanged", "proved", "unsupported"), counts.keySet());
    assertEquals(2 * 150L, counts.values().stream().mapToLong(Long.class::cast).sum());
    List<Item> undecided = items.get(0).undecided();
    assertEquals(counts.get("unsupported"), (long) undecided.size());
    assertTrue(
        undecided.get(0).reason().endsWith(": %slot = alloca i8, i8 %x, addrspace(5)"),
        undecided.get(0).reason());
  }

  @Test
  void aBatchThatOutlastsTheCampaignIsNoHang() throws IOException {
    String opt = opt("opt", "grep -q define && exec sleep 600; true");
    List<Item> items = new ArrayList<>();
    new CampaignRun(
            campaign(opt, 3, Duration.ofMinutes(10), true),
            true,
            Optional.of(Duration.ofSeconds(1)),
            Shard.WHOLE,
            folder)
        .run(new OrderedExecutor(1), Optional.empty(), items::add);
    assertEquals(1, items.size());
    assertTrue(items.get(0).reason().startsWith("time ran out"), items.get(0).reason());
  }
}
