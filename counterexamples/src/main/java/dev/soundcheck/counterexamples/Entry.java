package dev.soundcheck.counterexamples;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Dot;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A counterexample as it is stored: a refutation, and where it came from. It is only data. */
public final class Entry {
  private static final int NAME_DIGITS = 16;

  private final Document document;
  private final Kind<Refutation> kind;
  private final Refutation refutation;

  private Entry(Document document, Kind<Refutation> kind, Refutation refutation) {
    this.document = document;
    this.kind = kind;
    this.refutation = refutation;
  }

  /** Returns whether {@code refutation} is of a kind that entries hold, as all soundcheck's are. */
  public static boolean canHold(Refutation refutation) {
    return Kinds.of(refutation).isPresent();
  }

  /**
   * Starts an entry for {@code refutation}.
   *
   * @throws IllegalArgumentException unless an entry {@link #canHold} it
   */
  public static Builder builder(Refutation refutation) {
    return new Builder(refutation);
  }

  /**
   * Reads an entry. Its witness is not run.
   *
   * @throws InputException if it is damaged, or of a newer version
   */
  public static Entry read(SourceText source) {
    Document document = new Document(source);
    Document.Field name = document.field("kind");
    Kind<?> kind =
        Kinds.named(name.value())
            .orElseThrow(() -> name.error("this soundcheck knows no such kind of entry"));
    Refutation refutation = kind.read(document);
    return new Entry(document, Kinds.of(refutation).orElseThrow(), refutation);
  }

  /** Returns the kind, such as {@code pair} or {@code rule}. */
  public String kind() {
    return kind.name();
  }

  /** Returns the claim, as the header words it. */
  public String claim() {
    return field("claim").orElse("");
  }

  /** Returns what made the claim, such as a pass, or nothing if it was given as text. */
  public Optional<String> subject() {
    return field("subject").filter(subject -> !subject.equals(Builder.NO_SUBJECT));
  }

  /** Returns a field of the header, with a line break between its values if it has several. */
  public Optional<String> field(String key) {
    return document.fields(key).stream().map(Document.Field::value).reduce((a, b) -> a + "\n" + b);
  }

  /** Returns the claim and its witness. To replay them, call its methods. */
  public Refutation refutation() {
    return refutation;
  }

  /** Returns the whole text of the entry's file. */
  public String text() {
    return document.source().text();
  }

  /** Returns the graph for Graphviz with the witness's path marked, if this kind has a graph. */
  public Optional<String> dot() {
    return Optional.of(kind.graphs(refutation)).filter(graphs -> !graphs.isEmpty()).map(Dot::of);
  }

  /**
   * Asks whether the false claim is still made, in which case the result is refuted. An entry with
   * a subject goes to the first of {@code subjects} that takes it, and is unknown if none does; no
   * program that the entry names is run. Any other entry has its own claim checked afresh.
   */
  public Result recheck(Verifier verifier, List<Subject> subjects) {
    for (Subject subject : subjects) {
      Optional<Result> result = subject.recheck(this);
      if (result.isPresent()) {
        return result.get();
      }
    }
    return subject()
        .map(name -> Result.unknown("its subject is not available to ask: " + name))
        .orElseGet(() -> verifier.check(refutation.claim()));
  }

  /** Returns a file name that depends on the subject and the failure, not on witness or seed. */
  String fileName() {
    String identity = subject().orElse("") + "\n" + kind.identity(refutation);
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(identity.getBytes(StandardCharsets.UTF_8));
      String digits = HexFormat.of().formatHex(hash).substring(0, NAME_DIGITS);
      return kind.name().replace(' ', '-') + "-" + digits + kind.extension();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }

  /** Builds an entry. */
  public static final class Builder {
    private static final String NO_SUBJECT = "none";

    private final Refutation refutation;
    private final Kind<Refutation> kind;
    private final Map<String, String> fields = new LinkedHashMap<>();
    private String subject = NO_SUBJECT;
    private long seed;

    private Builder(Refutation refutation) {
      this.refutation = refutation;
      this.kind =
          Kinds.of(refutation)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "no kind of entry holds a " + refutation.getClass().getName()));
    }

    /** Names what made the claim. Leave it out for a claim that was given as text. */
    public Builder subject(String value) {
      subject = value.isBlank() ? NO_SUBJECT : value;
      return this;
    }

    /** Sets the seed of the run that found it; 0 by default. */
    public Builder seed(long value) {
      seed = value;
      return this;
    }

    /**
     * Sets a field of the caller's own, such as {@code origin}. It has no part in telling failures
     * apart.
     *
     * @param key lower-case words, digits and hyphens, and none that the entry has already
     */
    public Builder field(String key, String value) {
      fields.put(key, value);
      return this;
    }

    /** Returns the entry. */
    public Entry build() {
      Header header = new Header().add("kind", kind.name());
      String body = kind.write(refutation, header);
      header.add("subject", subject).add("seed", String.valueOf(seed));
      fields.forEach(
          (key, value) -> {
            if (!header.values(key).isEmpty()) {
              throw new IllegalArgumentException("the entry has a field " + key + " of its own");
            }
            header.add(key, value);
          });
      return new Entry(new Document(SourceText.of(header.text(body), "<entry>")), kind, refutation);
    }
  }
}
