package dev.soundcheck.counterexamples;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Dot;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A counterexample as it is stored: a refutation, and where it came from. It is immutable, and only
 * data. Every later release reads the {@link #text} that this one writes.
 */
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

  /**
   * Starts an entry for {@code refutation}.
   *
   * @throws IllegalArgumentException if its class is not one of soundcheck's own
   */
  public static Builder builder(Refutation refutation) {
    return new Builder(refutation);
  }

  /**
   * Reads an entry from its text. Its witness is not run. {@link EntryFile} reads one from a file.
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

  /** Returns the claim in a line, such as {@code @tgt refines @src} or {@code %i in [0,10)}. */
  public String claim() {
    return field("claim").orElse("");
  }

  /** Returns what made the claim, such as a pass, or nothing if it was given as text. */
  public Optional<String> subject() {
    return field("subject").filter(subject -> !subject.equals(Builder.NO_SUBJECT));
  }

  /**
   * Returns a field of the header, such as {@code seed} or one that {@link Builder#field} set. If
   * the key comes several times, there is a line break between its values.
   */
  public Optional<String> field(String key) {
    return document.fields(key).stream().map(Document.Field::value).reduce((a, b) -> a + "\n" + b);
  }

  /** Returns the claim and its witness, which {@link Refutation#reproduce} replays. */
  public Refutation refutation() {
    return refutation;
  }

  /** Returns the whole text of the entry's file, with any fields and remarks of other writers. */
  public String text() {
    return document.source().text().stripLeading();
  }

  /** Returns a drawing in Graphviz's language, with the witness's path in red, if there is one. */
  public Optional<String> dot() {
    return Optional.of(kind.graphs(refutation)).filter(graphs -> !graphs.isEmpty()).map(Dot::of);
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

  /** Builds an entry. {@link Entry#builder} makes one. */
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

    /**
     * Names what made the claim, such as a pass. A store keeps one failure once for each subject.
     * The default, {@code none}, is for a claim that was given as text, and a blank name means the
     * same.
     */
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
     * @param key up to 41 lower-case letters, digits, spaces and hyphens, starting with a letter
     * @param value any text; each of its lines loses the white space at its ends
     * @throws IllegalArgumentException if the key has another form, or is one that the format uses
     */
    public Builder field(String key, String value) {
      Header.requireFree(key);
      fields.put(key, value);
      return this;
    }

    /** Returns the entry. */
    public Entry build() {
      Header header = new Header().add("kind", kind.name());
      String body = kind.write(refutation, header);
      header.add("subject", subject).add("seed", String.valueOf(seed));
      fields.forEach(header::add);
      return new Entry(new Document(SourceText.of(header.text(body), "<entry>")), kind, refutation);
    }
  }
}
