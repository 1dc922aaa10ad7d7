package tools.aqua.turnkey.support;

import dev.soundcheck.cli.internal.NativeCache;
import java.io.InputStream;
import java.util.function.Function;

/**
 * The entry point by which Z3's binding loads its libraries. The usual one unpacks 34 MB on every
 * run, so the command line has this one in its place. The library modules keep the usual one.
 */
public final class TurnKey {
  private TurnKey() {}

  /** Loads the libraries that the class path holds under {@code prefix}. */
  public static void load(String prefix, Function<String, InputStream> unused) {
    NativeCache.load(prefix);
  }
}
