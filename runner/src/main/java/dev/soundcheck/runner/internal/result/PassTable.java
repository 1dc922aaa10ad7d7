package dev.soundcheck.runner.internal.result;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The verdicts on the steps of a pipeline, counted by pass. */
public final class PassTable implements Sink {
  private static final int REASONS = 2;
  private static final int LONGEST_REASON = 100;

  /** What tells one instance of a reason from another. */
  private static final Pattern PARTICULARS =
      Pattern.compile("(?<=[@%])(?!llvm\\.)(\"[^\"]*\"|[-\\w.$]+)|(?<= )\\d+\\b");

  /**
   * The steps of one pass, or of all.
   *
   * @param reasons the commonest for the undecided steps, each after its count
   */
  public record Row(String pass, List<Long> counts, List<String> reasons) {}

  private final Map<String, Totals> totals = new HashMap<>();
  private final Map<String, Map<String, Long>> reasons = new HashMap<>();
  private final Totals all = new Totals();

  @Override
  public void accept(Item item) {
    if (item.fields().containsKey("step") && item.fields().get("pass") instanceof String pass) {
      totals.computeIfAbsent(pass, unused -> new Totals()).accept(item);
      all.accept(item);
      if (item.status() == ExitStatus.UNDECIDED) {
        String kind =
            PARTICULARS
                .matcher(
                    item.reason()
                        .replaceFirst("; .*", "")
                        .replaceFirst(
                            "^it is (not proved), and no witness counts, as (the source may be undefined: )?",
                            "$1, and "))
                .replaceAll("_");
        String shown =
            kind.length() > LONGEST_REASON ? kind.substring(0, LONGEST_REASON) + "..." : kind;
        reasons.computeIfAbsent(pass, unused -> new TreeMap<>()).merge(shown, 1L, Long::sum);
      }
    }
  }

  /** Returns the verdicts that head the columns. */
  public List<String> columns() {
    Set<String> columns =
        new LinkedHashSet<>(List.of("proved", "refuted", "unknown", "unsupported"));
    columns.addAll(all.counts().keySet());
    return List.copyOf(columns);
  }

  /** Returns a row for each pass, the busiest first, and then their sum; or none without a step. */
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    totals.entrySet().stream()
        .sorted(
            Comparator.<Map.Entry<String, Totals>>comparingLong(each -> -each.getValue().items())
                .thenComparing(Map.Entry::getKey))
        .forEach(each -> rows.add(row(each.getKey(), each.getValue())));
    if (!rows.isEmpty()) {
      rows.add(row("all passes", all));
    }
    return rows;
  }

  private Row row(String pass, Totals counted) {
    return new Row(
        pass,
        columns().stream().map(column -> counted.counts().getOrDefault(column, 0L)).toList(),
        reasons.getOrDefault(pass, Map.of()).entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(REASONS)
            .map(each -> each.getValue() + ": " + each.getKey())
            .toList());
  }

  /** Returns the table as text. */
  public List<String> lines() {
    List<Row> rows = rows();
    int width = rows.stream().mapToInt(row -> row.pass().length()).max().orElse(0);
    List<String> lines = new ArrayList<>();
    if (!rows.isEmpty()) {
      lines.add(line("pass", width, columns()) + "  commonest reasons");
    }
    for (Row row : rows) {
      String counts = line(row.pass(), width, row.counts());
      lines.add(counts + (row.reasons().isEmpty() ? "" : "  " + row.reasons().get(0)));
      row.reasons().stream()
          .skip(1)
          .forEach(reason -> lines.add(" ".repeat(counts.length() + 2) + reason));
    }
    return lines;
  }

  private String line(String pass, int width, List<?> cells) {
    StringBuilder line = new StringBuilder(pass + " ".repeat(width - pass.length()));
    for (int i = 0; i < cells.size(); i++) {
      line.append(
          String.format(Locale.ROOT, "  %" + columns().get(i).length() + "s", cells.get(i)));
    }
    return line.toString();
  }
}
