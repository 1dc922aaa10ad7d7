package dev.soundcheck.runner.internal.result;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One result of any command: a rule, pair, claim, property or counterexample with its verdict. It
 * is all that the text, JSON, HTML and XML writers see, and it holds nothing large.
 */
public final class Item {
  private final Builder data;

  private Item(Builder data) {
    this.data = data;
  }

  /** Starts an item. */
  public static Builder builder(Origin origin, Verdict verdict) {
    return new Builder(origin, verdict);
  }

  /**
   * Starts an item from a verifier's result. {@link dev.soundcheck.runner.internal.check.Checker}
   * also shrinks and stores.
   */
  public static Builder builder(Origin origin, Result result) {
    Builder builder = new Builder(origin, result.verdict()).engine(result.engine());
    builder.reason(result.reason()).notes.addAll(result.notes());
    if (result.isVacuous()) {
      builder.qualifier("vacuous").field("vacuous", true);
    }
    if (!result.licensedBy().isEmpty()) {
      List<String> flags = result.licensedBy().stream().map(Flag::keyword).toList();
      builder.note("licensed by " + String.join(", ", flags)).field("licensed_by", flags);
    }
    if (result.refutation().isPresent()) {
      Refutation refutation = result.refutation().get();
      List<String> lines = refutation.explain();
      builder.details(lines);
      builder.evidence(
          Evidence.of(String.join("\n", lines), refutation.instructions(), refutation.inputs()));
    }
    return builder;
  }

  /** Returns the item for invalid input. */
  public static Item error(Origin origin, String reason) {
    return builder(origin, Verdict.ERROR).reason(reason).build();
  }

  /** Returns the item for invalid input within the function or rule called {@code name}. */
  public static Item error(String name, InputException e) {
    Builder builder = builder(new Origin(e.file(), e.line(), name), Verdict.ERROR);
    if (e.line() > 0) {
      builder.field("column", e.column());
    }
    return builder
        .reason(e.reason())
        .details(e.render().substring(e.headline().length()).lines().skip(1).toList())
        .build();
  }

  /** Returns the item for work that ended by throwing {@code thrown}. */
  public static Item failure(Origin origin, Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      return builder(origin, Verdict.UNKNOWN)
          .reason("out of memory; for a larger heap, give Java's -Xmx in SOUNDCHECK_JAVA_OPTS")
          .build();
    }
    if (thrown instanceof InputException e) {
      return error(origin.name(), e);
    }
    if (thrown instanceof UsageException) {
      return error(origin, String.valueOf(thrown.getMessage()));
    }
    Throwable cause = thrown instanceof UncheckedIOException e ? e.getCause() : thrown;
    if (cause instanceof IOException e) {
      return error(origin, IoErrors.describe(e));
    }
    String what = thrown instanceof SoundcheckFault ? thrown.getMessage() : thrown.toString();
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return builder(origin, Verdict.ERROR)
        .label("fault")
        .reason("a fault in soundcheck itself: " + what)
        .status(ExitStatus.FAULT)
        .field("fault", trace.toString().lines().limit(12).map(String::strip).toList())
        .build();
  }

  /** Returns a builder that starts from this item. */
  public Builder toBuilder() {
    return data.copy();
  }

  /** Returns what the item is about. */
  public Origin origin() {
    return data.origin;
  }

  /** Returns the name and the claim, or whichever the item has. */
  public String title() {
    String name = origin().name();
    return name.isEmpty() || claim().isEmpty() ? name + claim() : name + ": " + claim();
  }

  /** Returns the verdict. */
  public Verdict verdict() {
    return data.verdict;
  }

  /** Returns the word under which the item is printed and counted: its verdict, unless set. */
  public String label() {
    return data.label;
  }

  /** Returns what the item means for the run: what its verdict does, unless set. */
  public ExitStatus status() {
    return data.status;
  }

  /** Returns the time taken. */
  public double seconds() {
    return data.seconds;
  }

  /** Returns what decided the item, or {@code none}. */
  public String engine() {
    return data.engine;
  }

  /** Returns why the item is not proved, in a line, or nothing. */
  public String reason() {
    return data.reason;
  }

  /** Returns the claim as text, or nothing if the item is no claim about a value. */
  public String claim() {
    return data.claim;
  }

  /** Returns a few words for the end of the heading, such as {@code smallest at i2}, or nothing. */
  public String qualifier() {
    return data.qualifier;
  }

  /** Returns the lines under the reason: an execution, or an error's source line and caret. */
  public List<String> details() {
    return Collections.unmodifiableList(data.details);
  }

  /** Returns warnings and hints, a line each. */
  public List<String> notes() {
    return Collections.unmodifiableList(data.notes);
  }

  /** Returns what a step of a pipeline changed, as the first lines of a unified diff. */
  public List<String> difference() {
    return data.difference;
  }

  /** Returns the counterexample. */
  public Optional<Evidence> evidence() {
    return Optional.ofNullable(data.evidence);
  }

  /** Returns how often the generators made each shape, in order. */
  public Map<String, Long> coverage() {
    return Collections.unmodifiableMap(data.coverage);
  }

  /** Returns whether the item sums up a run, and so is about no one claim. */
  public boolean isSummary() {
    return data.summary;
  }

  /** Returns the undecided cases behind a summary. Reports list them, and totals leave them out. */
  public List<Item> undecided() {
    return data.undecided;
  }

  /** Returns the further JSON fields, in order. */
  public Map<String, Object> fields() {
    return Collections.unmodifiableMap(data.fields);
  }

  @Override
  public String toString() {
    return label() + " " + origin().name() + (reason().isEmpty() ? "" : ": " + reason());
  }

  /** Builds an item. Each method sets, or adds to, what {@link Item} returns under its name. */
  public static final class Builder {
    private final Origin origin;
    private final Verdict verdict;
    private final List<String> details = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, Long> coverage = new LinkedHashMap<>();
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private String label;
    private ExitStatus status;
    private double seconds;
    private String engine = "none";
    private String reason = "";
    private String claim = "";
    private String qualifier = "";
    private @Nullable Evidence evidence;
    private boolean summary;
    private List<Item> undecided = List.of();
    private List<String> difference = List.of();

    private Builder(Origin origin, Verdict verdict) {
      this.origin = origin;
      this.verdict = verdict;
      this.label = verdict.toString();
      this.status = ExitStatus.of(verdict);
    }

    public Builder label(String value) {
      label = value;
      return this;
    }

    public Builder status(ExitStatus value) {
      status = value;
      return this;
    }

    /**
     * A {@link dev.soundcheck.runner.internal.schedule.Task} sets the time if it is left at zero.
     */
    public Builder seconds(double value) {
      seconds = value;
      return this;
    }

    public Builder engine(String value) {
      engine = value;
      return this;
    }

    public Builder reason(String value) {
      reason = value;
      return this;
    }

    public Builder claim(String value) {
      claim = value;
      return this;
    }

    public Builder qualifier(String value) {
      qualifier = value;
      return this;
    }

    public Builder details(List<String> lines) {
      details.addAll(lines);
      return this;
    }

    public Builder difference(List<String> lines) {
      difference = List.copyOf(lines);
      return this;
    }

    public Builder note(String line) {
      notes.add(line);
      return this;
    }

    public Builder evidence(Evidence value) {
      evidence = value;
      return this;
    }

    /** Marks the item as the summary of a run that left these cases undecided. */
    public Builder summary(List<Item> undecidedCases) {
      summary = true;
      undecided = List.copyOf(undecidedCases);
      return this;
    }

    public Builder coverage(String shape, long count) {
      coverage.put(shape, count);
      return this;
    }

    /** Adds a JSON field: a string, number or boolean, or a list or ordered map of such values. */
    public Builder field(String name, Object value) {
      fields.put(name, value);
      return this;
    }

    public Item build() {
      return new Item(copy());
    }

    private Builder copy() {
      Builder copy = new Builder(origin, verdict).label(label).status(status).seconds(seconds);
      copy.engine(engine).reason(reason).claim(claim).qualifier(qualifier).details(details);
      copy.notes.addAll(notes);
      copy.coverage.putAll(coverage);
      copy.fields.putAll(fields);
      copy.evidence = evidence;
      copy.summary = summary;
      copy.difference = difference;
      copy.undecided = undecided;
      return copy;
    }
  }
}
