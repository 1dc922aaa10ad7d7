package dev.soundcheck.runner.internal.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ReportsTest {
  private static final String HOSTILE = "<script>&\"']]>\0";
  private static final String ESCAPED = "&lt;script&gt;&amp;&quot;&#39;]]&gt;";

  private static final String PAIR =
      """
      define i1 @src(i1 noundef %"<script>") {
        ret i1 true
      }
      define i1 @tgt(i1 noundef %"<script>") {
      entry:
        br i1 %"<script>", label %other, label %"<script>x"
      other:
        ret i1 true
      "<script>x":
        ret i1 false
      }
      """;

  @TempDir Path folder;

  private static Item hostile(Verdict verdict) {
    return Item.builder(new Origin(HOSTILE, 3, HOSTILE), verdict)
        .label(HOSTILE)
        .claim(HOSTILE)
        .reason(HOSTILE)
        .engine(HOSTILE)
        .qualifier(HOSTILE)
        .details(List.of(HOSTILE))
        .note(HOSTILE)
        .coverage(HOSTILE, 7)
        .evidence(
            new Evidence(
                HOSTILE,
                1,
                Map.of(),
                List.of(HOSTILE),
                Optional.empty(),
                Optional.empty(),
                HOSTILE))
        .build();
  }

  @Test
  void drawsTheMemoryOfAWitnessWithItsNamesAsText() throws IOException {
    String text =
        """
      ; soundcheck counterexample, format 2
      ; kind: pair
      ; witness: %"<script>" = block1 + 1
      ; witness: block1 is 2 bytes at 0x1000, for @"<script>"
      ; witness: holds block1: 2a
      @"<script>" = external global i16
      define void @src(ptr %"<script>") {
        store i16 0, ptr @"<script>"
        store i8 1, ptr %"<script>"
        ret void
      }
      define void @tgt(ptr %"<script>") {
        store i16 0, ptr @"<script>"
        ret void
      }
      """;
    Evidence evidence = Evidence.of(Entry.read(SourceText.of(text, "entry")), List.of(), "");
    String page =
        page(
            List.of(
                Item.builder(new Origin("a.ll", 1, "src"), Verdict.REFUTED)
                    .evidence(evidence)
                    .build()));
    assertFalse(page.contains("<script"));
    assertTrue(page.contains("<tr><td>2a<td>00<td class=\"outside\"></tr>"), page);
    assertTrue(page.contains("<th><th><div>↑ %&quot;&lt;script&gt;&quot;</div><th></tr>"), page);
    assertTrue(page.contains("<th>source<td>00<td class=\"differs\">01</tr>"), page);
    assertTrue(page.contains("<th>target<td>00<td class=\"differs\">00</tr>"), page);
  }

  private String page(List<Item> items) throws IOException {
    Reports reports = new Reports(HOSTILE, folder.resolve("new/r.html"), folder.resolve("r.xml"));
    items.forEach(reports::accept);
    reports.write();
    return Files.readString(folder.resolve("new/r.html"));
  }

  @Test
  void usersTextStaysTextInThePage() throws IOException {
    String page = page(Stream.of(Verdict.values()).map(ReportsTest::hostile).toList());
    assertFalse(page.contains("<script") || page.contains("\0"), page);
    assertTrue(page.contains("<td>" + ESCAPED + "\ufffd<td class=\"number\">7"), page);
  }

  @Test
  void theXmlParsesAndCountsEachKindOfResult() throws Exception {
    page(Stream.of(Verdict.values()).map(ReportsTest::hostile).toList());
    Element root =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("r.xml").toFile())
            .getDocumentElement();
    Element suite = (Element) root.getElementsByTagName("testsuite").item(0);
    assertEquals(
        List.of("6", "1", "1", "2"),
        Stream.of("tests", "failures", "errors", "skipped").map(suite::getAttribute).toList());
    assertEquals(
        List.of(6, 1, 1, 2),
        Stream.of("testcase", "failure", "error", "skipped")
            .map(root::getElementsByTagName)
            .map(NodeList::getLength)
            .toList());
    assertEquals(HOSTILE.replace('\0', '\ufffd'), suite.getAttribute("name"));
  }

  @Test
  void aPairIsShownSideBySideWithOnlyItsFailingPathMarked() throws IOException {
    List<IrFunction> pair = IrReader.read(PAIR).functions();
    String page;
    try (Verifier verifier = new Verifier()) {
      Checker checker = new Checker(verifier, new StorePolicy(false, Optional.empty()));
      page =
          page(
              List.of(
                  checker
                      .check(Origin.named("f"), new Refinement(pair.get(0), pair.get(1)))
                      .build()));
    }
    assertFalse(page.contains("<script"), page);
    assertTrue(page.contains("<h4>Source</h4>") && page.contains("<h4>Target</h4>"), page);
    assertEquals(
        List.of("<g class=\"taken\">", "<g>", "<g class=\"taken\">"),
        page.substring(page.lastIndexOf("<svg"))
            .lines()
            .filter(line -> line.contains("<rect"))
            .map(line -> line.substring(0, line.indexOf("<rect")))
            .toList());
  }

  @Test
  void aRuleIsShownSideBySide() throws IOException {
    RuleClaim claim = new RuleClaim(RuleReader.rule("%r = add %x, 1\n=>\n%r = sub %x, 1"));
    try (Verifier verifier = new Verifier()) {
      Checker checker = new Checker(verifier, new StorePolicy(false, Optional.empty()));
      String page = page(List.of(checker.check(Origin.named("r"), claim).build()));
      assertTrue(page.contains("<h4>Target</h4>\n<pre>%r = sub %x, 1</pre>"), page);
    }
  }

  @Test
  void aLongTableIsCutAndCounted() throws IOException {
    Item proved = Item.builder(Origin.named("f"), Verdict.PROVED).build();
    String page = page(Collections.nCopies(5003, proved));
    assertTrue(page.contains("<b>5003</b> proved") && page.contains("<p>3 more"));
  }

  @Test
  void aFolderIsRefusedBeforeTheRun() {
    assertThrows(UsageException.class, () -> new Reports("", folder, null));
  }

  @Test
  void aFunctionOfOneBlockIsShownOnce() throws IOException {
    IrFunction source = IrReader.function("define i1 @src() { ret i1 true }");
    IrFunction target = IrReader.function("define i1 @tgt() { ret i1 false }");
    try (Verifier verifier = new Verifier()) {
      Checker checker = new Checker(verifier, new StorePolicy(false, Optional.empty()));
      String page =
          page(List.of(checker.check(Origin.named("f"), new Refinement(source, target)).build()));
      assertTrue(page.contains("target   returns   false"), page);
      assertFalse(page.contains("<svg") || page.contains("<h4>Source"), page);
    }
  }

  @Test
  void aSummaryStandsApartAndItsUndecidedCasesAreListed() throws IOException {
    Item pair =
        Item.builder(Origin.named("hard"), Verdict.UNKNOWN).details(List.of(HOSTILE)).build();
    String page =
        page(
            List.of(
                Item.builder(Origin.named("gvn"), Verdict.UNKNOWN).summary(List.of(pair)).build()));
    String[] parts = page.split("<h2>Undecided</h2>", -1);
    assertTrue(parts[0].contains("gvn") && !parts[1].contains("gvn"), page);
    assertTrue(parts[1].contains("hard") && parts[1].contains(ESCAPED), page);
    assertFalse(page.contains("is incomplete"), page);
    assertTrue(Files.readString(folder.resolve("r.xml")).contains("tests=\"2\""));
  }

  @Test
  void aRunWhoseOptWasInterruptedIsIncomplete() throws IOException {
    Item item =
        Item.builder(Origin.named("f"), Verdict.UNKNOWN).field("opt", "interrupted").build();
    assertTrue(page(List.of(item)).contains("This report is incomplete"));
    assertTrue(Files.readString(folder.resolve("r.xml")).contains("errors=\"1\""));
  }
}
