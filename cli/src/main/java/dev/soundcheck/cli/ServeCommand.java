package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.IoErrors;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.server.internal.Playground;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = {
      "Serve the playground, a page that proves as you type.",
      "The first line of output is its URL. POST /prove takes a text, and answers as",
      "prove --format json does."
    },
    footer = {"", "Example:", "  soundcheck serve --port 8080"})
final class ServeCommand extends Subcommand {
  private static final int LAST_PORT = 65_535;
  private static final int MOST_JOBS = 1024;

  @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: 8080.")
  int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Default: 127.0.0.1, which only this machine can reach.")
  String host = "127.0.0.1";

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "Another name that clients know the server by. May be repeated.")
  List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "Requests that are worked on at once. Default: all cores.")
  int jobs = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--request-timeout",
      paramLabel = "SECONDS",
      description = "For a whole request, whatever time it asks for. Default: 60.")
  double requestTimeout = 60;

  @Override
  ExitStatus run(Terminal terminal) {
    try (Playground playground = start()) {
      terminal.print(playground.url().toString());
      Thread.sleep(Long.MAX_VALUE); // Ctrl-C ends the process.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return ExitStatus.SUCCESS;
  }

  private Playground start() {
    if (port < 0 || port > LAST_PORT) {
      throw new UsageException("--port must be from 0 to " + LAST_PORT);
    }
    if (jobs < 1 || jobs > MOST_JOBS) {
      throw new UsageException("--jobs must be from 1 to " + MOST_JOBS);
    }
    for (String name : allowedHosts) {
      if (!name.matches("[\\w.-]+|\\[?[0-9a-fA-F]*(:[0-9a-fA-F]*){2,}]?")) {
        throw new UsageException("--allow-host takes a bare name, with no scheme or port: " + name);
      }
    }
    Duration time = EffortOptions.duration("--request-timeout", requestTimeout);
    try {
      return new Playground(new Playground.Settings(host, port, allowedHosts, jobs, time));
    } catch (IOException e) {
      throw new UsageException(
          "cannot listen on %s, port %d: %s; give another --port or --host"
              .formatted(host, port, IoErrors.cause(e)));
    }
  }
}
