package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.syntax.LineCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code print<scalar-evolution>} wrote for one module, function by function. */
public final class ScevOutput {
  /** The pass, as {@code opt} names it. */
  public static final String PASS = "print<scalar-evolution>";

  private static final Pattern HEADING =
      Pattern.compile("(?:Classifying expressions|Determining loop execution counts) for: @(.*)");

  private final Map<String, List<String>> functions = new LinkedHashMap<>();

  /** Splits the text. What comes before the first function, such as a warning, is left out. */
  public ScevOutput(String text) {
    List<String> current = new ArrayList<>();
    for (String line : text.lines().toList()) {
      Matcher heading = HEADING.matcher(line);
      if (heading.matches()) {
        current =
            functions.computeIfAbsent(
                LineCursor.unquoted(heading.group(1).strip()), name -> new ArrayList<>());
      } else if (!line.isBlank() && !line.startsWith("Printing analysis")) {
        current.add(line);
      }
    }
  }

  /** Returns whether the text speaks of no function at all. */
  public boolean isEmpty() {
    return functions.isEmpty();
  }

  /** Returns what is said of a valid function, or nothing if it is not mentioned. */
  public Optional<List<ScevStatement>> about(IrFunction function) {
    return Optional.ofNullable(functions.get(function.name()))
        .map(lines -> new ScevReader(new Scope(function)).read(lines));
  }
}
