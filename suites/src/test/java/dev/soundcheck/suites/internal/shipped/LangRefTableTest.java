package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table against the lists in LLVM's own headers. */
class LangRefTableTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          Attributes.td; (?:Enum|Int|Type|Range|RangeList)Attr<"(\\w+)"
          FixedMetadataKinds.def; MD_\\w+,\\s+"([\\w.]+)"
          """)
  void hasARowForEachName(String header, String pattern) throws IOException {
    OptResult folder = new Opt("llvm-config-22").run("", List.of("--includedir"));
    assumeTrue(folder.succeeded(), "llvm-config-22 is not on the PATH");
    Path file = Path.of(folder.out().strip(), "llvm", "IR", header);
    assumeTrue(Files.exists(file), "LLVM's headers are not installed");

    Set<String> listed = new HashSet<>(LangRefTable.WITHOUT_ROW);
    LangRefTable.cells().forEach(cell -> listed.addAll(List.of(cell.spelling().split("[^\\w.]+"))));
    List<String> names =
        Pattern.compile(pattern)
            .matcher(Files.readString(file))
            .results()
            .map(found -> found.group(1))
            .toList();
    assertTrue(names.size() > 40, names::toString);
    assertEquals(List.of(), names.stream().filter(name -> !listed.contains(name)).toList());
  }
}
