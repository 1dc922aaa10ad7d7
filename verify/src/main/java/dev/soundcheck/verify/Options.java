package dev.soundcheck.verify;

import java.time.Duration;

/** How claims are checked. */
public final class Options {
  private final Duration timeout;
  private final long seed;
  private final boolean undefInputs;
  private final boolean poisonInputs;
  private final Engine engine;
  private final int minWidth;
  private final int maxWidth;

  private Options(Builder builder) {
    timeout = builder.timeout;
    seed = builder.seed;
    undefInputs = builder.undefInputs;
    poisonInputs = builder.poisonInputs;
    engine = builder.engine;
    minWidth = builder.minWidth;
    maxWidth = builder.maxWidth;
  }

  /** Returns the options that the command line has by default. */
  public static Options defaults() {
    return builder().build();
  }

  /** Returns a builder that starts from the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that starts from these options. */
  public Builder toBuilder() {
    return builder()
        .timeout(timeout)
        .seed(seed)
        .undefInputs(undefInputs)
        .poisonInputs(poisonInputs)
        .engine(engine)
        .widths(minWidth, maxWidth);
  }

  /** Returns the time for one claim, all engines together. */
  public Duration timeout() {
    return timeout;
  }

  /** Returns the seed for sampling. */
  public long seed() {
    return seed;
  }

  /** Returns whether an argument without {@code noundef} may be undef. */
  public boolean undefInputs() {
    return undefInputs;
  }

  /** Returns whether an argument without {@code noundef} may be poison. */
  public boolean poisonInputs() {
    return poisonInputs;
  }

  /** Returns the engines to use. */
  public Engine engine() {
    return engine;
  }

  /** Returns the narrowest integer tried for a rule's free types. */
  public int minWidth() {
    return minWidth;
  }

  /** Returns the widest integer tried for a rule's free types. */
  public int maxWidth() {
    return maxWidth;
  }

  /** Builds options. */
  public static final class Builder {
    private Duration timeout = Duration.ofSeconds(10);
    private long seed;
    private boolean undefInputs = true;
    private boolean poisonInputs = true;
    private Engine engine = Engine.AUTO;
    private int minWidth = 1;
    private int maxWidth = 64;

    private Builder() {}

    /** Sets the time for one claim; ten seconds by default. */
    public Builder timeout(Duration value) {
      if (value.isNegative() || value.isZero()) {
        throw new IllegalArgumentException("the time-out must be positive");
      }
      timeout = value;
      return this;
    }

    /** Sets the seed for sampling. */
    public Builder seed(long value) {
      seed = value;
      return this;
    }

    /** Sets whether arguments may be undef, as they may by default. */
    public Builder undefInputs(boolean value) {
      undefInputs = value;
      return this;
    }

    /** Sets whether arguments may be poison, as they may by default. */
    public Builder poisonInputs(boolean value) {
      poisonInputs = value;
      return this;
    }

    /** Sets the engines to use. */
    public Builder engine(Engine value) {
      engine = value;
      return this;
    }

    /** Sets the widths tried for a rule's free types, both included; 1 to 64 by default. */
    public Builder widths(int min, int max) {
      if (min < 1 || max < min) {
        throw new IllegalArgumentException("there is no width from " + min + " to " + max);
      }
      minWidth = min;
      maxWidth = max;
      return this;
    }

    /** Returns the options. */
    public Options build() {
      return new Options(this);
    }
  }
}
