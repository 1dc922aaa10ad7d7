package dev.soundcheck.cli;

import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How claims are checked. */
final class CheckOptions extends EffortOptions {
  @Option(names = "--disable-undef-input", description = "Assume that no input is undef.")
  boolean disableUndef;

  @Option(names = "--disable-poison-input", description = "Assume that no input is poison.")
  boolean disablePoison;

  /** Null unless given, so that a command can have its own default. */
  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      completionCandidates = EngineNames.class,
      description = "auto, z3, exhaustive, or both, which fails if those two differ.")
  @Nullable Engine engine;

  /** The engines as the manual spells them, for the shell to complete. */
  static final class EngineNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(Engine.values()).map(e -> e.name().toLowerCase(Locale.ROOT)).iterator();
    }
  }

  @Override
  Options.Builder builder() {
    Options.Builder builder =
        super.builder().undefInputs(!disableUndef).poisonInputs(!disablePoison);
    return engine == null ? builder : builder.engine(engine);
  }
}
