package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.Shard;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which share of the work this process does. */
final class ShardOption {
  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Do only the Ith of N shares of the work, counting from 1.")
  @Nullable String share;

  Shard shard() {
    try {
      return share == null ? Shard.WHOLE : Shard.parse(share);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--shard " + share + ": " + e.getMessage());
    }
  }
}
